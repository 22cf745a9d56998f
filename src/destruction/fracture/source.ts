import type { Mesh } from './mesh';
import { addTriangle, areaNormal, diagonal, emptyMesh, measure } from './mesh';
import type { Steps } from './steps';
import { due } from './steps';
import type { GeometryPart } from './types';
import type { Vec } from './vec';
import { norm, plus, times } from './vec';

/**
 * All input parts as one mesh, tagged by part. It is centred, and scaled to a diagonal of 1, so that every tolerance
 * in this folder is a share of the prop's size.
 */
export interface Source extends Mesh {
    parts: readonly GeometryPart[];
    /** The vertex of the mesh at which each part begins. */
    starts: number[];
    /** A point of the mesh, times `scale`, plus `center`, is a point of the input. */
    center: Vec;
    scale: number;
    /** Texture coordinates for each unit of the mesh's length, on average. */
    uvScale: number;
}

export function* readSource(parts: readonly GeometryPart[]): Steps<Source> {
    const mesh = emptyMesh(), { points } = mesh, starts: number[] = [];
    let uvArea = 0, mappedArea = 0;
    for (const [part, { positions, indices, uvs }] of parts.entries()) {
        const start = starts[part] = points.length / 3;
        for (let i = 0; i < positions.length; i++) {
            points.push(positions[i]);
            if (due(2)) yield;
        }
        for (let i = 0; i < (indices?.length ?? positions.length / 3); i += 3) {
            const a = indices?.[i] ?? i, b = indices?.[i + 1] ?? i + 1, c = indices?.[i + 2] ?? i + 2;
            addTriangle(mesh, start + a, start + b, start + c, part);
            if (uvs) {
                uvArea += mappedAreaOf(uvs, a * 2, b * 2, c * 2);
                mappedArea += norm(areaNormal(mesh, mesh.tags.length - 1));
            }
            if (due(10)) yield;
        }
    }
    if (!mesh.tags.length) throw new Error('The mesh cannot be fractured: it has no triangles.');

    const box = yield* measure(mesh);
    const center = times(plus(box.min, box.max), 0.5), scale = diagonal(box) || 1;
    for (let i = 0; i < points.length; i++) {
        points[i] = (points[i] - center[i % 3]) / scale;
        if (due(1)) yield;
    }
    return { ...mesh, parts, starts, center, scale, uvScale: Math.sqrt(uvArea / (mappedArea || 1)) * scale || 1 };
}

/** Twice the area of a triangle in the texture. */
function mappedAreaOf(uvs: ArrayLike<number>, a: number, b: number, c: number): number {
    return Math.abs((uvs[b] - uvs[a]) * (uvs[c + 1] - uvs[a + 1]) - (uvs[c] - uvs[a]) * (uvs[b + 1] - uvs[a + 1]));
}
