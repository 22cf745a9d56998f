import { expect } from 'chai';
import { expectAlike, expectUnlike, isDrawn, isRed } from './support/picture.mjs';
import { describeOnEachDevice } from './support/suite.mjs';

/** Leaves `kept.flock`: large red agents that go too slowly to move, at `places`, heading along `heading`. */
function addStillFlock({ pc, kept, addEntity, addFlock, makeMaterial }, { places, heading = [1, 0, 0], ...more }) {
    kept.material = makeMaterial({ diffuse: [1, 0.1, 0.1], cull: pc.CULLFACE_NONE, twoSidedLighting: true });
    kept.flock?.entity.destroy();
    kept.flock = addFlock({
        count: places.length, size: 2, sizeVariation: 0, colorVariation: 0, minSpeed: 1e-3, maxSpeed: 1e-3,
        maxAcceleration: 0, materials: [kept.material], ...more
    }, addEntity({}, kept.mesh && { render: { meshInstances: [new pc.MeshInstance(kept.mesh, kept.material)] } }));
    places.forEach((place, id) => {
        kept.flock.setPosition(id, new pc.Vec3(place));
        kept.flock.setVelocity(id, new pc.Vec3(heading).normalize().mulScalar(1e-3));
    });
}

const ROW = [[-3, 1.5, 0], [0, 1.5, 0], [3, 1.5, 0]];

/** Under the orthographic camera, agents of the row are this far apart. */
const PIXELS_APART = 84;

/** The count of pixels in which the first agent of the row differs from the second. */
function unlikeness({ pixels, width }) {
    const differs = i => isRed(pixels[i]) !== isRed(pixels[i + PIXELS_APART]);
    return pixels.filter((_, i) => i % width < PIXELS_APART && differs(i)).length;
}

describeOnEachDevice('a flock\'s drawing', (test) => {
    test('is one draw in each pass, and is culled only when out of sight', async (tab) => {
        await tab.openStage();
        const bare = await tab.look(({ addFloor }) => void addFloor());
        const lit = await tab.look(({ pc, kept, addEntity, addFlock, step }) => {
            const properties = { count: 2000, halfExtents: new pc.Vec3(3, 1, 3), workers: 0 };
            kept.flock = addFlock(properties, addEntity({ position: [0, 2, 0] }));
            step(30);
        });
        expect(lit.drawCalls).to.equal(bare.drawCalls + 2);
        const shadowless = await tab.look(({ kept, app }) => ((kept.flock.castShadows = false), app.update(0)));
        expect(shadowless.drawCalls).to.equal(bare.drawCalls + 1);
        expectUnlike(shadowless, lit);

        const away = await tab.look(({ camera }) => camera.setPosition(200, 5, 8));
        const arrived = await tab.look(({ pc, kept }) => void kept.flock.setPosition(0, new pc.Vec3(200, 4, 6.5)));
        expect([away.drawCalls, arrived.drawCalls]).to.deep.equal([0, 1]);
        expect(arrived.count(isDrawn)).to.be.above(20);
    });

    test('lights a model as an entity, with its chosen axis along its velocity, even straight up', async (tab) => {
        await tab.openStage();
        await tab.run(({ pc, app, kept, sun }) => {
            sun.light.castShadows = false;
            kept.mesh = pc.Mesh.fromGeometry(app.graphicsDevice, new pc.ConeGeometry({ capSegments: 32 }));
            kept.mesh.incRefCount();
        });
        // A cone points along +Y. These angles turn it to where each choice of axis should leave it.
        for (const [forwardAxis, heading, rotation] of [
            ['+y', [1, 0, 0], [0, 0, -90]], ['-y', [1, 0, 0], [0, 0, 90]], ['+y', [0, 1, 0], [0, 0, 0]],
            ['-z', [1, 0, 0], [0, 0, 0]], ['+x', [0, 1, 1], [-45, 0, 0]], ['-x', [0, -1, 1], [45, 0, 0]]
        ]) {
            const agents = await tab.look(addStillFlock, { places: ROW, forwardAxis, heading });
            const entities = await tab.look(({ pc, kept, addEntity }, [places, rotation]) => {
                for (const id of kept.flock.getAgents()) kept.flock.removeAgent(id);
                kept.twins = places.map(position => addEntity({ position, rotation, scale: [2, 2, 2] }, {
                    render: { meshInstances: [new pc.MeshInstance(kept.mesh, kept.material)] }
                }));
            }, [ROW, rotation]);
            await tab.run(({ kept }) => kept.twins.forEach(twin => twin.destroy()));
            expect(agents.count(isRed)).to.be.above(1000);
            expectAlike(agents, entities, 60);
        }
    });

    test('varies size and colour, banks in turns, and hands all that to a fallen agent', async (tab) => {
        await tab.openStage();
        const turn = ({ pc, kept, step }, more) => {
            const targets = [new pc.Vec3(0, 1.5, 50)];
            Object.assign(kept.flock, { minSpeed: 1, maxSpeed: 1, maxAcceleration: 15, targets, ...more });
            step(6);
        };
        const fly = async (more) => {
            await tab.run(addStillFlock, { places: ROW, beatStyle: 'none', wanderWeight: 0 });
            return tab.look(turn, { banking: 0, ...more });
        };
        const plain = await fly({});
        for (const more of [{ sizeVariation: 0.6 }, { colorVariation: 0.8 }, { banking: 2 }]) {
            expectUnlike(await fly(more), plain);
        }

        const flying = await fly({ sizeVariation: 0.6, colorVariation: 0.8, banking: 2 });
        const fallen = await tab.look(({ kept: { flock } }) => flock.getAgents().forEach(id => flock.knockDown(id)));
        expectAlike(fallen, flying);
    });

    for (const creature of ['bird', 'fish']) {
        test(`beats a ${creature}'s wings or tail, out of phase, between steps, and not while paused`, async (tab) => {
            await tab.openStage();
            const properties = { places: ROW, creature, heading: [0, 0, 1], beatRate: 1, beatAngle: 60, stepRate: 2 };
            await tab.run(({ pc, camera }) => {
                Object.assign(camera.camera, { projection: pc.PROJECTION_ORTHOGRAPHIC, orthoHeight: 96 / 28 });
                camera.translate(0, 1.5, 0);
            });
            expect(unlikeness(await tab.look(addStillFlock, { ...properties, beatStyle: 'none' }))).to.be.below(10);
            await tab.run(addStillFlock, properties);
            const first = await tab.look(({ step }) => step(5)), later = await tab.look(({ step }) => step(22));
            expect(unlikeness(later)).to.be.above(40);
            expectUnlike(later, first);
            expect((await tab.look(({ app }) => app.update(0))).differenceFrom(later)).to.equal(0);
        });
    }
});

