import * as pc from 'playcanvas';
import * as frames from './frames.mjs';
import { FlockManager, InstancedPhysicsActor, InstancedPhysicsSubsystem } from './scripts/instanced-physics.mjs';

const { Color, Entity, Quat, Vec3 } = pc;
const [WIDTH, HEIGHT] = [256, 192];

pc.WasmModule.setConfig('Ammo', { glueUrl: 'lib/ammo.wasm.js', wasmUrl: 'lib/ammo.wasm.wasm' });
pc.dracoInitialize({ jsUrl: 'draco_decoder_nodejs.js', wasmUrl: 'draco_decoder.wasm', numWorkers: 1, lazyInit: true });

/** Builds a black scene with a sun and a camera above the origin. Returns the helpers for in-page functions. */
export async function connect(deviceType) {
    const app = await createApp(deviceType), sim = InstancedPhysicsSubsystem.get(app);
    const camera = addEntity({ position: [0, 5, 8] }, { camera: { clearColor: Color.BLACK, farClip: 60 } });
    camera.lookAt(Vec3.ZERO);
    const sun = addEntity({ rotation: [40, -50, 0] }, {
        light: { castShadows: true, shadowResolution: 512, shadowDistance: 20, shadowBias: 0.2, normalOffsetBias: 0.1 }
    });
    app.scene.ambientLight.set(0.3, 0.3, 0.3);
    app.start();
    const builders = {
        addEntity, addActor, addFlock, addFloor, makeMaterial, makeTexture, loadContainer, spawnOptions
    };
    // `kept` carries a test's objects from one of its functions to the next.
    return { pc, app, sim, camera, sun, kept: {}, ...builders, ...frames };
}

async function createApp(deviceType) {
    await new Promise(resolve => pc.WasmModule.getInstance('Ammo', resolve));
    const canvas = Object.assign(document.createElement('canvas'), { width: WIDTH, height: HEIGHT });
    document.body.replaceChildren(canvas);
    const graphicsDevice = await pc.createGraphicsDevice(canvas, { deviceTypes: [deviceType], antialias: false });
    const app = new pc.Application(canvas, { graphicsDevice });
    app.setCanvasFillMode(pc.FILLMODE_NONE, WIDTH, HEIGHT);
    app.setCanvasResolution(pc.RESOLUTION_FIXED, WIDTH, HEIGHT);
    return app;
}

/** A pose is arrays: `position`, `rotation` in degrees and `scale`, each optional. */
function addEntity({ position = [0, 0, 0], rotation = [0, 0, 0], scale = [1, 1, 1] } = {}, components = {}) {
    const entity = new Entity();
    entity.setLocalPosition(...position);
    entity.setLocalEulerAngles(...rotation);
    entity.setLocalScale(...scale);
    for (const [type, data] of Object.entries(components)) entity.addComponent(type, data);
    pc.AppBase.getApplication().root.addChild(entity);
    return entity;
}

function spawnOptions({ position = [0, 0, 0], rotation = [0, 0, 0], scale = [1, 1, 1], color = [1, 1, 1], ...rest }) {
    return {
        position: new Vec3(position),
        rotation: new Quat().setFromEulerAngles(...rotation),
        scale: new Vec3(scale),
        color: new Color(...color),
        ...rest
    };
}

function addActor(properties = {}, entity = addEntity()) {
    entity.addComponent('script');
    return entity.script.create(InstancedPhysicsActor, { properties });
}

function addFlock(properties = {}, entity = addEntity()) {
    entity.addComponent('script');
    return entity.script.create(FlockManager, { properties });
}

/** The floor's top is at height 0. */
function addFloor([x, z] = [0, 0]) {
    const collision = { halfExtents: new Vec3(50, 1, 50) };
    addEntity({ position: [x, -1, z] }, { collision, rigidbody: { friction: 0.9 } });
    const render = { type: 'plane', material: makeMaterial({ diffuse: [0.8, 0.8, 0.8] }), castShadows: false };
    return addEntity({ position: [x, 0, z], scale: [100, 1, 100] }, { render });
}

/** A property that is an array is taken as a colour. */
function makeMaterial(properties = {}) {
    const material = new pc.StandardMaterial();
    for (const [name, value] of Object.entries(properties)) {
        material[name] = Array.isArray(value) ? new Color(...value) : value;
    }
    material.update();
    return material;
}

/** A 2 × 2 texture, from four pixels of r, g, b, a. */
function makeTexture(pixels, { srgb = true } = {}) {
    return new pc.Texture(pc.AppBase.getApplication().graphicsDevice, {
        width: 2,
        height: 2,
        format: srgb ? pc.PIXELFORMAT_SRGBA8 : pc.PIXELFORMAT_RGBA8,
        mipmaps: false,
        minFilter: pc.FILTER_NEAREST,
        magFilter: pc.FILTER_NEAREST,
        levels: [Uint8Array.from(pixels.flat())]
    });
}

function loadContainer(url) {
    return new Promise((resolve, reject) => {
        pc.AppBase.getApplication().assets.loadFromUrl(url, 'container', (error, asset) => {
            if (error) reject(new Error(error));
            else resolve(asset.resource);
        });
    });
}
