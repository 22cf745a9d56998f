// What the engine keeps for the GPU, and leaves out of its documented API.
import type { MeshInstance, Morph } from 'playcanvas';
import { Mat4, SEMANTIC_NORMAL, SEMANTIC_POSITION, VertexFormat } from 'playcanvas';
import { typedView, unpackHalf } from './meshes';

/** The matrices of an instanced mesh. Null for any other, and for one whose buffer only a game's shader can read. */
export function instanceMatricesOf({ instancingData, instancingCount, mesh }: MeshInstance): Mat4[] | null {
    const buffer = instancingData?.vertexBuffer;
    if (!buffer) return null;
    const columns = VertexFormat.getDefaultInstancingFormat(mesh!.device).elements
        .flatMap(({ name }) => buffer.format.elements.filter(element => element.name === name));
    if (columns.length < 4) return null;
    const floats = typedView(Float32Array, buffer.lock());
    return Array.from({ length: instancingCount }, (_, row) => {
        const matrix = new Mat4();
        matrix.data.forEach((_zero, i) => {
            const { offset, stride } = columns[i >> 2];
            matrix.data[i] = floats[(offset + row * stride) / 4 + i % 4];
        });
        return matrix;
    });
}

/**
 * Adds a morph's weighted targets to a stream of positions or normals. The targets let go of their normals once those
 * are in a texture, so the deltas are read from its layers, in which each vertex has a texel.
 */
export function addMorph(stream: Float32Array, semantic: string, morph: Morph, weights: readonly number[]): void {
    const { targetsTexturePositions: positions, targetsTextureNormals: normals, vertexBufferIds } = morph;
    const texture = { [SEMANTIC_POSITION]: positions, [SEMANTIC_NORMAL]: normals }[semantic];
    if (!texture) return;
    const texels = typedView(Uint32Array, vertexBufferIds!.lock());
    const size = stream.length / texels.length;
    (texture.getSource() as unknown as (Uint16Array | Float32Array)[]).forEach((layer, target) => {
        for (let i = 0; weights[target] && i < texels.length * 3; i++) {
            const vertex = Math.floor(i / 3), stored = layer[texels[vertex] * 4 + i % 3];
            const delta = layer instanceof Uint16Array ? unpackHalf(stored) : stored;
            stream[vertex * size + i % 3] += weights[target] * delta;
        }
    });
}
