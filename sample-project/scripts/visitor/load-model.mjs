import { Asset, Mat4, PRIMITIVE_TRIANGLES, Vec3, calculateNormals } from 'playcanvas';
import { meshOf, partOf, release } from '../geometry.mjs';
import { formatCount } from '../page.mjs';
import { checkGlb, isOutside } from './check-glb.mjs';

const MAX_MEGABYTES = 100;
const MAX_TRIANGLES = 1000000;

/**
 * Reads a visitor's GLB, and fetches nothing that it names. The model's `parts` are `{ mesh, material }`, in one
 * space in which it stands on the origin and its longest side is 1. Errors have messages for the visitor.
 */
export async function loadModel(app, file) {
    if (file.size > MAX_MEGABYTES * 2 ** 20) throw new Error(`It is larger than ${MAX_MEGABYTES} MB.`);
    const contents = await file.arrayBuffer(), gltf = checkGlb(contents);
    const source = { url: `visitor/${Math.random()}.glb`, contents };
    const asset = new Asset(file.name, 'container', source, null, { image: { preprocess: blankIfOutside } });
    const unload = () => {
        app.assets.remove(asset);
        asset.unload();
    };
    try {
        await load(app, asset);
        const pieces = readPieces(asset.resource), triangles = fitToUnit(pieces.map(({ part }) => part));
        const parts = pieces.map(({ part, material }) => ({ mesh: meshOf(app.graphicsDevice, part), material }));
        const destroy = () => {
            for (const { mesh } of parts) release(mesh);
            unload();
        };
        return { name: file.name, parts, triangles, lacksTextures: !!gltf.images?.some(isOutside), destroy };
    } catch (error) {
        unload();
        throw error;
    }
}

function blankIfOutside(image) {
    if (!isOutside(image)) return;
    const canvas = Object.assign(document.createElement('canvas'), { width: 1, height: 1 });
    Object.assign(canvas.getContext('2d'), { fillStyle: '#ddd' }).fillRect(0, 0, 1, 1);
    Object.assign(image, { uri: canvas.toDataURL(), mimeType: 'image/png' });
}

function load(app, asset) {
    const listening = new AbortController();
    return new Promise((resolve, reject) => {
        const fail = () => reject(new Error('It is damaged.'));
        // On some faults the engine's parser throws, where nothing can catch it, and never calls back.
        for (const type of ['error', 'unhandledrejection']) window.addEventListener(type, fail, listening);
        asset.once('load', resolve);
        asset.once('error', fail);
        app.assets.add(asset);
        app.assets.load(asset);
    }).finally(() => listening.abort());
}

/** Every mesh as it lies in the file's scene. A skin is left in its bind pose. */
function readPieces(container) {
    const root = container.instantiateRenderEntity();
    try {
        const drawn = root.findComponents('render').flatMap(render => render.meshInstances)
            .filter(({ mesh: { primitive: [{ type, count }] } }) => type === PRIMITIVE_TRIANGLES && count >= 3);
        const corners = drawn.reduce((sum, { mesh }) => sum + mesh.primitive[0].count, 0);
        if (corners / 3 > MAX_TRIANGLES) throw new Error(`It has more than ${formatCount(MAX_TRIANGLES)} triangles.`);
        return drawn.map(({ mesh, material, node }) =>
            ({ material, part: transform(partOf(mesh), node.getWorldTransform()) }));
    } finally {
        root.destroy();
    }
}

function transform(part, matrix) {
    const normalMatrix = matrix.clone().invert().transpose(), point = new Vec3();
    const { positions, indices } = part, normals = part.normals ??= calculateNormals(positions, indices);
    for (let at = 0; at < positions.length; at += 3) {
        matrix.transformPoint(point.fromArray(positions, at), point).toArray(positions, at);
        normalMatrix.transformVector(point.fromArray(normals, at), point).normalize().toArray(normals, at);
    }
    if (matrix.scaleSign < 0) indices.reverse();
    return part;
}

/** Returns the count of triangles. */
function fitToUnit(parts) {
    const min = new Vec3().addScalar(Infinity), max = new Vec3().addScalar(-Infinity), point = new Vec3();
    for (const { positions, indices } of parts) {
        for (const index of indices) {
            if (!Number.isFinite(point.fromArray(positions, index * 3).length())) throw new Error('It is damaged.');
            min.min(point);
            max.max(point);
        }
    }
    const longest = Math.max(...max.clone().sub(min).toArray());
    if (!(longest > 0)) throw new Error('It has no triangles to draw.');
    const foot = new Mat4().setTranslate(-(min.x + max.x) / 2, -min.y, -(min.z + max.z) / 2);
    const matrix = new Mat4().setScale(1 / longest, 1 / longest, 1 / longest).mul(foot);
    for (const { positions } of parts) {
        for (let at = 0; at < positions.length; at += 3) {
            matrix.transformPoint(point.fromArray(positions, at), point).toArray(positions, at);
        }
    }
    return parts.reduce((sum, { indices }) => sum + indices.length / 3, 0);
}
