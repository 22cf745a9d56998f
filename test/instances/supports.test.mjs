import { expect } from 'chai';
import * as pc from 'playcanvas';
import { STORE_WHEN_SLOW, describeOnEachBackend, range, useGame, v3 } from '../support/game.mjs';
import { rest } from '../support/scenes.mjs';

describeOnEachBackend('supports', () => {
    const test = useGame();
    const tower = (actor, count, bottom, options) =>
        range(count).map(i => actor.spawn({ position: v3(0, bottom + 0.5 + i, 0), ...options }));

    function expectFall(game, ids, change) {
        const heights = ids.map(id => game.at(id).y);
        change();
        game.seconds(0.5);
        expect(ids.filter((id, i) => game.at(id).y > heights[i] - 0.4)).to.deep.equal([]);
    }

    const changes = {
        'is disabled': table => (table.collision.enabled = false),
        'is destroyed': table => table.destroy(),
        'is moved': table =>
            table.rigidbody.type === 'kinematic' ? table.setPosition(9, 1, 0) : table.rigidbody.teleport(9, 1, 0)
    };
    for (const type of ['static', 'kinematic', 'dynamic']) {
        for (const [how, change] of Object.entries(changes)) {
            // Nothing sleeps on a kinematic body, so there a load that should sleep is merely at rest.
            for (const [resting, autoStop] of [['stored', STORE_WHEN_SLOW], ['asleep', {}]]) {
                test(`what is ${resting} on a ${type} collider falls when that ${how}`, (game) => {
                    const table = game.addBox([0, 1, 0], [2, 1, 2], { type, mass: 50 });
                    const ids = tower(game.addActor({ mass: 1, autoStop }), 3, 2);
                    game.seconds(3);
                    expect(game.state(ids[2])).to.equal(resting === 'stored' ? 'stored' : 'dynamic');
                    expectFall(game, ids, () => change(table));
                });
            }
        }
    }

    test('what lies on a part of a compound falls when that part goes', (game) => {
        const shelf = game.addBody({ collision: { type: 'compound' } });
        const [part] = [0, 9].map((x) => {
            const child = new pc.Entity('part', game.app);
            child.setLocalPosition(x, 2.5, 0);
            shelf.addChild(child);
            child.addComponent('collision', { type: 'box', halfExtents: v3(2, 0.5, 2) });
            return child;
        });
        const actor = game.addActor(), ids = tower(actor, 2, 3, { stored: true });
        const other = actor.spawn({ position: v3(9, 3.5, 0), stored: true });
        expectFall(game, ids, () => part.destroy());
        expect(game.state(other)).to.equal('stored');
    });

    test('nothing is stored on a platform while it moves, however slowly', (game) => {
        const lift = game.addBox([0, 1, 0], [2, 0.5, 2], { type: 'kinematic' });
        const stored = game.record('instance:postconvert');
        tower(game.addActor({ autoStop: STORE_WHEN_SLOW }), 3, 1.5);
        for (let frame = 0; frame < 200; frame++) game.frames() ?? lift.translate(0, 0.1 / 60, 0);
        expect(stored).to.deep.equal([]);
        game.until(() => game.stats.states.stored === 3, 2);
    });

    test('a large instance that needs more static proxies than the budget allows still comes down', (game) => {
        game.sim.configureBudgets({ maxSolidBodies: 20 });
        const positions = range(1600).flatMap(i => [i % 40 * 0.1 - 2, 0.05, Math.floor(i / 40) * 0.1 - 2]);
        game.addActor({}, { size: 0.1 }).spawnBatch({ positions, stored: true });
        const crate = game.addActor({ autoStop: STORE_WHEN_SLOW }, { size: 3 }).spawn({ position: v3(0, 1.7, 0) });
        game.until(() => game.state(crate) === 'stored', 3);
        expect(game.at(crate).y).to.be.closeTo(1.6, 0.02);
    });

    test('a whole tall stack falls at once, even with no body to spare', (game) => {
        game.sim.configureBudgets({ maxBodies: 1 });
        const [bottom, ...rest] = tower(game.addActor(), 40, 0, { stored: true });
        expectFall(game, rest, () => game.instances.remove(bottom));
    });

    test('what lay on an instance falls with it when it is revived in the air', (game) => {
        const ids = tower(game.addActor(), 10, 5, { stored: true });
        expectFall(game, ids, () => game.instances.revive(ids[0]));
    });

    test('what was stored on an instance that never stops falls when that is pushed away', (game) => {
        const base = game.addActor({ mass: 1 }).spawn({ position: v3(0, 0.5, 0) });
        const ids = tower(game.addActor({ mass: 1, autoStop: STORE_WHEN_SLOW }), 2, 1);
        game.seconds(4);
        expect(ids.map(id => game.state(id))).to.deep.equal(['stored', 'stored']);
        expectFall(game, ids, () => game.instances.setLinearVelocity(base, v3(30, 0, 0)));
    });

    test('one of the game\'s sleeping bodies falls when the instance under it goes', (game) => {
        const id = game.addActor().spawn({ position: v3(0, 0.5, 0), stored: true });
        const crate = game.addBox([0, 1.5, 0], [0.5, 0.5, 0.5], { type: 'dynamic' });
        game.until(() => !crate.rigidbody.isActive() && game.stats.solidBodies === 0);
        expect(crate.getPosition().y).to.be.closeTo(1.5, 0.01);
        game.instances.remove(id);
        game.seconds(0.5);
        expect(crate.getPosition().y).to.be.below(0.6);
    });

    test('frozen and disabled instances stay put, and go on holding up what is on them', (game) => {
        const actor = game.addActor(), { instances } = game;
        for (const fix of [
            id => instances.freeze(id),
            id => instances.revive(id) && instances.setSimulating(id, false)
        ]) {
            const [bottom, fixed, top] = tower(actor, 3, 0, { stored: true });
            instances.store(top) && instances.freeze(top) && fix(fixed);
            game.frames(2);
            instances.store(top);
            instances.remove(bottom);
            game.seconds(0.5);
            expect([game.at(fixed).y, game.at(top).y, game.state(top)]).to.deep.equal([1.5, 2.5, 'stored']);
            actor.clear();
            game.frames();
        }
    });

    test('neighbours that merely stand beside it are left alone', (game) => {
        const actor = game.addActor(), ids = range(3).map(x => actor.spawn({ position: v3(x, 0.5, 0), stored: true }));
        game.instances.remove(ids[1]);
        game.frames(3);
        expect(game.stats.states.stored).to.equal(2);
    });

    test('wakeRegion loosens what the plugin cannot see to be unsupported', (game) => {
        const actor = game.addActor(), [stored] = tower(actor, 1, 5, { stored: true });
        const [asleep, far] = [2, 20].map(x => actor.spawn({ position: v3(x, 5, 0) }));
        for (const id of [asleep, far]) game.instances.sleep(id);
        game.frames(5);
        expectFall(game, [stored, asleep], () => expect(game.instances.wakeRegion(v3(0, 5, 0), 3)).to.equal(2));
        expect(game.at(far).y).to.equal(5);
    });

    test.sharedOnly('static proxies keep to maxSolidBodies, and the game\'s bodies are served first', (game) => {
        game.sim.configureBudgets({ maxSolidBodies: 12 });
        const actor = game.addActor({ mass: 1 });
        actor.spawnBatch({ positions: range(400).flatMap(i => [i % 20, 0.5, Math.floor(i / 20)]), stored: true });
        const ball = game.addBall([0, 1.6, 0], 0.3),
            ids = range(16).map(i => actor.spawn({ position: v3(4 + (i % 4) * 4, 2.2, 4 + (i >> 2) * 4) }));
        game.until(() => expect(game.stats.solidBodies).to.be.at.most(12) && ids.every(id => game.at(id).y < 1.51), 60);
        game.seconds(1);
        expect(game.stats.totals.solidDenials).to.be.above(0);
        expect(ball.getPosition().y).to.be.closeTo(1.3, 0.02);
        for (const id of ids) expect(game.at(id).y).to.be.closeTo(1.5, 0.05);
    });

    test('no instance is read in a frame in which nothing moves', (game) => {
        game.addActor({}, { size: 0.5 }).spawnBatch({ positions: rest(10000).positions, stored: true });
        const ball = game.addBall([0.75, 0.8, 0.75], 0.3);
        game.until(() => !ball.rigidbody.isActive() && game.stats.solidBodies === 0);
        const { table } = game.sim.runtime.world,
            columns = { position: table.position, state: table.state, radius: table.radius };
        let reads = 0;
        for (const [name, column] of Object.entries(columns)) {
            table[name] = new Proxy(column, { get: (_, key) => ++reads && column[key] });
        }
        game.frames(30);
        Object.assign(table, columns);
        expect(reads).to.equal(0);
    });
});
