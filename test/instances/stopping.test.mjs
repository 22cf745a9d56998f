import { expect } from 'chai';
import { physicsClockOf } from '../support/engine.mjs';
import { STORE_WHEN_SLOW, describeOnEachBackend, useGame, v3 } from '../support/game.mjs';

const ON_FLOOR = { position: v3(0, 0.5, 0) };

describeOnEachBackend('auto-stop', () => {
    const test = useGame();

    test('is off by default', (game) => {
        const id = game.addActor().spawn(ON_FLOOR);
        game.seconds(5);
        expect(game.state(id)).to.equal('dynamic');
    });

    for (const [condition, needsSleep] of [
        [undefined, false],
        ['velocity', false],
        ['sleepOrVelocity', false],
        ['sleep', true],
        ['sleepAndVelocity', true]
    ]) {
        const when = needsSleep ? 'it has slept' : 'it has been still';
        test(`condition ${condition ?? 'by default'} stores an instance when ${when} for 0.5 s`, (game) => {
            // Bullet puts a body to sleep after it has been still for 2 s, and the solver after 0.4 s.
            const seconds = 0.5 + (!needsSleep ? 0 : game.simulation === 'shared' ? 2 : 0.4);
            const id = game.addActor({ autoStop: { enabled: true, condition } }).spawn(ON_FLOOR);
            expect(game.until(() => game.state(id) === 'stored')).to.be.closeTo(seconds, 0.1);
        });
    }

    for (const [action, state] of [
        ['none', 'dynamic'],
        ['disable', 'disabled'],
        ['freeze', 'frozen'],
        ['remove', null],
        ['store', 'stored']
    ]) {
        test(`action '${action}' leaves it ${state}`, (game) => {
            const id = game.addActor({ autoStop: { ...STORE_WHEN_SLOW, action } }).spawn(ON_FLOOR);
            game.seconds(1);
            expect(game.state(id)).to.equal(state);
            expect(game.stats.bodies + game.stats.solidBodies).to.equal(['none', 'disable'].includes(action) ? 1 : 0);
        });
    }

    test('takes 0.05 m/s and 5 degrees a second as its thresholds, and 0 s to mean at once', (game) => {
        const actor = game.addActor({
            gravity: false,
            autoStop: { enabled: true, condition: 'velocity', minStoppedTime: 0 }
        });
        const ids = [[0.04, 0.08], [0.06, 0], [0, 0.09]].map(([speed, spin], i) => actor.spawn({
            position: v3(0, 5, i * 3), linearVelocity: v3(speed, 0, 0), angularVelocity: v3(0, spin, 0)
        }));
        game.step();
        expect(ids.map(id => game.state(id))).to.deep.equal(['stored', 'dynamic', 'dynamic']);
    });

    test('starts its wait again when the instance is disturbed', (game) => {
        const id = game.addActor({ autoStop: { ...STORE_WHEN_SLOW, minStoppedTime: 1 } }).spawn(ON_FLOOR);
        game.seconds(0.8);
        game.instances.setLinearVelocity(id, v3(0.5, 0, 0));
        expect(game.until(() => game.state(id) === 'stored')).to.be.within(1, 1.3);
    });

    // The solver goes by where a body is, and never reads the table's velocities.
    test.sharedOnly('stops an instance that only trembles in one place', (game) => {
        const id = game.addActor({ autoStop: STORE_WHEN_SLOW }).spawn(ON_FLOOR);
        const { linearVelocity } = game.sim.runtime.world.table;
        // Imitates a wedged body, which reports a velocity on every frame without going anywhere.
        game.app.systems.on('postUpdate', () => game.state(id) === 'dynamic' && (linearVelocity[0] = 0.3));
        expect(game.until(() => game.state(id) === 'stored')).to.be.closeTo(1.75, 0.1);
    });

    test('never stores at the top of an arc, or an instance that was put to sleep in the air', (game) => {
        const actor = game.addActor({ autoStop: { ...STORE_WHEN_SLOW, linearSpeed: 2, minStoppedTime: 0 } });
        const thrown = actor.spawn({ position: v3(0, 3, 0), linearVelocity: v3(0, 4, 0) });
        const hanging = actor.spawn({ position: v3(5, 3, 0) });
        game.instances.sleep(hanging);
        game.until(() => game.state(thrown) === 'stored');
        expect(game.at(thrown).y).to.be.closeTo(0.5, 0.15);
        expect(game.state(hanging)).to.equal('dynamic');
    });
});

