import type { Vector } from '../../../core/vector';
import { length, multiply, vector } from '../../../core/vector';
import type { Shape } from '../../../geometry/shape';
import { MeshHeader } from '../layout';
import type { PackedShape } from './pack-hull';

/**
 * Lays a triangle mesh out as `MeshHeader` says.
 * @param ratio - The scale, with 1 as its largest factor.
 */
export function packMesh({ points, triangles, halfExtents }: Shape, ratio: Vector): PackedShape {
    const words = new Int32Array(MeshHeader.Words + points.length + triangles.length);
    words[MeshHeader.VertexCount] = points.length / 3;
    words[MeshHeader.TriangleCount] = triangles.length / 3;
    const vertices = new Float32Array(words.buffer, MeshHeader.Words * 4, points.length);
    for (let at = 0; at < points.length; at += 3) {
        vertices[at] = points[at] * ratio.x;
        vertices[at + 1] = points[at + 1] * ratio.y;
        vertices[at + 2] = points[at + 2] * ratio.z;
    }
    words.set(triangles, MeshHeader.Words + points.length);
    const { x, y, z } = multiply(vector(), halfExtents, ratio), half = vector(Math.abs(x), Math.abs(y), Math.abs(z));
    return { words, half, radius: length(half), innerRadius: 0 };
}
