const FLOAT = 5126;
const ARRAY_BUFFER = 34962;

/**
 * A binary glTF with one mesh. Each part is `{ name, color, positions, normals }` and becomes a
 * sub-mesh with a material of its own. Its vectors are [x, y, z], three for each triangle.
 */
export function encodeGlb(name, parts) {
    const streams = parts.flatMap(({ positions, normals }) => [positions, normals]);
    const chunks = streams.map(vectors => Buffer.from(Float32Array.from(vectors.flat()).buffer));
    const binary = Buffer.concat(chunks);
    const gltf = {
        asset: { version: '2.0' },
        scene: 0,
        scenes: [{ nodes: [0] }],
        nodes: [{ name, mesh: 0 }],
        meshes: [{ name, primitives: parts.map((_, i) => primitiveOf(i)) }],
        materials: parts.map(materialOf),
        accessors: streams.map(accessorOf),
        bufferViews: viewsOf(chunks),
        buffers: [{ byteLength: binary.length }]
    };
    const json = JSON.stringify(gltf);
    const body = Buffer.concat([
        chunk('JSON', Buffer.from(json.padEnd(Math.ceil(json.length / 4) * 4))),
        chunk('BIN\0', binary)
    ]);
    return Buffer.concat([Buffer.from('glTF'), uint32(2), uint32(12 + body.length), body]);
}

function primitiveOf(part) {
    return { attributes: { POSITION: part * 2, NORMAL: part * 2 + 1 }, material: part };
}

function materialOf({ name, color }) {
    return { name, pbrMetallicRoughness: { baseColorFactor: [...color, 1], metallicFactor: 0 } };
}

function accessorOf(vectors, bufferView) {
    const extreme = pick => [0, 1, 2].map(axis => Math.fround(pick(...vectors.map(vector => vector[axis]))));
    const [min, max] = [extreme(Math.min), extreme(Math.max)];
    return { bufferView, componentType: FLOAT, type: 'VEC3', count: vectors.length, min, max };
}

function viewsOf(chunks) {
    let end = 0;
    return chunks.map(({ length }) => {
        end += length;
        return { buffer: 0, byteOffset: end - length, byteLength: length, target: ARRAY_BUFFER };
    });
}

function chunk(type, data) {
    return Buffer.concat([uint32(data.length), Buffer.from(type), data]);
}

function uint32(value) {
    const bytes = Buffer.alloc(4);
    bytes.writeUInt32LE(value);
    return bytes;
}
