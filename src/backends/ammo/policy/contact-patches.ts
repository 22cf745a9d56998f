import type { Slot } from '../../../core/handles';
import { NO_SLOT } from '../../../core/handles';
import { rotate } from '../../../core/quaternion';
import { SlotRecords } from '../../../core/slot-records';
import {
    ZERO, accumulate, addScaled, copy, dot, length, load, multiply, scale, subtract, vector
} from '../../../core/vector';
import { ShapeKind, inertiaOf, radiusAbout } from '../../../geometry/shape';
import { Solid } from '../../../geometry/solid';
import { FLATNESS_SHARE, MAX_FLATNESS } from '../../../instances/data/contact-rules';
import { BodyMode } from '../../../instances/data/states';
import { speedOf } from '../../../instances/state/velocity';
import type { RayTarget } from '../body-rays';
import type { AmmoCollider } from '../collider';
import { GroundPatch } from '../ground-patch';
import { ManifoldEditor } from '../manifold-editor';
import { BodyMember } from '../native-body';
import { ORIGIN } from '../transform';
import type { PolicyContext } from './context';
import { InstanceObstacle } from './obstacles';

/**
 * Metres of inner radius. Bullet's tolerances are about a millimetre, so a small body rocks on its contacts, a thin one
 * sinks between them, and a tiny one may get none from a triangle.
 */
export const SMALL = 0.04;
const THIN = 0.02;
const TINY = 0.01;
/** In single precision, GJK also loses a body beside a shape this many times its inner radius. */
const DWARFING = 3000;
/** Metres a second. The errors of a dwarfed body's contacts do not show while it is faster. */
const TUMBLING_SPEED = 0.5;
/** Another instance counts as ground if it is this many times as large. */
const GROUND_RATIO = 4;
/** Metres. A body that is nearer to the ground than this gets its contacts. */
const REACH = 0.01;
/** A point is kept until its gap is this share of the smaller radius. At Bullet's own 2%, a small body rocks. */
const KEPT_SHARE = 0.25;
/** Metres by which a body at rest overlaps the ground. Bullet drops the manifold of a mesh whose box it has left. */
const SLOP = 2e-4;
/** The slop is no more than this share of the centre's height. */
const SLOP_SHARE = 0.05;
/** Metres. A body that is deeper in the ground is lifted. */
const MAX_OVERLAP = 3e-4;
/** Metres. A larger body would be seen to stop turning as it settles into a groove. */
const WEDGING_RADIUS = 0.1;

/** `Flatness` is the least rolling friction, in metres. */
const enum Field { InnerRadius, Flatness, Stride }

const solid = new Solid();
const patch = new GroundPatch();
const shift = vector();
const lift = vector();
const spin = vector();
const travel = vector();
const down = vector();
const point = vector();
const inertia = vector();

/**
 * Replaces Bullet's contacts where they are wrong: under a thin body or a cylinder, and on a shape that dwarfs a body.
 * Bullet finds one point a step there, with a poor normal. This finds the body's whole footprint, by exact rays.
 */
export class ContactPatches {
    /** The dynamic bodies that may need it. Boxes meet each other without GJK, so a thick one does not. */
    private readonly bodies = new SlotRecords(Field.Stride);
    /** Not a module's scratch object: its body would keep an entity, and so a destroyed app, alive. */
    private readonly groundInstance = new InstanceObstacle();
    private editor: ManifoldEditor | null = null;

    constructor(private readonly context: PolicyContext) {}

    /** Call when a dynamic body is made or changed. */
    watch(slot: Slot): void {
        const { table } = this.context.world, innerRadius = table.innerRadiusOf(slot);
        const { shape: { kind, axis }, half, rounding } = table.loadSolid(slot, solid);
        if (kind === ShapeKind.Box && innerRadius >= THIN) return;
        const at = this.bodies.obtain(slot), { data } = this.bodies;
        // A shard gets rolling resistance too, or it would seesaw on a chip for seconds.
        const rockingRadius = innerRadius < SMALL ? table.radius[slot] : 0;
        const rollingRadius = kind === ShapeKind.Cylinder ? radiusAbout(half, axis) : rounding || rockingRadius;
        data[at + Field.InnerRadius] = innerRadius;
        data[at + Field.Flatness] = Math.min(rollingRadius * FLATNESS_SHARE, MAX_FLATNESS);
    }

