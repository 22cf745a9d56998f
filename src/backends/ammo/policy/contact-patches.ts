import type { Slot } from '../../../core/handles';
import { NO_SLOT } from '../../../core/handles';
import { SlotRecords } from '../../../core/slot-records';
import { ZERO, accumulate, addScaled, copy, dot, length, load, scale, subtract, vector } from '../../../core/vector';
import { ShapeKind, radiusAbout } from '../../../geometry/shape';
import { Solid } from '../../../geometry/solid';
import { FLATNESS_SHARE, MAX_FLATNESS } from '../../../instances/data/contact-rules';
import { BodyMode } from '../../../instances/data/states';
import type { RayTarget } from '../body-rays';
import type { AmmoCollider } from '../collider';
import { GroundPatch } from '../ground-patch';
import { ManifoldEditor } from '../manifold-editor';
import { BodyMember } from '../native-body';
import { ORIGIN } from '../transform';
import { Activation } from '../types';
import type { PolicyContext } from './context';
import { InstanceObstacle } from './obstacles';

/**
 * Metres of inner radius. Bullet's tolerances are about a millimetre, so a small body rocks on its contacts, a thin one
 * sinks between them, and a tiny one may get none from a triangle.
 */
const SMALL = 0.04;
const THIN = 0.02;
const TINY = 0.01;
/** In single precision, GJK also loses a body beside a shape this many times its inner radius. */
const DWARFING = 3000;
/** Another instance counts as ground if it is this many times as large. */
const GROUND_RATIO = 4;
/** Metres. A body that is nearer to the ground than this gets its contacts. */
const REACH = 0.01;
/** Bullet drops a point that opens by 2% of the smaller radius, and a small body then rocks. This share holds it. */
const KEPT_SHARE = 0.25;
/** Metres by which a body at rest overlaps the ground. Bullet drops the manifold of a mesh whose box it has left. */
const SLOP = 2e-4;
/** The slop is no more than this share of the centre's height. */
const SLOP_SHARE = 0.05;
/** Metres. A body that is deeper in the ground is lifted. */
const MAX_OVERLAP = 3e-4;
/** Metres. A larger body would be seen to stop turning as it settles into a groove. */
const WEDGING_RADIUS = 0.1;
/** Radians a second. Below this there is none, since it would also slow the righting of a body that lies askew. */
const STILL_SPIN = 0.5;
/** Metres a second, and the seconds after which such a body may sleep. */
const STILL_SPEED = 0.02;
const STILL_TIME = 0.5;
const BULLET_SLEEP_TIME = 2;

const enum Field { InnerRadius, Flatness, Stride }

const solid = new Solid();
const patch = new GroundPatch();
const shift = vector();
const lift = vector();
const spin = vector();
const travel = vector();
const down = vector();
const point = vector();

/**
 * Replaces Bullet's contacts where they are wrong: under a thin body or a cylinder, and on a shape that dwarfs a body.
 * Bullet finds one point a step there, with a poor normal. This finds the body's whole footprint, by exact rays.
 */
export class ContactPatches {
    /** The dynamic bodies that may need it. Boxes meet each other without GJK, so a thick one does not. */
    private readonly bodies = new SlotRecords(Field.Stride);
    /** A body leads to its entity and its app, so this must not outlive the backend. */
    private readonly groundInstance = new InstanceObstacle();
    private editor: ManifoldEditor | null = null;

    constructor(private readonly context: PolicyContext) {}

    /** Call when a dynamic body is made or changed. */
    watch(slot: Slot): void {
        const { table } = this.context.world, innerRadius = table.innerRadiusOf(slot);
        const { shape: { kind, axis }, half, rounding } = table.loadSolid(slot, solid);
        if (kind === ShapeKind.Box && innerRadius >= THIN) return;
        const at = this.bodies.obtain(slot), { data } = this.bodies;
        // A shard is given some too, or it would seesaw on a chip for seconds.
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
        const { manifolds, store } = this.context.bodies;
        manifolds.open();
        for (let i = 0; i < manifolds.count; i++) {
            const manifold = manifolds.at(i);
            const a = store.slotAt(manifolds.words, manifolds.bodyOf(manifold, 0));
            const b = store.slotAt(manifolds.words, manifolds.bodyOf(manifold, 1));
            if (a !== NO_SLOT && this.bodies.has(a)) this.mend(manifold, 0, a, b);
            if (b !== NO_SLOT && this.bodies.has(b)) this.mend(manifold, 1, b, a);
        }
    }

