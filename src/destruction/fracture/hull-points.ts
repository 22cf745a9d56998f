import { vector } from '../../core/vector';
import { quickhull } from '../../geometry/quickhull';
import { Simplex } from '../../geometry/simplex';
import type { Steps } from './steps';
import { shouldYield } from './steps';
import type { Vec } from './vec';
import { dot, dotAt, minus, norm, pointAt, times } from './vec';

/** Points are reduced in batches: each batch is replaced by a few vertices of its convex hull. */
const BATCH_SIZE = 256;
const KEPT_PER_BATCH = 48;

const simplex = new Simplex();
const corner = vector();

/** At most `BATCH_SIZE` of the points, so that one step can search them, with nearly the same convex hull. */
export function* reduceHullPoints(points: number[]): Steps<number[]> {
    if (points.length <= BATCH_SIZE * 3) return points;
    const kept: number[] = [];
    for (let at = 0; at < points.length; at += BATCH_SIZE * 3) {
        const batch = points.slice(at, at + BATCH_SIZE * 3);
        kept.push(...quickhull(batch, KEPT_PER_BATCH, 0).points);
        if (shouldYield(BATCH_SIZE * KEPT_PER_BATCH)) yield;
    }
    return yield* reduceHullPoints(kept);
}

export function farthestAlong(direction: Vec, points: number[]): Vec {
    let best = 0;
    for (let v = 0, most = -Infinity; v < points.length / 3; v++) {
        const height = dotAt(direction, points, v);
        if (height > most) {
            most = height;
            best = v;
        }
    }
    return pointAt(points, best);
}

/** A direction from `a` to `b` along which their hulls are more than `gap` apart, by GJK. Null if there is none. */
export function findSeparatingAxis(a: number[], b: number[], gap: number): Vec | null {
    let nearest = minus(pointAt(b, 0), pointAt(a, 0));
    simplex.size = 0;
    for (let i = 0; i < 24 && norm(nearest) > gap; i++) {
        const direction = times(nearest, 1 / norm(nearest));
        const onA = farthestAlong(direction, a);
        const onB = farthestAlong(times(direction, -1), b);
        const support = minus(onB, onA);
        if (dot(direction, support) > gap) return direction;
        [corner.x, corner.y, corner.z] = support;
        if (!simplex.add(corner)) break;
        nearest = [simplex.nearest.x, simplex.nearest.y, simplex.nearest.z];
    }
    return null;
}
