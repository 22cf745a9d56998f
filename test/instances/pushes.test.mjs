import { expect } from 'chai';
import { physicsClockOf } from '../support/engine.mjs';
import { describeOnEachBackend, describeOnSolver, range, useGame, v3 } from '../support/game.mjs';

describeOnEachBackend('forces and impulses', () => {
    const test = useGame();
    const weightless = (game, properties) => game.addActor({ gravity: false, mass: 2, ...properties });

    test('an impulse before the body exists is kept for it', (game) => {
        const id = weightless(game).spawn({ position: v3(0, 5, 0) });
        game.instances.applyImpulse(id, v3(6, 0, 0));
        game.frames(2);
        expect([game.state(id), game.instances.getLinearVelocity(id).x]).to.deep.equal(['dynamic', 3]);
    });

    test('an impulse off centre, and a torque, spin it as they do an entity', (game) => {
        const box = game.addBox([10, 50, 0], [0.5, 1, 1.5], { type: 'dynamic', mass: 2, angles: [20, 30, 40] });
        const id = weightless(game).spawn({ position: v3(0, 50, 0), scale: v3(1, 2, 3), rotation: box.getRotation() });
        game.frames();
        box.rigidbody.applyImpulse(v3(1, 0, 0), v3(0, 1, 0.5));
        box.rigidbody.applyTorqueImpulse(v3(0.5, 0, 0));
        box.rigidbody.applyTorque(v3(0, 20, 0));
        game.instances.applyImpulse(id, v3(1, 0, 0), { point: v3(0, 51, 0.5) });
        game.instances.applyTorqueImpulse(id, v3(0.5, 0, 0));
        game.instances.applyTorque(id, v3(0, 20, 0));
        game.step();
        expect(box.rigidbody.angularVelocity.length()).to.be.above(0.5);
        expect(game.instances.getAngularVelocity(id).distance(box.rigidbody.angularVelocity)).to.be.below(1e-3);
    });

    for (const hz of [20, 60, 144]) {
        test(`a force held for a second does the same at ${hz} Hz`, (game) => {
            const id = weightless(game).spawn({ position: v3(0, 5, 0) });
            for (let frame = 0; frame < hz; frame++) {
                game.instances.applyForce(id, v3(10, 0, 0));
                game.frames(1, 1 / hz);
            }
            game.frames(2);
            expect(game.instances.getLinearVelocity(id).x).to.be.closeTo(5, 0.01);
        });
    }

    test('forces do not pile up while physics is paused', (game) => {
        const id = weightless(game).spawn({ position: v3(0, 5, 0) });
        physicsClockOf(game).timeScale = 0;
        for (let frame = 0; frame < 30; frame++) {
            game.instances.applyForce(id, v3(10, 0, 0));
            game.frames();
        }
        physicsClockOf(game).timeScale = 1;
        game.frames(2);
        expect([game.state(id), game.instances.getLinearVelocity(id).x]).to.deep.equal(['dynamic', 0]);
    });

    test('a radial impulse falls off linearly, or not at all, and can ignore mass', (game) => {
        const { instances } = game, actor = weightless(game), origin = v3(0, 50, 0);
        const speedsAfter = (options) => {
            actor.clear();
            const ids = [2, 5, 11].map(x => actor.spawn({ position: v3(x, 50, 0) }));
            expect(instances.applyRadialImpulse(origin, 10, 20, options)).to.equal(2);
            return ids.map(id => instances.getLinearVelocity(id).x);
        };
        expect(speedsAfter()).to.deep.equal([8, 5, 0]);
        expect(speedsAfter({ falloff: 'none' })).to.deep.equal([10, 10, 0]);
        expect(speedsAfter({ velocityChange: true })).to.deep.equal([16, 10, 0]);
    });

    test('an instance at the very origin flies too', (game) => {
        const id = weightless(game).spawn({ position: v3(0, 5, 0) });
        game.instances.applyRadialImpulse(v3(0, 5, 0), 1, 20);
        game.seconds(0.5);
        expect(game.at(id).y).to.be.above(9);
    });

    test('pushes choose what happens to stored instances, and leave frozen and disabled ones alone', (game) => {
        const { instances } = game, actor = game.addActor({ mass: 1 }), up = v3(0, 5, 0);
        const [stored, frozen, disabled] = range(3).map(i =>
            actor.spawn({ position: v3(i * 2, 0.5, 0), simulate: i < 2 })
        );
        instances.store(stored);
        instances.freeze(frozen);
        game.frames();
        for (const push of ['applyImpulse', 'applyForce', 'applyTorque']) {
            expect(instances[push](stored, up, { includeStored: false })).to.equal(false);
            expect(instances[push](stored, up, { reviveStored: false })).to.equal(true);
            expect([instances[push](frozen, up), instances[push](disabled, up)]).to.deep.equal([false, false]);
        }
        expect(instances.applyRadialImpulse(v3(), 9, 5, { includeStored: false })).to.equal(0);
        expect(instances.applyRadialImpulse(v3(), 9, 5, { reviveStored: false })).to.equal(1);
        expect(game.state(stored)).to.equal('stored');
        expect(instances.applyRadialImpulse(v3(), 9, 5)).to.equal(1);
        game.seconds(0.3);
        expect([stored, frozen, disabled].map(id => game.at(id).y > 1)).to.deep.equal([true, false, false]);
    });
});

