import { hashToUnit } from '../../core/random';
import type { Vector } from '../../core/vector';
import { clamp, copy, dot, length, normalize, vector } from '../../core/vector';

// Three parts of a piece's velocity, as factors on the hit's speed. The first two are strongest near the hit point.
/** Along the hit's velocity. */
const FORWARD_FACTOR = 0.6;
/** Away from the hit point. */
const OUTWARD_FACTOR = 0.45;
/** In a random direction. */
const JITTER_FACTOR = 0.4;
/** Metres a second. However heavy the whole is, the pieces at a hit fly as if it had been given this speed. */
const SPALL_SPEED = 4;
/** How far from the hit that holds: as a fraction of the radius, and at most in metres. */
const SPALL_REACH = 0.6;
const MAX_SPALL_REACH = 0.5;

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

/** The pieces of a break, and the motion that it adds to each. Vectors are in world space, as x, y, z. */
export interface PieceMotion {
    /** Each piece's fraction of the whole mass. */
    massFractions: readonly number[];
    /** From the centre of mass. */
    offsets: Float64Array;
    velocities: Float64Array;
    spins: Float64Array;
}

const forward = vector();

/**
 * Sets the pieces' velocities. Weighted by mass they average to the hit's velocity, so momentum is conserved. An
 * explosion runs this for hundreds of pieces, often before it has been optimized, so its loops use plain numbers and no
 * vector helpers.
 */
export function setBurstVelocities({ offsets, massFractions, velocities: out }: PieceMotion, burst: Burst): void {
    const { hitPoint, hitVelocity, radius, seed } = burst;
    const count = massFractions.length;
    const hitSpeed = length(hitVelocity);
    const spallSpeed = hitSpeed > 0 ? Math.max(SPALL_SPEED - hitSpeed, 0) : 0;
    const spallReach = Math.min(radius * SPALL_REACH, MAX_SPALL_REACH);
    normalize(copy(forward, hitVelocity));
    // Spall goes on through what is thin, at 1, and comes back out of a crater in what is thick, at -1.
    const piercing = clamp(1 + 2 * dot(hitPoint, forward) / spallReach, -1, 1);
    // The expansion grows with the distance from the centre, so it drives no piece into another.
    const expansion = burst.speed / radius;

    let meanNearness = 0;
    for (let i = 0, at = 0; i < count; i++, at += 3) {
        const x = offsets[at] - hitPoint.x, y = offsets[at + 1] - hitPoint.y, z = offsets[at + 2] - hitPoint.z;
        meanNearness += nearnessAt(Math.sqrt(x * x + y * y + z * z) / radius) * massFractions[i];
    }
    for (let i = 0, at = 0; i < count; i++, at += 3) {
        const x = offsets[at] - hitPoint.x, y = offsets[at + 1] - hitPoint.y, z = offsets[at + 2] - hitPoint.z;
        const distance = Math.sqrt(x * x + y * y + z * z) || 1;
        const push = hitSpeed * nearnessAt(distance / radius) / meanNearness;
        const spall = spallSpeed * 2 / (1 + (distance / spallReach) ** 4);
        const along = (push + spall * piercing) * FORWARD_FACTOR, outward = (push + spall) * OUTWARD_FACTOR / distance;
        out[at] = forward.x * along + x * outward;
        out[at + 1] = forward.y * along + y * outward;
        out[at + 2] = forward.z * along + z * outward;
    }

    for (let axis = 0; axis < 3; axis++) {
        // By how much the mean velocity exceeds the hit's. It is then taken off every piece.
        let excess = -(axis === 0 ? hitVelocity.x : axis === 1 ? hitVelocity.y : hitVelocity.z);
        for (let i = 0, at = axis; i < count; i++, at += 3) {
            out[at] += offsets[at] * expansion + (hashToUnit(seed, at) - 0.5) * JITTER_FACTOR * hitSpeed;
            excess += out[at] * massFractions[i];
        }
        for (let i = 0; i < count; i++) out[i * 3 + axis] -= excess;
    }
}

/** How much of a hit a piece feels, at a distance from it that is given in radii of the whole. */
function nearnessAt(distance: number): number {
    return 1 / Math.sqrt(1 + 4 * distance * distance);
}
