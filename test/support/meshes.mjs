import * as pc from 'playcanvas';
import { addBody } from './headless-app.mjs';
import { seededRandom } from './scenes.mjs';

export function makeMesh(app, positions, indices) {
    const mesh = new pc.Mesh(app.graphicsDevice);
    mesh.setPositions(positions);
    mesh.setNormals(pc.calculateNormals(positions, indices));
    mesh.setIndices(indices);
    mesh.update();
    return mesh;
}

/** A box between two corners. */
export function boxMesh(app, min = [-0.5, -0.5, -0.5], max = [0.5, 0.5, 0.5]) {
    const { positions, indices } = new pc.BoxGeometry();
    return makeMesh(app, positions.map((value, i) => (value < 0 ? min : max)[i % 3]), indices);
}

/** A square pyramid of side and height `size`, with its pivot in the middle of its base. */
export function pyramidMesh(app, size = 1) {
    const positions = [-1, 0, -1, 1, 0, -1, 1, 0, 1, -1, 0, 1, 0, 2, 0].map(value => value * size / 2);
    return makeMesh(app, positions, [0, 1, 2, 0, 2, 3, 0, 4, 1, 1, 4, 2, 2, 4, 3, 3, 4, 0]);
}

/** A lumpy ball about `size` across. */
export function rockMesh(app, size = 1, seed = 1) {
    const random = seededRandom(seed);
    const { positions, indices } = new pc.SphereGeometry({ radius: size / 2, latitudeBands: 4, longitudeBands: 5 });
    return makeMesh(app, positions.map(value => value * (0.8 + 0.4 * random())), indices);
}

/** Gentle hills, in metres. */
export const terrainHeight = (x, z) => 0.35 * Math.sin(x / 2.5) * Math.cos(z / 3);

export function terrainMesh(app, half = 40) {
    const side = half * 2 + 1, positions = [], indices = [];
    for (let i = 0; i < side * side; i++) {
        const x = i % side - half, z = Math.floor(i / side) - half;
        positions.push(x, terrainHeight(x, z), z);
        if (x < half && z < half) indices.push(i, i + side, i + 1, i + 1, i + side, i + side + 1);
    }
    return makeMesh(app, positions, indices);
}

/** A render asset that is already loaded. */
export function renderAsset(app, meshes, name = 'render') {
    const asset = new pc.Asset(name, 'render');
    asset.resource = app.loader.getHandler('render').open();
    asset.resource.meshes = meshes;
    asset.loaded = true;
    app.assets.add(asset);
    return asset;
}

const SLOPE_DEGREES = 8;

/** Kinds of ground. Each adds its entity, and gives its height at a place. */
export const GROUNDS = {
    'a flat floor': {
        add: game => game.addBox([0, -1, 0], [100, 1, 100]),
        heightAt: () => 0
    },
    'a slope': {
        add: game => game.addBox([0, -1, 0], [100, 1, 100], { angles: [0, 0, SLOPE_DEGREES], friction: 1 }),
        tilt: new pc.Quat().setFromEulerAngles(0, 0, SLOPE_DEGREES),
        heightAt: x =>
            x * Math.tan(SLOPE_DEGREES * pc.math.DEG_TO_RAD) + 1 / Math.cos(SLOPE_DEGREES * pc.math.DEG_TO_RAD) - 1
    },
    'a triangle mesh': {
        add: ({ app }) =>
            addBody(app, {
                collision: { type: 'mesh', renderAsset: renderAsset(app, [terrainMesh(app)]).id },
                friction: 1
            }),
        heightAt: terrainHeight
    }
};

/** The world-space vertices of a mesh under a matrix. */
export function verticesOf(mesh, matrix) {
    const positions = [];
    const count = mesh.getPositions(positions);
    return Array.from({ length: count }, (_, i) =>
        matrix.transformPoint(new pc.Vec3(positions.slice(i * 3, i * 3 + 3)))
    );
}
