import * as pc from 'playcanvas';
import { loadWasmAmmo } from '../../test/support/ammo.mjs';
import { addBody, addCamera, addFloor, createHeadlessApp, runFrames } from '../../test/support/headless-app.mjs';
import { DT, FLOOR_HALF_SIZE } from './constants.mjs';

/**
 * The app that the plugin and stock share: the ground, a camera that sees everything within `viewRadius`
 * of the origin, and a directional light whose shadows reach as far.
 */
export async function createStage(viewRadius, addGround = app => addFloor(app, FLOOR_HALF_SIZE)) {
    globalThis.Ammo ??= await loadWasmAmmo();
    const app = createHeadlessApp();
    await addGround(app);

    // At this distance the sphere just fits the default 45 degree view.
    const distance = viewRadius / Math.sin(Math.PI / 8);
    const reach = Math.ceil(distance + viewRadius);
    addCamera(app, [0, distance * 0.6, distance * 0.8]).camera.farClip = reach;
    addSun(app, reach);

    const frame = () => runFrames(app, 1, DT);
    return {
        app,
        frame,
        countDraws: () => countDraws(app.graphicsDevice, frame),
        settings: { castShadows: true, shadowDistance: reach, farClip: reach }
    };
}

export function addMeshCollider(app, renderAsset, position) {
    addBody(app, { position, collision: { type: 'mesh', renderAsset: renderAsset.id } });
}

function addSun(app, shadowDistance) {
    const sun = new pc.Entity('sun', app);
    sun.addComponent('light', { type: 'directional', castShadows: true, shadowDistance });
    sun.setEulerAngles(45, 30, 0);
    app.root.addChild(sun);
}

/** The null device keeps no count of its own. */
function countDraws(device, frame) {
    let draws = 0;
    device.draw = () => draws++;
    frame();
    delete device.draw;
    return draws;
}
