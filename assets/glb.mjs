const FLOAT = 5126;
const UNSIGNED_BYTE = 5121;
const ARRAY_BUFFER = 34962;
const TYPES = { 1: 'SCALAR', 2: 'VEC2', 3: 'VEC3', 4: 'VEC4', 16: 'MAT4' };

/**
 * A binary glTF that shows one mesh. Each part is `{ name, color, positions, normals }` and becomes a sub-mesh with a
 * material of its own. Its vectors are [x, y, z], three for each triangle. A part may also have `tangents`, `uvs`,
 * a skin's `joints` and `weights`, and morph `targets`, each `{ positions, normals }`.
 *
 * - `levels` are the parts of further meshes, which the scene does not show.
 * - `bones` are `{ name, parent, position }`, after their parents, and in the mesh's space.
 * - `clips` are `{ name, times, curves }`, and a curve is `{ node, path, values }` with a list for each time.
 */
export function encodeGlb(name, parts, { levels = [], bones = [], clips = [] } = {}) {
    const data = new Accessors(), all = [parts, ...levels].filter(level => level.length > 0);
    const nameOf = level => (level > 0 ? `${name} ${level}` : name);
    const nodes = [
        ...all.map((level, mesh) => ({ name: nameOf(mesh), mesh, skin: level[0].joints ? 0 : undefined })),
        ...bones.map(bone => nodeOf(bone, bones, all.length))
    ];
    const orNothing = list => (list.length > 0 ? list : undefined);
    const materials = all.flat();
    const json = JSON.stringify({
        asset: { version: '2.0' },
        scene: 0,
        scenes: [{ nodes: [...new Set([0, ...bones.length > 0 ? [all.length] : []])] }],
        nodes,
        meshes: orNothing(all.map((level, i) => ({
            name: nameOf(i), primitives: level.map(part => primitiveOf(part, materials.indexOf(part), data))
        }))),
        skins: all.length > 0 && bones.length > 0 ? [skinOf(bones, all.length, data)] : undefined,
        animations: orNothing(clips.map(clip => animationOf(clip, nodes, data))),
        materials: orNothing(materials.map(materialOf)),
        accessors: data.accessors,
        bufferViews: data.views,
        buffers: [{ byteLength: data.bytes.length }]
    });
    const body = Buffer.concat([
        chunk('JSON', Buffer.from(json.padEnd(Math.ceil(json.length / 4) * 4))),
        chunk('BIN\0', data.bytes)
    ]);
    return Buffer.concat([Buffer.from('glTF'), uint32(2), uint32(12 + body.length), body]);
}

/** The binary chunk, and the accessors into it. */
class Accessors {
    accessors = [];
    views = [];
    bytes = Buffer.alloc(0);

    /** Returns the index of an accessor for a list of vectors. */
    add(vectors, target, componentType = FLOAT) {
        const Type = componentType === FLOAT ? Float32Array : Uint8Array;
        const bytes = Buffer.from(Type.from(vectors.flat()).buffer), bufferView = this.views.length;
        const extreme = pick => vectors[0].map((_, axis) => Math.fround(pick(...vectors.map(each => each[axis]))));
        const type = TYPES[vectors[0].length], count = vectors.length, min = extreme(Math.min), max = extreme(Math.max);
        this.views.push({ buffer: 0, byteOffset: this.bytes.length, byteLength: bytes.length, target });
        this.bytes = Buffer.concat([this.bytes, bytes]);
        return this.accessors.push({ bufferView, componentType, type, count, min, max }) - 1;
    }
}

function primitiveOf(part, material, data) {
    const attributesOf = ({ positions, normals, tangents, uvs, joints, weights }) => ({
        POSITION: data.add(positions, ARRAY_BUFFER),
        NORMAL: data.add(normals, ARRAY_BUFFER),
        TANGENT: tangents && data.add(tangents, ARRAY_BUFFER),
        TEXCOORD_0: uvs && data.add(uvs, ARRAY_BUFFER),
        JOINTS_0: joints && data.add(joints, ARRAY_BUFFER, UNSIGNED_BYTE),
        WEIGHTS_0: weights && data.add(weights, ARRAY_BUFFER)
    });
    return { attributes: attributesOf(part), material, targets: part.targets?.map(attributesOf) };
}

function materialOf({ name, color }) {
    return { name, pbrMetallicRoughness: { baseColorFactor: [...color, 1], metallicFactor: 0 } };
}

function nodeOf({ name, parent, position }, bones, firstBone) {
    const origin = bones.find(bone => bone.name === parent)?.position ?? [0, 0, 0];
    const children = bones.flatMap((bone, i) => (bone.parent === name ? firstBone + i : []));
    const translation = position.map((value, axis) => value - origin[axis]);
    return { name, translation, children: children.length > 0 ? children : undefined };
}

function skinOf(bones, firstBone, data) {
    const inverses = bones.map(({ position: [x, y, z] }) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1]);
    return { joints: bones.map((_, i) => firstBone + i), inverseBindMatrices: data.add(inverses) };
}

function animationOf({ name, times, curves }, nodes, data) {
    const input = data.add(times.map(time => [time]));
    const outputOf = ({ path, values }) => data.add(path === 'weights' ? values.flat().map(each => [each]) : values);
    return {
        name,
        samplers: curves.map(curve => ({ input, output: outputOf(curve) })),
        channels: curves.map(({ node, path }, sampler) =>
            ({ sampler, target: { node: nodes.findIndex(each => each.name === node), path } }))
    };
}

function chunk(type, data) {
    return Buffer.concat([uint32(data.length), Buffer.from(type), data]);
}

function uint32(value) {
    const bytes = Buffer.alloc(4);
    bytes.writeUInt32LE(value);
    return bytes;
}
