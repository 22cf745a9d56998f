import { readdirSync } from 'node:fs';
import { expect } from 'chai';
import { expectAlike, expectUnlike } from './support/picture.mjs';
import { describeOnEachDevice } from './support/suite.mjs';

const folder = process.env.PROPS_DIR;

/** Leaves the prop, a metre long, as an actor in `kept.actor`, and as ordinary entities in `kept.twin`. */
async function loadProp({ kept, addActor, addEntity, loadContainer }, file) {
    kept.actor?.entity.destroy();
    kept.twin?.destroy();
    const { boundsOf } = await import('/props.mjs');
    const container = await loadContainer(file);
    const [preview, twin] = [addEntity(), addEntity()].map((entity) => {
        entity.addChild(container.instantiateRenderEntity());
        const scale = 0.5 / Math.max(...boundsOf(entity).halfExtents.toArray());
        entity.setLocalScale(scale, scale, scale);
        return entity;
    });
    kept.isSheet = Math.min(...boundsOf(twin).halfExtents.toArray()) < 0.001;
    kept.twin = Object.assign(twin, { enabled: false });
    kept.actor = addActor({
        shape: 'convexHull',
        angularDamping: 0.6,
        autoStop: { enabled: true, condition: 'velocity', action: 'store' }
    }, preview);
}

/** Drops an instance of the prop, and measures `kept.twin` at the pose in which the instance comes to rest. */
async function drop({ pc, sim, camera, kept: { actor, twin, isSheet }, spawnOptions, stepUntil }) {
    const { boundsOf } = await import('/props.mjs');
    const start = spawnOptions({ position: [0, 2.5, 0], rotation: [35, 20, 50] });
    const id = actor.spawn(start);
    const rests = stepUntil(() => sim.instances.getState(id) === 'stored', 60 * 60);
    twin.setPosition(sim.instances.getPosition(id));
    twin.setRotation(sim.instances.getRotation(id));
    const bounds = boundsOf(twin);
    camera.setPosition(new pc.Vec3(0.6, 0.8, 1.5).add(bounds.center));
    camera.lookAt(bounds.center);
    const turn = 2 * Math.acos(Math.min(Math.abs(twin.getRotation().dot(start.rotation)), 1)) * pc.math.RAD_TO_DEG;
    return { rests, turn, isSheet, lowest: bounds.getMin().y };
}

async function openFloor(tab) {
    await tab.openStage();
    await tab.run(({ camera, addFloor }) => {
        addFloor();
        // Glass materials refract the scene's colour map.
        camera.camera.requestSceneColorMap(true);
    });
}

async function expectToRest(tab, file) {
    if (!tab.handle) await openFloor(tab);
    await tab.run(loadProp, file);
    const { rests, turn, isSheet, lowest } = await tab.run(drop);
    const instance = await tab.look();
    const bare = await tab.look(({ kept }) => kept.actor.clear());
    const twin = await tab.look(({ kept }) => void (kept.twin.enabled = true));
    expect(rests, 'comes to rest').to.equal(true);
    // The prop is dropped without spin, so only the floor can have turned it.
    expect(turn, 'degrees turned').to.be.above(5);
    // A sheet's hull is given some thickness, and the sheet is drawn in the middle of it.
    expect(lowest, 'the height of the lowest vertex').to.be.within(-0.005, isSheet ? 0.015 : 0.005);
    // The twin's vertices stand for the instance's only if the two are drawn alike.
    expectUnlike(instance, bare);
    expectAlike(instance, twin, 60);
}

describeOnEachDevice('real props', (test) => {
    if (!folder) it.skip('skipped: set PROPS_DIR to a folder of GLB files');
    for (const file of folder ? readdirSync(folder).filter(name => name.endsWith('.glb')) : []) {
        test(`${file} tumbles and rests on the floor`, tab => expectToRest(tab, file));
    }
}, { shareApp: true });
