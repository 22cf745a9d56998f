import { hashToUnit, hashToVector } from '../../core/random';
import type { Vector } from '../../core/vector';
import { AXES, addScaled, cross, length, load, multiply, scale, subtract, vector } from '../../core/vector';
import type { GeometryPart } from '../../geometry/geometry-part';
import { adoptSteps } from '../fracture/prefractured';
import { finish } from '../fracture/steps';
import type { Fragment } from '../fracture/types';
import { convexHull } from '../../geometry/convex-hull';
import { along } from '../../geometry/shape';

export interface Box {
    readonly center: Vector;
    readonly half: Vector;
}

/** How much of its share of the prop's box a generic chunk spans. */
const CHUNK_SIZE = 0.7;
/** Triangles that compete, by area, to give a chunk its looks. */
const CANDIDATES = 16;

/** Rough lumps that stand in for fragments. Each takes its material, UVs and colours from a triangle of the prop. */
export function makeChunks(parts: readonly GeometryPart[], box: Box, count: number): Fragment[] {
    const cells = divide(box, count), donors = cells.map((_, i) => pickTriangle(parts, i));
    const lumps = cells.map((cell, i) => [dress(makeLump(cell, i), donors[i], parts[donors[i].source], i)]);
    const { fragments } = finish(adoptSteps(lumps, {}));
    return fragments.map(fragment => ({
        ...fragment, parts: fragment.parts.map(part => ({ ...part, source: donors[part.source].source }))
    }));
}

/** The given meshes in turn, spread through the box. */
export function spreadMeshes(meshes: GeometryPart[][], box: Box, count: number, maxHullVertices: number): Fragment[] {
    const { fragments } = finish(adoptSteps(meshes.slice(0, count), { maxHullVertices }));
    return divide(box, count).map(({ center: { x, y, z } }, i) => ({
        ...fragments[i % fragments.length], centroid: [x, y, z]
    }));
}

/** Boxes of equal volume, as near to cubes as halving the longest side makes them. */
function divide(box: Box, count: number): Box[] {
    if (count <= 1) return [box];
    const { center, half } = box, first = count >> 1;
    const axis = [0, 1, 2].reduce((a, b) => (along(half, b) > along(half, a) ? b : a));
    const part = (share: number, side: number): Box => {
        const rest = along(half, axis) * (1 - share);
        return {
            center: addScaled(vector(), center, AXES[axis], rest * side),
            half: addScaled(vector(), half, AXES[axis], -rest)
        };
    };
    return [...divide(part(first / count, -1), first), ...divide(part(1 - first / count, 1), count - first)];
}

/** The corners of triangles: those of a box, each drawn in by a random amount. */
function makeLump({ center, half }: Box, seed: number): number[] {
    const corners = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((i) => {
        const sign = vector(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1), corner = hashToVector(vector(), seed, i);
        multiply(corner, addScaled(corner, sign, corner, 0.8), half);
        const { x, y, z } = addScaled(corner, center, corner, CHUNK_SIZE);
        return [x, y, z];
    });
    const { points, triangles } = convexHull(corners, 8);
    return triangles.flatMap(index => [points[index].x, points[index].y, points[index].z]);
}

interface Donor {
    readonly source: number;
    readonly corners: number[];
}

function pickTriangle(parts: readonly GeometryPart[], seed: number): Donor {
    let best: Donor = { source: 0, corners: [] }, total = 0;
    parts.forEach(({ positions, indices }, source) => {
        const count = indices!.length / 3;
        for (let n = 0; n < CANDIDATES && count > 0; n++) {
            const draw = (source * CANDIDATES + n) * 2, first = Math.floor(hashToUnit(seed, draw) * count) * 3;
            const corners = [0, 1, 2].map(k => indices![first + k]);
            const [a, b, c] = corners.map(index => load(vector(), positions, index * 3));
            const weight = length(scale(a, cross(b, subtract(b, b, a), subtract(c, c, a)), count));
            total += weight;
            if (hashToUnit(seed, draw + 1) * total <= weight) best = { source, corners };
        }
    });
    return best;
}

/** Each face of the lump shows a part of the donor triangle, which in an atlas keeps it within one colour. */
function dress(positions: number[], { corners }: Donor, part: GeometryPart | undefined, seed: number): GeometryPart {
    const sample = (stream: ArrayLike<number> | undefined): number[] | undefined => {
        if (!stream || corners.length === 0) return undefined;
        const size = stream.length * 3 / part!.positions.length;
        return Array.from({ length: positions.length / 3 * size }, (_, at) => {
            const vertex = Math.floor(at / size), own = 0.4 + 0.4 * hashToUnit(seed, ~vertex);
            const valueAt = (k: number): number => stream[corners[(vertex + k) % 3] * size + at % size];
            return valueAt(0) * own + (valueAt(1) + valueAt(2)) * (1 - own) / 2;
        });
    };
    return { positions, uvs: sample(part?.uvs), uvs1: sample(part?.uvs1), colors: sample(part?.colors) };
}