describeOnEachBackend('safety rules', () => {
    const test = useGame({ floor: false });

    test('are off by default', (game) => {
        const id = game.addActor().spawn();
        game.seconds(12, 10);
        expect(game.at(id).y).to.be.below(-600);
    });

    test('the kill height removes, with its own reason', (game) => {
        const removed = game.record('instance:postremove');
        game.addActor({ safety: { limitHeight: true, killHeight: -5 } }).spawn();
        game.seconds(2);
        expect(removed.map(([, reason]) => reason)).to.deep.equal(['killY']);
        expect(removed[0][2].y).to.be.within(-5.2, -5);
    });

    test('the kill height has an action of its own, and catches instances that have no body', (game) => {
        game.sim.configureBudgets({ maxBodies: 1 });
        const actor = game.addActor({ safety: { limitHeight: true, killHeight: -5, killAction: 'store' } });
        game.addActor({ gravity: false }).spawn({ position: v3(50, 0, 0) });
        game.frames();
        const id = actor.spawn({ linearVelocity: v3(1, 0, 0) });
        game.seconds(2);
        expect(game.state(id)).to.equal('stored');
    });

    test('the longest fall counts only an unbroken one, and takes auto-stop\'s action', (game) => {
        const converted = game.record('instance:postconvert');
        const id = game.addActor({ safety: { limitFallTime: true, maxFallTime: 1 } }).spawn();
        game.seconds(0.8);
        game.instances.setLinearVelocity(id, v3(0, 0.98, 0));
        expect(game.until(() => game.state(id) === 'stored')).to.be.closeTo(1.1, 0.05);
        expect(converted[0][1]).to.equal('lost');
    });

    test('the greatest distance is from the actor, wherever that goes', (game) => {
        const removed = game.record('instance:postremove');
        const actor = game.addActor(
            { gravity: false, autoStop: { action: 'remove' }, safety: { limitDistance: true, maxDistance: 10 } },
            { position: v3(100, 0, 0) });
        const runner = actor.spawn({ position: v3(102, 0, 0), linearVelocity: v3(4, 0, 0) }), sleeper = actor.spawn();
        expect(game.until(() => !game.state(runner))).to.be.closeTo(2, 0.05);
        game.until(() => game.instances.isSleeping(sleeper));
        actor.entity.setPosition(0, 0, 0);
        game.frames();
        expect(removed.map(([id, reason]) => [id, reason])).to.deep.equal([[runner, 'lost'], [sleeper, 'lost']]);
    });
});

describeOnEachBackend('lifetimes', () => {
    const test = useGame();

    test('come from the actor, a spawn or a later call', (game) => {
        const { instances } = game, actor = game.addActor({ lifetime: { enabled: true, time: 1 } });
        const spawn = (x, options) => actor.spawn({ position: v3(x, 0.5, 0), ...options });
        const ids = [
            spawn(0),
            spawn(2, { lifetime: 0.5, lifetimeAction: 'store' }),
            spawn(4, { lifetime: Infinity }),
            spawn(6),
            spawn(8)
        ];
        instances.setLifetime(ids[3], 1.5, 'freeze');
        instances.setLifetime(ids[4], Infinity);
        const states = () => ids.map(id => game.state(id));
        game.frames(59);
        expect(states()).to.deep.equal(['dynamic', 'stored', 'dynamic', 'dynamic', 'dynamic']);
        game.frames();
        expect(states()[0]).to.equal(null);
        game.seconds(0.5);
        expect(states()).to.deep.equal([null, 'stored', 'dynamic', 'frozen', 'dynamic']);
    });

    test('run on for stored instances', (game) => {
        const removed = game.record('instance:postremove');
        game.addActor().spawn({ stored: true, lifetime: 0.5 });
        game.seconds(0.5);
        expect(removed.map(([, reason]) => reason)).to.deep.equal(['expired']);
    });

    test('slow and pause with both time scales', (game) => {
        const id = game.addActor().spawn({ position: v3(0, 50, 0), lifetime: 1 });
        game.app.timeScale = 0.5;
        physicsClockOf(game).timeScale *= 0.5;
        game.seconds(1);
        expect(game.instances.getLifetime(id)).to.be.closeTo(0.75, 1e-6);
        const { y } = game.at(id);
        for (const clock of [game.app, physicsClockOf(game)]) {
            clock.timeScale = 0;
            game.seconds(2);
            clock.timeScale = 1;
        }
        expect(game.instances.getLifetime(id)).to.be.closeTo(0.75, 1e-6);
        expect(game.at(id).y).to.equal(y);
    });

    test('shrink an instance away over its last moments, unless its lifetime is changed', (game) => {
        const id = game.addActor({ lifetime: { enabled: true, time: 1, shrinkTime: 0.5 } }).spawn({ stored: true });
        const sizeAfter = seconds => game.seconds(seconds) ?? game.drawn()[0].getScale().x;
        expect(sizeAfter(0.5)).to.be.closeTo(1, 1e-6);
        expect(sizeAfter(0.25)).to.be.closeTo(0.5, 0.01);
        expect(sizeAfter(14 / 60)).to.be.below(0.01);
        game.instances.setLifetime(id, Infinity);
        expect(sizeAfter(1)).to.equal(1);
    });
});
