import type { Axes } from './axes';
import { findAxes } from './axes';
import { cutCell } from './cells';
import { Clipper } from './clipper';
import { makeHull, separateClouds } from './colliders';
import { Dresser } from './dress';
import { checkSteps, withDefaults } from './options';
import type { Piece } from './pieces';
import { centroidOf, gatherIslands, mergePieces } from './pieces';
import { probe, survey } from './probe';
import { repair } from './repair';
import { placeSites } from './sites';
import { readSource } from './source';
import type { Steps } from './steps';
import { due, finish } from './steps';
import type { Fragment, FractureOptions, FractureResult, GeometryPart } from './types';
import { plus } from './vec';
import { toWireframe } from './wireframe';

/** Rays on a side of the grid that measures how much the bodies in a piece overlap. */
const OVERLAP_GRID = 10;

/**
 * Breaks a mesh into closed fragments, each with a convex collider. The mesh need not be watertight: it is repaired
 * first. The function is pure, and needs no app.
 *
 * @param parts - The mesh, as one part for each material. At most 200,000 triangles in all.
 * @param options - How to break it.
 * @throws If an argument is wrong, or if the mesh has no surface.
 * @example
 * const { fragments } = fractureGeometry([{ positions, normals, uvs, indices }], { pieces: 20, seed: 7 });
 * for (const { centroid, volume, parts, hull } of fragments) {
 *     const cutFaces = parts.find(part => part.source === -1);
 * }
 */
export function fractureGeometry(parts: readonly GeometryPart[], options?: FractureOptions): FractureResult {
    return finish(fractureSteps(parts, options));
}

/** The work of `fractureGeometry`, in short steps. The input must not change until the last. */
export function* fractureSteps(parts: readonly GeometryPart[], options: FractureOptions = {}): Steps<FractureResult> {
    yield* checkSteps(parts, options);
    const source = yield* readSource(parts), { center, scale } = source;
    const settings = withDefaults(options);
    settings.minFragmentSize /= scale;

    const solid = yield* repair(source);
    const axes = yield* findAxes(solid);
    const inside = yield* survey(solid, axes, settings.pieces);
    const sites = yield* placeSites(solid, inside, axes, settings);
    const dresser = new Dresser(source, solid, sites);
    const clipper = new Clipper(solid, yield* toWireframe(solid, (face, over) => dresser.extend(face, over)));
    const pieces: Piece[] = [];
    for (let cell = 0; cell < sites.points.length; cell++) {
        pieces.push(...yield* gatherIslands(yield* cutCell(clipper, sites, cell), sites.points.length));
    }
    yield* mergePieces(pieces, settings.pieces, settings.minFragmentSize);
    yield* separateClouds(pieces, sites);

    const overlaps = inside.summedLength > inside.length * (1 + 1e-6), fragments: Fragment[] = [];
    for (const piece of pieces) {
        const centroid = centroidOf(piece);
        const volume = overlaps || piece.islands.length > 1 ? yield* unionVolume(piece, axes) : piece.volume;
        fragments.push({
            centroid: plus(center, centroid, scale),
            volume: volume * scale ** 3,
            parts: yield* dresser.dress(piece.islands, centroid),
            hull: makeHull(piece.cloud, centroid, settings.maxHullVertices, scale)
        });
        if (due(piece.cloud.length * 20)) yield;
    }
    return { fragments };
}

/** Exact where nothing overlaps. Rays estimate only the share that is counted more than once. */
function* unionVolume({ islands, volume }: Piece, axes: Axes): Steps<number> {
    const { length, summedLength } = yield* probe(islands, axes, OVERLAP_GRID);
    return length ? volume * length / summedLength : volume;
}
