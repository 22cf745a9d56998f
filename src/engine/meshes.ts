import type { Mat4 } from 'playcanvas';
import {
    Mesh, PRIMITIVE_TRIANGLES, SEMANTIC_BLENDINDICES, SEMANTIC_BLENDWEIGHT, SEMANTIC_NORMAL, SEMANTIC_POSITION,
    SEMANTIC_TANGENT, Vec3
} from 'playcanvas';
import { load, save } from '../core/vector';
import type { TriangleSoup } from '../geometry/fit-shape';

/** By the engine's TYPE_ constants: the array that holds such numbers, and what a normalized one is divided by. */
const NUMBER_TYPES = [
    [Int8Array, 127], [Uint8Array, 255], [Int16Array, 32767], [Uint16Array, 65535],
    [Int32Array, 2 ** 31 - 1], [Uint32Array, 2 ** 32 - 1], [Float32Array, 1]
] as const;
const INDEX_TYPES = [Uint8Array, Uint16Array, Uint32Array];

type Element = Mesh['vertexBuffer']['format']['elements'][number];

const point = new Vec3();

/** The triangles of several meshes as one. Vertices that no triangle uses are left out. */
export function readTriangles(meshes: readonly Mesh[]): TriangleSoup {
    const positions: number[] = [], indices: number[] = [];
    for (const mesh of meshes) {
        const element = mesh.vertexBuffer?.format.elements.find(({ name }) => name === SEMANTIC_POSITION);
        if (!element) throw new TypeError('A mesh has no positions. Call its update() before using it.');
        const source = readStream(mesh, element), size = element.numComponents;
        const kept = new Int32Array(mesh.vertexBuffer.numVertices).fill(-1);
        for (const index of readIndices(mesh)) {
            if (kept[index] < 0) {
                kept[index] = positions.length / 3;
                positions.push(source[index * size], source[index * size + 1], size > 2 ? source[index * size + 2] : 0);
            }
            if (mesh.primitive[0].type === PRIMITIVE_TRIANGLES) indices.push(kept[index]);
        }
    }
    if (positions.length === 0 || !positions.every(Number.isFinite)) {
        throw new TypeError('A mesh must have vertices, and only finite ones.');
    }
    return { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) };
}

/**
 * A copy of a mesh with a transform applied. Sub-meshes share one buffer of instance matrices, and
 * the engine applies a node's transform after those, so a part's own has to be in its vertices.
 */
export function bakeTransform(source: Mesh, transform: Mat4): Mesh {
    const mesh = new Mesh(source.device);
    const normalMatrix = transform.clone().invert().transpose();
    const mirrored = transform.scaleSign < 0;
    for (const element of source.vertexBuffer.format.elements) {
        const { name, numComponents } = element;
        if (name === SEMANTIC_BLENDINDICES || name === SEMANTIC_BLENDWEIGHT) continue;
        const data = readStream(source, element);
        const isSpatial = name === SEMANTIC_POSITION || name === SEMANTIC_NORMAL || name === SEMANTIC_TANGENT;
        for (let at = 0; isSpatial && at < data.length; at += numComponents) {
            load(point, data, at);
            if (name === SEMANTIC_POSITION) transform.transformPoint(point, point);
            // Tangents too, as the engine's shader does it for an entity.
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

/** The engine's own readers hand back quantized numbers as they are stored. */
function readStream(
    { vertexBuffer }: Mesh,
    { dataType, numComponents, normalize, offset, stride }: Element
): Float32Array {
    const [Type, range] = NUMBER_TYPES[dataType];
    const source = view(Type, vertexBuffer.lock());
    const first = offset / Type.BYTES_PER_ELEMENT,
        step = stride / Type.BYTES_PER_ELEMENT;
    const data = new Float32Array(vertexBuffer.numVertices * numComponents);
    for (let vertex = 0, at = 0; at < data.length; vertex++) {
        for (let k = 0; k < numComponents; k++) {
            data[at++] = source[first + vertex * step + k] / (normalize ? range : 1);
        }
    }
    return data;
}

function readIndices(mesh: Mesh): number[] {
    const { base, count, indexed, baseVertex } = mesh.primitive[0];
    const buffer = indexed ? mesh.indexBuffer[0] : null;
    const source = buffer && view(INDEX_TYPES[buffer.getFormat()], buffer.lock());
    return Array.from({ length: count }, (_, i) => (source ? source[base + i] + (baseVertex ?? 0) : base + i));
}

interface ArrayType {
    readonly BYTES_PER_ELEMENT: number;
    new (buffer: ArrayBuffer, byteOffset: number, length: number): ArrayLike<number>;
}

/** A buffer's storage may be an ArrayBuffer or a view into one. */
function view(Type: ArrayType, storage: ArrayBuffer | ArrayBufferView): ArrayLike<number> {
    const [buffer, byteOffset] = ArrayBuffer.isView(storage) ? [storage.buffer, storage.byteOffset] : [storage, 0];
    return new Type(buffer as ArrayBuffer, byteOffset, Math.floor(storage.byteLength / Type.BYTES_PER_ELEMENT));
}
