import * as pc from 'playcanvas';

let nextCanvas = 0;

/** A started app on the null device. It has physics if `globalThis.Ammo` is set. */
export function createHeadlessApp() {
    const canvas = {
        id: `canvas-${nextCanvas++}`,
        width: 1280,
        height: 720,
        getBoundingClientRect: () => ({ width: 1280, height: 720 })
    };
    const options = new pc.AppOptions();
    options.graphicsDevice = new pc.NullGraphicsDevice(canvas);
    options.componentSystems = [
        pc.RigidBodyComponentSystem, pc.CollisionComponentSystem, pc.RenderComponentSystem, pc.ModelComponentSystem,
        pc.CameraComponentSystem, pc.LightComponentSystem, pc.ScriptComponentSystem
    ];
    options.batchManager = pc.BatchManager;
    options.resourceHandlers = [pc.RenderHandler, pc.MaterialHandler, pc.TextureHandler, pc.ContainerHandler];

    const app = new pc.AppBase(canvas);
    app.init(options);
    app.tick = () => {}; // Frames are driven by `runFrames`.
    app.start();
    return app;
}

/** Updates and renders as the engine's own loop does. `dt` is real time, in seconds. */
export function runFrames(app, count = 1, dt = 1 / 60) {
    for (let i = 0; i < count; i++) {
        app.update(dt * app.timeScale);
        app.render();
    }
}

/** An entity with a collider and a rigid body. Vectors are arrays. */
export function addBody(app, { name = 'body', position = [0, 0, 0], angles = [0, 0, 0], collision, ...rigidbody }) {
    const entity = new pc.Entity(name, app);
    entity.setPosition(...position);
    entity.setEulerAngles(...angles);
    app.root.addChild(entity);
    entity.addComponent('collision', collision);
    entity.addComponent('rigidbody', { type: 'static', friction: 0.5, ...rigidbody });
    return entity;
}

/** A static box whose top is at y = 0. */
export function addFloor(app, halfSize = 300) {
    const collision = { type: 'box', halfExtents: new pc.Vec3(halfSize, 1, halfSize) };
    return addBody(app, { name: 'floor', position: [0, -1, 0], collision });
}

export function addCamera(app, position = [0, 10, 30], target = [0, 0, 0]) {
    const entity = new pc.Entity('camera', app);
    entity.addComponent('camera');
    app.root.addChild(entity);
    entity.setPosition(...position);
    entity.lookAt(...target);
    return entity;
}
