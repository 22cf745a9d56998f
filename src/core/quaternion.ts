import type { Floats, Vector } from './vector';
import { set } from './vector';

/** A unit quaternion. A `Quat` is one. */
export interface Quaternion {
    x: number;
    y: number;
    z: number;
    w: number;
}

/** Keeps its fields as unboxed doubles, as `DoubleVector` does. */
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

const spun = new Float32Array(4);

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
    saveQuaternion(spun, 0, q);
    spinInPlace(spun, 0, velocity.x * time, velocity.y * time, velocity.z * time);
    loadQuaternion(q, spun, 0);
}

/**
 * As `spin`, for the rotation at `array[at]`, by the angles `x`, `y` and `z`; it also normalizes.
 * This runs for everything that moves on every frame, so it keeps to plain numbers.
 */
export function spinInPlace(array: Float32Array, at: number, x: number, y: number, z: number): void {
    // The turn's quaternion, divided by its w, is (x * s, y * s, z * s, 1); normalizing removes that factor. With a as
    // half the angle, s = tan(a) / a / 2, taken from its series while a is small.
    const halfAngle2 = (x * x + y * y + z * z) / 4;
    const s = halfAngle2 < 0.05
        ? (1 + halfAngle2 / 3 + halfAngle2 * halfAngle2 * 2 / 15) / 2
        : Math.tan(Math.sqrt(halfAngle2)) / Math.sqrt(halfAngle2) / 2;
    const qx = array[at], qy = array[at + 1], qz = array[at + 2], qw = array[at + 3];
    const rx = qx + (x * qw + y * qz - z * qy) * s;
    const ry = qy + (y * qw + z * qx - x * qz) * s;
    const rz = qz + (z * qw + x * qy - y * qx) * s;
    const rw = qw - (x * qx + y * qy + z * qz) * s;
    const inverse = 1 / Math.sqrt(rx * rx + ry * ry + rz * rz + rw * rw);
    array[at] = rx * inverse;
    array[at + 1] = ry * inverse;
    array[at + 2] = rz * inverse;
    array[at + 3] = rw * inverse;
}

/** The angular velocity that turns `from` into `to` in `time` seconds, the short way. */
export function spinBetween(out: Vector, from: Quaternion, to: Quaternion, time: number): Vector {
    const w = to.w * from.w + to.x * from.x + to.y * from.y + to.z * from.z;
    const x = to.x * from.w - to.w * from.x - to.y * from.z + to.z * from.y;
    const y = to.y * from.w - to.w * from.y - to.z * from.x + to.x * from.z;
    const z = to.z * from.w - to.w * from.z - to.x * from.y + to.y * from.x;
    const sine = Math.sqrt(x * x + y * y + z * z);
    const factor = sine > 0 ? 2 * Math.atan2(sine, Math.abs(w)) / sine / (w < 0 ? -time : time) : 0;
    return set(out, x * factor, y * factor, z * factor);
}

/** The rotation `b`, and then `a`. */
export function composeRotations(out: Quaternion, a: Quaternion, b: Quaternion): Quaternion {
    return setQuaternion(out,
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
        a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
        a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
        a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z);
}

/** Moves `q` a small `fraction` of the short way to `target`. The result needs normalizing. */
export function blend(q: Quaternion, target: Quaternion, fraction: number): void {
    const keep = 1 - fraction;
    const take = q.x * target.x + q.y * target.y + q.z * target.z + q.w * target.w < 0 ? -fraction : fraction;
    setQuaternion(q,
        q.x * keep + target.x * take, q.y * keep + target.y * take,
        q.z * keep + target.z * take, q.w * keep + target.w * take);
}
