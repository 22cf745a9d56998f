import { expect } from 'chai';
import { Game, STORE_WHEN_SLOW, range, useGame, v3 } from '../../support/game.mjs';
import { burst, countCloseBoxes, seededRandom } from '../../support/scenes.mjs';
import { slow } from '../../support/slow.mjs';

const POURING_FRAMES = 400;

/** Each reading of the clock takes a millisecond, so a budget is always spent. */
function overspend(game, frameBudgetMs) {
    let now = 0;
    game.sim.clock = () => now++;
    game.sim.configureBudgets({ frameBudgetMs });
}

/** Pours 20 cm boxes into a square pit, to a depth of about 4 m. Returns their heights in order, once they rest. */
function pour(count, frameBudgetMs) {
    const game = new Game({ simulation: 'fast' }), random = seededRandom(1), ids = [];
    overspend(game, frameBudgetMs);
    const half = Math.sqrt(count / 1250), across = () => (random() * 2 - 1) * (half - 0.2);
    for (const [x, z] of [[1, 0], [-1, 0], [0, 1], [0, -1]]) {
        game.addBox([x * (half + 1), 10, z * (half + 1)], [x ? 1 : 6, 10, z ? 1 : 6]);
    }
    const actor = game.addActor({}, { size: 0.2 });
    while (ids.length < count) {
        for (let i = 0; i < count / POURING_FRAMES; i++) {
            const position = v3(across(), 9 + random(), across());
            const angularVelocity = v3(random(), random(), random()).mulScalar(4);
            ids.push(actor.spawn({ position, angularVelocity, linearVelocity: v3(0, -4, 0) }));
        }
        game.frames();
    }
    const wasCoarse = game.sim.runtime.world.fastGroup.leastSize > 0;
    game.until(() => game.stats.awake < count / 100, 15);
    const heights = ids.map(id => game.at(id).y).sort((a, b) => a - b);
    game.destroy();
    expect(wasCoarse, 'the budget bites').to.equal(frameBudgetMs > 0);
    return heights;
}

describe('a heap that is poured under a time budget', () => {
    const test = useGame();

    for (const count of [400, 20000]) {
        test.withOwnGames(slow(`is as tall as with no budget, for ${count} pieces`, count > 400), () => {
            const [free, budgeted] = [0, 2].map(budget => pour(count, budget));
            for (const rank of [count / 2, count * 0.99]) expect(budgeted[rank] / free[rank]).to.be.within(0.8, 1.2);
            expect(budgeted[0]).to.be.above(0.08);
        });
    }
});

describe('a burst under a time budget', () => {
    const test = useGame({ simulation: 'fast', floorSize: 200 });

    test(slow('leaves no box stored inside another'), (game) => {
        overspend(game, 2);
        const { positions, rotations, velocities, angularVelocities } = burst();
        const ids = game.addActor({ autoStop: STORE_WHEN_SLOW }, { size: 0.2 })
            .spawnBatch({ positions, rotations, linearVelocities: velocities, angularVelocities });
        game.seconds(5);
        const stored = [...ids].filter(id => game.state(id) === 'stored');
        expect(stored.length).to.be.above(5000);
        expect(countCloseBoxes(stored.flatMap(id => game.at(id).toArray()), 0.15)).to.equal(0);
    });
});

describe('a box at the top of its arc, under a time budget', () => {
    const test = useGame({ simulation: 'fast' });

    /** Tosses boxes from 3 m up, in a row along Z. Returns a function that gives their greatest height at rest. */
    function toss(game, settings) {
        overspend(game, 2);
        const actor = game.addActor(settings, { size: 0.2 });
        const ids = range(100).map(i => actor.spawn({
            position: v3(0, 3, i - 50), linearVelocity: v3(0, 2 + i / 100, 0)
        }));
        return () => {
            game.frames(180);
            return Math.max(...ids.map(id => game.at(id).y));
        };
    }

    test('does not fall asleep beside a wall', (game) => {
        game.addBox([1.103, 5, 0], [1, 5, 60]);
        expect(toss(game, { autoStop: { enabled: false } })()).to.be.below(0.5);
    });

    test('is not stored on boxes that fly past beneath it', (game) => {
        const highest = toss(game, { autoStop: STORE_WHEN_SLOW }), random = seededRandom(2);
        game.addActor({ gravity: false }, { size: 0.2 }).spawnBatch({
            positions: range(4000).flatMap(i => [-0.4 - (i % 40) * 0.05, 3 + random() * 0.4, Math.floor(i / 40) - 50]),
            linearVelocities: range(4000).flatMap(() => [4, 0, 0])
        });
        expect(highest()).to.be.below(0.5);
    });
});
