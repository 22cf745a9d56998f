import { hashToUnit } from '../../core/random';
import type { Axes } from './axes';
import type { Steps } from './steps';
import { shouldYield } from './steps';
import type { TaggedMesh } from './tagged-mesh';
import type { Vec } from './vec';
import { cross, dot, dotAt, plus, times } from './vec';

/** A sample of the inside of closed meshes: the spans along which a grid of parallel rays runs inside them. */
export interface Interior {
    /** Four numbers for each span: its start point, and the total length of the spans up to its end. */
    spans: number[];
    direction: Vec;
    /** The total length of the spans. */
    length: number;
    /** As `length`, but with a span counted once for each of the overlapping shells that it is in. */
    summedLength: number;
}

/** How far a ray moves along the longest and the middle axis, for each unit along the thinnest. */
const SLANT = [0.37, 0.23];
/** The most rays on a side of the grid, which is refined while a sparse model gives too few spans. */
const MAX_GRID = 200;

/** A sample that is fine enough to place the Voronoi sites of `pieces` cells. */
export function* sampleForSites(solid: TaggedMesh, axes: Axes, pieces: number): Steps<Interior> {
    for (let size = Math.ceil(Math.sqrt(pieces * 8 + 64)); ; size *= 2) {
        const interior = yield* sampleInterior([solid], axes, size);
        if (interior.spans.length / 4 >= pieces * 4 || size * 2 > MAX_GRID) return interior;
    }
}

/** Casts `size` by `size` rays along the thinnest axis, slanted so that none runs in the plane of a face. */
export function* sampleInterior(meshes: TaggedMesh[], [long, middle, thin]: Axes, size: number): Steps<Interior> {
    const basis = [plus(long, thin, -SLANT[0]), plus(middle, thin, -SLANT[1]), thin];
    // Each mesh's points in a space where the rays run along z, and the bounds of them all in x and y.
    const projections: number[][] = [];
    const min = [Infinity, Infinity], max = [-Infinity, -Infinity];
    for (const { points } of meshes) {
        const projected: number[] = [];
        projections.push(projected);
        for (let i = 0; i < points.length; i++) {
            const k = i % 3;
            const value = dotAt(basis[k], points, i / 3 | 0);
            projected.push(value);
            if (k < 2 && value < min[k]) min[k] = value;
            if (k < 2 && value > max[k]) max[k] = value;
            if (shouldYield(3)) yield;
        }
    }
    const rays = new RayGrid(size, min[0], min[1], (max[0] - min[0]) / size, (max[1] - min[1]) / size);
    for (const [i, { corners }] of meshes.entries()) {
        for (let h = 0; h < corners.length; h += 3) {
            const work = rays.addTriangle(projections[i], corners[h] * 3, corners[h + 1] * 3, corners[h + 2] * 3);
            if (shouldYield(work)) yield;
        }
    }

    const direction = plus(plus(thin, long, SLANT[0]), middle, SLANT[1]);
    const handedness = Math.sign(dot(cross(long, middle), thin));
    const result: Interior = { spans: [], direction, length: 0, summedLength: 0 };
    for (let ray = 0; ray < size * size; ray++) {
        const hits = rays.sortedHits(ray);
        if (shouldYield(5 + 20 * hits.length)) yield;
        for (let i = 1, shellCount = 0; i < hits.length; i++) {
            shellCount -= rays.facings[hits[i - 1]] * handedness;
            if (shellCount < 1) continue;
            const depth = rays.depths[hits[i - 1]];
            const length = rays.depths[hits[i]] - depth;
            const rayOrigin = plus(times(long, rays.xs[ray]), middle, rays.ys[ray]);
            const start = plus(rayOrigin, direction, depth);
            result.length += length;
            result.spans.push(start[0], start[1], start[2], result.length);
            result.summedLength += length * shellCount;
        }
    }
    return result;
}

/** The point at a fraction of the way along all the spans, taken end to end. */
export function pointInside({ spans, direction, length }: Interior, fraction: number): Vec {
    const distance = fraction * length;
    let low = 0;
    for (let high = spans.length / 4 - 1; low < high;) {
        const middle = (low + high) >> 1;
        if (spans[middle * 4 + 3] < distance) low = middle + 1;
        else high = middle;
    }
    const at = low * 4;
    const lengthBefore = at ? spans[at - 1] : 0;
    return plus([spans[at], spans[at + 1], spans[at + 2]], direction, distance - lengthBefore);
}

/** A jittered grid of rays along z, and the triangles that they pass through. */
class RayGrid {
    /** By hit: its z; 1 or -1 for the way that its triangle faces; and the previous hit of the same ray, or -1. */
    readonly depths: number[] = [];
    readonly facings: number[] = [];
    private readonly earlier: number[] = [];
    /** By ray: its x and y, and its latest hit, or -1. */
    readonly xs: number[] = [];
    readonly ys: number[] = [];
    private readonly latest: number[] = [];

    constructor(
        private readonly size: number, private readonly left: number, private readonly bottom: number,
        private readonly width: number, private readonly height: number
    ) {
        for (let ray = 0; ray < size * size; ray++) {
            this.xs.push(left + (ray % size + hashToUnit(ray, 1)) * width);
            this.ys.push(bottom + ((ray / size | 0) + hashToUnit(ray, 2)) * height);
            this.latest.push(-1);
        }
    }

    /** Records the hits on a triangle, given as three offsets into `projected`. Returns the units of work done. */
    addTriangle(projected: number[], a: number, b: number, c: number): number {
        const { size, left, bottom, width, height, xs, ys } = this;
        const ax = projected[a], ay = projected[a + 1];
        const ux = projected[b] - ax, uy = projected[b + 1] - ay;
        const vx = projected[c] - ax, vy = projected[c + 1] - ay;
        const area = ux * vy - uy * vx;
        const firstColumn = (ax + Math.min(0, ux, vx) - left) / width | 0;
        const lastColumn = Math.min(size - 1, (ax + Math.max(0, ux, vx) - left) / width | 0);
        const firstRow = (ay + Math.min(0, uy, vy) - bottom) / height | 0;
        const lastRow = Math.min(size - 1, (ay + Math.max(0, uy, vy) - bottom) / height | 0);
        let work = 5;
        for (let row = firstRow; row <= lastRow; row++) {
            for (let ray = row * size + firstColumn; ray <= row * size + lastColumn; ray++, work += 2) {
                const x = xs[ray] - ax, y = ys[ray] - ay;
                const s = (x * vy - y * vx) / area, t = (ux * y - uy * x) / area;
                if (!(s >= 0 && t >= 0 && s + t <= 1)) continue;
                this.depths.push(projected[a + 2] * (1 - s - t) + projected[b + 2] * s + projected[c + 2] * t);
                this.facings.push(area > 0 ? 1 : -1);
                this.earlier.push(this.latest[ray]);
                this.latest[ray] = this.earlier.length - 1;
            }
        }
        return work;
    }

    /** A ray's hits in order of depth. An insertion sort, since a ray has few hits. */
    sortedHits(ray: number): number[] {
        const hits: number[] = [];
        for (let hit = this.latest[ray]; hit >= 0; hit = this.earlier[hit]) {
            let at = hits.length;
            for (; at > 0 && this.depths[hits[at - 1]] > this.depths[hit]; at--) hits[at] = hits[at - 1];
            hits[at] = hit;
        }
        return hits;
    }
}
