import { setTimeout } from 'node:timers/promises';
import { expect } from 'chai';
import * as pc from 'playcanvas';
import { FlockManager } from '../../dist/instanced-physics.mjs';
import { FlockConfig } from '../../src/flock/config.ts';
import { hotSwap } from '../support/engine.mjs';
import { useFlockGame } from '../support/flock-game.mjs';
import { readAgents, workerPoolsOf } from '../support/flocks.mjs';
import { v3 } from '../support/game.mjs';
import { boxMesh, renderAsset } from '../support/meshes.mjs';

function expectNothingLeft(game) {
    expect(game.stats.flocks).to.include({ count: 0, agents: 0, workers: 0 });
    expect(game.batches()).to.deep.equal([]);
}

function addModel(game, meshes) {
    const entity = new pc.Entity('model', game.app);
    entity.addComponent('render', {
        meshInstances: meshes.map(mesh => new pc.MeshInstance(mesh, new pc.StandardMaterial()))
    });
    return entity;
}

describe('FlockManager', () => {
    const test = useFlockGame();

    test('flies a thousand birds with no attribute set and no Ammo', (game) => {
        const entity = new pc.Entity('flock', game.app);
        game.app.root.addChild(entity);
        const flock = entity.addComponent('script').create(FlockManager), before = flock.getPosition(999);
        game.seconds(1);
        expect(flock.getPosition(999).distance(before)).to.be.within(0.1, 5);
        expect(game.batches().map(({ instancingCount }) => instancingCount)).to.deep.equal([1000]);
        expect(game.stats.flocks).to.include({ count: 1, agents: 1000, steps: 60 });
        const defaults = new FlockConfig();
        expect(JSON.stringify(Object.keys(defaults).map(key => flock[key])))
            .to.equal(JSON.stringify(Object.values(defaults)));
    });

    test('reports its time on the subsystem\'s clock', (game) => {
        let now = 0;
        game.sim.clock = () => now++;
        game.addFlock();
        game.frames();
        const { time, flocks } = game.stats;
        expect([time.flocks > 0, time.total >= time.flocks, flocks.stepMs]).to.deep.equal([true, true, 1]);
    });

    test('a preset fills in what the game has not set, and another takes its place', (game) => {
        const flock = game.addFlock({ preset: 'starlings', count: 10, size: 2 });
        expect(flock).to.deep.include({ maxSpeed: 14, size: 2, halfExtents: v3(40, 15, 40) });
        flock.lookAhead = 0.6;
        flock.preset = 'fish';
        game.frames();
        expect(flock)
            .to.deep.include({ maxSpeed: 3, size: 2, lookAhead: 0.6, creature: 'fish', halfExtents: v3(12, 6, 12) });
        expect(flock.getVelocity(0).length()).to.be.below(3.001);
        flock.preset = 'none';
        game.frames();
        expect(flock).to.include({ maxSpeed: 5, size: 2, creature: 'bird' });
    });

    test('every setting of the simulation takes effect live', (game) => {
        const ball = new pc.Entity('ball', game.app), base = { count: 300, targets: [v3()], predators: [v3(3, 0, 0)] };
        ball.addComponent('collision', { type: 'sphere', radius: 3 });
        ball.tags.add('ball');
        game.app.root.addChild(ball);
        const flyWith = (change, more) => {
            const flock = game.addFlock({ ...base, halfExtents: v3(4, 3, 4), ...more });
            game.frames(2);
            change(flock);
            game.frames(4);
            const { velocities } = readAgents(flock);
            flock.entity.destroy();
            return velocities;
        };
        const values = {
            boundsShape: 'sphere', boundsMode: 'wrap', planar: true, perceptionRadius: 1, fieldOfView: 90,
            separationWeight: 2, alignmentWeight: 2, cohesionWeight: 2, wanderWeight: 1, homingWeight: 1,
            swirlWeight: 1, levelingWeight: 1, minSpeed: 4, maxSpeed: 3, maxAcceleration: 5, lookAhead: 1,
            targetWeight: 2, predatorRadius: 1, predatorWeight: 1,
            maxCandidates: 16, stepRate: 120, targets: [], predators: [], obstacles: [ball], obstacleTag: 'ball'
        };
        const usual = flyWith(() => {});
        expect(flyWith(() => {})).to.deep.equal(usual);
        for (const [key, value] of Object.entries(values)) {
            expect(flyWith(flock => (flock[key] = value)), key).to.not.deep.equal(usual);
        }
        expect(flyWith(flock => (flock.halfExtents.y = 1))).to.not.deep.equal(usual);
        expect(flyWith(flock => (flock.targets[0] = v3(0, 3, 0)), { targets: [v3()] })).to.not.deep.equal(usual);
    });

    test('an entry that is replaced in a long list takes effect', (game) => {
        const ball = new pc.Entity('ball', game.app);
        ball.addComponent('collision', { type: 'sphere', radius: 3 });
        game.app.root.addChild(ball);
        const flock = game.addFlock({ count: 300, halfExtents: v3(4, 4, 4), obstacles: new Array(100).fill(null) });
        game.frames();
        flock.obstacles[3] = ball;
        game.frames(2);
        expect(flock.overlapSphere(v3(), 2.7)).to.deep.equal([]);
    });

    test('a listed obstacle that has been destroyed is no error', (game, logs) => {
        const ball = new pc.Entity('ball', game.app);
        ball.addComponent('collision', { type: 'sphere' });
        game.app.root.addChild(ball);
        const flock = game.addFlock({ count: 9, obstacles: [ball] });
        ball.destroy();
        for (const on of [false, true]) flock.enabled = on;
        game.frames();
        expect(logs).to.deep.equal([]);
    });

    test('draws its entity\'s model, one draw for each sub-mesh, and changes model live', (game) => {
        const entity = addModel(game, [boxMesh(game.app), boxMesh(game.app, [0, 0, 0], [1, 2, 3])]);
        const flock = game.addFlock({ count: 20 }, { entity });
        const own = entity.render.meshInstances.map(({ mesh }) => mesh);
        const drawn = () => (game.frames(1, 0), game.batches().map(({ mesh }) => mesh)), agents = readAgents(flock);
        expect([drawn(), entity.render.enabled]).to.deep.equal([own, false]);

        const other = boxMesh(game.app), asset = renderAsset(game.app, null);
        flock.renderAsset = asset;
        expect(drawn(), 'until the next has loaded').to.deep.equal(own);
        asset.resource.meshes = [other];
        flock.castShadows = false;
        expect(drawn()).to.deep.equal([other]);
        expect([game.batches()[0].castShadows ?? game.batches()[0].castShadow, readAgents(flock)])
            .to.deep.equal([false, agents]);
        flock.layers = ['UI'];
        expect([drawn().length, game.batches('UI').length]).to.deep.equal([0, 1]);
    });

    test('its culling box holds every agent, and it uploads only after a step or an edit', (game) => {
        const flock = game.addFlock({ count: 200, stepRate: 20, size: 1 }), uploads = [];
        for (let frame = 0; frame < 9; frame++) {
            if (frame === 4) flock.setPosition(7, v3(500, 0, 0));
            game.sim.resetStats();
            game.frames();
            uploads.push(game.stats.uploadedBytes / 48);
            const { aabb } = game.batches()[0];
            const inner = new pc.BoundingBox(aabb.center, aabb.halfExtents.clone().subScalar(0.5));
            expect(flock.getAgents().every(id => inner.containsPoint(flock.getPosition(id)))).to.equal(true);
            expect(aabb.halfExtents.y).to.be.below(8);
        }
        expect(uploads).to.deep.equal([200, 0, 0, 200, 200, 0, 200, 0, 0]);
    });

    test('disabling it leaves nothing behind, and enabling it starts again', async (game) => {
        game.drawOnce();
        const buffers = game.app.graphicsDevice.buffers.size;
        const flock = game.addFlock({ count: 30, workers: 2, obstacleTag: 'a' });
        const start = readAgents(flock);
        await game.framesInStep(3);
        const [pool] = workerPoolsOf(game.sim);
        flock.entity.enabled = false;
        expectNothingLeft(game);
        expect([pool.threads.map(({ worker }) => worker), game.app.graphicsDevice.buffers.size])
            .to.deep.equal([[null, null], buffers]);
        expect([flock.agentCount, flock.addAgent(), flock.getPosition(0), flock.findNearest(v3())])
            .to.deep.equal([0, null, null, null]);
        flock.entity.enabled = true;
        expect(readAgents(flock)).to.deep.equal(start);
    });

    test('a change of scene and the end of the app each stop it', (game) => {
        game.addFlock({ workers: 1 });
        game.frames();
        for (const child of [...game.app.root.children]) child.destroy();
        expectNothingLeft(game);
        const flock = game.addFlock();
        game.frames();
        game.destroy();
        expect([game.stats.flocks.count, flock.agentCount, flock.addAgent()]).to.deep.equal([0, 0, null]);
    });

    test('a clone has its own agents, the original\'s values, and its own copies of child targets', (game) => {
        const entity = addModel(game, [boxMesh(game.app)]), child = new pc.Entity('child', game.app);
        entity.addChild(child);
        const flock = game.addFlock({ preset: 'fish', count: 9, targets: [child, game.camera] }, { entity });
        flock.maxSpeed = 5;
        const clone = entity.clone(), twin = clone.script.flockManager;
        clone.setPosition(100, 0, 0);
        game.app.root.addChild(clone);
        game.frames();
        expect([twin.agentCount, twin.maxSpeed, twin.getPosition(0).x > 80]).to.deep.equal([9, 5, true]);
        expect([twin.targets[0] === clone.children[0], twin.targets[1] === game.camera]).to.deep.equal([true, true]);
        twin.enabled = false;
        expect([clone.render.enabled, flock.agentCount]).to.deep.equal([true, 9]);
    });

    test('a preset from a scene, which stores every default, survives disabling, cloning and loading', (game) => {
        const attributes = { preset: { type: 'string' }, maxSpeed: { type: 'number' }, count: { type: 'number' } };
        game.app.scripts.add(FlockManager);
        game.app.scripts.addSchema('flockManager', { attributes });
        const entity = new pc.Entity('flock', game.app);
        entity.addComponent('script', {
            order: ['flockManager'],
            scripts: { flockManager: { enabled: true, attributes: { preset: 'starlings', maxSpeed: 5, count: 7 } } }
        });
        game.app.root.addChild(entity);
        const clone = entity.clone();
        game.app.root.addChild(clone);
        for (const on of [false, true]) entity.enabled = on;
        // The engine fires this whenever another scene is loaded.
        game.app.systems.fire('initialize', game.app.root);
        game.frames();
        for (const { script } of [entity, clone]) {
            expect(script.flockManager).to.include({ maxSpeed: 14, agentCount: 7 });
        }
    });

    test('a hot swap keeps its agents, and the new script tunes them', async (game) => {
        const old = game.addFlock({ preset: 'fish', count: 9, predators: [game.camera] });
        game.frames(5);
        const agents = readAgents(old), reloaded = await import('../../dist/instanced-physics.mjs?flockSwapped');
        hotSwap(game.app, reloaded.FlockManager);
        await setTimeout(1);
        const flock = old.entity.script.flockManager;
        expect([flock instanceof reloaded.FlockManager, flock.predators[0] === game.camera])
            .to.deep.equal([true, true]);
        game.frames(1, 0);
        expect(readAgents(flock)).to.deep.equal(agents);
        for (const on of [false, true]) flock.enabled = on;
        expect(game.stats.flocks.agents).to.equal(9);
        flock.count = 12;
        expect(old.agentCount).to.equal(12);
        flock.entity.destroy();
        expectNothingLeft(game);
    });
});