describeOnEachBackend('budgets', () => {
    const test = useGame();
    const row = (count, y = 5) => range(count).flatMap(i => [i * 2, y, 0]);

    test('start at their documented values, and go back to a saved copy', ({ sim }) => {
        const usual = sim.getBudgets();
        expect(usual).to.include({
            maxBodyAddsPerFrame: 64,
            maxTasksPerFrame: 4096,
            maxExpirationsPerFrame: 4096,
            maxBodies: 16384,
            frameBudgetMs: 0
        });
        sim.configureBudgets({ maxBodyAddsPerFrame: 128 });
        expect(sim.getBudgets()).to.deep.equal({ ...usual, maxBodyAddsPerFrame: 128 });
        sim.configureBudgets(usual);
        expect(sim.getBudgets().maxBodyAddsPerFrame).to.equal(64);
    });

    test.sharedOnly('maxBodyAddsPerFrame spreads admission over frames', (game) => {
        game.addActor().spawnBatch({ positions: row(150) });
        expect(range(3).map(() => game.frames() ?? game.stats.bodies)).to.deep.equal([64, 128, 150]);
    });

    test.sharedOnly('maxBodies makes the rest wait until a body comes free', (game) => {
        game.sim.configureBudgets({ maxBodies: 3 });
        const ids = [...game.addActor().spawnBatch({ positions: row(5) })];
        game.frames(5);
        expect(game.stats.queues.admission).to.equal(2);
        game.instances.remove(ids.find(id => game.state(id) === 'dynamic'));
        game.frames();
        expect(game.stats.states).to.include({ dynamic: 3, pending: 1 });
    });

    test.sharedOnly('maxTasksPerFrame defers commands, loses none, and keeps their order', (game) => {
        const { instances } = game,
            ids = [...game.addActor({ gravity: false, mass: 1 }).spawnBatch({ positions: row(30) })];
        game.step();
        game.sim.configureBudgets({ maxTasksPerFrame: 10 });
        for (const id of ids) {
            instances.applyImpulse(id, v3(0, 0, 100));
            instances.sleep(id);
            instances.setLinearVelocity(id, v3(0, 1, 0));
            instances.applyImpulse(id, v3(0, 2, 0));
        }
        for (const waiting of [20, 10, 0]) {
            game.frames();
            expect(game.stats.queues.tasks).to.equal(waiting);
            expect(ids.filter(id => game.at(id).y > 5.01)).to.have.length(20 - waiting);
            for (const id of ids) expect(instances.getLinearVelocity(id).toArray()).to.deep.equal([0, 3, 0]);
        }
    });

    test('maxExpirationsPerFrame expires the earliest first, and the rest later', (game) => {
        game.sim.configureBudgets({ maxExpirationsPerFrame: 4 });
        const actor = game.addActor(), removed = game.record('instance:postremove');
        const ids = range(10).map(i => actor.spawn({ position: v3(i * 2, 1, 0), lifetime: (10 - i) / 1000 }));
        game.frames();
        expect([game.stats.instances, game.stats.queues.expirations]).to.deep.equal([6, 6]);
        game.frames(2);
        expect(removed.map(([id]) => id)).to.deep.equal(ids.reverse());
    });

    test.sharedOnly('stats report the time spent, and resetStats leaves live state alone', (game) => {
        let now = 0;
        game.sim.clock = () => now++;
        game.addActor().spawnBatch({ positions: row(5) });
        game.frames(2);
        expect(game.stats.time).to.deep.equal({
            commit: 2, step: 1, poses: 1, flight: 0, rules: 1, draw: 1, flocks: 0, total: 6
        });
        expect(game.stats.totals).to.include({ spawned: 5, bodyAdds: 5 });
        game.sim.resetStats();
        expect([game.stats.totals.spawned, game.stats.uploadedBytes, game.stats.bodies]).to.deep.equal([0, 0, 5]);
    });

    test('instances on top of each other part, and none waits for ever', (game) => {
        const ids = [...game.addActor().spawnBatch({ positions: range(12).flatMap(() => [0, 0.5, 0]) })];
        game.until(() => {
            const placed = ids.filter(id => game.state(id) === 'dynamic').map(id => game.at(id));
            // Ammo takes a box that is 0.75 from the next, and it may still be closing then.
            const areApart = placed.every((a, i) => placed.slice(i + 1).every(b => a.distance(b) > 0.6));
            // Ammo would blow them apart, so they part as the solver's guests.
            if (game.simulation === 'shared') expect(areApart).to.equal(true);
            return areApart && placed.length === ids.length;
        });
    });
});

describeOnSolver('the budgets for Ammo\'s bodies', () => {
    const test = useGame();

    test('limit nothing, and are left whole for \'shared\'', (game) => {
        game.sim.configureBudgets({ maxBodies: 1, maxBodyAddsPerFrame: 1, maxTasksPerFrame: 1, maxSolidBodies: 1 });
        const positions = range(100).flatMap(i => [i * 2, 5, 0]);
        const ids = [...game.addActor({ gravity: false, mass: 1 }).spawnBatch({ positions })];
        ids.push(game.addActor({ simulation: 'shared', gravity: false, mass: 1 }).spawn({ position: v3(0, 5, 9) }));
        game.frames();
        expect(game.stats.states.dynamic).to.equal(101);
        for (const id of ids) game.instances.applyImpulse(id, v3(0, 6, 0));
        game.frames(2);
        for (const id of ids) expect(game.at(id).y).to.be.closeTo(5.1, 1e-3);
    });
});
