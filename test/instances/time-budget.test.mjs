import { expect } from 'chai';
import { duringStep } from '../support/engine.mjs';
import { Game, STORE_WHEN_SLOW, range, useGame, v3 } from '../support/game.mjs';
import { burst, pile } from '../support/scenes.mjs';

/** A clock that moves only during Bullet's step, by `cost.perBody` milliseconds for each awake body. */
function useFakeClock(game, perBody) {
    const cost = { perBody };
    let now = 0;
    game.sim.clock = () => now;
    duringStep(game, () => (now += game.stats.awake * cost.perBody));
    return cost;
}

/** Weightless boxes that spin in place for ever. */
function spinners(game, count, center, size = 1) {
    return [
        ...game.addActor({ gravity: false }, { size: size * 0.2 }).spawnBatch({
            positions: range(count).flatMap(i => [
                center.x + (i % 10) - 4.5,
                center.y + (Math.floor(i / 10) % 10) - 4.5,
                center.z + Math.floor(i / 100)
            ]),
            angularVelocities: range(count).flatMap(() => [0, 3, 0])
        })
    ];
}

function sample(game, frames) {
    return range(frames).map(() => game.frames() ?? game.stats);
}

describe('frameBudgetMs', () => {
    const test = useGame();
    const withBodies = (game, ids) => ids.filter(id => game.state(id) === 'dynamic').length;

    test('steers the time toward the budget, follows changes of cost, and does not oscillate', (game) => {
        const cost = useFakeClock(game, 0.02);
        game.sim.configureBudgets({ frameBudgetMs: 5 });
        spinners(game, 1500, v3(0, 10, 0));
        for (const perBody of [0.02, 0.08, 0.01]) {
            cost.perBody = perBody;
            game.seconds(1.5);
            const stats = sample(game, 90), times = stats.map(({ time }) => time.total);
            expect(Math.min(...times)).to.be.above(3.5);
            expect(Math.max(...times)).to.be.at.most(5);
            expect(Math.max(...times) - Math.min(...times)).to.be.below(0.1);
            expect(stats.at(-1).awake + stats.at(-1).flying).to.equal(1500);
        }
    });

    test('counts only the instances\' share of a step', (game) => {
        let now = 0;
        game.sim.clock = () => now;
        duringStep(game, () => (now += 8));
        for (const i of range(30)) game.addBall([i * 2, 100, 50], 0.5);
        spinners(game, 10, v3(0, 10, 0));
        game.frames(3);
        expect(game.stats.time.step).to.equal(2);
    });

    for (const [quality, better, worse, size] of [
        ['near the camera', v3(0, 10, 10), v3(0, 10, -150), 1],
        ['in view', v3(0, 10, 0), v3(0, 10, 60), 1],
        ['large', v3(-6, 10, 0), v3(6, 10, 0), 0.2]
    ]) {
        test(`gives bodies to what is ${quality}, even if it comes later`, (game) => {
            useFakeClock(game, 0.05);
            game.sim.configureBudgets({ frameBudgetMs: 5 });
            game.camera.lookAt(0, 10, 0);
            const others = spinners(game, 200, worse, size);
            game.seconds(1);
            expect(withBodies(game, others)).to.be.above(70);
            const favoured = spinners(game, 200, better);
            game.seconds(1);
            expect([withBodies(game, favoured) > 70, withBodies(game, others)]).to.deep.equal([true, 0]);
        });
    }

    test('gives bodies first to what the game is about to push', (game) => {
        useFakeClock(game, 0.05);
        game.sim.configureBudgets({ frameBudgetMs: 2 });
        spinners(game, 200, v3(0, 10, 10));
        const far = spinners(game, 10, v3(0, 14.5, -100));
        game.seconds(1);
        expect(withBodies(game, far)).to.equal(0);
        const blade = game.addBox([0, 10, -102], [6, 1, 0.2], { type: 'kinematic' });
        for (let frame = 0; frame < 10; frame++) game.frames() ?? blade.translate(0, 0, 0.01);
        expect(withBodies(game, far)).to.equal(10);
    });

    test('stops more eagerly under load, and recovers when it passes', (game) => {
        useFakeClock(game, 0.05);
        game.sim.configureBudgets({ frameBudgetMs: 5 });
        const actor = game.addActor({ autoStop: { ...STORE_WHEN_SLOW, minStoppedTime: 1 } });
        const timeToStop = (x) => {
            const id = actor.spawn({ position: v3(x, 0.5, 20), linearVelocity: v3(0, 0.01, 0) });
            return game.until(() => game.state(id) === 'stored');
        };
        const load = spinners(game, 1000, v3(0, 10, -200));
        game.seconds(2);
        expect(timeToStop(0)).to.be.below(0.6);
        for (const id of load.slice(20)) game.instances.remove(id);
        game.seconds(3);
        expect(game.stats).to.include({ awake: 20, flying: 0 });
        expect(timeToStop(3)).to.be.closeTo(1, 0.1);
    });

    test('a pile that is too costly for the budget still ends as a heap', (game) => {
        useFakeClock(game, 0.05);
        game.sim.configureBudgets({ frameBudgetMs: 5 });
        const { positions, rotations } = pile(600);
        const ids = [
            ...game.addActor({ mass: 1, autoStop: STORE_WHEN_SLOW }, { size: 0.5 }).spawnBatch({ positions, rotations })
        ];
        game.until(() => expect(game.stats.time.total).to.be.below(12) && game.stats.states.stored === 600, 30);
        expect(ids.filter(id => game.at(id).y < 0.2 || game.at(id).y > 2)).to.deep.equal([]);
    });

    test.withOwnGames('at 0, the same calls give the same result bit for bit, whatever the clock says', () => {
        const run = (clock) => {
            const game = new Game(), { positions, rotations, velocities } = burst(400);
            game.sim.clock = clock;
            const actor = game.addActor({ mass: 1, autoStop: STORE_WHEN_SLOW }, { size: 0.3 });
            const ids = [
                ...actor.spawnBatch({ positions, rotations, linearVelocities: velocities.map(value => value / 6) })
            ];
            const history = range(8).map((round) => {
                game.frames(40, round % 2 ? 1 / 45 : 1 / 60);
                game.instances.applyRadialImpulse(v3(round - 4, 0, 0), 1.5, 4);
                game.instances.remove(ids.pop());
                return ids.map(id => [game.state(id), game.at(id).toArray(), game.instances.getRotation(id).toArray()]);
            });
            game.destroy();
            return JSON.stringify(history);
        };
        let now = 0;
        expect(run(() => 0) === run(() => (now += 50))).to.equal(true);
    });
});
