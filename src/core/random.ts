import type { Vector } from './vector';
import { addScaled, dot, normalize, set } from './vector';

/** A pseudo-random number in [0, 1) that depends only on two integers, so the order of calls does not matter. */
export function hashToUnit(a: number, b: number): number {
    let h = Math.imul(a, 0x9e3779b1) ^ Math.imul(b + 1, 0x85ebca77);
    h = Math.imul(h ^ (h >>> 16), 0x7feb352d);
    h = Math.imul(h ^ (h >>> 15), 0x846ca68b);
    return ((h ^ (h >>> 16)) >>> 0) / 2 ** 32;
}

/** As `hashToUnit`, for a vector within ±0.5 on each axis. */
export function hashToVector(out: Vector, a: number, b: number): Vector {
    return set(out, hashToUnit(a, b * 3) - 0.5, hashToUnit(a, b * 3 + 1) - 0.5, hashToUnit(a, b * 3 + 2) - 0.5);
}

/** As `hashToUnit`, for a unit vector at right angles to the unit vector `normal`. */
export function hashToPerpendicular(out: Vector, normal: Vector, a: number, b: number): Vector {
    hashToVector(out, a, b);
    addScaled(out, out, normal, -dot(out, normal));
    normalize(out);
    return out;
}
