import { IdPool } from '../../core/id-pool';
import type { Quaternion } from '../../core/quaternion';
import { blend, composeRotations, quaternion, rotate, spin, spinBetween } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { addScaled, clamp, distance, length, subtract, vector } from '../../core/vector';
import type { ColliderPart } from '../../geometry/collider-description';
import { outerRadius } from '../../geometry/shape';
import { MAX_PLOUGH_SPEED } from '../../instances/data/colliders';
import { BodyMode } from '../../instances/data/states';
import type { ColliderSource, ColliderWatcher, SourceCollider } from '../collider-source';
import type { CommandWriter } from './command-writer';
import { BodyState } from './command-writer';
import { Header, Op, Trait } from './layout';
import type { Materials } from './materials';
import { BodyShape } from './shapes/body-shape';
import type { ShapeRegistry } from './shapes/shape-registry';

/** Metres that a collider's farthest point must move for the solver to hear of it. A dynamic one jitters. */
const LEAST_MOVE = 1e-5;
const LEAST_DYNAMIC_MOVE = 2e-4;
/** A move is a teleport, which pushes nothing aside, if it is this many metres more than the velocity explains. */
const JUMP = 0.25;
/** Metres a second. A kinematic collider's velocity is that of its last move, but at least and at most this. */
const MIN_DRIVEN_SPEED = 2.5;
const MAX_DRIVEN_SPEED = 50;

interface MirroredCollider {
    readonly parts: readonly ColliderPart[];
    /** For each part, the number of its body and that of its shape. */
    readonly ids: number[];
    readonly shapes: number[];
    readonly material: number;
    /** Of a sphere about the body's origin that holds the parts. */
    readonly radius: number;
    /** Where the solver has it. */
    readonly position: Vector;
    readonly rotation: Quaternion;
    /** Metres a second, of its last move. */
    speed: number;
}

const state = new BodyState();
const shape = new BodyShape();
const position = vector();
const rotation = quaternion();
const turn = vector();

/** Keeps copies of the game's colliders in a solver, as they come, change, move and go. Each part is a body. */
export class ColliderBodies implements ColliderWatcher {
    private readonly mirrored = new Map<SourceCollider, MirroredCollider>();
    private readonly ids = new IdPool();
    private readonly byId: (SourceCollider | null)[] = [];
    /** The colliders that are to be described afresh, and those that are only to be put in a new place. */
    private readonly outdated = new Set<SourceCollider>();
    private readonly displaced = new Set<SourceCollider>();
    private readonly removed: MirroredCollider[] = [];

    constructor(
        private readonly source: ColliderSource, private readonly commands: CommandWriter,
        private readonly materials: Materials, private readonly shapes: ShapeRegistry
    ) {
        source.watch(this);
    }

    /** The collider of a body's id. Null if it has gone since. */
    colliderOf(id: number): SourceCollider | null {
        return this.byId[-id];
    }

    onReshaped(collider: SourceCollider): void {
        this.outdated.add(collider);
    }

    onDisplaced(collider: SourceCollider): void {
        this.displaced.add(collider);
    }

    onRemoved(collider: SourceCollider): void {
        const entry = this.mirrored.get(collider);
        this.outdated.delete(collider);
        this.displaced.delete(collider);
        if (!entry) return;
        this.mirrored.delete(collider);
        this.removed.push(entry);
        for (const id of entry.ids) this.byId[id] = null;
    }

    /** Call in place of `writeMoves` while the solver has nothing that the colliders could touch. */
    skipMoves(): void {
        const { movers } = this.source;
        for (let i = 0; i < movers.length; i++) this.displaced.add(movers[i]);
    }

    /** Adds and removes colliders. */
    writeChanges(): void {
        if (this.outdated.size > 0) this.outdated.forEach(collider => this.describeAgain(collider));
        // After the new ones, so that a mesh which both use is not sent again.
        while (this.removed.length > 0) this.remove(this.removed.pop()!);
    }

    /**
     * @param seconds - The time that the coming steps simulate.
     * @param behind - Seconds by which their end trails the engine's world.
     * @param leftOver - Seconds by which that trails the frame, for which the game has placed its kinematic colliders.
     */
    writeMoves(seconds: number, behind: number, leftOver: number): void {
        const { movers } = this.source;
        if (this.displaced.size > 0) this.displaced.forEach(collider => this.putAgain(collider));
        for (let i = 0; i < movers.length; i++) {
            this.move(movers[i], seconds, movers[i].mode === BodyMode.Dynamic ? behind : behind + leftOver);
        }
    }

