import { expect } from 'chai';
import { addPrepared } from '../../support/destructibles.mjs';
import { Game, STORE_WHEN_SLOW, describeOnSolver, range, useGame, v3 } from '../../support/game.mjs';
import { pile } from '../../support/scenes.mjs';

describe('\'fast\' at 20, 60 and 144 Hz', () => {
    const test = useGame({ simulation: 'fast' });

    /** `play` gets a game, a function that runs it for some seconds, and the rate. It returns its instances. */
    function testAtEachRate(title, play) {
        test.withOwnGames(`gives the same result bit for bit, ${title}`, async () => {
            const outcomes = [];
            for (const hz of [60, 20, 144]) {
                const game = new Game({ simulation: 'fast' });
                // Steps then end well inside the frames of every rate, where rounding cannot move them to the next.
                game.frames(1, 0.001);
                const ids = await play(game, seconds => game.seconds(seconds, hz), hz);
                expect(game.stats.awake).to.equal(0);
                outcomes.push(JSON.stringify(ids.map(id => [game.at(id), game.instances.getRotation(id)])));
                game.destroy();
            }
            expect(outcomes.map(each => each === outcomes[0])).to.deep.equal([true, true, true]);
        });
    }

    function addHeap(game, properties) {
        const { positions, rotations } = pile(60);
        const actor = game.addActor({ autoStop: STORE_WHEN_SLOW, ...properties }, { size: 0.5 });
        return [...actor.spawnBatch({ positions, rotations })];
    }

    testAtEachRate('for debris that is still moving after 3 s', async (game, run) => {
        const prop = await addPrepared(game, { profile: 'glass', persistent: true }, { position: [0, 40, 0] });
        prop.break();
        run(10);
        return [...prop.debris];
    });

    testAtEachRate('for debris that breaks again as it lands', async (game, run) => {
        const placement = { position: [0, 5, 0], scale: [3, 3, 3] };
        const prop = await addPrepared(game, { profile: 'stone', persistent: true, pieces: 8 }, placement);
        prop.break();
        run(7);
        expect(prop.debris.length).to.be.above(8);
        return [...prop.debris];
    });

    testAtEachRate('when a dynamic ball rolls through a heap', (game, run) => {
        const ids = addHeap(game), ball = game.addBall([-16, 0.5, game.at(ids[20]).z], 0.5, { mass: 5000 });
        ball.rigidbody.linearVelocity = v3(8, 0, 0);
        run(3);
        expect(ball.rigidbody.linearVelocity.x).to.be.above(0);
        expect(game.stats.awake).to.be.above(0);
        ball.destroy();
        run(3);
        return ids;
    });

    testAtEachRate('after impulses, radial and at a point, on what is falling', (game, run, hz) => {
        const ids = addHeap(game);
        run(0.25);
        // A frame with no step moves only the drawn poses.
        game.frames(1, hz / 20000);
        const origin = game.at(ids[20]).round();
        expect(game.instances.applyRadialImpulse(origin, 1.5, 5, { velocityChange: true })).to.be.above(3);
        game.instances.applyImpulse(ids[20], v3(1, 0, 0), { point: origin });
        run(5);
        return ids;
    });

    testAtEachRate('when lifetimes end in a heap that is falling', (game, run, hz) => {
        const ids = addHeap(game), actions = ['remove', 'store', 'freeze', 'disable'];
        run(0.25);
        game.frames(1, hz / 20000);
        ids.slice(0, 40).forEach((id, i) => game.instances.setLifetime(id, 0.03 * i + 0.01, actions[i % 4]));
        run(5);
        expect(game.stats.totals.expirations).to.equal(40);
        return ids;
    });

    testAtEachRate('when auto-stop takes instances from under others', (game, run) => {
        const doomed = addHeap(game, { autoStop: { ...STORE_WHEN_SLOW, action: 'remove' } });
        const actor = game.addActor({}, { size: 0.4 });
        const ids = doomed.map(id => actor.spawn({ position: game.at(id).add(v3(0.1, 6, 0.1)) }));
        run(7);
        expect(doomed.filter(id => game.state(id))).to.eql([]);
        return ids;
    });

    testAtEachRate('when instances are stopped at a kill height', (game, run) => {
        const ids = addHeap(game, { safety: { limitHeight: true, killHeight: 0.3, killAction: 'freeze' } });
        run(4);
        expect(game.stats.states.frozen).to.be.above(10);
        return ids;
    });

    testAtEachRate('when calls stop or move what is tumbling', (game, run, hz) => {
        const ids = addHeap(game), { instances } = game;
        for (const id of ids) instances.setAngularVelocity(id, v3(1, 2, 3));
        run(0.25);
        game.frames(1, hz / 20000);
        instances.store(ids[3]);
        instances.freeze(ids[9]);
        instances.sleep(ids[15]);
        instances.setSimulating(ids[21], false);
        instances.teleport(ids[27], v3(0, 9, 0));
        run(5);
        return ids;
    });

    test('lets a force act through all the steps of a long frame', (game) => {
        const id = game.addActor({ mass: 2 }).spawn({ position: v3(0, 9, 0) });
        game.frames(1, 0.001);
        for (let frame = 0; frame < 20; frame++) {
            game.instances.applyForce(id, game.physics.gravity.clone().mulScalar(-2));
            game.frames(1, 1 / 20);
        }
        expect(game.at(id).y).to.be.closeTo(9, 0.005);
    });
});

describeOnSolver('a kinematic instance', () => {
    const test = useGame();

    for (const hz of [25, 45, 90]) {
        test(`that is moved at ${hz} Hz carries its load at an even speed, and arrives`, (game) => {
            const lifts = game.addActor({ simulate: false, kinematic: true }, { size: 2 });
            const lift = lifts.spawn({ position: v3(0, 1, 0) });
            const load = game.addActor({}, { size: 0.5 }).spawn({ position: v3(0, 2.25, 0) });
            game.frames(6);
            const speeds = range(hz).map((frame) => {
                game.instances.teleport(lift, v3(0, 1 + (frame + 1) / hz / 2, 0));
                game.frames(1, 1 / hz);
                return game.instances.getLinearVelocity(load).y;
            });
            for (const speed of speeds.slice(hz / 2)) expect(speed).to.be.closeTo(0.5, 0.02);
            game.seconds(1, hz);
            expect(game.at(load).y).to.be.closeTo(2.75, 0.001);
        });
    }
});
