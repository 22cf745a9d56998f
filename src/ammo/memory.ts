import type { Quaternion } from '../core/quaternion';
import { loadQuaternion } from '../core/quaternion';
import type { Vector } from '../core/vector';
import { load, save } from '../core/vector';
import type { AmmoModule, Native, NativeTransform, NativeVector } from './types';

/** Where fields lie in Bullet's objects, in 4-byte words from the object's start. */
export interface Layout {
    /** Three rows of four floats for the rotation, then the origin. */
    readonly transform: number;
    readonly linearVelocity: number;
    readonly angularVelocity: number;
    readonly activation: number;
    readonly userIndex: number;
    /** The world's time that is left over from its last whole substep. */
    readonly localTime: number;
}

export const ORIGIN = 12;
const MARK = 0x5eed1234;

const unpacked = new Float32Array(4);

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
        this.vectors = [new ammo.btVector3(), new ammo.btVector3(), new ammo.btVector3()];
        this.transform = new ammo.btTransform();
        this.transform.setIdentity();
        this.layout = this.findLayout();
    }

    /** An object's index in HEAP32 and HEAPF32. */
    wordOf(object: Native): number {
        return this.ammo.getPointer(object) >> 2;
    }

    /**
     * As `wordOf`, for what a getter returned. Ammo keeps a wrapper for every address that it has
     * ever returned, so this one is dropped again.
     */
    wordOfResult(object: Native): number {
        const pointer = this.ammo.getPointer(object);
        delete this.ammo.getCache(this.ammo.getClass(object))[pointer];
        return pointer >> 2;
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

export function readTransform(heap: Float32Array, at: number, position: Vector, rotation: Quaternion): void {
    load(position, heap, at + ORIGIN);
    readRotation(heap, at, unpacked, 0);
    loadQuaternion(rotation, unpacked, 0);
}

/** Writes the rotation of the transform at `heap[at]` to `out[to]`, as a quaternion. */
export function readRotation(heap: Float32Array, at: number, out: Float32Array, to: number): void {
    const xx = heap[at], xy = heap[at + 1], xz = heap[at + 2];
    const yx = heap[at + 4], yy = heap[at + 5], yz = heap[at + 6];
    const zx = heap[at + 8], zy = heap[at + 9], zz = heap[at + 10];
    // Each branch is the quaternion times four of one of its components, which is not small there.
    let x: number, y: number, z: number, w: number;
    if (zz < 0) {
        const xLeads = xx > yy;
        x = xLeads ? 1 + xx - yy - zz : xy + yx;
        y = xLeads ? xy + yx : 1 - xx + yy - zz;
        z = xLeads ? xz + zx : yz + zy;
        w = xLeads ? zy - yz : xz - zx;
    } else {
        const zLeads = xx < -yy;
        x = zLeads ? xz + zx : zy - yz;
        y = zLeads ? yz + zy : xz - zx;
        z = zLeads ? 1 - xx - yy + zz : yx - xy;
        w = zLeads ? yx - xy : 1 + xx + yy + zz;
    }
    const inverse = 1 / Math.sqrt(x * x + y * y + z * z + w * w);
    out[to] = x * inverse;
    out[to + 1] = y * inverse;
    out[to + 2] = z * inverse;
    out[to + 3] = w * inverse;
}

export function writeTransform(heap: Float32Array, at: number, position: Vector, { x, y, z, w }: Quaternion): void {
    heap[at] = 1 - 2 * (y * y + z * z);
    heap[at + 1] = 2 * (x * y - z * w);
    heap[at + 2] = 2 * (x * z + y * w);
    heap[at + 4] = 2 * (x * y + z * w);
    heap[at + 5] = 1 - 2 * (x * x + z * z);
    heap[at + 6] = 2 * (y * z - x * w);
    heap[at + 8] = 2 * (x * z - y * w);
    heap[at + 9] = 2 * (y * z + x * w);
    heap[at + 10] = 1 - 2 * (x * x + y * y);
    save(heap, at + ORIGIN, position);
}
