import { withRoom } from '../../core/arrays';
import { hashToUnit } from '../../core/random';
import type { Vector } from '../../core/vector';
import { length } from '../../core/vector';

// Three parts of a piece's velocity, as factors on the hit's speed. The first two are strongest near the hit point.
/** Along the hit's velocity. */
const FORWARD_FACTOR = 0.6;
/** Away from the hit point. */
const OUTWARD_FACTOR = 0.45;
/** In a random direction. */
const JITTER_FACTOR = 0.4;

/** What drives the pieces of a break apart. */
export interface Burst {
    /** Relative to the pieces' centre of mass. */
    readonly hitPoint: Vector;
    readonly hitVelocity: Vector;
    /** Metres a second away from the centre of mass, for a piece that is `radius` metres from it. */
    readonly speed: number;
    readonly radius: number;
    readonly seed: number;
}

let velocities = new Float64Array(0);

/**
 * The velocity that a break adds to each piece, as x, y, z in an array that the next call overwrites. Weighted by mass
 * they average to the hit's velocity, so momentum is conserved. An explosion runs this for hundreds of pieces, often
 * before it has been optimized, so it uses plain numbers and no vector helpers.
 *
 * @param offsets - From the centre of mass to each piece, as x, y, z.
 * @param massFractions - Each piece's fraction of the whole mass.
 */
export function burstVelocities(offsets: Float64Array, massFractions: Float64Array, burst: Burst): Float64Array {
    const { hitPoint, hitVelocity, radius, seed } = burst;
    const count = massFractions.length;
    const hitSpeed = length(hitVelocity);
    const outward = OUTWARD_FACTOR * hitSpeed;
    const jitter = JITTER_FACTOR * hitSpeed;
    // The expansion grows with the distance from the centre, so it drives no piece into another.
    const expansion = burst.speed / radius;
    velocities = withRoom(velocities, count, 3);
    const out = velocities;

    let meanNearness = 0;
    for (let i = 0, at = 0; i < count; i++, at += 3) {
        const x = offsets[at] - hitPoint.x;
        const y = offsets[at + 1] - hitPoint.y;
        const z = offsets[at + 2] - hitPoint.z;
        const distance = Math.sqrt(x * x + y * y + z * z) || 1;
        const nearness = 1 / Math.sqrt(1 + (2 * distance / radius) ** 2);
        out[at] = nearness * (hitVelocity.x * FORWARD_FACTOR + x / distance * outward);
        out[at + 1] = nearness * (hitVelocity.y * FORWARD_FACTOR + y / distance * outward);
        out[at + 2] = nearness * (hitVelocity.z * FORWARD_FACTOR + z / distance * outward);
        meanNearness += nearness * massFractions[i];
    }

    for (let axis = 0; axis < 3; axis++) {
        // By how much the mean velocity exceeds the hit's. It is then taken off every piece.
        let excess = -(axis === 0 ? hitVelocity.x : axis === 1 ? hitVelocity.y : hitVelocity.z);
        for (let i = 0, at = axis; i < count; i++, at += 3) {
            out[at] = out[at] / meanNearness + offsets[at] * expansion + (hashToUnit(seed, at) - 0.5) * jitter;
            excess += out[at] * massFractions[i];
        }
        for (let i = 0; i < count; i++) out[i * 3 + axis] -= excess;
    }
    return out;
}