    forget(slot: Slot): void {
        this.bodies.delete(slot);
    }

    beforeSolve(): void {
        if (this.bodies.size === 0) return;
        const { bodies: { manifolds, store }, world: { table: { radius } } } = this.context;
        manifolds.open();
        for (let i = 0; i < manifolds.count; i++) {
            const manifold = manifolds.at(i);
            const a = store.slotAt(manifolds.words, manifolds.bodyOf(manifold, 0));
            const b = store.slotAt(manifolds.words, manifolds.bodyOf(manifold, 1));
            // Most of a heap's manifolds are empty, and between two of a size there is nothing to add.
            if (a !== NO_SLOT && b !== NO_SLOT && manifolds.pointCount(manifold) === 0 &&
                radius[a] <= radius[b] * GROUND_RATIO && radius[b] <= radius[a] * GROUND_RATIO) continue;
            if (a !== NO_SLOT && this.bodies.has(a)) this.mend(manifold, 0, a, b);
            if (b !== NO_SLOT && this.bodies.has(b)) this.mend(manifold, 1, b, a);
        }
    }

    /** `other` is NO_SLOT for one of the game's bodies. */
    private mend(manifold: number, side: number, slot: Slot, other: Slot): void {
        const { manifolds, memory } = this.context.bodies, word = manifolds.bodyOf(manifold, side);
        if (memory.isAsleep(word)) return;
        const editor = (this.editor ??= new ManifoldEditor(memory, manifolds)).open(manifold, side);
        if (editor.oldCount > 0 && manifolds.isSweep(manifold)) return;
        const at = this.bodies.find(slot), innerRadius = this.bodies.data[at + Field.InnerRadius];
        const otherWord = manifolds.bodyOf(manifold, 1 - side);
        if (other === NO_SLOT) this.mendOnCollider(editor, slot, word, innerRadius, otherWord);
        else this.mendOnInstance(editor, slot, word, innerRadius, other);
        if (editor.oldCount > 0) this.resistRolling(editor, at, word, otherWord);
    }

    private mendOnCollider(editor: ManifoldEditor, slot: Slot, word: number, inner: number, otherWord: number): void {
        const { world: { table }, colliders } = this.context, collider = colliders.at(otherWord);
        // A cylinder of any size sinks and wobbles as a thin body does.
        const thickness = table.shapeOf(slot).kind === ShapeKind.Cylinder ? Math.min(inner, TINY) : inner;
        if (collider && needsPatch(thickness, speedOf(table, slot), collider, editor)) {
            this.patch(editor, slot, word, collider);
        }
    }

    private mendOnInstance(editor: ManifoldEditor, slot: Slot, word: number, inner: number, other: Slot): void {
        const { radius } = this.context.world.table;
        if (radius[other] > (inner < THIN ? radius[slot] * GROUND_RATIO : inner * DWARFING)) {
            this.patch(editor, slot, word, this.groundInstance.open(this.context, other));
        } else if (inner < SMALL) {
            editor.keepPointsWithin(Math.min(Math.min(radius[slot], radius[other]) * KEPT_SHARE, REACH));
        }
    }

    private resistRolling(editor: ManifoldEditor, at: number, word: number, otherWord: number): void {
        const { manifolds: { floats: heap }, memory: { layout } } = this.context.bodies;
        // Bullet would multiply the setting by the other body's own, which is seldom above 0.
        const given = heap[word + layout.activation + BodyMember.RollingFriction] *
            heap[otherWord + layout.activation + BodyMember.Friction];
        editor.resistRolling(Math.max(given, this.bodies.data[at + Field.Flatness]));
    }

