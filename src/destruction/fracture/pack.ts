import type { Fragment, FragmentPart } from './types';

/** Position, normal, two sets of texture coordinates, colour, and the index of the piece. */
export const VERTEX_FLOATS = 15;

/** Across a texture. Palettes mostly shade each colour from top to bottom, so there are half as many down it. */
const PATCHES = 8;

/** The triangles that all the pieces have in one material. */
export interface PackedSurface {
    readonly material: number;
    /** Cut faces. Their second UVs and their colours are those of a spot on the piece's outside. */
    readonly isCut: boolean;
    readonly vertices: Float32Array;
    readonly indices: Uint32Array;
}

export interface PackedPiece extends Omit<Fragment, 'parts'> {
    /** How far its vertices reach from the centroid. */
    readonly reach: number;
}

/** Fragments in the form in which they are drawn: one mesh for each material. */
export interface Packed {
    readonly pieces: PackedPiece[];
    readonly surfaces: PackedSurface[];
}

/** A spot on the outside of a piece. */
interface Swatch {
    readonly part: FragmentPart;
    readonly corners: number[];
}

interface Entry {
    readonly piece: number;
    readonly part: FragmentPart;
    readonly swatch: Swatch | undefined;
}

/** @param materialOf - The material of each source part. Parts that share one share a draw. */
export function* packSteps(fragments: readonly Fragment[], materialOf: readonly number[]): Generator<void, Packed> {
    const entries = new Map<number, Entry[]>(), pieces: PackedPiece[] = [];
    // A piece from deep inside has no outside of its own.
    let swatch = largestSwatch(fragments.find(({ parts }) => parts.some(isOuter))?.parts ?? []);
    for (const [piece, { parts, ...rest }] of fragments.entries()) {
        swatch = largestSwatch(parts) ?? swatch;
        for (const part of parts) {
            const key = isOuter(part) ? materialOf[part.source] : ~(materialOf[swatch?.part.source ?? 0] ?? 0);
            if (!entries.has(key)) entries.set(key, []);
            entries.get(key)!.push({ piece, part, swatch: isOuter(part) ? undefined : swatch });
        }
        pieces.push({ ...rest, reach: Math.max(...parts.map(reachOf)) });
        yield;
    }
    const surfaces: PackedSurface[] = [];
    for (const [key, list] of entries) {
        surfaces.push({ material: key < 0 ? ~key : key, isCut: key < 0, ...yield* merge(list) });
    }
    return { pieces, surfaces };
}

function isOuter({ source, indices }: FragmentPart): boolean {
    return source >= 0 && indices.length > 0;
}

function reachOf({ positions: p }: FragmentPart): number {
    let most = 0;
    for (let i = 0; i < p.length; i += 3) most = Math.max(most, p[i] ** 2 + p[i + 1] ** 2 + p[i + 2] ** 2);
    return Math.sqrt(most);
}

function largestSwatch(parts: readonly FragmentPart[]): Swatch | undefined {
    return parts.filter(isOuter).map(swatchOf).sort((a, b) => b.area - a.area)[0];
}

/** A triangle from the patch of the texture that covers most of the part, which in an atlas is its main colour. */
function swatchOf(part: FragmentPart): Swatch & { area: number } {
    const { positions: p, uvs, indices } = part, patches = new Map<number, number>();
    let first = 0, area = 0;
    for (let i = 0; i < indices.length; i += 3) {
        const a = indices[i] * 3, b = indices[i + 1] * 3, c = indices[i + 2] * 3;
        const ux = p[b] - p[a], uy = p[b + 1] - p[a + 1], uz = p[b + 2] - p[a + 2];
        const vx = p[c] - p[a], vy = p[c + 1] - p[a + 1], vz = p[c + 2] - p[a + 2];
        const size = Math.sqrt((uy * vz - uz * vy) ** 2 + (uz * vx - ux * vz) ** 2 + (ux * vy - uy * vx) ** 2);
        const at = indices[i] * 2, patch = Math.floor(uvs[at] * PATCHES) * 1024 + Math.floor(uvs[at + 1] * PATCHES / 2);
        const covered = (patches.get(patch) ?? 0) + size;
        patches.set(patch, covered);
        if (covered > area) [first, area] = [i, covered];
    }
    return { part, corners: [...indices.subarray(first, first + 3)], area };
}

function* merge(entries: readonly Entry[]): Generator<void, { vertices: Float32Array; indices: Uint32Array }> {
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

function writeVertices(out: Float32Array, { piece, part, swatch }: Entry): void {
    const count = part.positions.length / 3;
    const write = (offset: number, size: number, source: ArrayLike<number>, stride: number): void => {
        for (let i = 0; i < count; i++) {
            for (let k = 0; k < size; k++) out[i * VERTEX_FLOATS + offset + k] = source[i * stride + k];
        }
    };
    write(0, 3, part.positions, 3);
    write(3, 3, part.normals, 3);
    write(6, 2, part.uvs, 2);
    write(10, 5, [1, 1, 1, 1, piece], 0);
    if (swatch) {
        const { uvs, colors } = swatch.part;
        write(8, 2, meanAt(swatch, uvs), 0);
        if (colors) write(10, 3, meanAt(swatch, colors), 0);
    } else {
        const size = (part.colors?.length ?? 0) / count;
        write(8, 2, part.uvs1 ?? part.uvs, 2);
        write(10, size, part.colors ?? [], size);
    }
}

function meanAt({ part, corners }: Swatch, stream: Float32Array): number[] {
    const size = stream.length * 3 / part.positions.length;
    return Array.from({ length: size }, (_, k) => corners.reduce((sum, at) => sum + stream[at * size + k], 0) / 3);
}
