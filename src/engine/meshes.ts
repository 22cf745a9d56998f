import type { Mat4 } from 'playcanvas';
import {
    Mesh, PRIMITIVE_TRIANGLES, PRIMITIVE_TRIFAN, PRIMITIVE_TRISTRIP, SEMANTIC_BLENDINDICES, SEMANTIC_BLENDWEIGHT,
    SEMANTIC_COLOR, SEMANTIC_NORMAL, SEMANTIC_POSITION, SEMANTIC_TANGENT, SEMANTIC_TEXCOORD0, SEMANTIC_TEXCOORD1,
    TYPE_FLOAT16, Vec3
} from 'playcanvas';
import { load, save } from '../core/vector';
import type { TriangleSoup } from '../geometry/fit-shape';
import type { GeometryPart } from '../geometry/geometry-part';

/** By the engine's TYPE_ constants: the array that holds such numbers, and what a normalized one is divided by. */
const NUMBER_TYPES = [
    [Int8Array, 127], [Uint8Array, 255], [Int16Array, 32767], [Uint16Array, 65535],
    [Int32Array, 2 ** 31 - 1], [Uint32Array, 2 ** 32 - 1], [Float32Array, 1], [Uint16Array, 1]
] as const;
const INDEX_TYPES = [Uint8Array, Uint16Array, Uint32Array];

type VertexElement = Mesh['vertexBuffer']['format']['elements'][number];

const point = new Vec3();

/** The triangles of several meshes as one. Vertices that no triangle uses are left out. */
export function readTriangles(meshes: readonly Mesh[]): TriangleSoup {
    const positions: number[] = [], indices: number[] = [];
    for (const mesh of meshes) {
        const element = mesh.vertexBuffer?.format.elements.find(({ name }) => name === SEMANTIC_POSITION);
        if (!element) throw new TypeError('A mesh has no positions. Call its update() before using it.');
        const source = readStream(mesh, element);
        const size = element.numComponents;
        const newIndexOf = new Int32Array(mesh.vertexBuffer.numVertices).fill(-1);
        // Points and lines have no triangles, but still have a hull.
        const hasTriangles = countTriangles(mesh) > 0;
        for (const index of hasTriangles ? readCorners(mesh) : readIndices(mesh)) {
            if (newIndexOf[index] < 0) {
                newIndexOf[index] = positions.length / 3;
                positions.push(source[index * size], source[index * size + 1], size > 2 ? source[index * size + 2] : 0);
            }
            if (hasTriangles) indices.push(newIndexOf[index]);
        }
    }
    if (positions.length === 0 || !positions.every(Number.isFinite)) {
        throw new TypeError('A mesh must have vertices, and only finite ones.');
    }
    return { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) };
}

/**
 * A copy of a mesh with a transform applied to its vertices. The sub-meshes of a model share one buffer of instance
 * matrices, and the engine applies a node's transform after those, so a sub-mesh's own transform must be baked in.
 */
export function bakeTransform(source: Mesh, transform: Mat4, omittedSemantic?: string): Mesh {
    const mesh = new Mesh(source.device);
    const normalMatrix = transform.clone().invert().transpose();
    const mirrored = transform.scaleSign < 0;
    for (const element of source.vertexBuffer.format.elements) {
        const { name, numComponents } = element;
        if (name === SEMANTIC_BLENDINDICES || name === SEMANTIC_BLENDWEIGHT || name === omittedSemantic) continue;
        const data = readStream(source, element);
        const isSpatial = name === SEMANTIC_POSITION || name === SEMANTIC_NORMAL || name === SEMANTIC_TANGENT;
        for (let at = 0; isSpatial && at < data.length; at += numComponents) {
            load(point, data, at);
            if (name === SEMANTIC_POSITION) transform.transformPoint(point, point);
            // The normal matrix is used for tangents too, as in the engine's shader for an entity.
            else normalMatrix.transformVector(point, point).normalize();
            save(data, at, point);
        }
        mesh.setVertexStream(name, data, numComponents);
    }
    const indices = readIndices(source);
    mesh.setIndices(mirrored ? indices.reverse() : indices);
    mesh.update(source.primitive[0].type);
    return mesh;
}

export function countTriangles(mesh: Mesh): number {
    const { type, count } = mesh.primitive[0];
    if (type === PRIMITIVE_TRIANGLES) return Math.floor(count / 3);
    return type === PRIMITIVE_TRISTRIP || type === PRIMITIVE_TRIFAN ? Math.max(count - 2, 0) : 0;
}

