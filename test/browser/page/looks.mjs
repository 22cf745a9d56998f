// Models that use the engine's ways of changing how a mesh is drawn. Each is centred, and its longest side is 4 m.
import * as pc from 'playcanvas';

export const MODEL_SIZE = 4;

function addPart(root, { mesh, material }, { position = [0, 0, 0], rotation = [0, 0, 0], scale = [1, 1, 1] } = {}) {
    const part = new pc.Entity(), meshInstance = new pc.MeshInstance(mesh, material);
    part.setLocalPosition(...position);
    part.setLocalEulerAngles(...rotation);
    part.setLocalScale(...scale);
    part.addComponent('render', { meshInstances: [meshInstance] });
    root.addChild(part);
    return meshInstance;
}

/** A glTF file of one node with one primitive. `describe` is given a function that adds an accessor of floats. */
async function loadGltf(app, describe) {
    const gltf = { asset: { version: '2.0' }, scenes: [{ nodes: [0] }], accessors: [], bufferViews: [], buffers: [] };
    const accessor = (numbers, type = 'VEC3') => {
        const bytes = new Uint8Array(Float32Array.from(numbers).buffer), index = gltf.buffers.length;
        const uri = `data:application/octet-stream;base64,${btoa(String.fromCharCode(...bytes))}`;
        gltf.buffers.push({ uri, byteLength: bytes.length });
        gltf.bufferViews.push({ buffer: index, byteLength: bytes.length });
        const count = numbers.length / Number(type.at(-1));
        gltf.accessors.push({ bufferView: index, componentType: 5126, type, count, min: [-2, -2, -2], max: [2, 2, 2] });
        return index;
    };
    const { primitive, node, weights } = describe(accessor);
    gltf.materials = [{ pbrMetallicRoughness: { baseColorFactor: [0.9, 0.5, 0.1, 1], metallicFactor: 0 } }];
    gltf.meshes = [{ primitives: [{ material: 0, ...primitive }], weights }];
    gltf.nodes = [{ mesh: 0, ...node }];
    const url = URL.createObjectURL(new Blob([JSON.stringify(gltf)]));
    const asset = await new Promise((resolve, reject) => app.assets.loadFromUrlAndFilename(
        url, 'model.gltf', 'container', (error, loaded) => (error ? reject(new Error(error)) : resolve(loaded))
    ));
    return asset.resource;
}

/** One of a geometry's streams of three numbers, with a vertex for each corner of each triangle. */
function unindexed(geometry, name) {
    return geometry.indices.flatMap(index => geometry[name].slice(index * 3, index * 3 + 3));
}

/** Shapes, and materials that all the rows share, since compiling a shader takes longer than anything else here. */
export function makeKit({ app, makeMaterial, makeTexture }) {
    const meshOf = geometry => pc.Mesh.fromGeometry(app.graphicsDevice, geometry);
    const slopes = [[220, 128, 210, 255], [128, 220, 210, 255], [128, 30, 210, 255], [30, 128, 210, 255]];
    const leaf = makeTexture([[60, 220, 60, 255], [255, 0, 255, 0], [255, 0, 255, 0], [60, 220, 60, 255]]);
    const atlas = makeTexture([[255, 40, 0, 255], [0, 40, 255, 255], [255, 40, 0, 255], [0, 40, 255, 255]]);
    const shiny = { useMetalness: true, metalness: 0.6, gloss: 0.6 };
    const box = meshOf(new pc.BoxGeometry());
    // The engine would destroy the mesh with the first model that uses it.
    box.incRefCount();
    return {
        app,
        meshOf,
        box,
        plain: makeMaterial({ diffuse: [0.9, 0.9, 0.9] }),
        bumpy: makeMaterial({ normalMap: makeTexture(slopes, { srgb: false }), ...shiny }),
        brushed: makeMaterial({ enableGGXSpecular: true, anisotropyIntensity: 1, ...shiny }),
        leaf: makeMaterial({ diffuseMap: leaf, opacityMap: leaf, alphaTest: 0.5 }),
        atlas: makeMaterial({ diffuseMap: atlas })
    };
}

function addBoxes(root, { box, plain }) {
    const pose = x => ({ position: [x, 0, 0], scale: [1.5, 2, 2] });
    return [-1.25, 1.25].map(x => addPart(root, { mesh: box, material: plain }, pose(x)));
}

/** Its tangents do not follow its UVs, so no shader can guess them. */
function addBall(root, { meshOf }, material) {
    const geometry = new pc.SphereGeometry({ radius: 2, latitudeBands: 12, longitudeBands: 12 });
    geometry.tangents = Array.from({ length: geometry.normals.length / 3 }, (_, i) => {
        const normal = new pc.Vec3().fromArray(geometry.normals, i * 3);
        return [...normal.cross(normal, new pc.Vec3(0.1, 0.5, 0.8)).normalize().toArray(), 1];
    }).flat();
    addPart(root, { mesh: meshOf(geometry), material }, { rotation: [0, 90, 0] });
}