    destroy(): void {
        this.source.unwatch(this);
    }

    private describeAgain(collider: SourceCollider): void {
        const description = this.source.describe(collider);
        // A collider outlives a mesh that the game has unloaded.
        if (!description && this.mirrored.has(collider)) {
            this.outdated.delete(collider);
            return;
        }
        this.onRemoved(collider);
        if (!description) return;
        const { parts } = description;
        const radius = Math.max(0, ...parts.map(part => length(part.position) + outerRadius(part.shape, part.scale)));
        const ids = parts.map(() => this.ids.take()), material = this.materials.defineSurface(description);
        for (const id of ids) this.byId[id] = collider;
        this.mirrored.set(collider, {
            parts, ids, shapes: parts.map(() => 0), material, radius,
            position: vector(), rotation: quaternion(), speed: 0
        });
        this.putAgain(collider);
    }

    private remove({ ids, shapes, material }: MirroredCollider): void {
        ids.forEach((id, i) => {
            this.commands.add(Op.Remove, -id, Header.Words);
            this.shapes.release(shapes[i]);
            this.ids.give(id);
        });
        this.materials.drop(material);
    }

    private putAgain(collider: SourceCollider): void {
        const entry = this.mirrored.get(collider);
        this.displaced.delete(collider);
        if (!entry) return;
        collider.readBodyPose(entry.position, entry.rotation);
        const { mode, group, mask, ploughs } = collider;
        Object.assign(state, { group, mask: mask | ploughs, material: entry.material });
        // The solver wakes a collider that has weight when a body leaves from under it. Nothing ploughed may do that.
        const weight = ploughs ? 0 : Trait.HasWeight;
        state.traits = mode === BodyMode.Dynamic ? Trait.Blockable | Trait.Foreign | weight : 0;
        entry.parts.forEach((part, i) => {
            this.shapes.acquire(shape, part.shape, part.scale);
            this.commands.addBody(Op.Put, -entry.ids[i], placePart(entry, part), shape);
            this.shapes.release(entry.shapes[i]);
            entry.shapes[i] = shape.id;
        });
    }

    private move(collider: SourceCollider, seconds: number, behind: number): void {
        const entry = this.mirrored.get(collider), isDynamic = collider.mode === BodyMode.Dynamic;
        if (!entry) return;
        collider.readBodyPose(position, rotation);
        if (isDynamic && behind > 0 && collider.moving) {
            // Its present pose would make it rush, and fling what it touches.
            addScaled(position, position, collider.velocity, -behind);
            spin(rotation, collider.spin, -behind);
        }
        const travel = distance(position, entry.position);
        const swing = length(spinBetween(turn, entry.rotation, rotation, 1)) * entry.radius;
        const span = isDynamic ? seconds : seconds + behind;
        const speed = isDynamic ? length(collider.velocity) : clamp(entry.speed, MIN_DRIVEN_SPEED, MAX_DRIVEN_SPEED);
        entry.speed = travel / span;
        if (travel + swing < (isDynamic ? LEAST_DYNAMIC_MOVE : LEAST_MOVE)) return;
        if (travel > JUMP + 2 * speed * span || (collider.ploughs && speed > MAX_PLOUGH_SPEED)) this.putAgain(collider);
        else this.aim(entry, seconds / span);
    }

    /** Aims a collider's parts at the pose that is a share of the way to `position` and `rotation`. */
    private aim(entry: MirroredCollider, share: number): void {
        const { parts, ids } = entry;
        addScaled(entry.position, entry.position, subtract(position, position, entry.position), share);
        blend(entry.rotation, rotation, share);
        for (let i = 0; i < parts.length; i++) this.commands.aim(-ids[i], placePart(entry, parts[i]));
    }
}

function placePart(collider: MirroredCollider, part: ColliderPart): BodyState {
    addScaled(state.position, collider.position, rotate(state.position, collider.rotation, part.position), 1);
    composeRotations(state.rotation, collider.rotation, part.rotation);
    return state;
}
