import type { GraphicsDevice } from 'playcanvas';
import {
    SEMANTIC_COLOR, SEMANTIC_NORMAL, SEMANTIC_POSITION, SEMANTIC_TANGENT, SEMANTIC_TEXCOORD0, SEMANTIC_TEXCOORD1,
    TYPE_FLOAT32, VertexBuffer, VertexFormat
} from 'playcanvas';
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

/** Surfaces that are drawn together. Their vertices are in one buffer, and their indices refer to that. */
export interface JoinedSurfaces {
    readonly vertexBuffer: VertexBuffer;
    readonly surfaces: Pick<PackedSurface, 'indices' | 'starts'>[];
}

/** The pieces of a model on the GPU. All the model's broken copies are drawn from these buffers. */
export class PieceMeshes {
    /** One for each group of surfaces. */
    readonly groups: JoinedSurfaces[];
    /** Of each piece, about its centroid. */
    readonly radii: Float32Array;
    readonly copiesPerPage: number;
    /** The instancing buffer of every page: 0, 1, 2 and so on. */
    readonly copyIndices: VertexBuffer;

    /** @param groups - The indices of the surfaces that each draw joins. */
    constructor(device: GraphicsDevice, readonly packed: PackedFracture, groups: readonly number[][]) {
        this.groups = groups.map(group => join(device, group.map(i => packed.surfaces[i])));
        this.radii = Float32Array.from(packed.pieces, piece => piece.radius);
        const copiesThatFit = Math.min(MAX_PIECES_PER_PAGE / packed.count, PAGE_POSES / packed.pieces.length);
        this.copiesPerPage = Math.min(Math.floor(copiesThatFit), MAX_COPIES_PER_PAGE) || 1;
        const format = formatOf(device, { [COPY_SEMANTIC]: 1 });
        const data = Float32Array.from({ length: this.copiesPerPage }, (_, i) => i).buffer;
        this.copyIndices = new VertexBuffer(device, format, this.copiesPerPage, { data });
    }

    destroy(): void {
        for (const { vertexBuffer } of this.groups) vertexBuffer.destroy();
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
function join(device: GraphicsDevice, surfaces: readonly PackedSurface[]): JoinedSurfaces {
    const [{ hasTangents }] = surfaces, floats = floatsPerVertex(hasTangents);
    const joined = new Float32Array(surfaces.reduce((sum, { vertices }) => sum + vertices.length, 0));
    let base = 0;
    const moved = surfaces.map(({ vertices, indices, starts }) => {
        const surface = { indices: indices.map(index => base + index), starts };
        joined.set(vertices, base * floats);
        base += vertices.length / floats;
        return surface;
    });
    const format = formatOf(device, hasTangents ? { ...VERTEX_LAYOUT, [SEMANTIC_TANGENT]: 4 } : VERTEX_LAYOUT);
    return { vertexBuffer: new VertexBuffer(device, format, base, { data: joined.buffer }), surfaces: moved };
}