async function addGltf(root, { app }, describe) {
    root.addChild((await loadGltf(app, describe)).instantiateRenderEntity());
}

const bareTriangles = (mode, positions) => accessor => (
    { primitive: { mode, attributes: { POSITION: accessor(positions) } } }
);

/** Each adds a model under `root`. */
export const MODELS = {
    hidden(root, kit) {
        addBoxes(root, kit);
        addPart(root, { mesh: kit.box, material: kit.plain }, { position: [0, 2, 0] }).visible = false;
        addPart(root, { mesh: kit.box, material: kit.plain }, { position: [0, -2, 2] }).node.render.enabled = false;
    },

    tinted(root, kit) {
        const [left, right] = addBoxes(root, kit);
        left.setParameter('material_diffuse', [1, 0.02, 0.02]);
        right.setParameter('material_emissive', new Float32Array([0, 0, 0.8]));
    },

    /** A target that stretches a box and turns its normals, at half weight, and one at no weight. */
    morphed: (root, kit) => addGltf(root, kit, (accessor) => {
        const box = new pc.BoxGeometry({ halfExtents: new pc.Vec3(1, 1, 1) }), positions = unindexed(box, 'positions');
        const target = (size, turn) => ({
            POSITION: accessor(positions.map((value, i) => (i % 3 === 0 ? value * size : 0))),
            NORMAL: accessor(positions.map((_, i) => (i % 3 === 0 ? turn : 0)))
        });
        const attributes = { POSITION: accessor(positions), NORMAL: accessor(unindexed(box, 'normals')) };
        return { primitive: { attributes, targets: [target(-1, 1), target(2, -1.5)] }, weights: [0, 0.5] };
    }),

    leaf(root, { meshOf, leaf }) {
        const quad = new pc.PlaneGeometry({ halfExtents: new pc.Vec2(2, 2), widthSegments: 1, lengthSegments: 1 });
        addPart(root, { mesh: meshOf(quad), material: leaf });
    },

    bumpy: (root, kit) => addBall(root, kit, kit.bumpy),

    brushed: (root, kit) => addBall(root, kit, kit.brushed),

    instanced: (root, kit) => addGltf(root, kit, (accessor) => {
        const streamOf = name => accessor(unindexed(new pc.BoxGeometry(), name));
        const attributes = { POSITION: streamOf('positions'), NORMAL: streamOf('normals') };
        const copies = {
            TRANSLATION: accessor([-0.75, 0, 0, 0, 0, 0, 0.75, 0, 0]),
            ROTATION: accessor([0, 0, 0, 1, 0.6, 0, 0, 0.8, 0, 0, 0, 1], 'VEC4'),
            SCALE: accessor(Array(9).fill(0.5))
        };
        const extensions = { EXT_mesh_gpu_instancing: { attributes: copies } };
        return { primitive: { attributes }, node: { scale: [2, 2, 2], extensions } };
    }),

    strip: (root, kit) => addGltf(root, kit, bareTriangles(5, [-2, 0, -2, -2, 0, 2, 2, 0, -2, 2, 0, 2])),

    fan: (root, kit) => addGltf(root, kit, bareTriangles(6, [-2, 0, -2, -2, 0, 2, 2, 0, 2, 2, 0, 0, 0, 0, -2])),

    modelComponent(root, { box, plain }) {
        const model = Object.assign(new pc.Model(), { graph: new pc.GraphNode() });
        model.meshInstances = [-1.5, 1.5].map((x) => {
            const node = new pc.GraphNode();
            node.setLocalPosition(x, 0, 0);
            node.setLocalScale(1, 2, 3);
            model.graph.addChild(node);
            return new pc.MeshInstance(box, plain, node);
        });
        root.addComponent('model').model = model;
    },

    batched(root, kit) {
        const { id } = kit.app.batcher.addGroup('props', false, 100);
        for (const { node } of addBoxes(root, kit)) node.render.batchGroupId = id;
    },

    /** Red staves and two blue hoops, which are open bands, in one mesh with one material. */
    barrel(root, { meshOf, atlas }) {
        const geometry = Object.assign(new pc.Geometry(), { positions: [], normals: [], uvs: [], indices: [] });
        for (const [radius, height, y, isHoop] of [[1.6, 4, 0, false], [1.61, 0.6, -1, true], [1.61, 0.6, 1, true]]) {
            const { positions, normals, indices } = new pc.CylinderGeometry({ radius, height, heightSegments: 1 });
            const kept = indices.filter(index => !isHoop || Math.abs(normals[index * 3 + 1]) < 0.5);
            geometry.indices.push(...kept.map(index => index + geometry.positions.length / 3));
            geometry.positions.push(...positions.map((value, i) => (i % 3 === 1 ? value + y : value)));
            geometry.normals.push(...normals);
            geometry.uvs.push(...Array(positions.length / 3 * 2).fill(isHoop ? 0.75 : 0.25));
        }
        addPart(root, { mesh: meshOf(geometry), material: atlas });
    }
};
