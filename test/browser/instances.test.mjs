import { expect } from 'chai';
import { expectAlike, expectUnlike, isRed } from './support/picture.mjs';
import { describeOnEachDevice } from './support/suite.mjs';

/** An ordinary entity beside a grid of coloured instances, all stored. */
function addBatchAndEntity({ kept, addActor, addEntity, addFloor, makeMaterial, spawnOptions }) {
    const material = makeMaterial();
    addFloor();
    addEntity({ position: [3, 0.5, 0] }, { render: { type: 'box', material } });
    kept.actor = addActor({ materials: [material] });
    kept.fill = (count) => {
        for (let i = 0; i < count; i++) {
            const position = [i % 8 * 0.6 - 4, 0.2, Math.floor(i / 8) * 0.6 - 2], color = [1, i % 8 / 8, 0];
            kept.actor.spawn(spawnOptions({ position, scale: [0.4, 0.4, 0.4], color, stored: true }));
        }
    };
}

const fill = ({ kept }, count) => kept.fill(count);

/** Three tumbling boxes in a layer of their own, and a hidden entity for each. */
function addBoxesAndTwins(stage, simulation) {
    const { pc, app, camera, sun, kept, addActor, addEntity, addFloor, makeMaterial, spawnOptions } = stage;
    const material = makeMaterial({ diffuse: [1, 0, 0] }), layer = kept.layer = new pc.Layer({ name: 'Boxes' });
    app.scene.layers.pushOpaque(layer);
    for (const component of [camera.camera, sun.light]) component.layers = [...component.layers, layer.id];
    addFloor().enabled = false;
    const actor = addActor({ simulation, materials: [material], layers: ['Boxes'], castShadows: false });
    kept.ids = [-3, 0, 3].map(x => actor.spawn(spawnOptions({ position: [x, 2, 0], rotation: [20, 10 * x, 30] })));
    kept.twins = kept.ids.map(() => addEntity({}, { render: { type: 'box', material, castShadows: false } }));
    for (const twin of kept.twins) twin.enabled = false;
}

/** Draws the entities at the instances' poses in place of the instances, or the instances again. */
function showTwins({ sim: { instances }, kept }, isShown) {
    kept.layer.enabled = !isShown;
    kept.twins.forEach((twin, i) => {
        twin.enabled = isShown;
        twin.setPosition(instances.getPosition(kept.ids[i]));
        twin.setRotation(instances.getRotation(kept.ids[i]));
    });
}

/** Ends on the very frame in which this many are awake, which is when rows change batch. */
const playUntilAwake = ({ sim, playUntil }, count) => playUntil(() => sim.getStats().awake === count);

async function loseAndRestoreContext({ app: { graphicsDevice: device } }) {
    const extension = device.gl.getExtension('WEBGL_lose_context');
    const fired = name => new Promise(resolve => device.once(name, () => setTimeout(resolve)));
    await Promise.all([fired('devicelost'), extension.loseContext()]);
    await Promise.all([fired('devicerestored'), extension.restoreContext()]);
    // WebGL reports the loss of the context as one error, which this call clears.
    device.gl.getError();
}