/** A mesh's triangles, transformed, with every attribute that fragments keep. A skin is left in its bind pose. */
export function readPart(mesh: Mesh, transform: Mat4): GeometryPart {
    const corners = readCorners(mesh);
    if (transform.scaleSign < 0) corners.reverse();
    // Only the vertices in use are kept: sub-meshes often share one vertex buffer, of which each uses a little.
    const newIndexOf = new Int32Array(mesh.vertexBuffer.numVertices).fill(-1);
    const used: number[] = [];
    const indices = new Uint32Array(corners.length);
    corners.forEach((index, i) => {
        if (newIndexOf[index] < 0) {
            newIndexOf[index] = used.length;
            used.push(index);
        }
        indices[i] = newIndexOf[index];
    });

    const read = (semantic: string, size: number, change?: (point: Vec3) => Vec3): Float32Array | undefined => {
        const element = mesh.vertexBuffer.format.elements.find(({ name }) => name === semantic);
        if (!element) return undefined;
        const source = readStream(mesh, element);
        const sourceSize = element.numComponents;
        const data = new Float32Array(used.length * size).fill(semantic === SEMANTIC_COLOR ? 1 : 0);
        used.forEach((index, i) => {
            for (let k = 0; k < size && k < sourceSize; k++) data[i * size + k] = source[index * sourceSize + k];
            if (!change) return;
            load(point, data, i * size);
            save(data, i * size, change(point));
        });
        return data;
    };
    const normalMatrix = transform.clone().invert().transpose();
    return {
        positions: read(SEMANTIC_POSITION, 3, v => transform.transformPoint(v, v)) ?? [],
        normals: read(SEMANTIC_NORMAL, 3, v => normalMatrix.transformVector(v, v).normalize()),
        uvs: read(SEMANTIC_TEXCOORD0, 2),
        uvs1: read(SEMANTIC_TEXCOORD1, 2),
        colors: read(SEMANTIC_COLOR, 4),
        indices
    };
}

/** Three vertex indices for each triangle, whether the mesh is a list, a strip or a fan. */
function readCorners(mesh: Mesh): number[] {
    const indices = readIndices(mesh);
    const { type } = mesh.primitive[0];
    const count = countTriangles(mesh);
    if (type === PRIMITIVE_TRIANGLES) return indices.slice(0, count * 3);
    return indices.slice(0, count).flatMap((index, i) => {
        const odd = type === PRIMITIVE_TRISTRIP ? i & 1 : 0;
        return [type === PRIMITIVE_TRIFAN ? indices[0] : index, indices[i + 1 + odd], indices[i + 2 - odd]];
    });
}

/** One vertex attribute as floats. The engine's own readers return quantized numbers without converting them. */
function readStream(
    { vertexBuffer }: Mesh,
    { dataType, numComponents, normalize, offset, stride }: VertexElement
): Float32Array {
    const [Type, range] = NUMBER_TYPES[dataType];
    const source = typedView(Type, vertexBuffer.lock());
    const first = offset / Type.BYTES_PER_ELEMENT, step = stride / Type.BYTES_PER_ELEMENT;
    const data = new Float32Array(vertexBuffer.numVertices * numComponents);
    for (let vertex = 0, at = 0; at < data.length; vertex++) {
        for (let k = 0; k < numComponents; k++) {
            data[at++] = source[first + vertex * step + k] / (normalize ? range : 1);
        }
    }
    return dataType === TYPE_FLOAT16 ? data.map(unpackHalf) : data;
}

function unpackHalf(bits: number): number {
    const exponent = bits >> 10 & 31, fraction = (bits & 1023) / 1024;
    return (bits >> 15 ? -1 : 1) * (exponent > 0 ? 1 + fraction : 2 * fraction) * 2 ** (exponent - 15);
}

function readIndices(mesh: Mesh): number[] {
    const { base, count, indexed, baseVertex } = mesh.primitive[0];
    const buffer = indexed ? mesh.indexBuffer[0] : null;
    const source = buffer && typedView(INDEX_TYPES[buffer.getFormat()], buffer.lock());
    return Array.from({ length: count }, (_, i) => (source ? source[base + i] + (baseVertex ?? 0) : base + i));
}

interface ArrayType {
    readonly BYTES_PER_ELEMENT: number;
    new (buffer: ArrayBuffer, byteOffset: number, length: number): ArrayLike<number>;
}

/** A buffer's storage may be an ArrayBuffer or a view into one. */
function typedView(Type: ArrayType, storage: ArrayBuffer | ArrayBufferView): ArrayLike<number> {
    const [buffer, byteOffset] = ArrayBuffer.isView(storage) ? [storage.buffer, storage.byteOffset] : [storage, 0];
    return new Type(buffer as ArrayBuffer, byteOffset, Math.floor(storage.byteLength / Type.BYTES_PER_ELEMENT));
}
