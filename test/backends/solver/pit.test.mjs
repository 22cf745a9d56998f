import { expect } from 'chai';
import { Game, useGame, v3 } from '../../support/game.mjs';
import { seededRandom } from '../../support/scenes.mjs';
import { slow } from '../../support/slow.mjs';

const POURING_FRAMES = 400;

/** Pours 20 cm boxes into a square pit, to a depth of about 4 m. Returns their heights in order, once they rest. */
function pour(count, frameBudgetMs) {
    const game = new Game({ simulation: 'fast' }), random = seededRandom(1), ids = [];
    // Each reading takes a millisecond, so the budget is always spent.
    let now = 0;
    game.sim.clock = () => now++;
    game.sim.configureBudgets({ frameBudgetMs });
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
