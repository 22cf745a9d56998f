import { clamp } from '../../core/vector';
import type { FlatHull } from '../../geometry/quickhull';
import { quickhull } from '../../geometry/quickhull';
import { farthestAlong, findSeparatingAxis } from './hull-points';
import type { Piece } from './pieces';
import { centroidOf } from './pieces';
import type { Sites } from './sites';
import type { Steps } from './steps';
import { shouldYield } from './steps';
import { areaNormal, boxGap, nextCorner } from './tagged-mesh';
import type { FragmentHull } from './types';
import type { Vec } from './vec';
import { dot, dotAt, minus, plus, pointAt, times } from './vec';

/**
 * Clips the pieces' hull points so that no two hulls overlap. Two pieces of one island each need no test, since each
 * lies within its own convex cell.
 */
export function* separateHulls(pieces: Piece[], sites: Sites): Steps {
    for (const [i, a] of pieces.entries()) {
        for (let j = 0; j < i; j++) {
            const b = pieces[j];
            const mayOverlap = a.islands.length + b.islands.length > 2 && boxGap(a, b) < 0;
            if (mayOverlap) separate(a, b, sites);
            if (shouldYield(mayOverlap ? 20 * (a.hullPoints.length + b.hullPoints.length) : 1)) yield;
        }
    }
}

/** Clips two overlapping hulls by a plane between their centroids, across the axis of least overlap. */
function separate(a: Piece, b: Piece, sites: Sites): void {
    const from = centroidOf(a), to = centroidOf(b);
    let best: Vec | undefined;
    let leastOverlap = Infinity, planeOffset = 0;
    for (const normal of candidateAxes(a, b, sites)) {
        const top = dot(normal, farthestAlong(normal, a.hullPoints));
        const bottom = dot(normal, farthestAlong(times(normal, -1), b.hullPoints));
        if (top - bottom < 1e-9) return;
        const start = dot(normal, from);
        const span = dot(normal, to) - start;
        const overlap = (top - bottom) / span;
        if (span <= 0 || overlap >= leastOverlap) continue;
        best = normal;
        leastOverlap = overlap;
        planeOffset = clamp((top + bottom) / 2, start + span / 4, start + span * 3 / 4);
    }
    if (!best) return;
    a.hullPoints = clipHull(a.hullPoints, best, planeOffset);
    b.hullPoints = clipHull(b.hullPoints, times(best, -1), -planeOffset);
}

/** The normals of the bisectors between two pieces' cells, then an axis that separates the pieces once shrunk. */
function* candidateAxes(a: Piece, b: Piece, sites: Sites): Generator<Vec> {
    const cellsOf = ({ islands }: Piece): number[] => [...new Set(islands.map(({ cell }) => cell))].slice(0, 3);
    for (const i of cellsOf(a)) {
        for (const j of cellsOf(b)) {
            if (i !== j) yield sites.bisector(i, j)[0];
        }
    }
    for (const factor of [0.98, 0.85, 0.5, 0]) {
        const direction = findSeparatingAxis(shrink(a, factor), shrink(b, factor), 0);
        if (!direction) continue;
        yield direction;
        return;
    }
}

function shrink(piece: Piece, factor: number): number[] {
    const center = centroidOf(piece);
    return piece.hullPoints.map((value, i) => center[i % 3] + (value - center[i % 3]) * factor);
}

/** The vertices of the part of a convex hull that is behind a plane. */
function clipHull(hullPoints: number[], normal: Vec, offset: number): number[] {
    const { points, triangles } = quickhull(hullPoints, 64, 0);
    const kept: number[] = [];
    const heightOf = (v: number): number => dotAt(normal, points, v) - offset;
    for (let v = 0; v < points.length / 3; v++) {
        if (heightOf(v) <= 0) kept.push(...pointAt(points, v));
    }
    triangles.forEach((from, h) => {
        const to = triangles[nextCorner(h)];
        const below = heightOf(from), above = heightOf(to);
        if (below >= 0 || above <= 0) return;
        const start = pointAt(points, from);
        const edge = minus(pointAt(points, to), start);
        kept.push(...plus(start, edge, below / (below - above)));
    });
    return kept.length ? kept : hullPoints;
}

/** A fragment's collider: relative to `centroid`, and in the input's units. */
export function makeHull(hullPoints: number[], centroid: Vec, maxPoints: number, scale: number): FragmentHull {
    // The points are rounded to float32 first, since rounding a finished hull could flip a narrow face.
    const hullAbout = (points: number[], origin: Vec, factor: number): FlatHull =>
        quickhull(points.map((value, i) => Math.fround((value - origin[i % 3]) * factor)), maxPoints);
    let hull = hullAbout(hullPoints, centroid, scale);
    const origin = findInteriorOrigin(hull);
    const needsRounding = hull.points.some(value => value !== Math.fround(value));
    if (dot(origin, origin) || needsRounding) hull = hullAbout(hull.points, origin, 1);
    return { points: new Float32Array(hull.points), triangles: new Uint32Array(hull.triangles) };
}

/**
 * A point well inside a hull. That is the origin, unless a hull of very few points leaves the origin outside or near a
 * face: then it is the first such point on the way from the origin to the mean of the vertices.
 */
function findInteriorOrigin({ points, triangles }: FlatHull): Vec {
    const mesh = { points, corners: triangles, tags: [] };
    const middle: Vec = [0, 0, 0];
    for (let i = 0; i < points.length; i++) middle[i % 3] += points[i] * 3 / points.length;
    let fraction = 0;
    for (let t = 0; t < triangles.length / 3; t++) {
        const normal = areaNormal(mesh, t);
        const height = -dot(normal, middle);
        const maxHeight = 0.95 * (dotAt(normal, points, triangles[t * 3]) + height);
        if (height > maxHeight) fraction = Math.max(fraction, 1 - maxHeight / height);
    }
    return times(middle, fraction);
}
