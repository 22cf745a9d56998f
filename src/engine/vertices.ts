// Applies a pose to a mesh's vertices, to give a mesh that can be instanced or a part that can be fractured.
import type { Mat4 } from 'playcanvas';
import {
    Mesh, PRIMITIVE_TRIANGLES, SEMANTIC_BLENDINDICES, SEMANTIC_BLENDWEIGHT, SEMANTIC_COLOR, SEMANTIC_NORMAL,
    SEMANTIC_POSITION, SEMANTIC_TANGENT, SEMANTIC_TEXCOORD0, SEMANTIC_TEXCOORD1, Vec3
} from 'playcanvas';
import { load, save } from '../core/vector';
import type { GeometryPart } from '../geometry/geometry-part';
import { addMorph } from './mesh-instance-data';
import { countTriangles, readStream, readTopology } from './meshes';
import { mirrorSignOf } from './mirroring';
import type { PosedMesh } from './model-reader';

export interface Vertices {
    readonly count: number;
    /** By semantic. */
    readonly streams: Record<string, Float32Array | undefined>;
    readonly indices: Uint32Array;
}

/** The numbers that a vertex is given for these attributes, however many the mesh has. */
const SIZES: Record<string, number | undefined> = {
    [SEMANTIC_POSITION]: 3,
    [SEMANTIC_NORMAL]: 3,
    [SEMANTIC_TANGENT]: 4,
    [SEMANTIC_TEXCOORD0]: 2,
    [SEMANTIC_TEXCOORD1]: 2,
    [SEMANTIC_COLOR]: 4
};

const point = new Vec3();

/** Whether the pose leaves every vertex where the mesh has it. */
export function isUnposed({ weights, transforms }: PosedMesh): boolean {
    return transforms.length === 1 && transforms[0].isIdentity() && !weights.some(Boolean);
}

/**
 * A new mesh with the pose applied. The sub-meshes of a model share one buffer of instance matrices, and the engine
 * applies a node's transform after those, so a sub-mesh's own transform must be baked in.
 */
export function bakeMesh(posed: PosedMesh, omittedSemantic?: string): Mesh {
    return meshOfVertices(readVertices(posed), posed.mesh, omittedSemantic);
}

/** @param source - The mesh that they were read from. */
export function meshOfVertices({ count, streams, indices }: Vertices, source: Mesh, omittedSemantic?: string): Mesh {
    const mesh = new Mesh(source.device);
    for (const [semantic, data] of Object.entries(streams)) {
        if (data && semantic !== omittedSemantic) mesh.setVertexStream(semantic, data, data.length / count);
    }
    mesh.setIndices(indices);
    mesh.update(countTriangles(source) > 0 ? PRIMITIVE_TRIANGLES : source.primitive[0].type);
    return mesh;
}

/** A posed mesh's triangles, with every attribute that fragments keep. */
export function readPart(posed: PosedMesh): GeometryPart {
    const { streams, indices } = readVertices(posed);
    return {
        positions: streams[SEMANTIC_POSITION] ?? [],
        normals: streams[SEMANTIC_NORMAL],
        tangents: streams[SEMANTIC_TANGENT],
        uvs: streams[SEMANTIC_TEXCOORD0],
        uvs1: streams[SEMANTIC_TEXCOORD1],
        colors: streams[SEMANTIC_COLOR],
        indices
    };
}

export function readVertices({ mesh, weights, transforms }: PosedMesh): Vertices {
    const { used, indices } = readTopology(mesh);
    const streams: Vertices['streams'] = {};
    for (const element of mesh.vertexBuffer.format.elements) {
        const { name, numComponents } = element;
        if (name === SEMANTIC_BLENDINDICES || name === SEMANTIC_BLENDWEIGHT) continue;
        const source = readStream(mesh, element);
        if (mesh.morph) addMorph(source, name, mesh.morph, weights);
        // The engine makes normals for a strip or a fan as if it were a list, which leaves some of them NaN.
        const usable = name === SEMANTIC_POSITION ? source : source.map(value => value || 0);
        const size = SIZES[name] ?? numComponents;
        const picked = pickVertices(usable, numComponents, used, size);
        streams[name] = joinCopies(picked, transforms, (copy, transform) => transformStream(copy, name, transform));
    }
    return {
        count: used.length * transforms.length,
        streams,
        indices: joinCopies(indices, transforms, (copy, transform, n) => {
            if (mirrorSignOf(transform) < 0) copy.reverse();
            for (let i = 0; i < copy.length; i++) copy[i] += n * used.length;
        })
    };
}

/** The vertices in `used`, with `size` numbers each. A missing number is as in a shader: 0, or 1 for the fourth. */
function pickVertices(source: Float32Array, sourceSize: number, used: number[], size: number): Float32Array {
    const data = new Float32Array(used.length * size);
    used.forEach((index, i) => {
        for (let k = 0; k < size; k++) {
            data[i * size + k] = k < sourceSize ? source[index * sourceSize + k] : Number(k === 3);
        }
    });
    return data;
}

/** A copy of `data` for each transform, end to end, each changed in place by `change`. */
function joinCopies<T extends Float32Array | Uint32Array>(
    data: T, transforms: readonly Mat4[], change: (copy: T, transform: Mat4, n: number) => void
): T {
    const joined = new (data.constructor as new (length: number) => T)(data.length * transforms.length);
    transforms.forEach((transform, n) => {
        const copy = joined.subarray(n * data.length, (n + 1) * data.length) as T;
        copy.set(data);
        change(copy, transform, n);
    });
    return joined;
}

function transformStream(data: Float32Array, semantic: string, transform: Mat4): void {
    if (semantic !== SEMANTIC_POSITION && semantic !== SEMANTIC_NORMAL && semantic !== SEMANTIC_TANGENT) return;
    // The normal matrix is used for tangents too, as in the engine's shader for an entity.
    const normalMatrix = transform.clone().invert().transpose();
    for (let at = 0; at < data.length; at += SIZES[semantic]!) {
        load(point, data, at);
        if (semantic === SEMANTIC_POSITION) transform.transformPoint(point, point);
        else normalMatrix.transformVector(point, point).normalize();
        save(data, at, point);
    }
}
