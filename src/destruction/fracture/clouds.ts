import { vector } from '../../core/vector';
import { quickhull } from '../../geometry/quickhull';
import { Simplex } from '../../geometry/simplex';
import type { Steps } from './steps';
import { due } from './steps';
import type { Vec } from './vec';
import { along, dot, minus, norm, pointAt, times } from './vec';

/** A cloud is thinned in batches of this many points, to this many of each batch's hull. */
const BATCH = 256;
const KEPT = 48;

const simplex = new Simplex();
const corner = vector();

/** Few enough of a cloud's points that one step can search them, with nearly the same convex hull. */
export function* thinCloud(points: number[]): Steps<number[]> {
    if (points.length <= BATCH * 3) return points;
    const kept: number[] = [];
    for (let at = 0; at < points.length; at += BATCH * 3) {
        kept.push(...quickhull(points.slice(at, at + BATCH * 3), KEPT, 0).points);
        if (due(BATCH * KEPT)) yield;
    }
    return yield* thinCloud(kept);
}

export function farthestAlong(direction: Vec, points: number[]): Vec {
    let best = 0;
    for (let v = 0, most = -Infinity; v < points.length / 3; v++) {
        const height = along(direction, points, v);
        if (height > most) {
            most = height;
            best = v;
        }
    }
    return pointAt(points, best);
}

/** A direction from `a` to `b` along which their hulls are more than `gap` apart, by GJK. Null if there is none. */
export function findGap(a: number[], b: number[], gap: number): Vec | null {
    let nearest = minus(pointAt(b, 0), pointAt(a, 0));
    simplex.size = 0;
    for (let i = 0; i < 24 && norm(nearest) > gap; i++) {
        const direction = times(nearest, 1 / norm(nearest));
        const support = minus(farthestAlong(times(direction, -1), b), farthestAlong(direction, a));
        if (dot(direction, support) > gap) return direction;
        [corner.x, corner.y, corner.z] = support;
        if (!simplex.add(corner)) break;
        nearest = [simplex.nearest.x, simplex.nearest.y, simplex.nearest.z];
    }
    return null;
}
