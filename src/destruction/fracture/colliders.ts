import type { FlatHull } from '../../geometry/quickhull';
import { quickhull } from '../../geometry/quickhull';
import { farthestAlong, findGap } from './clouds';
import { areaNormal, boxGap, nextCorner } from './mesh';
import type { Piece } from './pieces';
import { centroidOf } from './pieces';
import type { Sites } from './sites';
import type { Steps } from './steps';
import { due } from './steps';
import type { FragmentHull } from './types';
import type { Vec } from './vec';
import { along, dot, minus, plus, pointAt, times } from './vec';

/** A piece of one island is kept from the others by its cell. Any other has its cloud trimmed where they overlap. */
export function* separateClouds(pieces: Piece[], sites: Sites): Steps {
    for (const [i, a] of pieces.entries()) {
        for (let j = 0; j < i; j++) {
            const b = pieces[j], mayOverlap = a.islands.length + b.islands.length > 2 && boxGap(a, b) < 0;
            if (mayOverlap) separate(a, b, sites);
            if (due(mayOverlap ? 20 * (a.cloud.length + b.cloud.length) : 1)) yield;
        }
    }
}

function separate(a: Piece, b: Piece, sites: Sites): void {
    const from = centroidOf(a), to = centroidOf(b);
    let best: Vec | undefined, least = Infinity, wall = 0;
    for (const normal of partingDirections(a, b, sites)) {
        const top = dot(normal, farthestAlong(normal, a.cloud));
        const bottom = dot(normal, farthestAlong(times(normal, -1), b.cloud));
        if (top - bottom < 1e-9) return;
        const start = dot(normal, from), span = dot(normal, to) - start;
        if (span <= 0 || (top - bottom) / span >= least) continue;
        [best, least] = [normal, (top - bottom) / span];
        wall = Math.min(Math.max((top + bottom) / 2, start + span / 4), start + span * 3 / 4);
    }
    if (!best) return;
    a.cloud = trim(a.cloud, best, wall);
    b.cloud = trim(b.cloud, times(best, -1), -wall);
}

/** The walls between their cells, and then what parts them once they are shrunk. */
function* partingDirections(a: Piece, b: Piece, sites: Sites): Generator<Vec> {
    const cellsOf = ({ islands }: Piece): number[] => [...new Set(islands.map(({ cell }) => cell))].slice(0, 3);
    for (const i of cellsOf(a)) {
        for (const j of cellsOf(b)) {
            if (i !== j) yield sites.wall(i, j)[0];
        }
    }
    for (const factor of [0.98, 0.85, 0.5, 0]) {
        const direction = findGap(shrink(a, factor), shrink(b, factor), 0);
        if (!direction) continue;
        yield direction;
        return;
    }
}

function shrink(piece: Piece, factor: number): number[] {
    const center = centroidOf(piece);
    return piece.cloud.map((value, i) => center[i % 3] + (value - center[i % 3]) * factor);
}

/** The corners of the part of a cloud's hull that is behind a plane. */
function trim(cloud: number[], normal: Vec, offset: number): number[] {
    const { points, triangles } = quickhull(cloud, 64, 0), kept: number[] = [];
    const heightOf = (v: number): number => along(normal, points, v) - offset;
    for (let v = 0; v < points.length / 3; v++) {
        if (heightOf(v) <= 0) kept.push(...pointAt(points, v));
    }
    triangles.forEach((from, h) => {
        const to = triangles[nextCorner(h)], below = heightOf(from), above = heightOf(to);
        if (below >= 0 || above <= 0) return;
        const start = pointAt(points, from);
        kept.push(...plus(start, minus(pointAt(points, to), start), below / (below - above)));
    });
    return kept.length ? kept : cloud;
}

/** A hull about `centroid`, in the input's units. */
export function makeHull(cloud: number[], centroid: Vec, maxPoints: number, scale: number): FragmentHull {
    // Points are rounded first: rounding a finished hull could turn a narrow face over.
    const about = (points: number[], origin: Vec, factor: number): FlatHull =>
        quickhull(points.map((value, i) => Math.fround((value - origin[i % 3]) * factor)), maxPoints);
    let hull = about(cloud, centroid, scale);
    const origin = nearestWellInside(hull);
    if (dot(origin, origin) || hull.points.some(value => value !== Math.fround(value))) {
        hull = about(hull.points, origin, 1);
    }
    return { points: new Float32Array(hull.points), triangles: new Uint32Array(hull.triangles) };
}

/** Zero, unless a hull of very few points misses it. Then the first point well inside, on the way to the middle. */
function nearestWellInside({ points, triangles }: FlatHull): Vec {
    const mesh = { points, corners: triangles, tags: [] }, middle: Vec = [0, 0, 0];
    for (let i = 0; i < points.length; i++) middle[i % 3] += points[i] * 3 / points.length;
    let share = 0;
    for (let t = 0; t < triangles.length / 3; t++) {
        const normal = areaNormal(mesh, t), height = -dot(normal, middle);
        const room = 0.95 * (along(normal, points, triangles[t * 3]) + height);
        if (height > room) share = Math.max(share, 1 - room / height);
    }
    return times(middle, share);
}