    /** `other` is NO_SLOT for one of the game's bodies. */
    private mend(manifold: number, side: number, slot: Slot, other: Slot): void {
        const { manifolds, memory } = this.context.bodies, word = manifolds.bodyOf(manifold, side);
        if (manifolds.words[word + memory.layout.activation] === Activation.Sleeping) return;
        const editor = (this.editor ??= new ManifoldEditor(memory, manifolds)).open(manifold, side);
        if (editor.oldCount > 0 && manifolds.isSweep(manifold)) return;
        const at = this.bodies.find(slot), innerRadius = this.bodies.data[at + Field.InnerRadius];
        const otherWord = manifolds.bodyOf(manifold, 1 - side);
        if (other === NO_SLOT) this.mendOnCollider(editor, slot, word, innerRadius, otherWord);
        else this.mendOnInstance(editor, slot, word, innerRadius, other);
        if (editor.oldCount > 0) this.helpToRest(editor, at, word, otherWord);
    }

    private mendOnCollider(editor: ManifoldEditor, slot: Slot, word: number, inner: number, otherWord: number): void {
        const { world: { table }, colliders } = this.context, collider = colliders.at(otherWord);
        // A cylinder of any size sinks and wobbles as a thin body does.
        const thickness = table.shapeOf(slot).kind === ShapeKind.Cylinder ? Math.min(inner, TINY) : inner;
        if (collider && needsPatch(thickness, collider, editor)) this.patch(editor, slot, word, collider);
    }

    private mendOnInstance(editor: ManifoldEditor, slot: Slot, word: number, inner: number, other: Slot): void {
        const { radius } = this.context.world.table;
        if (radius[other] > (inner < THIN ? radius[slot] * GROUND_RATIO : inner * DWARFING)) {
            this.patch(editor, slot, word, this.groundInstance.open(this.context, other));
        } else if (inner < SMALL) {
            editor.keepPointsWithin(Math.min(Math.min(radius[slot], radius[other]) * KEPT_SHARE, REACH));
        }
    }

    /** Resists a body that rolls. A patch is dear, so a small body that lies still is spared most of Bullet's wait. */
    private helpToRest(editor: ManifoldEditor, at: number, word: number, otherWord: number): void {
        const { manifolds: { floats: heap }, memory: { layout } } = this.context.bodies, { data } = this.bodies;
        const members = word + layout.activation, timer = members + BodyMember.SlowTime;
        if (length(load(spin, heap, word + layout.angularVelocity)) > STILL_SPIN) {
            // Bullet would multiply the setting by the other body's own, which is seldom above 0.
            const otherFriction = heap[otherWord + layout.activation + BodyMember.Friction];
            const given = heap[members + BodyMember.RollingFriction] * otherFriction;
            editor.resistRolling(Math.max(given, data[at + Field.Flatness]));
        } else if (data[at + Field.InnerRadius] < SMALL && heap[timer] > STILL_TIME) {
            const isStill = length(load(travel, heap, word + layout.linearVelocity)) < STILL_SPEED;
            if (isStill) heap[timer] = Math.max(heap[timer], BULLET_SLEEP_TIME);
        }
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
}

function needsPatch(innerRadius: number, { parts, radius }: AmmoCollider, { oldCount }: ManifoldEditor): boolean {
    if (parts) return innerRadius < THIN || radius > innerRadius * DWARFING;
    // Rays at triangles are dear, so they wait for Bullet to find a point, unless it may find none.
    return innerRadius < (oldCount > 0 ? THIN : TINY);
}
