import {
    Mesh, SEMANTIC_COLOR, SEMANTIC_NORMAL, SEMANTIC_POSITION, SEMANTIC_TEXCOORD0, SEMANTIC_TEXCOORD1
} from 'playcanvas';

/** The arrays of a part, as `fractureGeometry` names them, with their semantics and numbers to a vertex. */
const STREAMS = [
    ['positions', SEMANTIC_POSITION, 3], ['normals', SEMANTIC_NORMAL, 3], ['colors', SEMANTIC_COLOR, 4],
    ['uvs', SEMANTIC_TEXCOORD0, 2], ['uvs1', SEMANTIC_TEXCOORD1, 2]
];
/** By the engine's TYPE_ constants: what a normalized number is divided by. */
const RANGES = [127, 255, 32767, 65535];

/** A mesh of triangles as plain arrays. */
export function partOf(mesh) {
    const { format, numVertices } = mesh.vertexBuffer, part = { indices: [] };
    for (const [name, semantic, size] of STREAMS) {
        const element = format.elements.find(each => each.name === semantic), stored = [];
        if (!element) continue;
        mesh.getVertexStream(semantic, stored);
        const given = element.numComponents, range = element.normalize ? RANGES[element.dataType] ?? 1 : 1;
        part[name] = Float32Array.from({ length: numVertices * size }, (_, i) =>
            (i % size < given ? stored[Math.floor(i / size) * given + i % size] / range : 1));
    }
    if (mesh.indexBuffer[0]) mesh.getIndices(part.indices);
    else part.indices = Array.from({ length: numVertices }, (_, i) => i);
    return part;
}

/** The mesh outlives its users, until it is given to `release`. */
export function meshOf(device, part) {
    const mesh = new Mesh(device);
    for (const [name, semantic] of STREAMS) {
        if (part[name]) mesh.setVertexStream(semantic, part[name], part[name].length * 3 / part.positions.length);
    }
    mesh.setIndices(part.indices);
    mesh.update();
    mesh.incRefCount();
    return mesh;
}

export function release(mesh) {
    mesh.decRefCount();
    if (mesh.refCount < 1) mesh.destroy();
}