describeOnEachDevice('instanced drawing', (test, device) => {
    test('instances far from their owner are drawn on their bodies, wherever the owner goes', async (tab) => {
        await tab.openStage();
        const near = await tab.look(({ kept, addActor, addFloor, makeMaterial, spawnOptions, step }) => {
            addFloor();
            addFloor([200, 0]);
            kept.actor = addActor({ materials: [makeMaterial({ diffuse: [1, 0, 0] })] });
            kept.ids = [-2, 0, 2].map(x => kept.actor.spawn(spawnOptions({ position: [x, 0.5, 0] })));
            step(30);
        });
        const far = await tab.look(({ pc, sim, camera, kept, step }) => {
            kept.ids.forEach((id, i) => sim.instances.teleport(id, new pc.Vec3(198 + i * 2, 0.5, 0)));
            camera.translate(200, 0, 0);
            step(30);
        });
        const afterMove = await tab.look(({ kept: { actor }, step }) => {
            actor.entity.setPosition(-300, 40, 70);
            actor.entity.setEulerAngles(30, 90, 0);
            step(30);
        });
        const bodyTops = await tab.run(({ pc, app, camera }) => [198, 200, 202].map((x) => {
            const { point } = app.systems.rigidbody.raycastFirst(new pc.Vec3(x, 5, 0), new pc.Vec3(x, -5, 0));
            return { height: point.y, onScreen: { ...camera.camera.worldToScreen(point) } };
        }));
        expect(far.count(isRed)).to.be.closeTo(near.count(isRed), 20);
        expectAlike(afterMove, far);
        for (const { height, onScreen } of bodyTops) {
            expect(height).to.be.closeTo(1, 0.01);
            expect(isRed(afterMove.at(onScreen))).to.equal(true);
        }
    });

    for (const simulation of ['fast', 'worker']) {
        test(`'${simulation}' instances are drawn where they are as they fall, sleep and wake`, async (tab) => {
            const lookAfter = async (play, argument) => {
                expect(await tab.run(play, argument), 'that the moment came').to.equal(true);
                const instances = await tab.look();
                expectAlike(instances, await tab.look(showTwins, true));
                await tab.run(showTwins, false);
                return instances;
            };
            await tab.openStage();
            await tab.run(addBoxesAndTwins, simulation);
            const falling = await lookAfter(({ sim, kept, playUntil }) =>
                playUntil(() => sim.instances.getPosition(kept.ids[0]).y < 1.5));
            const { heapBytes, workers } = await tab.run(({ sim }) => sim.getStats());
            expect(heapBytes, 'bytes in Ammo').to.equal(0);
            expect(workers.map(({ bodies }) => bodies)).to.deep.equal(simulation === 'worker' ? [3] : []);

            const asleep = await lookAfter(playUntilAwake, 0);
            await tab.run(({ pc, sim, kept }) => sim.instances.setLinearVelocity(kept.ids[1], new pc.Vec3(0, 6, 2)));
            await lookAfter(playUntilAwake, 1);
            const thrown = await lookAfter(({ sim, kept, playUntil }) =>
                playUntil(() => sim.instances.getPosition(kept.ids[1]).y > 1.5));
            const asleepAgain = await lookAfter(playUntilAwake, 0);
            for (const picture of [falling, thrown, asleepAgain]) expectUnlike(picture, asleep);
        });
    }

    for (const [kind, color] of [['plain', [1, 1, 1]], ['tinted', [1, 0.5, 0.5]]]) {
        test(`three ${kind} instances, one off screen, and an entity cast four shadows`, async (tab) => {
            // The sun stands 45° up in the west, so that a shadow lies as far east as its caster is high.
            const entity = [-1, 2, -3], onScreen = [[-1, 2, -1], [-1, 2, 1]], offScreen = [-8, 8, 3];
            const spawn = ({ kept, spawnOptions }, options) => kept.actor.spawn(spawnOptions(options));
            await tab.openStage();
            const before = await tab.look(({ kept, sun, addActor, addEntity, addFloor, makeMaterial }, position) => {
                const material = makeMaterial({ diffuse: [1, 0, 0] });
                sun.setEulerAngles(45, -90, 0);
                addFloor();
                addEntity({ position }, { render: { type: 'sphere', material } });
                kept.actor = addActor({ meshSource: 'primitive', primitive: 'sphere', materials: [material] });
            }, entity);
            // This instance is alone in its batch. The camera culls that batch, and the light must not.
            const hiddenCaster = await tab.look(spawn, { position: offScreen, color, stored: true });
            for (const position of onScreen) await tab.run(spawn, { position, color });
            const after = await tab.look();

            const spots = await tab.run(({ pc, camera }, casters) => casters.map(([x, y, z]) =>
                ({ ...camera.camera.worldToScreen(new pc.Vec3(x + y, 0, z)) })), [entity, ...onScreen, offScreen]);
            const inShadow = picture => spots.map(spot => picture.at(spot).every(value => value > 30 && value < 100));
            expect(inShadow(before)).to.deep.equal([true, false, false, false]);
            expect(inShadow(after)).to.deep.equal([true, true, true, true]);
            expect(hiddenCaster.count(isRed)).to.equal(before.count(isRed)).and.to.be.above(100);
            const entityPixels = picture => picture.pixels.filter((_, i) => isRed(before.pixels[i]));
            expect(entityPixels(hiddenCaster)).to.deep.equal(entityPixels(before));
        });
    }

    test('a batch beside an ordinary mesh can be emptied and refilled', async (tab) => {
        await tab.openStage();
        // The first frame draws a blank row, for the shaders' sake.
        const warmingUp = await tab.look(addBatchAndEntity), bare = await tab.look();
        expectAlike(warmingUp, bare, 0);
        const full = await tab.look(fill, 64);
        const emptied = await tab.look(({ kept }) => kept.actor.clear());
        // A few first, so that the refill has to grow a buffer that has been drawn.
        await tab.look(fill, 3);
        const refilled = await tab.look(({ kept }) => {
            kept.actor.clear();
            kept.fill(64);
        });
        expectUnlike(full, bare);
        expectAlike(emptied, bare, 0);
        expect(emptied.drawCalls).to.equal(bare.drawCalls);
        expectAlike(refilled, full, 0);
    });

    if (device !== 'webgl2') return;

    test('stored instances are drawn again after the context is lost and restored', async (tab) => {
        await tab.openStage();
        const bare = await tab.look(addBatchAndEntity);
        const before = await tab.look(fill, 64);
        const restored = await tab.look(loseAndRestoreContext);
        const changed = await tab.look(({ pc, sim, kept }) => {
            for (const id of kept.actor.getHandles()) sim.instances.setColor(id, pc.Color.BLUE);
        });
        expectUnlike(before, bare);
        expectAlike(restored, before, 0);
        expectUnlike(changed, before);
    });
});
