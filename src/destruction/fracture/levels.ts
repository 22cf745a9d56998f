// A prop is fractured on two levels: into coarse pieces, and each of those again into fine ones. A break uses the fine
// ones only at the hit, and a coarse piece can split later. Every copy shares both levels, wherever it is hit.
import type { GeometryPart } from '../../geometry/geometry-part';
import type { Axes } from './axes';
import type { PaintedPart } from './cut-paint';
import { CutPainter } from './cut-paint';
import { fractureSteps } from './fracture';
import { farthestAlong } from './hull-points';
import { totalTriangles, withDefaults } from './options';
import type { PackedFracture, PackedSplit } from './pack';
import { packSteps } from './pack';
import { evenSites, fanSites, placeSites } from './sites';
import type { Steps } from './steps';
import type { TaggedMesh } from './tagged-mesh';
import type { FractureOptions, Fragment } from './types';
import type { Vec } from './vec';
import { dot, minus, plus, times } from './vec';

/** A coarse piece splits into so many chunks, or so many shards if it is of a pane. */
const CHUNKS = 4;
const SHARDS = 7;
/** The pieces that are added by splitting either one coarse piece of a pane, or two of anything else. */
const SPLIT_GAIN = SHARDS - 1;
/** A model is flat if its thickness is less than this fraction of its width. */
const MAX_FLATNESS = 0.1;
/** The directions, along a pane's two long axes, of the corners of a coarse piece from which its shards can fan out. */
const CORNERS = [[1, 0.9], [-0.9, 1], [-1, -0.9], [0.9, -1]];
/** Past these counts a pane has no fans, and a prop no fine level: the pieces would not fit a texture of poses. */
const MAX_FANNED_PIECES = 120;
const MAX_SPLIT_PIECES = 600;
/** The same for a dense model, since every broken copy draws the vertices of all the pieces. */
const MAX_FANNED_TRIANGLES = 3000;
const MAX_SPLIT_TRIANGLES = 30_000;
/** Colliders that fitted exactly would lock, like the stones of an arch, wherever something holds the whole in. */
const HULL_SCALE = 0.97;

/** One way to cut up a coarse piece. */
interface Cut {
    readonly focus: Vec;
    readonly options: FractureOptions;
    readonly place?: typeof placeSites;
}

export function* fractureLevels(parts: readonly GeometryPart[], options: FractureOptions): Steps<PackedFracture> {
    const { pieces: count, pattern } = withDefaults(options);
    const triangles = totalTriangles(parts);
    const hasFineLevel = count <= MAX_SPLIT_PIECES && triangles <= MAX_SPLIT_TRIANGLES;
    const mayFan = pattern === 'pane' && count <= MAX_FANNED_PIECES && triangles <= MAX_FANNED_TRIANGLES;
    // Splitting adds up to half of a break's pieces.
    const cells = hasFineLevel ? count - SPLIT_GAIN * Math.floor(count / SPLIT_GAIN / 2) : count;
    // A cell may cut several pieces out of a hollow model. Merged, they would reach far out of their convex hulls.
    const pieces = Math.max(cells, count - SPLIT_GAIN);
    let paneAxes: Axes | null = null;
    const place: typeof placeSites = (solid, interior, axes, settings) => {
        if (mayFan && isFlat(solid, axes)) paneAxes = axes;
        // A pane's cracks have no centre until it is hit.
        return placeSites(solid, interior, axes, { ...settings, pieces: cells }, paneAxes ? evenSites : undefined);
    };
    const { fragments, warning } = yield* fractureSteps(parts, { ...options, pieces }, CutPainter, place);

    const splits: PackedSplit[][] = fragments.map(() => []);
    // If the usual splits cannot add up to the count, that of the smallest piece makes up the rest.
    const rest = Math.max(count - splits.length, 0) % (paneAxes ? SHARDS - 1 : CHUNKS - 1);
    const odd = rest > 0 && fragments.reduce((a, b) => (b.volume < a.volume ? b : a));
    for (let i = 0; hasFineLevel && i < splits.length; i++) {
        const coarse = fragments[i];
        for (const cut of coarse === odd ? [plainCut(coarse, rest + 1)] : cutsOf(coarse, paneAxes)) {
            const fine = yield* cutUp(coarse, cut, options);
            if (fine.length < 2) continue;
            splits[i].push({ focus: cut.focus, pieces: fine.map((_, k) => fragments.length + k) });
            fragments.push(...fine);
        }
    }
    for (const { hull } of fragments) hull.points = hull.points.map(value => value * HULL_SCALE);
    return { ...yield* packSteps(fragments, { splits, count }), warning };
}

export function isFlat({ points }: TaggedMesh, [, middle, thin]: Axes): boolean {
    const widthAlong = (axis: Vec): number =>
        dot(axis, minus(farthestAlong(axis, points), farthestAlong(times(axis, -1), points)));
    return widthAlong(thin) < widthAlong(middle) * MAX_FLATNESS;
}

function plainCut({ centroid }: Fragment, pieces: number): Cut {
    return { focus: centroid, options: { pieces } };
}

/** A piece of a pane has a fan for each corner, so that its shards can point at the hit. Any other has one cut. */
function cutsOf(coarse: Fragment, paneAxes: Axes | null): Cut[] {
    if (!paneAxes) return [plainCut(coarse, CHUNKS)];
    const { centroid, hull } = coarse, [long, middle] = paneAxes;
    return CORNERS.map(([u, v]) => {
        const direction = plus(times(long, u), middle, v);
        return {
            focus: plus(centroid, farthestAlong(direction, [...hull.points])),
            options: { pieces: SHARDS, pattern: 'pane' },
            place: (solid, interior, _axes, settings) => {
                const corner = farthestAlong(direction, solid.points);
                const apex: Vec = [dot(corner, long), dot(corner, middle), 0];
                return placeSites(solid, interior, paneAxes, settings, samples => fanSites(apex, samples, SHARDS));
            }
        };
    });
}

/** The fine pieces of a coarse one, in the model's space and its materials. They add up to its volume. */
function* cutUp(coarse: Fragment, cut: Cut, options: FractureOptions): Steps<Fragment[]> {
    const { seed, minFragmentSize, maxHullVertices } = options;
    const settings = { seed, minFragmentSize, maxHullVertices, ...cut.options };
    const { fragments } = yield* fractureSteps(coarse.parts, settings, CutPainter, cut.place);
    const volume = fragments.reduce((sum, fine) => sum + fine.volume, 0);
    return fragments.map(fine => ({
        ...fine,
        centroid: plus(coarse.centroid, fine.centroid),
        volume: fine.volume * coarse.volume / volume,
        parts: fine.parts.map(part => inheritMarks(part, coarse.parts))
    }));
}

/** Makes a part of a fine piece refer to the model's parts, and not to those of its coarse piece. */
function inheritMarks(part: PaintedPart, coarseParts: readonly PaintedPart[]): PaintedPart {
    const like = part.paint ? coarseParts.find(each => each.paint) : coarseParts[part.source];
    if (like) return { ...part, source: like.source, paint: like.paint, isEdge: like.isEdge };
    // The coarse piece is a whole shell of the model, and these are its first cut faces.
    return { ...part, paint: { ...part.paint!, part: coarseParts[part.paint!.part].source } };
}
