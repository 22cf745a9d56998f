// Bullet's transforms as they lie in the heap: three rows of four floats for the rotation, then the origin.
import type { Quaternion } from '../../core/quaternion';
import { loadQuaternion } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { load, save, set } from '../../core/vector';

export const ORIGIN = 12;
export const TRANSFORM_WORDS = 16;

const unpacked = new Float32Array(4);

export function readTransform(heap: Float32Array, at: number, position: Vector, rotation: Quaternion): void {
    load(position, heap, at + ORIGIN);
    readRotation(heap, at, unpacked, 0);
    loadQuaternion(rotation, unpacked, 0);
}

/** Takes a point from the world into the space of the transform at `heap[at]`. */
export function toBodySpace(out: Vector, heap: Float32Array, at: number, point: Vector): Vector {
    const x = point.x - heap[at + ORIGIN], y = point.y - heap[at + ORIGIN + 1], z = point.z - heap[at + ORIGIN + 2];
    return set(out,
        heap[at] * x + heap[at + 4] * y + heap[at + 8] * z,
        heap[at + 1] * x + heap[at + 5] * y + heap[at + 9] * z,
        heap[at + 2] * x + heap[at + 6] * y + heap[at + 10] * z);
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
