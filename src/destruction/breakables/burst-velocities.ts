import { withRoom } from '../../core/arrays';
import { hashToUnit } from '../../core/random';
import type { Vector } from '../../core/vector';
import { length } from '../../core/vector';

/** Of the push: how much more of it goes to the pieces near the hit, and how much throws them apart, and about. */
const FOCUS = 0.6;
const SPLASH = 0.45;
const JITTER = 0.4;

/** What parts the pieces. Points are relative to their centre of mass. */
export interface Burst {
    readonly point: Vector;
    readonly push: Vector;
    /** Metres a second for a piece at `radius` from the middle. */
    readonly speed: number;
    readonly radius: number;
    readonly seed: number;
}

let kicks = new Float64Array(0);

/**
 * What a break adds to each piece's velocity, as x, y, z in a list that is reused. By mass they average to the
 * push, so momentum is kept. A blast runs this for hundreds of pieces, often cold, so it keeps to plain numbers.
 *
 * @param offsets - From the centre of mass to each piece.
 * @param shares - Each piece's share of the mass.
 */
export function kicksOf(offsets: Float64Array, shares: Float64Array, burst: Burst): Float64Array {
    const { point, push, radius, seed } = burst, { x: px, y: py, z: pz } = push;
    const out = kicks = withRoom(kicks, shares.length, 3), speed = length(push), spread = burst.speed / radius;
    const jitter = JITTER * speed, splash = SPLASH * speed;
    let usual = 0;
    for (let i = 0, at = 0; i < shares.length; i++, at += 3) {
        const x = offsets[at] - point.x, y = offsets[at + 1] - point.y, z = offsets[at + 2] - point.z;
        const away = Math.sqrt(x * x + y * y + z * z) || 1, nearness = 1 / Math.sqrt(1 + (2 * away / radius) ** 2);
        out[at] = nearness * (px * FOCUS + x / away * splash);
        out[at + 1] = nearness * (py * FOCUS + y / away * splash);
        out[at + 2] = nearness * (pz * FOCUS + z / away * splash);
        usual += nearness * shares[i];
    }
    for (let axis = 0; axis < 3; axis++) {
        let excess = -(axis === 0 ? px : axis === 1 ? py : pz);
        for (let i = 0, at = axis; i < shares.length; i++, at += 3) {
            // The spread grows with the distance from the middle, so that it runs no piece into another.
            out[at] = out[at] / usual + offsets[at] * spread + (hashToUnit(seed, at) - 0.5) * jitter;
            excess += out[at] * shares[i];
        }
        for (let i = 0; i < shares.length; i++) out[i * 3 + axis] -= excess;
    }
    return out;
}
