// Finds the axis that best separates two convex shapes, by GJK alone. Shapes that overlap are first lifted apart along
// the last known axis; the way back between their nearest points is then a better axis. That finds the way out which is
// nearest to the way in, so a body that is pressed into a thin one does not come out on its far side.
import { ZERO, add, negate, sub } from '../math/simd';
import { addScaled, dot, length, lengthSquared, scale } from '../math/vector';
import { Convex } from './convex';
import { clearSimplex, extendSimplex, witnessOfB } from './simplex';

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
}

export const SEPARATION_BYTES = 48;

/**
 * @param guess - A unit vector.
 * @param size - A length in proportion to the smaller shape.
 * @param range - Beyond this distance, any axis that proves it will do, and there is no witness.
 */
export function findSeparation(a: Convex, b: Convex, guess: v128, size: f32, range: f32, out: Separation): void {
    const rounding = a.rounding + b.rounding, clearance = size * CLEARANCE;
    out.axis = guess;
    for (let lifts = 0; lifts < MAX_LIFTS; lifts++) {
        const axis = out.axis, onA = a.support(axis), onB = b.support(negate(axis));
        const gap = dot(sub(onB, onA), axis);
        out.distance = gap - rounding;
        out.witness = addScaled(onB, axis, -b.rounding);
        if (out.distance > range) return;

        const mayBeApart = gap >= clearance || (lifts === 0 && gap < -size * STALE_OVERLAP);
        if (mayBeApart && findNearest(a, b, ZERO, onA, onB, size, range, out)) return;
        if (!findNearest(a, b, scale(axis, clearance - gap), onA, onB, size, Infinity, out)) return;
        if (dot(axis, out.axis) > 0.998) return;
    }
}

/** As `findSeparation`, only for shapes whose cores are apart. False for others. */
export function findGap(a: Convex, b: Convex, guess: v128, size: f32, range: f32, out: Separation): bool {
    return findNearest(a, b, ZERO, a.support(guess), b.support(negate(guess)), size, range, out);
}

/** GJK, with B moved by `lift`, from two points of the cores. False, with `out` unchanged, if the cores overlap. */
function findNearest(
    a: Convex, b: Convex, lift: v128, onA: v128, onB: v128, size: f32, range: f32, out: Separation
): bool {
    const tolerance = size * TOLERANCE, rounding = a.rounding + b.rounding;
    let axis = ZERO, witness = onB, distance: f32 = Infinity, gap: f32 = 0;
    let point = add(sub(onB, onA), lift);
    clearSimplex();
    for (let i = 0; i < MAX_ITERATIONS; i++) {
        const nearest = extendSimplex(point, onB), reached = length(nearest);
        if (!(reached > tolerance * 10)) return false;
        // Rounding has ended the progress.
        if (reached >= distance) break;
        distance = reached;
        axis = scale(nearest, 1 / distance);
        witness = witnessOfB();
        onB = b.support(negate(axis));
        point = add(sub(onB, a.support(axis)), lift);
        gap = dot(point, axis);
        if (distance - gap < tolerance || gap - rounding > range) break;
    }
    if (lengthSquared(lift) === 0 && gap <= 0) return false;
    out.axis = axis;
    out.distance = gap - dot(lift, axis) - rounding;
    out.witness = addScaled(witness, axis, -b.rounding);
    return true;
}
