import type { PackedStructure } from './clusters';
import type { PaintedPart } from './cut-paint';
import { COLOR, NORMAL, UV, UV1 } from './part-builder';
import type { Steps } from './steps';
import type { Fragment, FragmentPart } from './types';

/** Position, normal, two sets of texture coordinates, colour, and the index of the piece. A tangent may follow. */
const VERTEX_FLOATS = 15;
/** The index of its piece has this much added for each of 1 + the index of the piece that a vertex lies against. */
export const NEIGHBOUR_UNIT = 4096;

/** The triangles of one kind that all the pieces have of one part of the model. */
export interface PackedSurface {
    /** The index of the part. */
    readonly part: number;
    /** Whether these are cut faces. Their second UVs and their colours are those of a spot on the part. */
    readonly isCut: boolean;
    /** Whether they are the edges of a sheet. */
    readonly isEdge: boolean;
    readonly hasTangents: boolean;
    readonly vertices: Float32Array;
    readonly indices: Uint32Array;
    /** Where each piece's run of `indices` starts, and where the last ends. A piece may have none. */
    readonly starts: number[];
}

interface PackedPiece extends Omit<Fragment, 'parts'> {
    /** The distance from the centroid to the farthest vertex. */
    readonly radius: number;
}

/** One way in which a coarse piece comes apart: the fine pieces that take its place, after a hit near `focus`. */
export interface PackedSplit {
    readonly focus: number[];
    readonly pieces: number[];
}

/** How the pieces of a fracture are related. The coarse ones come first, and together they are the whole. */
interface Levels {
    /** A list for each coarse piece. */
    readonly splits: PackedSplit[][];
    /** The most pieces that a break starts with. */
    readonly count: number;
}

/** Fragments in the form in which they are drawn. It holds for any materials that the parts are given. */
export interface PackedFracture extends Levels {
    readonly pieces: PackedPiece[];
    readonly surfaces: PackedSurface[];
    /** As a `FractureResult`'s. */
    readonly warning?: string;
    readonly structure?: PackedStructure;
}

/** One piece's share of a surface. */
interface Share {
    readonly piece: number;
    readonly part: PaintedPart;
}

/** @param levels - By default all the fragments are coarse, and none splits. */
export function* packSteps(
    fragments: readonly Fragment[], levels: Levels = { splits: fragments.map(() => []), count: fragments.length }
): Steps<PackedFracture> {
    const shares = new Map<string, Share[]>();
    const pieces: PackedPiece[] = [];
    for (const [piece, { parts, ...rest }] of fragments.entries()) {
        for (const part of parts as PaintedPart[]) {
            const key = [part.source, part.paint?.part, part.isEdge, !part.tangents].join();
            if (!shares.has(key)) shares.set(key, []);
            shares.get(key)!.push({ piece, part });
        }
        pieces.push({ ...rest, radius: Math.max(...parts.map(radiusOf)) });
        yield;
    }
    const surfaces: PackedSurface[] = [];
    for (const list of shares.values()) surfaces.push(yield* packSurface(list, pieces.length));
    return { ...levels, pieces, surfaces };
}

export function floatsPerVertex(hasTangents: boolean): number {
    return VERTEX_FLOATS + (hasTangents ? 4 : 0);
}

function radiusOf({ positions: p }: FragmentPart): number {
    let most = 0;
    for (let i = 0; i < p.length; i += 3) most = Math.max(most, p[i] ** 2 + p[i + 1] ** 2 + p[i + 2] ** 2);
    return Math.sqrt(most);
}

function* packSurface(shares: readonly Share[], pieceCount: number): Steps<PackedSurface> {
    const { source, paint, isEdge = false, tangents } = shares[0].part;
    const hasTangents = !!tangents, floats = floatsPerVertex(hasTangents);
    const total = (name: 'positions' | 'indices'): number => shares.reduce((n, { part }) => n + part[name].length, 0);
    const vertices = new Float32Array(total('positions') / 3 * floats);
    const indices = new Uint32Array(total('indices'));
    const starts: number[] = [];
    let base = 0, next = 0;
    for (const share of shares) {
        while (starts.length <= share.piece) starts.push(next);
        writeVertices(vertices.subarray(base * floats), floats, share);
        for (const index of share.part.indices) indices[next++] = base + index;
        base += share.part.positions.length / 3;
        yield;
    }
    while (starts.length <= pieceCount) starts.push(next);
    return { part: paint?.part ?? source, isCut: !!paint, isEdge, hasTangents, vertices, indices, starts };
}

function writeVertices(out: Float32Array, floats: number, { piece, part }: Share): void {
    const { positions, normals, tangents, uvs, uvs1 = uvs, colors, paint, neighbours } = part;
    const count = positions.length / 3;
    const write = (offset: number, source: ArrayLike<number>, size: number, stride = size): void => {
        for (let i = 0; i < count; i++) {
            for (let k = 0; k < size; k++) out[i * floats + offset + k] = source[i * stride + k];
        }
    };
    const writeToAll = (offset: number, values: number[]): void => write(offset, values, values.length, 0);
    write(0, positions, 3);
    write(NORMAL, normals, 3);
    write(UV, uvs, 2);
    write(UV1, uvs1, 2);
    writeToAll(COLOR, [1, 1, 1, 1, piece]);
    if (colors) write(COLOR, colors, colors.length / count);
    if (tangents) write(VERTEX_FLOATS, tangents, 4);
    if (paint) {
        writeToAll(UV1, paint.uv);
        writeToAll(COLOR, paint.color);
    }
    neighbours?.forEach((other, i) => {
        out[i * floats + VERTEX_FLOATS - 1] += (other + 1) * NEIGHBOUR_UNIT;
    });
}
