// Chooses the four points of a contact that hold a body best. They are about B's centre, with separations in W.
import {
    HUGE, ZERO, add, allX, allY, allZ, choose, everyW, greater, greatestOf, laneEqualTo, lesser, most, mul, mulSub,
    root, splat, sub, xOf
} from '../math/simd';
import { cross, dot, length, scale } from '../math/vector';
import { Wide } from '../math/wide';
import { POLYGON_BYTES, Polygon } from './polygon';

/** Radians that a body may tip before it is collided again. */
const TILT: f32 = 0.2;
/** Two points are one within this share of their arm, and three are in line within this share of their span. */
const NEAR_SHARE: f32 = 0.02;
const FLAT_SHARE: f32 = 5e-4;

/** Four of the points, one in each lane. */
@unmanaged
class Group extends Wide {
    separations: v128;
    /** In the present search. */
    scores: v128;
}

const GROUP_BYTES = <i32>offsetof<Group>();
const NO_SCORE = f32x4(-HUGE, -HUGE, -HUGE, -HUGE);

const groups = memory.data(POLYGON_BYTES / 64 * GROUP_BYTES, 16);
let groupCount = 0;

/**
 * Keeps the deepest point and the one farthest from it, and twice adds the one that is farthest outside those so far. A
 * point counts as nearer for being higher, so that those are kept on which the body would land.
 */
export function reduceToFour(points: Polygon, normal: v128): void {
    makeGroups(points);
    const deepest = max(takeBest(), 0), first = points.at(deepest);
    if (points.count > 4) keepAround(first, points, normal);
    else points.set(deepest, points.at(0));
    points.set(0, first);
}

/** Leaves up to three other points after the place of the first. */
function keepAround(first: v128, points: Polygon, normal: v128): void {
    seekFarFrom(first, normal);
    const farthest = takeBest(), second = points.at(max(farthest, 0));
    points.count = 1;
    if (farthest < 0) return;
    seekLeftOf(first, second, normal);
    seekLeftOf(second, first, normal);
    const widest = takeBest(), third = points.at(max(widest, 0));
    // The triangle, clockwise.
    const isOnLeft = dot(sub(third, first), cross(normal, sub(second, first))) > 0;
    const from = isOnLeft ? second : first, to = isOnLeft ? first : second;
    seekLeftOf(from, to, normal);
    seekLeftOf(to, third, normal);
    seekLeftOf(third, from, normal);
    const last = takeBest(), fourth = points.at(max(last, 0));

    points.push(second);
    if (widest >= 0) points.push(third);
    if (widest >= 0 && last >= 0) points.push(fourth);
}

/** Scores the points by depth. Of points that are level, a corner leads. */
function makeGroups(points: Polygon): void {
    groupCount = (points.count + 3) >> 2;
    for (let i = 0; i < 3; i++) points.set(points.count + i, points.at(0));
    for (let i = 0; i < groupCount; i++) {
        const a = points.at(i * 4), b = points.at(i * 4 + 1), c = points.at(i * 4 + 2), d = points.at(i * 4 + 3);
        const group = groupAt(i);
        group.gather(a, b, c, d);
        group.separations = everyW(a, b, c, d);
        group.scores = sub(scale(root(group.dot(group)), 0.002), group.separations);
    }
}

function seekFarFrom(first: v128, normal: v128): void {
    const near = splat(length(first) * NEAR_SHARE);
    for (let i = 0; i < groupCount; i++) {
        const group = groupAt(i), height = sub(group.along(normal), splat(dot(first, normal)));
        const x = sub(group.x, allX(first)), y = sub(group.y, allY(first)), z = sub(group.z, allZ(first));
        const distance = root(mulSub(add(add(mul(x, x), mul(y, y)), mul(z, z)), height, height));
        propose(group, distance, f32x4.gt(distance, near));
    }
}

/** A point comes first if it would put B's centre over the patch, since B would tip without it. */
function seekLeftOf(from: v128, to: v128, normal: v128): void {
    const across = cross(normal, sub(to, from)), span = length(across), left = scale(across, 1 / span);
    const start = splat(dot(from, left)), bonus = v128.and(f32x4.lt(start, ZERO), splat(length(from)));
    const pastTo = cross(normal, to), beforeFrom = cross(from, normal);
    for (let i = 0; i < groupCount; i++) {
        const group = groupAt(i), distance = sub(group.along(left), start);
        const bearsCenter = f32x4.ge(lesser(group.along(pastTo), group.along(beforeFrom)), ZERO);
        propose(group, add(distance, v128.and(bearsCenter, bonus)), f32x4.gt(distance, splat(span * FLAT_SHARE)));
    }
}

/** @inline */
function propose(group: Group, distance: v128, counts: v128): void {
    const scores = sub(distance, scale(group.separations, 1 / TILT));
    group.scores = greater(group.scores, choose(counts, scores, NO_SCORE));
}

/** Ends a search. Returns the index of the point that leads, or -1 if none has a score. */
function takeBest(): i32 {
    let best = -1, bestScore = -HUGE;
    for (let i = 0; i < groupCount; i++) {
        const group = groupAt(i), scores = group.scores, top = greatestOf(scores);
        best = select<i32>(i * 4 + laneEqualTo(scores, top), best, xOf(top) > bestScore);
        bestScore = most(bestScore, xOf(top));
        group.scores = NO_SCORE;
    }
    return best;
}

function groupAt(index: i32): Group {
    return changetype<Group>(groups + <usize>(index * GROUP_BYTES));
}
