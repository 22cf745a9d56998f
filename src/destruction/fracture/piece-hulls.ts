// The full hulls of a structure's pieces, in the model's space. A fragment's own hull is coarser and smaller, which
// suits debris, but would leave gaps in a wall.
import { quickhull } from '../../geometry/quickhull';
import { reduceHullPoints } from './hull-points';
import type { Steps } from './steps';
import { shouldYield } from './steps';
import type { Aabb } from './tagged-mesh';
import { areaNormal } from './tagged-mesh';
import type { Fragment } from './types';
import type { Vec } from './vec';
import { dotAt, unit } from './vec';

const MAX_POINTS = 48;

export interface FullHull extends Aabb {
    readonly points: number[];
    readonly triangles: number[];
    /** Each face's unit normal and offset. */
    readonly planes: number[];
}

export function* hullOfFragment({ parts, centroid }: Fragment): Steps<FullHull> {
    const points = parts.flatMap(({ positions }) => Array.from(positions, (value, i) => value + centroid[i % 3]));
    return yield* hullAround(yield* reduceHullPoints(points));
}

export function* hullAround(cloud: number[]): Steps<FullHull> {
    const { points, triangles } = quickhull(cloud, MAX_POINTS);
    const planes: number[] = [], min: Vec = [Infinity, Infinity, Infinity], max = min.map(value => -value) as Vec;
    for (let t = 0; t < triangles.length / 3; t++) {
        const normal = unit(areaNormal({ points, corners: triangles, tags: [] }, t));
        planes.push(...normal, dotAt(normal, points, triangles[t * 3]));
    }
    points.forEach((value, i) => {
        min[i % 3] = Math.min(min[i % 3], value);
        max[i % 3] = Math.max(max[i % 3], value);
    });
    if (shouldYield(cloud.length * 20)) yield;
    return { points, triangles, planes, min, max };
}

/** How far a point is outside a hull's planes: negative inside. Any answer past `limit` may be too small. */
export function heightAbove({ planes }: FullHull, [x, y, z]: Vec, limit: number): number {
    let height = -Infinity;
    for (let at = 0; at < planes.length && height <= limit; at += 4) {
        height = Math.max(height, planes[at] * x + planes[at + 1] * y + planes[at + 2] * z - planes[at + 3]);
    }
    return height;
}