describeOnEachDevice('the sample\'s flock', (test) => {
    test('starlings flee a hawk, fall when shot, and follow the sliders up to 100,000', async (tab) => {
        await tab.openSample('flock');
        const [near, all] = await tab.run(({ app, step }) => {
            const [birds, hawk] = ['Starlings', 'Hawk'].map(name => app.root.findByName(name).script.flockManager);
            const speedsOf = ids => ids.map(id => birds.getVelocity(id).length());
            birds.workers = 0;
            step(600);
            const speeds = Array.from({ length: 30 }, () => {
                step(10);
                return speedsOf(birds.overlapSphere(hawk.getPosition(0), 6));
            });
            return [speeds.flat(), speedsOf(birds.getAgents())].map(list => list.reduce((a, b) => a + b) / list.length);
        });
        expect(near, 'the speed of birds near the hawk').to.be.above(all + 0.5);
        const murmuration = await tab.look();
        expect(murmuration.count(([r, g, b]) => r + g + b < 200)).to.be.above(1000);

        await tab.useOption('Birds', slider => slider.first().fill('100000'));
        const aim = await tab.run(({ app, step }) => {
            step(2);
            const { camera } = app.root.findByName('Camera');
            const birds = app.root.findByName('Starlings').script.flockManager;
            const { x, y } = Array.from({ length: 500 }, (_, id) => camera.worldToScreen(birds.getPosition(id + 20000)))
                .find(point => Math.abs(point.x - 400) < 60 && Math.abs(point.y - 200) < 20);
            return [x, y];
        });
        await tab.page.mouse.click(...aim);
        const { instances, flocks } = await tab.run(({ sim, step }) => (step(20), sim.getStats()));
        expect([instances > 0, flocks.agents + instances]).to.deep.equal([true, 100001]);
        expect(await tab.page.textContent('#stats')).to.include(`${instances} fallen`);
    });
});

describeOnEachDevice('the sample\'s herd', (test) => {
    test('runs on the hills at three levels of detail, and bolts from a deer that is shot', async (tab) => {
        await tab.openSample('herd');
        await tab.run(({ app, step }) => ((app.root.findByName('Deer').script.flockManager.workers = 0), step(60)));
        await tab.look();
        const { levels, heights, speeds, fallen } = await tab.run(({ pc, app, sim, step }) => {
            const herd = app.root.findByName('Deer').script.flockManager, camera = app.root.findByName('Camera');
            const drawn = app.scene.layers.getLayerByName('World').meshInstances;
            const levels = drawn.filter(each => each.material.name === 'Coat').map(each => each.instancingCount);
            const quarry = herd.getPosition(herd.findNearest(pc.Vec3.ZERO)), near = herd.overlapSphere(quarry, 10);
            const heights = near.map(id => herd.getPosition(id)).map(point =>
                point.y - app.systems.rigidbody.raycastFirst(point, point.clone().addScaled(pc.Vec3.DOWN, 9)).point.y);
            camera.script.clickShot.shoot(quarry.clone().addScaled(pc.Vec3.UP, 20), quarry);
            step(40);
            const speeds = near.flatMap(id => herd.getVelocity(id)?.length() ?? []);
            return { levels, heights, speeds, fallen: sim.getStats().instances };
        });
        expect([levels.length, Math.min(...levels) > 10, fallen]).to.deep.equal([3, true, 1]);
        expect([Math.min(...heights) > 0.7, Math.max(...heights) < 1.2]).to.deep.equal([true, true]);
        expect(speeds.reduce((sum, speed) => sum + speed) / speeds.length).to.be.above(5);
    });
}, { devices: ['webgl2'] });
