import * as pc from 'playcanvas';
import { DestructibleComponent } from '../../dist/instanced-physics.mjs';
import { boxMesh } from './meshes.mjs';

export const NO_LIMITS = Object.freeze({
    maxBodyAddsPerFrame: 0, maxActiveFractures: 0, maxDestructionEventsPerFrame: 0, maxSoundsPerFrame: 0,
    maxEffectsPerFrame: 0, maxSettledDebris: 0
});

/** An entity that draws a primitive or `meshes`. Vectors are arrays; `components` are added before any script. */
export function addEntity(app, options = {}) {
    const { position = [0, 0.5, 0], angles = [0, 0, 0], scale = [1, 1, 1], type = 'box', meshes, components } = options;
    const entity = new pc.Entity(options.name ?? 'prop', app);
    entity.setLocalPosition(...position);
    entity.setLocalEulerAngles(...angles);
    entity.setLocalScale(...scale);
    (options.parent ?? app.root).addChild(entity);
    const meshInstances = meshes?.map((mesh, i) =>
        new pc.MeshInstance(mesh, options.materials?.[i] ?? new pc.StandardMaterial()));
    if (meshes || type) entity.addComponent('render', meshes ? { meshInstances } : { type });
    for (const [name, data] of Object.entries(components ?? {})) entity.addComponent(name, data);
    return entity;
}

export function addScript(entity, Type, properties = {}) {
    return (entity.script ?? entity.addComponent('script')).create(Type, { properties });
}

/** Adds a prop: by default a cube of one metre that stands on the origin. */
export function addProp({ app, simulation }, properties, options) {
    return addScript(addEntity(app, options), DestructibleComponent, { simulation, ...properties });
}

export async function addPrepared(game, properties, options) {
    const prop = addProp(game, properties, options);
    if (!await prop.prepare()) throw new Error('The prop could not be prepared.');
    return prop;
}

/** Adds prepared props: cubes on a square lattice about the origin. */
export async function addCrates(game, count, properties, spacing = 1.5) {
    const side = Math.ceil(Math.sqrt(count)), place = i => (i - (side - 1) / 2) * spacing;
    const props = Array.from({ length: count }, (_, i) =>
        addProp(game, properties, {
            name: `crate ${i}`,
            position: [place(i % side), 0.5, place(Math.floor(i / side))]
        })
    );
    await props[0].prepare();
    return props;
}

/** A top of 2 × 0.1 × 1 m at a height of 1 m, and four legs, as five meshes. */
export function tableMeshes(app) {
    const legs = [[-1, -0.5], [0.9, -0.5], [-1, 0.4], [0.9, 0.4]];
    return [
        boxMesh(app, [-1, 0.9, -0.5], [1, 1, 0.5]),
        ...legs.map(([x, z]) => boxMesh(app, [x, 0, z], [x + 0.1, 0.9, z + 0.1]))
    ];
}

/** An asset that is already loaded. */
export function loadedAsset(app, name, type, resource) {
    const asset = new pc.Asset(name, type);
    asset.resource = resource;
    asset.loaded = true;
    app.assets.add(asset);
    return asset;
}

/** Every event of a prop, in order, as its name and its arguments. */
export function recordEvents(emitter) {
    const events = [];
    for (const name of ['damage', 'statechange', 'break', 'loot', 'reset']) {
        emitter.on(name, (...args) => events.push([name, ...args.filter(arg => arg !== undefined)]));
    }
    return events;
}

export function massOf({ instances }, ids) {
    return ids.reduce((sum, id) => sum + instances.getMass(id), 0);
}

export function momentumOf({ instances }, ids) {
    return ids.reduce(
        (sum, id) => sum.addScaled(instances.getLinearVelocity(id), instances.getMass(id)),
        new pc.Vec3()
    );
}

/** The mesh instances of the World layer whose node has a name: 'Debris' or 'Chips'. */
export function drawsOf({ app }, name = 'Debris') {
    return app.scene.layers.getLayerByName('World').meshInstances.filter(({ node }) => node.name === name);
}

/** The corners of the triangles that a draw of debris has for each of its copies. */
export function indicesOf({ mesh }) {
    return new Uint32Array(mesh.indexBuffer[0].lock(), 0, mesh.primitive[0].count);
}

/** Where the GPU would put each vertex of the debris, worked out from the buffers and the texture that it gets. */
export function drawnVertices(game) {
    return drawsOf(game).flatMap((meshInstance) => {
        const texture = meshInstance.getParameter('piecePoses').data, poses = texture._levels[0];
        const floats = new Float32Array(meshInstance.mesh.vertexBuffer.lock()), vertices = [];
        for (let copy = 0; copy < meshInstance.instancingCount; copy++) {
            for (const at of [...new Set(indicesOf(meshInstance))].sort((a, b) => a - b).map(index => index * 15)) {
                const pose = [...poses.subarray((floats[at + 14] * texture.width + copy * 4) * 4).subarray(0, 12)];
                if (pose[8] === 0) continue;
                const vertex = new pc.Vec3(...floats.subarray(at, at + 3)).mul(new pc.Vec3(pose.slice(8, 11)));
                vertices.push(new pc.Quat(pose.slice(4, 8)).transformVector(vertex).add(new pc.Vec3(pose.slice(0, 3))));
            }
        }
        return vertices;
    });
}

export function boundsOf(points) {
    const bounds = new pc.BoundingBox();
    bounds.compute(points.flatMap(point => point.toArray()));
    return bounds;
}
