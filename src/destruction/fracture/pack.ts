import { COLOR, NORMAL, UV, UV1 } from './part-builder';
import type { Steps } from './steps';
import type { Fragment, FragmentPart } from './types';

/** Position, normal, two sets of texture coordinates, colour, and the index of the piece. */
export const VERTEX_FLOATS = 15;

/** Tiles across a texture. There are half as many down it, since palettes mostly shade a colour vertically. */
const UV_TILES = 8;

/** The triangles that all the pieces have in one material. */
export interface PackedSurface {
    readonly material: number;
    /** Whether these are cut faces. Their second UVs and their colours are copied from the piece's outer surface. */
    readonly isCut: boolean;
    readonly vertices: Float32Array;
    readonly indices: Uint32Array;
}

export interface PackedPiece extends Omit<Fragment, 'parts'> {
    /** The distance from the centroid to the farthest vertex. */
    readonly radius: number;
}

/** Fragments in the form in which they are drawn: one mesh for each material. */
export interface PackedFracture {
    readonly pieces: PackedPiece[];
    readonly surfaces: PackedSurface[];
}

/** One triangle of a piece's outer surface, from which the piece's cut faces take their colour. */
interface SurfaceSample {
    readonly part: FragmentPart;
    readonly corners: number[];
}

/** One piece's share of a surface. Only cut faces have a sample. */
interface SurfaceEntry {
    readonly piece: number;
    readonly part: FragmentPart;
    readonly sample: SurfaceSample | undefined;
}

/** @param materialOf - The material of each source part. Parts that share one share a draw. */
export function* packSteps(fragments: readonly Fragment[], materialOf: readonly number[]): Steps<PackedFracture> {
    /** By material, or by `~material` for the cut faces of the pieces whose outer surface has that material. */
    const entries = new Map<number, SurfaceEntry[]>();
    const pieces: PackedPiece[] = [];
    // A piece from deep inside has no outer surface, and takes the sample of an earlier piece, or the first there is.
    let sample = dominantSample(fragments.find(({ parts }) => parts.some(isOuter))?.parts ?? []);
    for (const [piece, { parts, ...rest }] of fragments.entries()) {
        sample = dominantSample(parts) ?? sample;
        for (const part of parts) {
            const key = isOuter(part) ? materialOf[part.source] : ~(materialOf[sample?.part.source ?? 0] ?? 0);
            if (!entries.has(key)) entries.set(key, []);
            entries.get(key)!.push({ piece, part, sample: isOuter(part) ? undefined : sample });
        }
        pieces.push({ ...rest, radius: Math.max(...parts.map(radiusOf)) });
        yield;
    }
    const surfaces: PackedSurface[] = [];
    for (const [key, list] of entries) {
        const isCut = key < 0;
        const { vertices, indices } = yield* merge(list);
        surfaces.push({ material: isCut ? ~key : key, isCut, vertices, indices });
    }
    return { pieces, surfaces };
}

function isOuter({ source, indices }: FragmentPart): boolean {
    return source >= 0 && indices.length > 0;
}

function radiusOf({ positions: p }: FragmentPart): number {
    let most = 0;
    for (let i = 0; i < p.length; i += 3) most = Math.max(most, p[i] ** 2 + p[i + 1] ** 2 + p[i + 2] ** 2);
    return Math.sqrt(most);
}

function dominantSample(parts: readonly FragmentPart[]): SurfaceSample | undefined {
    return parts.filter(isOuter).map(sampleOf).sort((a, b) => b.area - a.area)[0];
}

/** A triangle from the tile of the texture that covers most of the part. In an atlas, that is its main colour. */
function sampleOf(part: FragmentPart): SurfaceSample & { area: number } {
    const { positions: p, uvs, indices } = part;
    const tileAreas = new Map<number, number>();
    let first = 0, area = 0;
    for (let i = 0; i < indices.length; i += 3) {
        const a = indices[i] * 3, b = indices[i + 1] * 3, c = indices[i + 2] * 3;
        const ux = p[b] - p[a], uy = p[b + 1] - p[a + 1], uz = p[b + 2] - p[a + 2];
        const vx = p[c] - p[a], vy = p[c + 1] - p[a + 1], vz = p[c + 2] - p[a + 2];
        const size = Math.sqrt((uy * vz - uz * vy) ** 2 + (uz * vx - ux * vz) ** 2 + (ux * vy - uy * vx) ** 2);
        const at = indices[i] * 2;
        const tile = Math.floor(uvs[at] * UV_TILES) * 1024 + Math.floor(uvs[at + 1] * UV_TILES / 2);
        const covered = (tileAreas.get(tile) ?? 0) + size;
        tileAreas.set(tile, covered);
        if (covered > area) [first, area] = [i, covered];
    }
    return { part, corners: [...indices.subarray(first, first + 3)], area };
}

function* merge(entries: readonly SurfaceEntry[]): Steps<{ vertices: Float32Array; indices: Uint32Array }> {
    const total = (name: 'positions' | 'indices'): number => entries.reduce((n, { part }) => n + part[name].length, 0);
    const vertices = new Float32Array(total('positions') / 3 * VERTEX_FLOATS);
    const indices = new Uint32Array(total('indices'));
    let base = 0, next = 0;
    for (const entry of entries) {
        writeVertices(vertices.subarray(base * VERTEX_FLOATS), entry);
        for (const index of entry.part.indices) indices[next++] = base + index;
        base += entry.part.positions.length / 3;
        yield;
    }
    return { vertices, indices };
}

function writeVertices(out: Float32Array, { piece, part, sample }: SurfaceEntry): void {
    const count = part.positions.length / 3;
    const write = (offset: number, size: number, source: ArrayLike<number>, stride: number): void => {
        for (let i = 0; i < count; i++) {
            for (let k = 0; k < size; k++) out[i * VERTEX_FLOATS + offset + k] = source[i * stride + k];
        }
    };
    write(0, 3, part.positions, 3);
    write(NORMAL, 3, part.normals, 3);
    write(UV, 2, part.uvs, 2);
    // A stride of 0 gives every vertex the same values: here white, and the index of the piece.
    write(COLOR, 5, [1, 1, 1, 1, piece], 0);
    if (sample) {
        const { uvs, colors } = sample.part;
        write(UV1, 2, meanAt(sample, uvs), 0);
        if (colors) write(COLOR, 3, meanAt(sample, colors), 0);
    } else {
        const size = (part.colors?.length ?? 0) / count;
        write(UV1, 2, part.uvs1 ?? part.uvs, 2);
        write(COLOR, size, part.colors ?? [], size);
    }
}

/** The mean of a vertex attribute over the corners of a sample. */
function meanAt({ part, corners }: SurfaceSample, stream: Float32Array): number[] {
    const size = stream.length * 3 / part.positions.length;
    return Array.from({ length: size }, (_, k) => corners.reduce((sum, at) => sum + stream[at * size + k], 0) / 3);
}
