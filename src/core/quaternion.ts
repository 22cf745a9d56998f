import type { Floats, Vector } from './vector';
import { set } from './vector';

/** A unit quaternion. A `Quat` is one. */
export interface Quaternion {
    x: number;
    y: number;
    z: number;
    w: number;
}

class DoubleQuaternion implements Quaternion {
    x = 0.5;
    y = 0.5;
    z = 0.5;
    w = 0.5;
}

export function quaternion(): Quaternion {
    return setQuaternion(new DoubleQuaternion(), 0, 0, 0, 1);
}

export const IDENTITY: Readonly<Quaternion> = quaternion();

export function setQuaternion<T extends Quaternion>(out: T, x: number, y: number, z: number, w: number): T {
    out.x = x;
    out.y = y;
    out.z = z;
    out.w = w;
    return out;
}

export function loadQuaternion<T extends Quaternion>(out: T, array: ArrayLike<number>, at: number): T {
    return setQuaternion(out, array[at], array[at + 1], array[at + 2], array[at + 3]);
}

/** Normalizes as it writes, so that rounding never builds up in stored rotations. */
export function saveQuaternion(array: Floats, at: number, q: Quaternion): void {
    const inverse = 1 / Math.sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    array[at] = q.x * inverse;
    array[at + 1] = q.y * inverse;
    array[at + 2] = q.z * inverse;
    array[at + 3] = q.w * inverse;
}

/** Rotates `v` by `q`, or by its inverse if `sense` is -1. */
export function rotate(out: Vector, q: Quaternion, v: Vector, sense = 1): Vector {
    const w = q.w * sense;
    const x = 2 * (q.y * v.z - q.z * v.y), y = 2 * (q.z * v.x - q.x * v.z), z = 2 * (q.x * v.y - q.y * v.x);
    return set(out, v.x + w * x + q.y * z - q.z * y, v.y + w * y + q.z * x - q.x * z, v.z + w * z + q.x * y - q.y * x);
}

/** Turns `q` by a world-space angular velocity for `time` seconds, which may be negative. */
export function spin(q: Quaternion, velocity: Vector, time: number): void {
    const speed2 = velocity.x * velocity.x + velocity.y * velocity.y + velocity.z * velocity.z;
    const half2 = speed2 * time * time / 4;
    let w: number, s: number;
    if (half2 < 0.05) {
        // A frame's turn is nearly always small, and the series is several times cheaper.
        w = 1 - half2 / 2 + half2 * half2 / 24;
        s = time / 2 * (1 - half2 / 6 + half2 * half2 / 120);
    } else {
        const speed = Math.sqrt(speed2);
        w = Math.cos(speed * time / 2);
        s = Math.sin(speed * time / 2) / speed;
    }
    const x = velocity.x * s, y = velocity.y * s, z = velocity.z * s;
    setQuaternion(q,
        w * q.x + x * q.w + y * q.z - z * q.y,
        w * q.y - x * q.z + y * q.w + z * q.x,
        w * q.z + x * q.y - y * q.x + z * q.w,
        w * q.w - x * q.x - y * q.y - z * q.z);
}

/** Moves `q` a small `fraction` of the short way to `target`. The result needs normalizing. */
export function blend(q: Quaternion, target: Quaternion, fraction: number): void {
    const keep = 1 - fraction;
    const take = q.x * target.x + q.y * target.y + q.z * target.z + q.w * target.w < 0 ? -fraction : fraction;
    setQuaternion(q,
        q.x * keep + target.x * take, q.y * keep + target.y * take,
        q.z * keep + target.z * take, q.w * keep + target.w * take);
}
