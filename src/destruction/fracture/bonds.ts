// Two pieces are bonded by the area that they share. Each face of a piece is asked what lies just in front of it. For a
// cut face that is the piece which it was cut from. Other faces look farther, so that the shells of a model, and the
// pieces of one that came broken, are bonded by nearness.
import type { PaintedPart } from './cut-paint';
import { DisjointSets } from './disjoint-sets';
import type { FullHull } from './piece-hulls';
import { heightAbove } from './piece-hulls';
import type { Steps } from './steps';
import { shouldYield } from './steps';
import { boxGap } from './tagged-mesh';
import type { Fragment } from './types';
import type { Vec } from './vec';
import { minus, norm, normalOf, plus, pointAt, times, unit } from './vec';

/** A surface across which one thing holds another. */
export interface Patch {
    readonly area: number;
    readonly center: Vec;
    /** A unit vector. */
    readonly normal: Vec;
    /** The covariance of its points, as xx, yy, zz, xy, yz and zx. It gives the surface its strength in bending. */
    readonly spread: readonly number[];
}

/** The patch between two pieces. Its normal points from `a` to `b`. */
export interface Bond extends Patch {
    readonly a: number;
    readonly b: number;
}

// Fractions of a piece's size, which is the cube root of the mean volume.
/** How far in front of a face another piece is still near. */
const NEARNESS = 0.1;
/** By how much a hull may fall short of a cut face. */
const HULL_ERROR = 0.01;
/** The widest gap across which a loose part of a model, such as a sign, is held. */
const MAX_BRIDGE = 0.5;
/** A face that is not a cut is sampled at least so densely, up to `MAX_HALVINGS` of its edges. */
const SAMPLE_SPACING = 0.7;
const MAX_HALVINGS = 3;
/** A bond of less than this fraction of the size squared is only an edge. */
const MIN_AREA = 1e-3;
/** The axes of each number in a spread. */
const SPREAD_AXES = [[0, 0], [1, 1], [2, 2], [0, 1], [1, 2], [2, 0]];

/** The sums over the triangles of one piece that lie against another. */
class PatchSums {
    area = 0;
    private moment: Vec = [0, 0, 0];
    private normal: Vec = [0, 0, 0];
    private readonly squares = SPREAD_AXES.map(() => 0);

    add([p, q, r]: Vec[], center: Vec, normal: Vec, area: number): void {
        this.area += area;
        this.moment = plus(this.moment, center, area);
        this.normal = plus(this.normal, normal, area);
        SPREAD_AXES.forEach(([i, j], k) => {
            this.squares[k] += (p[i] * p[j] + q[i] * q[j] + r[i] * r[j] + 9 * center[i] * center[j]) * area / 12;
        });
    }

    toBond(a: number, b: number): Bond {
        const { area } = this, center = times(this.moment, 1 / area);
        const spread = SPREAD_AXES.map(([i, j], k) => this.squares[k] / area - center[i] * center[j]);
        return { a, b, area, center, normal: unit(this.normal), spread };
    }
}

export class BondFinder {
    /** For each piece: points in the empty space just off its surface. */
    readonly airPoints: Vec[][];
    private readonly size: number;
    /** For each piece: the others that are near it, and what it has against each. */
    private readonly sums: Map<number, PatchSums>[];

    constructor(private readonly fragments: readonly Fragment[], private readonly hulls: readonly FullHull[]) {
        this.size = Math.cbrt(fragments.reduce((sum, { volume }) => sum + volume, 0) / fragments.length);
        this.airPoints = fragments.map(() => []);
        this.sums = fragments.map(() => new Map());
    }

    /** It also gives each cut face its `neighbours`. */
    * findBonds(): Steps<Bond[]> {
        const { fragments, hulls, sums } = this, bonds: Bond[] = [];
        for (const [piece, { parts }] of fragments.entries()) {
            hulls.forEach((hull, other) => {
                const isNear = other !== piece && boxGap(hull, hulls[piece]) < this.size * MAX_BRIDGE;
                if (isNear) sums[piece].set(other, new PatchSums());
            });
            if (shouldYield(5 * hulls.length)) yield;
            for (const part of parts) yield* this.visitPart(piece, part);
        }
        for (const [a, b] of this.nearPairs()) {
            // Samples can miss a small piece that lies against a large face, so the side that found more counts.
            const [from, to] = sums[a].get(b)!.area >= sums[b].get(a)!.area ? [a, b] : [b, a];
            const patch = sums[from].get(to)!;
            if (patch.area > MIN_AREA * this.size ** 2) bonds.push(patch.toBond(from, to));
            if (shouldYield(30)) yield;
        }
        return [...bonds, ...this.bridge(bonds)];
    }

