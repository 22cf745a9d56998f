// The pieces of a scatter, which stands in for a fracture: cheap to make, and spread through the model's box.
import { hashToUnit, hashToVector } from '../../core/random';
import type { Vector } from '../../core/vector';
import { AXES, addScaled, cross, length, load, multiply, scale, subtract, toArray, vector } from '../../core/vector';
import { convexHull } from '../../geometry/convex-hull';
import type { GeometryPart } from '../../geometry/geometry-part';
import { along } from '../../geometry/shape';
import { prefracturedSteps } from '../fracture/prefractured';
import { runToEnd } from '../fracture/steps';
import type { Fragment } from '../fracture/types';

/** An axis-aligned box in a model's baked space. */
export interface ModelBox {
    readonly center: Vector;
    readonly half: Vector;
}

/** The triangle of the model from which a chunk takes its material, UVs and colours. */
interface SourceTriangle {
    readonly partIndex: number;
    /** Three vertex indices. Empty if the model has no triangles. */
    readonly corners: number[];
}

/** The size of a generic chunk, as a fraction of its cell of the model's box. */
const CHUNK_SIZE = 0.7;
/** How far each corner of a chunk is moved at random, in halves of the chunk's size. */
const CORNER_JITTER = 0.8;
/** How many triangles of each part are sampled for a chunk's source triangle. */
const SAMPLES_PER_PART = 16;

/** Generic chunks: rough, convex, and each in the colours of one triangle of the model. */
export function makeChunks(parts: readonly GeometryPart[], box: ModelBox, count: number): Fragment[] {
    const cells = divide(box, count);
    const triangles = cells.map((_, i) => pickTriangle(parts, i));
    const chunks = cells.map((cell, i) => {
        const { partIndex, corners } = triangles[i];
        return [withAttributes(chunkPositions(cell, i), parts[partIndex], corners, i)];
    });
    const { fragments } = runToEnd(prefracturedSteps(chunks, {}));
    return fragments.map(fragment => ({
        ...fragment,
        parts: fragment.parts.map(part => ({ ...part, source: triangles[part.source].partIndex }))
    }));
}

/** The game's own debris meshes, repeated in turn, one in each cell of the box. */
export function spreadMeshes(
    meshes: GeometryPart[][], box: ModelBox, count: number, maxHullVertices: number
): Fragment[] {
    const { fragments } = runToEnd(prefracturedSteps(meshes.slice(0, count), { maxHullVertices }));
    return divide(box, count).map(({ center: { x, y, z } }, i) => ({
        ...fragments[i % fragments.length], centroid: [x, y, z]
    }));
}

/** Divides a box into cells of equal volume. It always splits the longest side, which keeps them near to cubes. */
function divide(box: ModelBox, count: number): ModelBox[] {
    if (count <= 1) return [box];
    const { center, half } = box;
    const axis = [0, 1, 2].reduce((a, b) => (along(half, b) > along(half, a) ? b : a));
    const slice = (fraction: number, side: number): ModelBox => {
        const removed = along(half, axis) * (1 - fraction);
        return {
            center: addScaled(vector(), center, AXES[axis], removed * side),
            half: addScaled(vector(), half, AXES[axis], -removed)
        };
    };
    const lowCount = count >> 1;
    const low = slice(lowCount / count, -1);
    const high = slice(1 - lowCount / count, 1);
    return [...divide(low, lowCount), ...divide(high, count - lowCount)];
}

/** The unindexed triangles of one chunk, as x, y, z: the hull of a box whose corners have been moved at random. */
function chunkPositions({ center, half }: ModelBox, seed: number): number[] {
    const corners = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((i) => {
        const corner = vector(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1);
        addScaled(corner, corner, hashToVector(vector(), seed, i), CORNER_JITTER);
        multiply(corner, corner, half);
        addScaled(corner, center, corner, CHUNK_SIZE);
        return toArray(corner);
    });
    const { points, triangles } = convexHull(corners, 8);
    return triangles.flatMap(index => [points[index].x, points[index].y, points[index].z]);
}

/** Picks a triangle with a chance that follows its area, by reservoir sampling over a few triangles of each part. */
function pickTriangle(parts: readonly GeometryPart[], seed: number): SourceTriangle {
    let picked: SourceTriangle = { partIndex: 0, corners: [] };
    let totalWeight = 0;
    parts.forEach(({ positions, indices }, partIndex) => {
        const triangleCount = indices!.length / 3;
        for (let n = 0; n < SAMPLES_PER_PART && triangleCount > 0; n++) {
            const hashIndex = (partIndex * SAMPLES_PER_PART + n) * 2;
            const first = Math.floor(hashToUnit(seed, hashIndex) * triangleCount) * 3;
            const corners = [0, 1, 2].map(k => indices![first + k]);
            // A sample stands for all the triangles of its part, so its area is multiplied by their count.
            const normal = areaNormal(positions, corners);
            const weight = length(scale(normal, normal, triangleCount));
            totalWeight += weight;
            if (hashToUnit(seed, hashIndex + 1) * totalWeight <= weight) picked = { partIndex, corners };
        }
    });
    return picked;
}

/** A triangle's normal, with a length of twice the triangle's area. */
function areaNormal(positions: ArrayLike<number>, corners: number[]): Vector {
    const [a, b, c] = corners.map(index => load(vector(), positions, index * 3));
    subtract(b, b, a);
    subtract(c, c, a);
    return cross(vector(), b, c);
}

/** Gives a chunk UVs and colours from inside one triangle of a part. With a texture atlas, that is one patch of it. */
function withAttributes(
    positions: number[], part: GeometryPart | undefined, corners: number[], seed: number
): GeometryPart {
    const sample = (stream: ArrayLike<number> | undefined): number[] | undefined => {
        if (!stream || corners.length === 0) return undefined;
        const components = stream.length * 3 / part!.positions.length;
        return Array.from({ length: positions.length / 3 * components }, (_, at) => {
            const vertex = Math.floor(at / components);
            // Each vertex lies towards one corner of the triangle, and equally far from the other two.
            const weight = 0.4 + 0.4 * hashToUnit(seed, ~vertex);
            const valueAt = (k: number): number => stream[corners[(vertex + k) % 3] * components + at % components];
            return valueAt(0) * weight + (valueAt(1) + valueAt(2)) * (1 - weight) / 2;
        });
    };
    return { positions, uvs: sample(part?.uvs), uvs1: sample(part?.uvs1), colors: sample(part?.colors) };
}
