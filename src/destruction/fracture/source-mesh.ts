import type { GeometryPart } from '../../geometry/geometry-part';
import type { Steps } from './steps';
import { shouldYield } from './steps';
import type { TaggedMesh } from './tagged-mesh';
import { addTriangle, areaNormal, diagonal, emptyMesh, measure } from './tagged-mesh';
import type { Vec } from './vec';
import { norm, plus, times } from './vec';

/**
 * All the input parts as one mesh, in which a triangle's tag is the index of its part. The mesh is centred and scaled
 * to a diagonal of 1, so every tolerance in this folder is a fraction of the model's size.
 */
export interface SourceMesh extends TaggedMesh {
    parts: readonly GeometryPart[];
    /** For each part, the index in the mesh of its first vertex. */
    firstVertices: number[];
    /** A point of the mesh, times `scale`, plus `center`, is a point of the input. */
    center: Vec;
    scale: number;
    /** The mean texture density: UV units for each unit of length in the mesh. */
    uvScale: number;
}

export function* readSource(parts: readonly GeometryPart[]): Steps<SourceMesh> {
    const mesh = emptyMesh();
    const { points } = mesh;
    const firstVertices: number[] = [];
    let uvArea = 0, texturedArea = 0;
    for (const [part, { positions, indices, uvs }] of parts.entries()) {
        const start = points.length / 3;
        firstVertices.push(start);
        for (let i = 0; i < positions.length; i++) {
            points.push(positions[i]);
            if (shouldYield(2)) yield;
        }
        for (let i = 0; i < (indices?.length ?? positions.length / 3); i += 3) {
            const a = indices?.[i] ?? i, b = indices?.[i + 1] ?? i + 1, c = indices?.[i + 2] ?? i + 2;
            addTriangle(mesh, start + a, start + b, start + c, part);
            if (uvs) {
                uvArea += uvAreaOf(uvs, a * 2, b * 2, c * 2);
                texturedArea += norm(areaNormal(mesh, mesh.tags.length - 1));
            }
            if (shouldYield(10)) yield;
        }
    }
    if (!mesh.tags.length) throw new Error('The mesh cannot be fractured: it has no triangles.');

    const box = yield* measure(mesh);
    const center = times(plus(box.min, box.max), 0.5);
    const scale = diagonal(box) || 1;
    for (let i = 0; i < points.length; i++) {
        points[i] = (points[i] - center[i % 3]) / scale;
        if (shouldYield(1)) yield;
    }
    const uvScale = Math.sqrt(uvArea / (texturedArea || 1)) * scale || 1;
    return { ...mesh, parts, firstVertices, center, scale, uvScale };
}

/** Twice the area of a triangle in the texture. */
function uvAreaOf(uvs: ArrayLike<number>, a: number, b: number, c: number): number {
    return Math.abs((uvs[b] - uvs[a]) * (uvs[c + 1] - uvs[a + 1]) - (uvs[c] - uvs[a]) * (uvs[b + 1] - uvs[a + 1]));
}
