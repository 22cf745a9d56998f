import { hashToUnit } from '../../core/random';
import type { Axes } from './axes';
import type { Mesh } from './mesh';
import type { Steps } from './steps';
import { due } from './steps';
import type { Vec } from './vec';
import { along, cross, dot, plus, times } from './vec';

/** Where a grid of parallel rays runs inside closed meshes. */
export interface Probe {
    /** Four numbers for each stretch inside: its start, and the sum of the lengths up to its end. */
    spans: number[];
    direction: Vec;
    /** The length inside, and the same with a stretch counted once for each shell that holds it. */
    length: number;
    summedLength: number;
}

/** How far a ray strays along the other two axes, for each unit of depth. */
const SLANT = [0.37, 0.23];
/** Rays on a side of the finest grid that looks for a sparse prop. */
const MAX_GRID = 200;

/** A probe that is fine enough to place the sites of `pieces` cells. */
export function* survey(solid: Mesh, axes: Axes, pieces: number): Steps<Probe> {
    for (let size = Math.ceil(Math.sqrt(pieces * 8 + 64)); ; size *= 2) {
        const inside = yield* probe([solid], axes, size);
        if (inside.spans.length / 4 >= pieces * 4 || size * 2 > MAX_GRID) return inside;
    }
}

/** Casts `size` by `size` rays through the thinnest direction, aslant, so that none runs along a wall. */
export function* probe(meshes: Mesh[], [long, middle, thin]: Axes, size: number): Steps<Probe> {
    const frame = [plus(long, thin, -SLANT[0]), plus(middle, thin, -SLANT[1]), thin];
    const views: number[][] = [], min = [Infinity, Infinity], max = [-Infinity, -Infinity];
    for (const { points } of meshes) {
        const view: number[] = [];
        views.push(view);
        for (let i = 0; i < points.length; i++) {
            const k = i % 3, value = along(frame[k], points, i / 3 | 0);
            view.push(value);
            if (k < 2 && value < min[k]) min[k] = value;
            if (k < 2 && value > max[k]) max[k] = value;
            if (due(3)) yield;
        }
    }
    const rays = new Rays(size, min[0], min[1], (max[0] - min[0]) / size, (max[1] - min[1]) / size);
    for (const [i, { corners }] of meshes.entries()) {
        for (let h = 0; h < corners.length; h += 3) {
            if (due(rays.hit(views[i], corners[h] * 3, corners[h + 1] * 3, corners[h + 2] * 3))) yield;
        }
    }

    const direction = plus(plus(thin, long, SLANT[0]), middle, SLANT[1]);
    const handedness = Math.sign(dot(cross(long, middle), thin));
    const result: Probe = { spans: [], direction, length: 0, summedLength: 0 };
    for (let ray = 0; ray < size * size; ray++) {
        const hits = rays.sortedHits(ray);
        if (due(5 + 20 * hits.length)) yield;
        for (let i = 1, shells = 0; i < hits.length; i++) {
            shells -= rays.sides[hits[i - 1]] * handedness;
            if (shells < 1) continue;
            const depth = rays.depths[hits[i - 1]], length = rays.depths[hits[i]] - depth;
            const start = plus(plus(times(long, rays.xs[ray]), middle, rays.ys[ray]), direction, depth);
            result.spans.push(start[0], start[1], start[2], result.length += length);
            result.summedLength += length * shells;
        }
    }
    return result;
}

/** The point inside at which a share of the probe's length is reached. */
export function pointInside({ spans, direction, length }: Probe, share: number): Vec {
    const reach = share * length;
    let low = 0;
    for (let high = spans.length / 4 - 1; low < high;) {
        const middle = (low + high) >> 1;
        if (spans[middle * 4 + 3] < reach) low = middle + 1;
        else high = middle;
    }
    const at = low * 4;
    return plus([spans[at], spans[at + 1], spans[at + 2]], direction, reach - (at ? spans[at - 1] : 0));
}

/** A jittered grid of rays along z, and the triangles that they pass through. */
class Rays {
    /** By hit: its z, 1 or -1 for the way that its triangle faces, and its ray's hit before it. */
    readonly depths: number[] = [];
    readonly sides: number[] = [];
    private readonly earlier: number[] = [];
    /** By ray: where it is, and its latest hit. */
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

    /** Records where the rays meet a triangle, given as three offsets into `view`. Returns the work done. */
    hit(view: number[], a: number, b: number, c: number): number {
        const { size, left, bottom, width, height, xs, ys } = this, ax = view[a], ay = view[a + 1];
        const ux = view[b] - ax, uy = view[b + 1] - ay, vx = view[c] - ax, vy = view[c + 1] - ay;
        const area = ux * vy - uy * vx;
        const firstColumn = (ax + Math.min(0, ux, vx) - left) / width | 0;
        const lastColumn = Math.min(size - 1, (ax + Math.max(0, ux, vx) - left) / width | 0);
        const lastRow = Math.min(size - 1, (ay + Math.max(0, uy, vy) - bottom) / height | 0);
        let work = 5;
        for (let row = (ay + Math.min(0, uy, vy) - bottom) / height | 0; row <= lastRow; row++) {
            for (let ray = row * size + firstColumn; ray <= row * size + lastColumn; ray++, work += 2) {
                const x = xs[ray] - ax, y = ys[ray] - ay;
                const s = (x * vy - y * vx) / area, t = (ux * y - uy * x) / area;
                if (!(s >= 0 && t >= 0 && s + t <= 1)) continue;
                this.depths.push(view[a + 2] * (1 - s - t) + view[b + 2] * s + view[c + 2] * t);
                this.sides.push(area > 0 ? 1 : -1);
                this.latest[ray] = this.earlier.push(this.latest[ray]) - 1;
            }
        }
        return work;
    }

    /** By insertion, since a ray has few. */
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
