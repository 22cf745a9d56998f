import type { GraphicsDevice } from 'playcanvas';
import {
    BUFFER_STATIC, INDEXFORMAT_UINT32, IndexBuffer, Mesh, PRIMITIVE_TRIANGLES, SEMANTIC_COLOR, SEMANTIC_NORMAL,
    SEMANTIC_POSITION, SEMANTIC_TANGENT, SEMANTIC_TEXCOORD0, SEMANTIC_TEXCOORD1, TYPE_FLOAT32, VertexBuffer,
    VertexFormat
} from 'playcanvas';
import { retainMesh } from '../../engine/retain-mesh';
import { PAGE_POSES } from '../../instances/data/kernel/layout';
import type { PackedFracture, PackedSurface } from '../fracture/pack';
import { floatsPerVertex } from '../fracture/pack';
import { COPY_SEMANTIC, PIECE_SEMANTIC } from './piece-feed';

/** These bound the size of a `PiecePage`, which is uploaded whole and culled whole. */
const MAX_COPIES_PER_PAGE = 64;
const MAX_PIECES_PER_PAGE = 1024;

/** The count of floats in each attribute of a packed vertex. */
const VERTEX_LAYOUT = {
    [SEMANTIC_POSITION]: 3,
    [SEMANTIC_NORMAL]: 3,
    [SEMANTIC_TEXCOORD0]: 2,
    [SEMANTIC_TEXCOORD1]: 2,
    [SEMANTIC_COLOR]: 4,
    [PIECE_SEMANTIC]: 1
};

/** The pieces of a model on the GPU. All the model's broken copies are drawn from these buffers. */
export class PieceMeshes {
    /** One for each group of surfaces. */
    readonly meshes: Mesh[];
    /** Of each piece, about its centroid. */
    readonly radii: Float32Array;
    readonly copiesPerPage: number;
    /** The instancing buffer of every page: 0, 1, 2 and so on. */
    readonly copyIndices: VertexBuffer;

    /** @param groups - The indices of the surfaces that each mesh joins. */
    constructor(device: GraphicsDevice, readonly packed: PackedFracture, groups: readonly number[][]) {
        this.meshes = groups.map(group => createMesh(device, group.map(i => packed.surfaces[i])));
        this.radii = Float32Array.from(packed.pieces, piece => piece.radius);
        const copiesThatFit = Math.min(MAX_PIECES_PER_PAGE / packed.count, PAGE_POSES / packed.pieces.length);
        this.copiesPerPage = Math.min(Math.floor(copiesThatFit), MAX_COPIES_PER_PAGE) || 1;
        const format = formatOf(device, { [COPY_SEMANTIC]: 1 });
        const data = Float32Array.from({ length: this.copiesPerPage }, (_, i) => i).buffer;
        this.copyIndices = new VertexBuffer(device, format, this.copiesPerPage, { data });
    }

    destroy(): void {
        for (const mesh of this.meshes) mesh.destroy();
        this.copyIndices.destroy();
    }
}

function formatOf(device: GraphicsDevice, layout: Record<string, number>): VertexFormat {
    const elements = Object.entries(layout).map(([semantic, components]) => ({
        semantic,
        components,
        type: TYPE_FLOAT32
    }));
    return new VertexFormat(device, elements);
}

/** The surfaces must all have tangents, or all have none. */
function join(surfaces: readonly PackedSurface[]): PackedSurface {
    const [first] = surfaces;
    if (surfaces.length === 1) return first;
    const total = (name: 'vertices' | 'indices'): number => surfaces.reduce((n, each) => n + each[name].length, 0);
    const vertices = new Float32Array(total('vertices')), indices = new Uint32Array(total('indices'));
    let at = 0, next = 0;
    for (const surface of surfaces) {
        const base = at / floatsPerVertex(first.hasTangents);
        for (let i = 0; i < surface.indices.length; i++) indices[next++] = base + surface.indices[i];
        vertices.set(surface.vertices, at);
        at += surface.vertices.length;
    }
    return { ...first, vertices, indices };
}

function createMesh(device: GraphicsDevice, surfaces: readonly PackedSurface[]): Mesh {
    const { vertices, indices, hasTangents } = join(surfaces);
    const mesh = new Mesh(device);
    const format = formatOf(device, hasTangents ? { ...VERTEX_LAYOUT, [SEMANTIC_TANGENT]: 4 } : VERTEX_LAYOUT);
    const data = vertices.buffer as ArrayBuffer;
    mesh.vertexBuffer = new VertexBuffer(device, format, vertices.length / floatsPerVertex(hasTangents), { data });
    mesh.indexBuffer[0] =
        new IndexBuffer(device, INDEXFORMAT_UINT32, indices.length, BUFFER_STATIC, indices.buffer as ArrayBuffer);
    Object.assign(mesh.primitive[0], { type: PRIMITIVE_TRIANGLES, base: 0, count: indices.length, indexed: true });
    retainMesh(mesh);
    return mesh;
}
