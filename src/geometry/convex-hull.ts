import type { Vector } from '../core/vector';
import { addScaled, cross, dot, load, subtract, vector } from '../core/vector';
import { quickhull } from './quickhull';

export interface Hull {
    readonly points: Vector[];
    /** Three indices for each face, counter-clockwise from outside. */
    readonly triangles: number[];
}

const bCrossC = vector();

/** The convex hull of `positions`, approximated from the inside by at most `maxPoints` of them. */
export function convexHull(positions: ArrayLike<number>, maxPoints: number): Hull {
    const { points, triangles } = quickhull(Array.from(positions), maxPoints);
    const vectors = Array.from({ length: points.length / 3 }, (_, i) => load(vector(), points, i * 3));
    return { points: vectors, triangles };
}

/** The hull's volume. Writes its centre of mass to `centroid`. */
export function measureHull({ points, triangles }: Hull, centroid: Vector): number {
    const origin = points[0];
    const moment = vector();
    const a = vector(), b = vector(), c = vector();
    let volume = 0;
    for (let i = 0; i < triangles.length; i += 3) {
        subtract(a, points[triangles[i]], origin);
        subtract(b, points[triangles[i + 1]], origin);
        subtract(c, points[triangles[i + 2]], origin);
        cross(bCrossC, b, c);
        const tetrahedron = dot(a, bCrossC) / 6;
        volume += tetrahedron;
        for (const corner of [a, b, c]) addScaled(moment, moment, corner, tetrahedron / 4);
    }
    addScaled(centroid, origin, moment, 1 / volume);
    return volume;
}
