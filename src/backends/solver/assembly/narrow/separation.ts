// Finds the axis that best separates two convex shapes, by GJK alone. Shapes that overlap are first lifted apart along
// the last known axis; the way back between their nearest points is then a better axis. That finds the way out which is
// nearest to the way in, so a body that is pressed into a thin one does not come out on its far side.
import { ZERO, add, most, negate, sub } from '../math/simd';
import { addScaled, dot, length, lengthSquared, scale } from '../math/vector';
import { Convex } from './convex';
import { extendSimplex, packCorners, restartSimplex, startSimplex, witnessOfB } from './simplex';

const MAX_ITERATIONS = 20;
const MAX_LIFTS = 6;
/** As shares of the smaller shape's size: the gap that a lift leaves, and the error at which GJK stops. */
const CLEARANCE: f32 = 0.05;
const TOLERANCE: f32 = 2e-4;
/** An axis along which the shapes overlap by more than this share is taken to be out of date. */
const STALE_OVERLAP: f32 = 0.3;

@unmanaged
export class Separation {
    /** A unit vector from A to B. */
    axis: v128;
    /** The point of B's surface that is nearest to A, or deepest in it. */
    witness: v128;
    /** Along the axis; negative for an overlap. */
    distance: f32;
    /** See `packCorners`. 0 for none. */
    corners: i32;
}

export const SEPARATION_BYTES = 48;

/**
 * @param guess - A unit vector.
 * @param size - A length in proportion to the smaller shape.
 * @param range - Beyond this distance and B's move, any axis that proves it will do, and there is no witness.
 * @param corners - Of an earlier separation of the same shapes.
 */
export function findSeparation(
    a: Convex, b: Convex, guess: v128, size: f32, range: f32, out: Separation, corners: i32 = 0
): void {
    const rounding = a.rounding + b.rounding, clearance = size * CLEARANCE;
    out.axis = guess;
    out.corners = corners;
    for (let lifts = 0; lifts < MAX_LIFTS; lifts++) {
        const axis = out.axis, onA = a.support(axis), onB = b.support(negate(axis));
        const gap = dot(sub(onB, onA), axis);
        out.distance = gap - rounding;
        out.witness = addScaled(onB, axis, -b.rounding);
        if (isBeyond(out.distance, range, b, axis)) return;

        const mayBeApart = gap >= clearance || (lifts === 0 && gap < -size * STALE_OVERLAP);
        if (mayBeApart && findNearest(a, b, ZERO, onA, onB, size, range, out)) return;
        if (!findNearest(a, b, scale(axis, clearance - gap), onA, onB, size, Infinity, out)) return;
        if (dot(axis, out.axis) > 0.998) return;
    }
}

/** As `findSeparation`, only for shapes whose cores are apart. False for others. */
export function findGap(a: Convex, b: Convex, guess: v128, size: f32, range: f32, out: Separation): bool {
    out.corners = 0;
    return findNearest(a, b, ZERO, a.support(guess), b.support(negate(guess)), size, range, out);
}

/** @inline */
function isBeyond(distance: f32, range: f32, b: Convex, axis: v128): bool {
    return distance > range + most(-dot(b.motion, axis), 0);
}

/** GJK, with B moved by `lift`, from `out.corners` or two points. False, with `out` unchanged, if the cores overlap. */
function findNearest(
    a: Convex, b: Convex, lift: v128, onA: v128, onB: v128, size: f32, range: f32, out: Separation
): bool {
    const tolerance = size * TOLERANCE, rounding = a.rounding + b.rounding;
    let axis = ZERO, witness = onB, distance: f32 = Infinity, gap: f32 = 0;
    let nearest = out.corners !== 0
        ? restartSimplex(a, b, lift, out.corners)
        : startSimplex(a, b, add(sub(onB, onA), lift), onB);
    for (let i = 0; i < MAX_ITERATIONS; i++) {
        const reached = length(nearest);
        if (!(reached > tolerance * 10)) return false;
        // Rounding has ended the progress.
        if (reached >= distance) break;
        distance = reached;
        axis = scale(nearest, 1 / distance);
        witness = witnessOfB();
        onB = b.support(negate(axis));
        const point = add(sub(onB, a.support(axis)), lift);
        gap = dot(point, axis);
        if (distance - gap < tolerance || isBeyond(gap - rounding, range, b, axis)) break;
        nearest = extendSimplex(a, b, point, onB);
    }
    if (lengthSquared(lift) === 0 && gap <= 0) return false;
    out.axis = axis;
    out.corners = a.hasCorners && b.hasCorners ? packCorners() : 0;
    out.distance = gap - dot(lift, axis) - rounding;
    out.witness = addScaled(witness, axis, -b.rounding);
    return true;
}
