// Animated models for flocks, in Node. The deer is the sample's.
import * as pc from 'playcanvas';
import { DEER_BONES, makeDeer, makeGait } from '../../assets/deer.mjs';
import { encodeGlb } from '../../assets/glb.mjs';
import { box, part } from '../../assets/props.mjs';

export function makeDeerFile(clips = ['Trot', 'Gallop'].map(makeGait)) {
    return encodeGlb('Deer', makeDeer(0), { levels: [1, 2].map(makeDeer), bones: DEER_BONES, clips });
}

/** A slab with two morph targets and tangents. Its clip plays both, and rolls its node. */
export function makeFlag() {
    const slab = part('Cloth', [0.9, 0.3, 0.1], [box([0, 0, 0], [0.3, 1, 2], [0, 0, 20])]);
    const { positions, normals } = slab;
    const tangents = normals.map(([x, y, z]) => (Math.abs(z) > 0.5 ? [1, 0, 0, 1] : [-y, x, 0, -1]));
    const targets = [
        { positions: positions.map(([, y, z]) => [0, y * z * 0.6, 0]), normals: normals.map(() => [0, 0, 0]) },
        { positions: positions.map(([,, z]) => [z * 0.4, 0, 0]), normals: normals.map(([x]) => [0, 0, -x * 0.4]) }
    ];
    const roll = degrees => new pc.Quat().setFromEulerAngles(0, 0, degrees).toArray();
    const curves = [
        { node: 'Flag', path: 'weights', values: [[0, 1], [1, 0], [0, 1]] },
        { node: 'Flag', path: 'rotation', values: [0, 80, 0].map(roll) }
    ];
    const uvs = positions.map(([, y, z]) => [y, z]), clips = [{ name: 'Wave', times: [0, 0.5, 1], curves }];
    return encodeGlb('Flag', [{ ...slab, tangents, uvs, targets }], { clips });
}

/** Resolves to the container of a GLB's bytes. */
export function loadGlb(app, bytes) {
    const contents = bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.length);
    const asset = new pc.Asset('model', 'container', { url: `model-${app.assets.list().length}.glb`, contents });
    app.assets.add(asset);
    return new Promise((resolve, reject) => {
        asset.once('error', reject);
        asset.ready(() => resolve(asset.resource));
        app.assets.load(asset);
    });
}
