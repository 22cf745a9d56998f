import type { IndexBuffer, Mesh } from 'playcanvas';
import { PRIMITIVE_TRIANGLES, PRIMITIVE_TRIFAN, PRIMITIVE_TRISTRIP, SEMANTIC_POSITION, TYPE_FLOAT16 } from 'playcanvas';
import type { TriangleSoup } from '../geometry/fit-shape';

/** By the engine's TYPE_ constants: the array that holds such numbers, and what a normalized one is divided by. */
const NUMBER_TYPES = [
    [Int8Array, 127], [Uint8Array, 255], [Int16Array, 32767], [Uint16Array, 65535],
    [Int32Array, 2 ** 31 - 1], [Uint32Array, 2 ** 32 - 1], [Float32Array, 1], [Uint16Array, 1]
] as const;
const INDEX_TYPES = [Uint8Array, Uint16Array, Uint32Array];

type VertexElement = Mesh['vertexBuffer']['format']['elements'][number];

/** The triangles of several meshes as one. Vertices that no triangle uses are left out. */
export function readTriangles(meshes: readonly Mesh[]): TriangleSoup {
    const topologies = meshes.map(readDrawn);
    const positions = new Float32Array(topologies.reduce((sum, { used }) => sum + used.length * 3, 0));
    // Points and lines have no triangles, but still have a hull.
    const indices = new Uint32Array(meshes.reduce((sum, mesh) => sum + countTriangles(mesh) * 3, 0));
    let vertex = 0, corner = 0;
    topologies.forEach(({ source, size, used, indices: own }, part) => {
        for (let i = 0, count = countTriangles(meshes[part]) * 3; i < count; i++) indices[corner++] = vertex + own[i];
        for (let i = 0; i < used.length; i++, vertex++) {
            for (let k = 0; k < Math.min(size, 3); k++) positions[vertex * 3 + k] = source[used[i] * size + k];
        }
    });
    if (positions.length === 0 || !positions.every(Number.isFinite)) {
        throw new TypeError('A mesh must have vertices, and only finite ones.');
    }
    return { positions, indices };
}

/** A mesh's topology, and its positions as `size` numbers for each vertex. */
function readDrawn(mesh: Mesh): ReturnType<typeof readTopology> & { source: Float32Array; size: number } {
    const element = mesh.vertexBuffer?.format.elements.find(({ name }) => name === SEMANTIC_POSITION);
    if (!element) throw new TypeError('A mesh has no positions. Call its update() before using it.');
    return { ...readTopology(mesh), source: readStream(mesh, element), size: element.numComponents };
}

export function countTriangles(mesh: Mesh): number {
    const { type, count } = mesh.primitive[0];
    if (type === PRIMITIVE_TRIANGLES) return Math.floor(count / 3);
    return type === PRIMITIVE_TRISTRIP || type === PRIMITIVE_TRIFAN ? Math.max(count - 2, 0) : 0;
}

/**
 * The vertices that a mesh draws, and its indices into that list. A strip or a fan becomes a list of triangles.
 * Sub-meshes often share one vertex buffer, of which each uses a little.
 */
export function readTopology(mesh: Mesh): { used: number[]; indices: Uint32Array } {
    const newIndexOf = new Int32Array(mesh.vertexBuffer.numVertices).fill(-1);
    const used: number[] = [];
    const indices = countTriangles(mesh) > 0 ? readCorners(mesh) : readIndices(mesh);
    for (let i = 0; i < indices.length; i++) {
        const index = indices[i];
        if (newIndexOf[index] < 0) newIndexOf[index] = used.push(index) - 1;
        indices[i] = newIndexOf[index];
    }
    return { used, indices };
}

/** Three vertex indices for each triangle, whether the mesh is a list, a strip or a fan. */
function readCorners(mesh: Mesh): Uint32Array {
    const indices = readIndices(mesh);
    const { type } = mesh.primitive[0];
    const count = countTriangles(mesh);
    if (type === PRIMITIVE_TRIANGLES) return indices.slice(0, count * 3);
    return Uint32Array.from([...indices.subarray(0, count)].flatMap((index, i) => {
        const odd = type === PRIMITIVE_TRISTRIP ? i & 1 : 0;
        return [type === PRIMITIVE_TRIFAN ? indices[0] : index, indices[i + 1 + odd], indices[i + 2 - odd]];
    }));
}

/** One vertex attribute as floats. The engine's own readers return quantized numbers without converting them. */
export function readStream(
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

export function unpackHalf(bits: number): number {
    const exponent = bits >> 10 & 31, fraction = (bits & 1023) / 1024;
    return (bits >> 15 ? -1 : 1) * (exponent > 0 ? 1 + fraction : 2 * fraction) * (1 << exponent >>> 0) / 32768;
}

function readIndices(mesh: Mesh): Uint32Array {
    const { base, count, indexed, baseVertex } = mesh.primitive[0];
    const buffer = indexed ? mesh.indexBuffer[0] : null;
    const source = buffer && typedIndices(buffer), indices = new Uint32Array(count);
    for (let i = 0; i < count; i++) indices[i] = source ? source[base + i] + (baseVertex ?? 0) : base + i;
    return indices;
}

export function typedIndices(buffer: IndexBuffer): NumberView {
    return typedView(INDEX_TYPES[buffer.getFormat()], buffer.lock());
}

interface NumberView extends ArrayLike<number> {
    copyWithin(target: number, start: number, end: number): unknown;
}

interface ArrayType {
    readonly BYTES_PER_ELEMENT: number;
    new (buffer: ArrayBuffer, byteOffset: number, length: number): NumberView;
}

/** A buffer's storage may be an ArrayBuffer or a view into one. */
export function typedView(Type: ArrayType, storage: ArrayBuffer | ArrayBufferView): NumberView {
    const [buffer, byteOffset] = ArrayBuffer.isView(storage) ? [storage.buffer, storage.byteOffset] : [storage, 0];
    return new Type(buffer as ArrayBuffer, byteOffset, Math.floor(storage.byteLength / Type.BYTES_PER_ELEMENT));
}
