import type { Quaternion } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { writeTransform } from './transform';
import type { AmmoModule, Native, NativeTransform, NativeVector } from './types';
import { Activation } from './types';

/** Where fields lie in Bullet's objects, in 4-byte words from the object's start. */
interface Layout {
    readonly transform: number;
    readonly linearVelocity: number;
    readonly angularVelocity: number;
    readonly activation: number;
    readonly userIndex: number;
    /** The world's time that is left over from its last whole substep. */
    readonly localTime: number;
}

const MARK = 0x5eed1234;

/**
 * Reads and writes Bullet's objects straight in Ammo's heap, which is many times cheaper than a
 * call. No offset is assumed: each is found by marking a scratch object and looking for the mark.
 */
export class Memory {
    readonly layout: Layout;
    /** Scratch objects. */
    readonly vectors: readonly NativeVector[];
    readonly transform: NativeTransform;

    constructor(readonly ammo: AmmoModule) {
        this.vectors = [new ammo.btVector3(), new ammo.btVector3()];
        this.transform = new ammo.btTransform();
        this.transform.setIdentity();
        this.layout = this.findLayout();
    }

    /** An object's index in HEAP32 and HEAPF32. */
    wordOf(object: Native): number {
        return this.ammo.getPointer(object) >> 2;
    }

    /** As `wordOf`, for what a getter returned. */
    wordOfResult(object: Native): number {
        this.forget(object);
        return this.wordOf(object);
    }

    /** Ammo keeps a wrapper for every address that it has ever returned. This drops one, which goes on working. */
    forget(object: Native): void {
        delete this.ammo.getCache(this.ammo.getClass(object))[this.ammo.getPointer(object)];
    }

    /** Puts `v` into a scratch vector. */
    vector(v: Vector, index = 0): NativeVector {
        this.vectors[index].setValue(v.x, v.y, v.z);
        return this.vectors[index];
    }

    /** Puts a pose into the scratch transform. */
    pose(position: Vector, rotation: Quaternion): NativeTransform {
        writeTransform(this.ammo.HEAPF32, this.wordOf(this.transform), position, rotation);
        return this.transform;
    }

    /** Whether the body at a word is asleep. */
    isAsleep(word: number): boolean {
        return this.ammo.HEAP32[word + this.layout.activation] === Activation.Sleeping;
    }

    /** The distance in words from `start` to the first one that holds `value`. */
    find(start: number, value: number, heap: Int32Array | Float32Array = this.ammo.HEAP32): number {
        const offset = heap.subarray(start, start + 512).indexOf(value);
        if (offset < 0) throw new Error('This build of Ammo does not lay its objects out as Bullet 2 does.');
        return offset;
    }

    destroy(): void {
        for (const object of [...this.vectors, this.transform]) this.ammo.destroy(object);
    }

    private findLayout(): Layout {
        const { ammo } = this;
        const shape = new ammo.btSphereShape(1);
        const info = new ammo.btRigidBodyConstructionInfo(1, 0, shape);
        const body = new ammo.btRigidBody(info);
        const world = new ammo.btDiscreteDynamicsWorld(0, 0, 0, 0);
        const start = this.wordOf(body);
        body.forceActivationState(MARK);
        body.setUserIndex(MARK + 1);
        // Too short for a substep, so all of it is left over.
        world.stepSimulation(0.123456, 1, 1);

        const layout: Layout = {
            transform: this.wordOfResult(body.getWorldTransform()) - start,
            linearVelocity: this.wordOfResult(body.getLinearVelocity()) - start,
            angularVelocity: this.wordOfResult(body.getAngularVelocity()) - start,
            activation: this.find(start, MARK),
            userIndex: this.find(start, MARK + 1),
            localTime: this.find(this.wordOf(world), Math.fround(0.123456), ammo.HEAPF32)
        };
        // Freed memory keeps its contents, and the next search must not find these.
        body.forceActivationState(0);
        body.setUserIndex(0);
        ammo.HEAPF32[this.wordOf(world) + layout.localTime] = 0;
        for (const object of [world, body, info, shape]) ammo.destroy(object);
        return layout;
    }
}
