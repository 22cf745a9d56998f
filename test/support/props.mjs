import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Mat4, Quat, Vec3 } from 'playcanvas';

/** A folder of GLB files, which are no part of the project. */
export const PROPS_DIR = process.env.PROPS_DIR;

const COMPONENTS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4 };
/** By component type: the reader, its size in bytes, and the value that stands for 1 when normalised. */
const TYPES = {
    5120: ['readInt8', 1, 127],
    5121: ['readUInt8', 1, 255],
    5122: ['readInt16LE', 2, 32767],
    5123: ['readUInt16LE', 2, 65535],
    5125: ['readUInt32LE', 4, 1],
    5126: ['readFloatLE', 4, 1]
};

/** The props of `PROPS_DIR` by name, each as parts for `fractureGeometry`. Compressed files are left out. */
export function loadProps() {
    const files = readdirSync(PROPS_DIR).filter(file => file.endsWith('.glb')).sort();
    const props = files.map(file => [file.slice(0, -4), readProp(join(PROPS_DIR, file))]);
    return Object.fromEntries(props.filter(([, parts]) => parts));
}

/** One part for each primitive, in the scene's space. */
export function readProp(path) {
    const bytes = readFileSync(path);
    const jsonEnd = 20 + bytes.readUInt32LE(12);
    const gltf = JSON.parse(bytes.toString('utf8', 20, jsonEnd));
    if (gltf.extensionsRequired?.includes('KHR_draco_mesh_compression')) return null;

    const read = index => (index === undefined ? undefined : readAccessor(gltf, bytes.subarray(jsonEnd + 8), index));
    const visit = (index, parent) => {
        const node = gltf.nodes[index], matrix = new Mat4().mul2(parent, localMatrix(node));
        const primitives = gltf.meshes[node.mesh]?.primitives ?? [];
        return [
            ...primitives.map(primitive => readPart(primitive, read, matrix)),
            ...(node.children ?? []).flatMap(child => visit(child, matrix))
        ];
    };
    return gltf.scenes[gltf.scene ?? 0].nodes.flatMap(index => visit(index, Mat4.IDENTITY));
}

function localMatrix({ matrix, translation = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] }) {
    if (matrix) return new Mat4().set(matrix);
    return new Mat4().setTRS(new Vec3(translation), new Quat(rotation), new Vec3(scale));
}

function readAccessor(gltf, buffer, index) {
    const { bufferView, byteOffset = 0, componentType, count, normalized, type } = gltf.accessors[index];
    const view = gltf.bufferViews[bufferView], width = COMPONENTS[type], [reader, size, one] = TYPES[componentType];
    const start = (view.byteOffset ?? 0) + byteOffset, stride = view.byteStride ?? width * size;
    return Float32Array.from({ length: count * width }, (_, i) => (
        buffer[reader](start + Math.floor(i / width) * stride + i % width * size) / (normalized ? one : 1)
    ));
}

function readPart({ attributes, indices: indexAccessor }, read, matrix) {
    const forNormals = matrix.clone().invert().transpose();
    const positions = mapVectors(read(attributes.POSITION), v => matrix.transformPoint(v));
    const normals = mapVectors(read(attributes.NORMAL), v => forNormals.transformVector(v).normalize());
    const indices = indexAccessor === undefined ? undefined : Uint32Array.from(read(indexAccessor));
    // A mirrored node draws its back faces.
    if (matrix.scaleSign < 0) indices?.reverse();
    return { positions, normals, uvs: read(attributes.TEXCOORD_0), colors: read(attributes.COLOR_0), indices };
}

function mapVectors(array, map) {
    for (let i = 0; i < array?.length; i += 3) map(new Vec3().fromArray(array, i)).toArray(array, i);
    return array;
}
