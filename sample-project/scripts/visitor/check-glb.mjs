const MAGIC = 0x46546c67;
const BINARY_CHUNK = 0x004e4942;
const JSON_START = 20;
const CHUNK_HEADER_SIZE = 8;

/** The sample has no decoder for these. */
const UNSUPPORTED = {
    KHR_draco_mesh_compression: 'Draco',
    EXT_meshopt_compression: 'meshopt',
    KHR_meshopt_compression: 'meshopt',
    KHR_texture_basisu: 'Basis'
};

/** Whether a buffer or an image of a glTF lies in another file. */
export const isOutside = ({ uri }) => uri !== undefined && !/^data:.*,/.test(uri);

/** Returns the glTF in a GLB, or throws an error whose message tells a visitor what is wrong with the file. */
export function checkGlb(bytes) {
    const gltf = readJson(bytes), used = [gltf.extensionsUsed, gltf.extensionsRequired].flat();
    const compression = Object.keys(UNSUPPORTED).find(name => used.includes(name));
    if (compression) {
        throw new Error(`It uses ${UNSUPPORTED[compression]} compression, which this page cannot decode. ` +
            'Export it again without.');
    }
    if (!gltf.meshes?.length) throw new Error('It has no meshes.');
    if (gltf.buffers?.some(isOutside)) throw new Error('Its geometry is in another file. Export it as a single GLB.');
    return gltf;
}

function readJson(bytes) {
    const view = new DataView(bytes), word = index => view.getUint32(index * 4, true);
    if (bytes.byteLength < JSON_START || word(0) !== MAGIC) {
        throw new Error('It is not a GLB file. Export the model as binary glTF (.glb).');
    }
    if (word(1) !== 2) throw new Error('It is not glTF 2.0.');
    if (word(2) > bytes.byteLength) throw new Error('It is cut short.');
    if (!areChunksSound(view, JSON_START + word(3), word(2))) throw new Error('It is damaged.');
    try {
        return { ...JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, JSON_START, word(3)))) };
    } catch {
        throw new Error('It is damaged.');
    }
}

/** Whether the JSON is followed by one whole binary chunk, or by nothing. The engine may read past the end if not. */
function areChunksSound(view, jsonEnd, fileEnd) {
    if (jsonEnd >= fileEnd) return true;
    const start = jsonEnd + CHUNK_HEADER_SIZE;
    if (start > fileEnd || view.getUint32(jsonEnd + 4, true) !== BINARY_CHUNK) return false;
    const end = start + view.getUint32(jsonEnd, true);
    return end >= fileEnd && end <= view.byteLength;
}
