// Chooses the four points of a contact that hold a body best. They are about B's centre, with separations in W.
import { HUGE, most, sub, wOf } from '../math/simd';
import { cross, dot, length, lengthSquared, reject } from '../math/vector';
import { Polygon } from './polygon';

/** Radians that a body may tip before it is collided again. */
const TILT: f32 = 0.2;
/** Two points are one within this share of their arm, and three are in line within this share of their span. */
const NEAR_SHARE: f32 = 0.02;
const FLAT_SHARE: f32 = 5e-4;

/** The point that leads in a search. */
let best = 0;
let bestScore: f32 = 0;

/**
 * Keeps the deepest point and the one farthest from it, and twice adds the one that is farthest outside those so far. A
 * point counts as nearer for being higher, so that those are kept on which the body would land.
 */
export function reduceToFour(points: Polygon, normal: v128): void {
    const first = takeDeepest(points);
    if (points.count <= 4) return;
    const second = farthestFrom(first, points, normal);
    bestScore = -HUGE;
    seekLeftOf(first, second, points, normal);
    const scoreOnLeft = bestScore;
    seekLeftOf(second, first, points, normal);
    const third = points.at(best), hasThird = bestScore > -HUGE;
    // The triangle, clockwise.
    const from = bestScore > scoreOnLeft ? first : second, to = bestScore > scoreOnLeft ? second : first;
    bestScore = -HUGE;
    seekLeftOf(from, to, points, normal);
    seekLeftOf(to, third, points, normal);
    seekLeftOf(third, from, points, normal);
    const fourth = points.at(best);

    points.count = 1;
    if (lengthSquared(sub(second, first)) > 0) points.push(second);
    if (hasThird) points.push(third);
    if (hasThird && bestScore > -HUGE) points.push(fourth);
}

function farthestFrom(first: v128, points: Polygon, normal: v128): v128 {
    best = 0;
    bestScore = -HUGE;
    for (let i = 1; i < points.count; i++) {
        const offset = sub(points.at(i), first), distance = length(reject(offset, normal));
        if (distance > length(first) * NEAR_SHARE) propose(i, distance - wOf(offset) / TILT);
    }
    return points.at(best);
}

/** A point comes first if it would put B's centre over the patch, since B would tip without it. */
function seekLeftOf(from: v128, to: v128, points: Polygon, normal: v128): void {
    const left = cross(normal, sub(to, from)), span = length(left), isCenterLeft = dot(from, left) < 0;
    for (let i = 1; i < points.count; i++) {
        const point = points.at(i), distance = dot(sub(point, from), left) / span;
        if (!(distance > span * FLAT_SHARE)) continue;
        const bearsCenter = isCenterLeft && dot(cross(to, point), normal) >= 0 && dot(cross(point, from), normal) >= 0;
        propose(i, distance - wOf(point) / TILT + (bearsCenter ? length(from) : 0));
    }
}

/** @inline */
function propose(index: i32, score: f32): void {
    best = score > bestScore ? index : best;
    bestScore = most(score, bestScore);
}

/** Moves the deepest point to the front. Of points that are level, a corner is taken. */
function takeDeepest(points: Polygon): v128 {
    best = 0;
    bestScore = -HUGE;
    for (let i = 0; i < points.count; i++) propose(i, length(points.at(i)) * <f32>0.002 - wOf(points.at(i)));
    const deepest = points.at(best);
    points.set(best, points.at(0));
    points.set(0, deepest);
    return deepest;
}
