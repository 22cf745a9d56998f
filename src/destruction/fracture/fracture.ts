import type { GeometryPart } from '../../geometry/geometry-part';
import { AttributeTransfer } from './attribute-transfer';
import type { Axes } from './axes';
import { findAxes } from './axes';
import { cutCell } from './cells';
import { Clipper } from './clipper';
import type { CutPainter } from './cut-paint';
import { toEdgeMesh } from './edge-mesh';
import { hollow } from './hollow';
import { makeHull, separateHulls } from './hulls';
import { sampleForSites, sampleInterior } from './interior';
import { checkInputSteps, withDefaults } from './options';
import type { Piece } from './pieces';
import { centroidOf, groupIslands, mergePieces } from './pieces';
import { repair } from './repair';
import { placeSites } from './sites';
import { readSource } from './source-mesh';
import type { Steps } from './steps';
import { runToEnd, shouldYield } from './steps';
import type { FractureOptions, FractureResult, Fragment } from './types';
import { plus } from './vec';

/** Rays on a side of the grid that measures how much the shells of a piece overlap. */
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
    return runToEnd(fractureSteps(parts, options));
}

/**
 * The work of `fractureGeometry`, in short steps. The input must not change until the last.
 * @param Painter - Given, it chooses the colours of the cut faces.
 * @param place - Places the Voronoi sites.
 */
export function* fractureSteps(
    parts: readonly GeometryPart[], options: FractureOptions = {}, Painter?: typeof CutPainter,
    place: typeof placeSites = placeSites
): Steps<FractureResult> {
    yield* checkInputSteps(parts, options);
    const source = yield* readSource(parts);
    const { center, scale } = source;
    const settings = withDefaults(options);
    settings.minFragmentSize /= scale;
    settings.thickness /= scale;

    const { solid, warning } = yield* hollow(yield* repair(source, settings.thickness), settings);
    const axes = yield* findAxes(solid);
    const interior = yield* sampleForSites(solid, axes, settings.pieces);
    const sites = yield* place(solid, interior, axes, settings);
    const attributes = new AttributeTransfer(source, solid, sites);
    const edgeMesh = yield* toEdgeMesh(solid, (face, other) => attributes.tryMerge(face, other));

    const clipper = new Clipper(solid, edgeMesh);
    const pieces: Piece[] = [];
    for (let cell = 0; cell < sites.points.length; cell++) {
        const islands = yield* cutCell(clipper, sites, cell);
        pieces.push(...yield* groupIslands(islands, sites.points.length));
    }
    yield* mergePieces(pieces, settings.pieces, settings.minFragmentSize);
    yield* separateHulls(pieces, sites);

    const hasOverlaps = interior.summedLength > interior.length * (1 + 1e-6);
    const painter = Painter && new Painter(source, solid);
    const fragments: Fragment[] = [];
    for (const piece of pieces) {
        const centroid = centroidOf(piece);
        const volume = hasOverlaps || piece.islands.length > 1 ? yield* unionVolume(piece, axes) : piece.volume;
        const paints = painter && (yield* painter.paint(piece.islands));
        fragments.push({
            centroid: plus(center, centroid, scale),
            volume: volume * scale ** 3,
            parts: yield* attributes.buildParts(piece.islands, centroid, paints),
            hull: makeHull(piece.hullPoints, centroid, settings.maxHullVertices, scale)
        });
        if (shouldYield(piece.hullPoints.length * 20)) yield;
    }
    return warning ? { fragments, warning } : { fragments };
}

/** A piece's volume with overlaps counted once. Rays estimate only the overlap, so without any it is exact. */
function* unionVolume({ islands, volume }: Piece, axes: Axes): Steps<number> {
    const { length, summedLength } = yield* sampleInterior(islands, axes, OVERLAP_GRID);
    return length ? volume * length / summedLength : volume;
}
