import { setTimeout } from 'node:timers/promises';
import { expect } from 'chai';
import * as pc from 'playcanvas';
import { InstancedPhysicsActor, InstancedPhysicsSettings } from '../../dist/instanced-physics.mjs';
import { hotSwap } from '../support/engine.mjs';
import { useGame, v3 } from '../support/game.mjs';
import { boxMesh } from '../support/meshes.mjs';

const GRID = { spawnMode: 'grid', grid: { rows: 2, columns: 3 }, lifetime: { enabled: true, time: 99 } };
const NOTHING = { instances: 0, bodies: 0, solidBodies: 0, shapes: 0, pools: 0, batches: 0, timers: 0 };

function addGrid(game) {
    const actor = game.addActor(GRID, { position: v3(0, 0.5, 0) });
    game.instances.store(actor.getHandles()[0]);
    game.frames(2);
    return actor;
}

function expectNothingLeft(game) {
    expect(game.stats).to.include(NOTHING);
    expect(game.batches()).to.deep.equal([]);
}

describe('an actor\'s life', () => {
    const test = useGame();

    for (const [how, turn] of Object.entries({
        'its script': (actor, on) => (actor.enabled = on),
        'its entity': (actor, on) => (actor.entity.enabled = on)
    })) {
        test(`disabling ${how} leaves nothing behind, and enabling it builds again`, (game) => {
            const actor = addGrid(game), removed = game.record('instance:postremove', actor);
            turn(actor, false);
            expectNothingLeft(game);
            expect(actor.spawn()).to.equal(0);
            turn(actor, true);
            game.frames();
            expect([removed.length, game.drawn().length, actor.entity.render.enabled]).to.deep.equal([6, 6, false]);
        });
    }

    test('a spawn before it is in the scene is reported once, and one after it has left is not', (game, logs) => {
        const entity = new pc.Entity('Rocks', game.app);
        const actor = entity.addComponent('script').create(InstancedPhysicsActor);
        expect([actor.spawn(), actor.spawn()]).to.deep.equal([0, 0]);
        expect(logs.splice(0)).to.have.length(1).and.match(/'Rocks'.*until its entity is in the scene/);
        game.app.root.addChild(entity);
        expect(actor.spawn()).to.not.equal(0);

        const late = game.addActor();
        late.entity.remove();
        late.entity.enabled = false;
        expect(late.spawn()).to.equal(0);
    });

    test('destroying it leaves nothing behind', (game) => {
        game.drawOnce();
        const buffers = game.app.graphicsDevice.buffers.size;
        addGrid(game).entity.destroy();
        expectNothingLeft(game);
        expect(game.app.graphicsDevice.buffers.size).to.equal(buffers);
    });

    test('a clone has its own instances, and the values that code gave the original', (game) => {
        const actor = addGrid(game), clone = actor.entity.clone();
        clone.setPosition(20, 0.5, 0);
        game.app.root.addChild(clone);
        clone.script.instancedPhysicsActor.grid.rows = 9;
        game.frames();
        expect([clone.script.instancedPhysicsActor.instanceCount, actor.grid.rows]).to.deep.equal([6, 2]);
        actor.entity.destroy();
        game.frames();
        expect(game.drawn().map(matrix => matrix.data[12] > 15)).to.deep.equal(Array(6).fill(true));
        clone.destroy();
        expectNothingLeft(game);
    });

    test('a hot swap keeps its instances and the subsystem, and the new script owns them', async (game) => {
        const old = addGrid(game), ids = old.getHandles();
        const removed = game.record('instance:postremove', old);
        const reloaded = await import('../../dist/instanced-physics.mjs?swapped');
        hotSwap(game.app, reloaded.InstancedPhysicsActor);
        await setTimeout(1);
        const actor = old.entity.script.instancedPhysicsActor;
        game.frames();
        expect(actor).to.be.instanceOf(reloaded.InstancedPhysicsActor);
        expect(reloaded.InstancedPhysicsSubsystem.get(game.app)).to.equal(game.sim);
        expect([actor.getHandles(), game.instances.getOwner(ids[0]) === actor]).to.deep.equal([ids, true]);
        for (const on of [false, true, false, true]) actor.enabled = on;
        expect(game.stats.instances).to.equal(6);
        expect(game.instances.getOwner(old.spawn())).to.equal(actor);
        game.frames();
        expect(removed).to.have.length(12);
        actor.entity.destroy();
        expectNothingLeft(game);
    });

    test('a change of scene takes pools with no actor too, and the next scene works', (game) => {
        const mesh = boxMesh(game.app), spawn = () => game.instances.spawn({ mesh, position: v3(9, 1, 0) });
        addGrid(game);
        spawn();
        game.frames();
        for (const child of [...game.app.root.children]) child.destroy();
        expectNothingLeft(game);
        const id = spawn();
        game.frames();
        expect([game.state(id), game.drawn().length]).to.deep.equal(['dynamic', 1]);
    });

    test('destroying the app ends every handle, and later calls do nothing', (game) => {
        const actor = addGrid(game), mesh = boxMesh(game.app), removed = game.record('instance:postremove');
        const id = game.instances.spawn({ mesh });
        game.destroy();
        expect(removed).to.have.length(7);
        expect(game.stats).to.include(NOTHING);
        expect([game.instances.remove(id), game.instances.spawn({ mesh }), actor.spawn()]).to.deep.equal([false, 0, 0]);
    });
});

describe('InstancedPhysicsSettings', () => {
    const test = useGame();

    function addSettings(game, properties) {
        const entity = new pc.Entity('settings', game.app);
        game.app.root.addChild(entity);
        return entity.addComponent('script').create(InstancedPhysicsSettings, { properties });
    }

    test('has presets that turn the frame budget on, and puts the earlier values back', (game) => {
        game.sim.configureBudgets({ maxBodies: 77 });
        const earlier = game.sim.getBudgets(), settings = addSettings(game, {});
        expect(game.sim.getBudgets()).to.include({ frameBudgetMs: 6, maxBodies: 16384 });
        settings.preset = 'mobile';
        game.frames();
        expect(game.sim.getBudgets()).to.include({ frameBudgetMs: 4, maxBodies: 4096 });
        settings.enabled = false;
        expect(game.sim.getBudgets()).to.deep.equal(earlier);
        settings.enabled = true;
        expect(game.sim.getBudgets().maxBodies).to.equal(4096);
        settings.entity.destroy();
        expect(game.sim.getBudgets()).to.deep.equal(earlier);
    });

    test('lets the next level\'s settings start before the last level\'s go', (game) => {
        const earlier = game.sim.getBudgets();
        const [last, next] = [10, 20].map(maxBodies => addSettings(game, { preset: 'custom', maxBodies }));
        last.entity.destroy();
        expect(game.sim.getBudgets()).to.deep.equal({ ...earlier, maxBodies: 20 });
        next.entity.destroy();
        expect(game.sim.getBudgets()).to.deep.equal(earlier);
    });
});
