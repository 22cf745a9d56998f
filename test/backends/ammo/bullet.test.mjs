import { expect } from 'chai';
import { STORE_WHEN_SLOW, describeOnEachBackend, range, useGame, v3 } from '../../support/game.mjs';

describe('Bullet\'s list of manifolds', () => {
    const test = useGame();

    test('a collision listener that destroys an entity ends no other contact', (game) => {
        const doomed = game.addBall([-10, 0.5, 0], 0.5);
        game.frames(5);
        const witness = game.addBall([-20, 0.5, 0], 0.5);
        game.frames(5);
        game.addActor().spawnBatch({ positions: range(3).flatMap(i => [i * 2, 0.5, 0]) });
        game.frames(5);
        const last = game.addBall([-30, 0.5, 0], 0.5), ended = game.record('collisionend', last.collision);
        game.frames(5);
        witness.collision.once('contact', () => doomed.destroy());
        game.frames(3);
        expect(doomed.parent).to.equal(null);
        expect(ended).to.have.length(0);
    });

    test('a new body at the address of a removed fast body inherits none of its contacts', (game) => {
        const actor = game.addActor({ ccd: { mode: 'all' }, autoStop: { ...STORE_WHEN_SLOW, minStoppedTime: 0 } });
        const noSubstep = 1 / 600;
        actor.spawn({ position: v3(50, 900, 0), linearVelocity: v3(0, 5, 0) });
        // Whether an address is used again depends on the state of the heap, so this takes several goes.
        for (const i of range(12)) {
            const fast = actor.spawn({ position: v3(0, 1 + i / 5, 0), linearVelocity: v3(0, -200, 0) });
            game.frames();
            game.frames(1, noSubstep);
            game.instances.remove(fast);
            const id = actor.spawn({ position: v3(20 + i * 2, 9, 0) });
            game.frames(3, noSubstep);
            expect(game.state(id)).to.equal('dynamic');
        }
    });

    test('a static body gets no collision event from the static proxies of rubble', (game) => {
        const touched = game.record('collisionstart', game.floor.collision);
        game.addActor().spawn({ position: v3(0, 0.49, 0), stored: true });
        game.addBall([0, 1.6, 0], 0.5);
        game.frames(10);
        expect(game.stats.solidBodies).to.equal(1);
        expect(touched).to.have.length(0);
    });
});

describeOnEachBackend('Bullet\'s islands', () => {
    const test = useGame();

    test('an instance put to sleep in the air is not left there after something has brushed by', (game) => {
        const actor = game.addActor({ autoStop: { ...STORE_WHEN_SLOW, condition: 'sleep' } });
        const hanging = actor.spawn({ position: v3(0, 5, 0) });
        game.instances.sleep(hanging);
        game.frames(5);
        game.addActor({ gravity: false }).spawn({ position: v3(-5, 5, 1.02), linearVelocity: v3(120, 0, 0) });
        game.seconds(6);
        expect(game.at(hanging).y).to.be.closeTo(0.5, 0.02);
    });

    test('a parked kinematic instance lets its load fall asleep, and carries it when it moves again', (game) => {
        const lift = game.addActor({ simulate: false, kinematic: true }, { size: 3 }).spawn({ position: v3(0, 2, 0) });
        const load = game.addActor().spawn({ position: v3(0, 4, 0) });
        game.until(() => game.instances.isSleeping(load), 6);
        for (const i of range(240)) {
            game.instances.teleport(lift, v3(i / 240, 2, 0));
            game.frames();
        }
        expect(game.at(load).x).to.be.closeTo(1, 0.05);
    });

    test.sharedOnly('a kinematic entity keeps its load awake, so only auto-stop by velocity stops the load', (game) => {
        game.addBox([0, 1, 0], [3, 0.5, 3], { type: 'kinematic' });
        const ids = ['sleep', 'velocity'].map((condition, i) =>
            game.addActor({ autoStop: { enabled: true, condition } }).spawn({ position: v3(i * 2, 2, 0) }));
        game.seconds(6);
        expect(ids.map(id => game.state(id))).to.deep.equal(['dynamic', 'stored']);
    });
});