    private patch(editor: ManifoldEditor, slot: Slot, word: number, ground: RayTarget): void {
        const { world: { table, up }, bodies, colliders: { bodyRays } } = this.context;
        const { manifolds, memory: { layout } } = bodies, { position } = solid;
        bodies.locate(slot, table.loadSolid(slot, solid));
        bodyRays.velocityAt(shift, ground, position);
        subtract(travel, load(travel, manifolds.floats, word + layout.linearVelocity), shift);
        scale(travel, travel, bodies.step.substepTime);
        addScaled(position, position, scale(shift, shift, bodies.leadOf(ground.mode)), 1);

        // The tunnel guard sees to a fast body's arrival at a collider. At an instance its contacts have to look ahead.
        const reach = REACH + (ground === this.groundInstance ? length(travel) : 0);
        const range = table.radius[slot] + reach;
        const isFound = (editor.readDeepest(down) && patch.find(bodyRays, ground, solid, down, range, reach)) ||
            patch.find(bodyRays, ground, solid, scale(down, up, -1), range, reach) ||
            (length(travel) > SLOP && patch.find(bodyRays, ground, solid, travel, range, reach));
        const isWedged = isFound && ground.parts?.length !== 1 && table.radius[slot] < WEDGING_RADIUS &&
            patch.wedge(bodyRays, ground, solid, up, range, reach);
        if (!ground.parts) manifolds.followHeap();
        if (!isFound) return;

        // The ground wins over whatever presses a body into it, which Bullet's solver would meet half way.
        copy(lift, ZERO);
        if (ground.mode !== BodyMode.Dynamic) patch.findLift(lift, MAX_OVERLAP);
        accumulate(manifolds.floats, word + layout.transform + ORIGIN, lift, 1);
        if (ground.mode === BodyMode.Static) this.payForLift(slot, word);
        subtract(shift, shift, lift);
        const slop = Math.min(patch.height * SLOP_SHARE, SLOP);
        for (let i = 0; i < patch.count; i++) {
            const normal = patch.normals[i];
            editor.add(subtract(point, patch.points[i], shift), normal, patch.gaps[i] + dot(lift, normal) + slop);
        }
        // On flat ground, Bullet's points tell only of what else is in the way, and on one convex shape nothing is.
        if (!patch.isFlat && !isWedged) editor.keepAbove(ZERO, -1);
        else if (patch.isFlat && ground.parts?.length !== 1) editor.keepAbove(patch.normal, patch.ceiling);
        editor.close();
    }

    /**
     * Takes the work of a lift out of the body's motion. A body that rolls across a crease runs into the far side in
     * each swing, and would otherwise be lifted as high as it had started, for ever.
     */
    private payForLift(slot: Slot, word: number): void {
        const { world: { table, gravity }, bodies: { manifolds: { floats: heap }, memory: { layout } } } = this.context;
        const work = -dot(lift, gravity);
        if (work <= 0) return;
        const linear = word + layout.linearVelocity, angular = word + layout.angularVelocity;
        inertiaOf(inertia, solid.shape, load(point, table.scale, slot * 3), 1);
        rotate(spin, solid.rotation, load(spin, heap, angular), -1);
        const energy = (dot(load(travel, heap, linear), travel) + dot(spin, multiply(inertia, inertia, spin))) / 2;
        const loss = energy > work ? 1 - Math.sqrt(1 - work / energy) : 1;
        accumulate(heap, linear, travel, -loss);
        accumulate(heap, angular, load(spin, heap, angular), -loss);
    }
}

function needsPatch(innerRadius: number, speed: number, ground: AmmoCollider, { oldCount }: ManifoldEditor): boolean {
    if (ground.parts) return innerRadius < THIN || (speed < TUMBLING_SPEED && ground.radius > innerRadius * DWARFING);
    // Rays at triangles are dear, so they wait for Bullet to find a point, unless it may find none.
    return innerRadius < (oldCount > 0 ? THIN : TINY);
}
