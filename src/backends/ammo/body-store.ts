import { withRoom } from '../../core/arrays';
import type { Slot } from '../../core/handles';
import { NO_SLOT } from '../../core/handles';
import { IDENTITY } from '../../core/quaternion';
import { hashToVector } from '../../core/random';
import type { Vector } from '../../core/vector';
import { ZERO, scale, vector } from '../../core/vector';
import type { PhysicsHeap } from '../../engine/physics-heap';
import { BODY_BYTES, HeapUse } from '../../engine/physics-heap';
import type { Shape } from '../../geometry/shape';
import { BodyMode } from '../../instances/data/states';
import type { Memory } from './memory';
import { makeBody } from './native-body';
import type { SharedShape } from './shape-cache';
import { ShapeCache } from './shape-cache';
import type { NativeBody, NativeWorld } from './types';
import { Activation, CollisionFlag } from './types';

export interface Body {
    readonly native: NativeBody;
    /** Its address in Ammo's heap, in 4-byte words. */
    readonly word: number;
    readonly shape: SharedShape;
    /** Its mode now, and the mode that it is to have once a step that is under way has ended. */
    mode: BodyMode;
    wanted: BodyMode;
}

/**
 * To remove one body, Bullet walks every pair in the world twice, and its lists of bodies. This is
 * how many pairs a frame may spend on that: about a millisecond.
 */
const REMOVAL_WORK = 100_000;
const BODY_WORK = 0.1;
/** Retired bodies are scattered through a cube of this size, in metres, below all that a game can reach. */
const PARKING_SIZE = 5e5;

const parkingPlace = vector();

/**
 * Owns the bodies of instances. When more go in a frame than can be afforded, the rest are retired
 * to where they touch nothing. Their pairs then lapse, which makes every later removal cheaper.
 */
export class BodyStore {
    readonly shapes: ShapeCache;
    /** The word of each slot's body, or 0. */
    words = new Int32Array(0);
    private readonly bodies = new Map<Slot, Body>();
    private readonly retired: Body[] = [];
    private workLeft = REMOVAL_WORK;
    private retirements = 0;

    constructor(
        private readonly memory: Memory, private readonly world: NativeWorld, private readonly heap: PhysicsHeap
    ) {
        this.shapes = new ShapeCache(memory, heap, HeapUse.InstanceShapes);
    }

    get count(): number {
        return this.bodies.size;
    }

    /** Bodies that are out of the simulation but not yet freed. */
    get retiredCount(): number {
        return this.retired.length;
    }

    get(slot: Slot): Body | undefined {
        return this.bodies.get(slot);
    }

    slots(): Iterable<Slot> {
        return this.bodies.keys();
    }

    /** NO_SLOT for a body that is not an instance's. */
    slotAt(heap: Int32Array, word: number): Slot {
        const slot = heap[word + this.memory.layout.userIndex];
        return slot >= 0 && slot < this.words.length && this.words[slot] === word ? slot : NO_SLOT;
    }

    /** A dynamic body that is not in the world yet. */
    create(slot: Slot, shape: Shape, size: Vector, entity: object, wanted: BodyMode): Body {
        const shared = this.shapes.acquire(shape, size);
        const native = makeBody(this.memory.ammo, 1, shared.native);
        native.entity = entity;
        native.setUserIndex(slot);
        this.heap.charge(HeapUse.InstanceBodies, BODY_BYTES);

        const body: Body = { native, word: this.memory.wordOf(native), shape: shared, mode: BodyMode.None, wanted };
        this.bodies.set(slot, body);
        this.words = withRoom(this.words, slot + 1);
        this.words[slot] = body.word;
        return body;
    }

    /** Parts a body from its slot without touching Ammo. It must then be given to `dispose`. */
    detach(slot: Slot): Body {
        const body = this.bodies.get(slot)!;
        this.bodies.delete(slot);
        this.words[slot] = 0;
        return body;
    }

    dispose(body: Body): void {
        if (this.workLeft > 0) this.free(body);
        else this.retire(body);
    }

    /** Frees a frame's share of the retired bodies, or all. Call once a frame. */
    freeRetired(all: boolean): void {
        while (this.retired.length > 0 && (all || this.workLeft > 0)) this.free(this.retired.pop()!);
        this.workLeft = REMOVAL_WORK;
    }

    destroy(): void {
        for (const slot of [...this.bodies.keys()]) this.retired.push(this.detach(slot));
        this.freeRetired(true);
    }

    private free({ native, shape }: Body): void {
        const pairs = this.world.getPairCache().getNumOverlappingPairs();
        this.workLeft -= pairs + (this.bodies.size + this.retired.length) * BODY_WORK;
        this.world.removeRigidBody(native);
        this.memory.ammo.destroy(native);
        this.heap.charge(HeapUse.InstanceBodies, -BODY_BYTES);
        this.shapes.release(shape);
    }

    private retire(body: Body): void {
        const { native } = body, { memory } = this;
        const proxy = native.getBroadphaseHandle();
        proxy.set_m_collisionFilterMask(0);
        memory.forget(proxy);
        native.entity = undefined;
        native.setMassProps(0, memory.vector(ZERO));
        native.setCollisionFlags(CollisionFlag.Static | CollisionFlag.NoResponse);
        native.forceActivationState(Activation.Off);
        hashToVector(parkingPlace, this.retirements++, 0);
        scale(parkingPlace, parkingPlace, PARKING_SIZE);
        parkingPlace.y -= PARKING_SIZE * 4;
        native.setWorldTransform(memory.pose(parkingPlace, IDENTITY));
        this.world.updateSingleAabb(native);
        this.retired.push(body);
    }
}
