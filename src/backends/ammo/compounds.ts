import { Bounds } from '../../core/bounds';
import type { Vector } from '../../core/vector';
import { ZERO, load, save, scale, vector } from '../../core/vector';
import type {
    BodyMotion, CompoundBodies, CompoundBody, CompoundContact, CompoundDescription, CompoundOwner
} from '../../engine/compound-bodies';
import { COMPOUNDS } from '../../engine/compound-bodies';
import type { PhysicsHeap } from '../../engine/physics-heap';
import { BODY_BYTES, HeapUse, STACKED_BYTES } from '../../engine/physics-heap';
import type { AmmoBodies } from './bodies';
import { makeBody, readBounds } from './native-body';
import type { SharedShape } from './shape-cache';
import { ShapeCache } from './shape-cache';
import { readTransform } from './transform';
import type { NativeBody, NativeShape } from './types';
import { Activation } from './types';

/** Bytes of heap for a part's place in its compound, and in the compound's tree. */
const PART_BYTES = 300;
/** A part that moves has at most about half the contacts of a body in a tight stack, since its fellows hide it. */
const MOVING_PART_BYTES = STACKED_BYTES / 2;
/** Metres and radians a second. At Bullet's own thresholds, a tower that starts to topple would fall asleep. */
const SLEEP_SPEED = 0.1;
const SLEEP_SPIN = 0.05;
const ANGULAR_DAMPING = 0.05;

const box = new Bounds();

/** Makes bodies of convex parts in the engine's world. */
export class AmmoCompounds implements CompoundBodies {
    readonly shapes: ShapeCache;
    /** The dynamic ones, by their words in the heap. */
    readonly moving = new Map<number, AmmoCompound>();
    private readonly contact = { point: vector(), normal: vector() } as CompoundContact;

    constructor(readonly bodies: AmmoBodies, readonly heap: PhysicsHeap) {
        this.shapes = new ShapeCache(bodies.memory, heap, HeapUse.PropColliders);
    }

    add(description: CompoundDescription, motion: BodyMotion): CompoundBody | null {
        const { parts, mass } = description, bytes = BODY_BYTES + parts.length * PART_BYTES;
        const shapeBytes = parts.reduce((sum, part) => sum + this.shapes.bytesFor(part.shape, part.scale), 0);
        const spare = mass > 0 ? parts.length * MOVING_PART_BYTES : 0;
        if (!this.heap.makeRoom(bytes + shapeBytes + spare)) return null;
        return new AmmoCompound(this, description, motion, bytes, spare);
    }

    forEachContact(visit: (contact: CompoundContact) => void): void {
        const { manifolds, colliders } = this.bodies, { contact } = this;
        manifolds.open();
        for (let i = 0; i < manifolds.count * 2; i++) {
            const manifold = manifolds.at(i >> 1), side = i & 1;
            const body = manifolds.pointCount(manifold) > 0 && this.moving.get(manifolds.bodyOf(manifold, side));
            const other = body && colliders.at(manifolds.bodyOf(manifold, 1 - side));
            if (!other) continue;
            contact.body = body;
            contact.other = other;
            contact.impulse = manifolds.summarize(manifold, contact.point, contact.normal);
            scale(contact.normal, contact.normal, 1 - side * 2);
            if (contact.impulse > 0) visit(contact);
        }
    }
}

class AmmoCompound implements CompoundBody {
    private readonly parts: SharedShape[] = [];
    private readonly shape: NativeShape;
    private readonly native: NativeBody;
    private readonly word: number;

    /** @param spare - Bytes to keep free for its contacts. */
    constructor(
        private readonly owner: AmmoCompounds, private readonly description: CompoundDescription, motion: BodyMotion,
        private readonly bytes: number, private readonly spare: number
    ) {
        const { memory, world } = owner.bodies;
        this.shape = this.makeShape();
        this.native = this.makeNative(motion);
        this.word = memory.wordOf(this.native);
        this.setVelocities(motion.velocity, motion.spin);
        this.account(1);
        if (description.mass > 0) owner.moving.set(this.word, this);
        world.addRigidBody(this.native, description.group, description.mask);
    }

    get isAsleep(): boolean {
        return this.owner.bodies.memory.isAsleep(this.word);
    }

    read({ position, rotation, velocity, spin }: BodyMotion): void {
        const { ammo: { HEAPF32: heap }, layout } = this.owner.bodies.memory, { word } = this;
        readTransform(heap, word + layout.transform, position, rotation);
        load(velocity, heap, word + layout.linearVelocity);
        load(spin, heap, word + layout.angularVelocity);
    }

    setVelocities(velocity: Vector, spin: Vector): void {
        const { ammo: { HEAPF32: heap }, layout } = this.owner.bodies.memory;
        save(heap, this.word + layout.linearVelocity, velocity);
        save(heap, this.word + layout.angularVelocity, spin);
        this.native.activate();
    }

    sleep(): void {
        this.native.forceActivationState(Activation.Sleeping);
    }

    remove(): void {
        const { bodies: { memory, world, colliders }, shapes, moving } = this.owner;
        // Bullet would leave what sleeps on it floating.
        if (this.description.mass > 0) colliders.keepAwake(readBounds(memory, this.native, box));
        world.removeRigidBody(this.native);
        moving.delete(this.word);
        memory.ammo.destroy(this.native);
        memory.ammo.destroy(this.shape);
        for (const part of this.parts) shapes.release(part);
        this.account(-1);
    }

    private makeShape(): NativeShape {
        const { bodies: { memory }, shapes } = this.owner, compound = new memory.ammo.btCompoundShape();
        for (const part of this.description.parts) {
            const shape = shapes.acquire(part.shape, part.scale);
            this.parts.push(shape);
            compound.addChildShape(memory.pose(part.position, part.rotation), shape.native);
        }
        return compound;
    }

    private makeNative({ position, rotation }: BodyMotion): NativeBody {
        const { description } = this, { memory } = this.owner.bodies, { mass, inertia } = description;
        const native = makeBody(memory.ammo, mass, this.shape);
        native.setMassProps(mass, memory.vector(mass > 0 ? inertia : ZERO));
        native.setCenterOfMassTransform(memory.pose(position, rotation));
        native.setFriction(description.friction);
        native.setRestitution(description.restitution);
        native.setDamping(0, ANGULAR_DAMPING);
        native.setSleepingThresholds(SLEEP_SPEED, SLEEP_SPIN);
        return Object.assign(native, { entity: description.entity, description });
    }

    /** @param sign - 1 as it comes, and -1 as it goes. */
    private account(sign: number): void {
        const entity: CompoundOwner = this.description.entity, { heap } = this.owner;
        entity[COMPOUNDS] = (entity[COMPOUNDS] ?? 0) + sign;
        heap.charge(HeapUse.PropColliders, this.bytes * sign);
        heap.keepFree(this.spare * sign);
    }
}
