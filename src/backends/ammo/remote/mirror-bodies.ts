import { blend, loadQuaternion, quaternion, setQuaternion } from '../../../core/quaternion';
import { ZERO, addScaled, copy, distance, length, load, save, subtract, vector } from '../../../core/vector';
import type { Shape } from '../../../geometry/shape';
import type { Collider } from '../../../instances/data/colliders';
import type { ColliderUpdate, MirroredDescription } from '../../mirror/updates';
import { Move } from '../../mirror/updates';
import type { OtherBodies } from '../ammo-world';
import type { Memory } from '../memory';
import { makeBody } from '../native-body';
import type { SharedShape } from '../shape-cache';
import { ShapeCache } from '../shape-cache';
import type { NativeBody, NativeShape, NativeWorld } from '../types';
import { Activation, CollisionFlag } from '../types';

/** Metres by which a move may differ from what its velocity explains, before it counts as a jump. */
const JUMP = 0.25;

/** What contacts need to know of a collider. */
export class MirrorBody implements Pick<Collider, 'velocity'> {
    readonly velocity = vector();
    readonly position = vector();
    readonly rotation = quaternion();
    readonly target = vector();
    readonly targetRotation = quaternion();
    inWorld = false;

    constructor(
        readonly id: number, readonly description: MirroredDescription, readonly native: NativeBody,
        readonly shapes: SharedShape[], readonly compound: NativeShape | null
    ) {}
}

const scratch = vector();

/** A worker's copies of the game's colliders. Those that move are kinematic: they push, and are not pushed. */
export class MirrorBodies implements OtherBodies {
    ignoring = false;
    private readonly shapes: ShapeCache;
    private readonly byId = new Map<number, MirrorBody>();
    private readonly byWord = new Map<number, MirrorBody>();
    private readonly moving = new Set<MirrorBody>();
    private stepsLeft = 0;

    constructor(private readonly memory: Memory, private readonly world: NativeWorld) {
        this.shapes = new ShapeCache(memory);
    }

    at(word: number): Collider | null {
        return this.byWord.get(word) as unknown as Collider | undefined ?? null;
    }

    update({ id, description }: ColliderUpdate, shapeOf: (id: number) => Shape): void {
        const old = this.byId.get(id);
        // The new one first, so that a mesh which both use is not built again.
        if (description) this.add(id, description, shapeOf);
        else this.byId.delete(id);
        if (old) this.remove(old);
    }

    /** Sets where each is to be after `steps` steps of `stepTime` seconds. */
    aim(moves: Float64Array, steps: number, stepTime: number): void {
        this.stepsLeft = steps;
        for (let at = 0; at < moves.length; at += Move.Stride) {
            const body = this.byId.get(moves[at + Move.Id])!, { target, velocity } = body;
            const isMoving = moves[at + Move.Moving] === 1, span = isMoving ? steps * stepTime : 0;
            load(target, moves, at + Move.Position);
            loadQuaternion(body.targetRotation, moves, at + Move.Rotation);
            addScaled(scratch, target, load(velocity, moves, at + Move.Velocity), -span);
            const jumps = distance(scratch, body.position) > JUMP + length(velocity) * span / 2;
            if (!body.inWorld || !isMoving || jumps) this.place(body);
            this.setMoving(body, isMoving);
        }
    }

    beforeStep(): void {
        const share = 1 / Math.max(this.stepsLeft--, 1);
        for (const { native, position, rotation, target, targetRotation } of this.moving) {
            addScaled(position, position, subtract(scratch, target, position), share);
            blend(rotation, targetRotation, share);
            const { x, y, z, w } = rotation, size = Math.hypot(x, y, z, w);
            setQuaternion(rotation, x / size, y / size, z / size, w / size);
            // Bullet takes a kinematic body's velocity from this change.
            native.setWorldTransform(this.memory.pose(position, rotation));
        }
    }

    afterStep(): void {}

    /** The worker's whole heap goes with it. */
    destroy(): void {}

    private add(id: number, description: MirroredDescription, shapeOf: (id: number) => Shape): void {
        const { memory } = this, { ammo } = memory, { parts } = description;
        const shapes = parts.map(({ shape, scale }) => this.shapes.acquire(shapeOf(shape), scale));
        // A compound has other contacts than the same shape alone, and is slower.
        const isPlain = parts.length === 1 && length(parts[0].position) === 0 && parts[0].rotation.w === 1;
        const compound = isPlain ? null : new ammo.btCompoundShape();
        parts.forEach((part, i) =>
            compound?.addChildShape(memory.pose(part.position, part.rotation), shapes[i].native)
        );
        const native = makeBody(ammo, 0, compound ?? shapes[0].native);
        const body = new MirrorBody(id, description, native, shapes, compound);
        native.setFriction(description.friction);
        native.setRollingFriction(description.rollingFriction);
        native.setRestitution(description.restitution);
        this.byId.set(id, body);
        this.byWord.set(memory.wordOf(native), body);
    }

    private remove(body: MirrorBody): void {
        const { memory } = this, { native, compound, shapes } = body;
        this.byWord.delete(memory.wordOf(native));
        this.moving.delete(body);
        if (body.inWorld) this.world.removeRigidBody(native);
        for (const object of compound ? [native, compound] : [native]) memory.ammo.destroy(object);
        for (const shape of shapes) this.shapes.release(shape);
    }

    /** Puts it at `scratch`, with no velocity to show for it. */
    private place(body: MirrorBody): void {
        const { native, description, targetRotation: { x, y, z, w } } = body, { ammo, layout } = this.memory;
        native.setCollisionFlags(CollisionFlag.Static);
        native.setCenterOfMassTransform(
            this.memory.pose(copy(body.position, scratch), setQuaternion(body.rotation, x, y, z, w))
        );
        for (const field of [layout.linearVelocity, layout.angularVelocity]) {
            save(ammo.HEAPF32, this.memory.wordOf(native) + field, ZERO);
        }
        if (!description.isStatic) native.setCollisionFlags(CollisionFlag.Static | CollisionFlag.Kinematic);
        if (body.inWorld) this.world.updateSingleAabb(native);
        else this.world.addRigidBody(native, description.group, description.mask);
        body.inWorld = true;
    }

    /** One that is awake keeps all that touches it awake. */
    private setMoving(body: MirrorBody, isMoving: boolean): void {
        if (isMoving) this.moving.add(body);
        else this.moving.delete(body);
        body.native.forceActivationState(isMoving ? Activation.AlwaysActive : Activation.Sleeping);
    }
}