    private nearPairs(): [number, number][] {
        return this.sums.flatMap((near, a) => [...near.keys()].filter(b => b > a).map((b): [number, number] => [a, b]));
    }

    private* visitPart(piece: number, part: PaintedPart): Steps {
        const { positions, indices, paint } = part, { centroid } = this.fragments[piece];
        const neighbours = new Int16Array(positions.length / 3).fill(-1);
        for (let t = 0; t < indices.length / 3; t++) {
            const vertices = pointAt(indices, t), corners = vertices.map(v => plus(centroid, pointAt(positions, v)));
            if (paint) {
                const other = this.sample(piece, corners, true);
                for (const v of vertices) neighbours[v] = Math.max(neighbours[v], other);
            } else {
                this.sampleDensely(piece, corners, MAX_HALVINGS);
            }
            if (shouldYield(300)) yield;
        }
        if (paint) part.neighbours = neighbours;
    }

    private sampleDensely(piece: number, corners: Vec[], halvings: number): void {
        const [p, q, r] = corners;
        if (halvings === 0 || norm(normalOf(corners)) < (this.size * SAMPLE_SPACING) ** 2) {
            this.sample(piece, corners, false);
            return;
        }
        const [pq, qr, rp] = corners.map((corner, i) => times(plus(corner, corners[(i + 1) % 3]), 0.5));
        for (const quarter of [[p, pq, rp], [pq, q, qr], [rp, qr, r], [pq, qr, rp]]) {
            this.sampleDensely(piece, quarter, halvings - 1);
        }
    }

    /** Adds a triangle to the patch with the piece in front of it, and returns that piece, or -1. */
    private sample(piece: number, corners: Vec[], isCut: boolean): number {
        const [p, q, r] = corners, scaledNormal = normalOf(corners), normal = unit(scaledNormal);
        const center = times(plus(plus(p, q), r), 1 / 3), ahead = plus(center, normal, this.size * NEARNESS);
        const probe = isCut ? plus(center, normal, this.size * HULL_ERROR / 10) : ahead;
        let found = -1, least = isCut ? this.size * HULL_ERROR : 0;
        for (const other of this.sums[piece].keys()) {
            const height = heightAbove(this.hulls[other], probe, least);
            if (height < least) [found, least] = [other, height];
        }
        if (found < 0) this.airPoints[piece].push(ahead);
        else this.sums[piece].get(found)!.add(corners, center, normal, norm(scaledNormal) / 2);
        return found;
    }

    /** Bonds that join the parts of the model which are near each other and touch nowhere, nearest first. */
    private bridge(bonds: readonly Bond[]): Bond[] {
        const { fragments } = this, groups = new DisjointSets(fragments.length);
        const stepOf = ([a, b]: number[]): Vec => minus(fragments[b].centroid, fragments[a].centroid);
        for (const { a, b } of bonds) groups.join(a, b);
        return this.nearPairs()
            .filter(([a, b]) => groups.rootOf(a) !== groups.rootOf(b))
            .sort((one, other) => norm(stepOf(one)) - norm(stepOf(other)))
            .filter(([a, b]) => groups.join(a, b))
            .map(([a, b]) => ({
                ...squarePatch(Math.min(fragments[a].volume, fragments[b].volume)),
                a,
                b,
                center: plus(fragments[a].centroid, stepOf([a, b]), 0.5),
                normal: unit(stepOf([a, b]))
            }));
    }
}

/** For a piece that is held with no surface to measure: the cross-section of a cube of its volume. */
export function squarePatch(volume: number): Pick<Patch, 'area' | 'spread'> {
    const area = Math.cbrt(volume) ** 2;
    return { area, spread: SPREAD_AXES.map(([i, j]) => (i === j ? area / 12 : 0)) };
}
