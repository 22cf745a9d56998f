import { expect } from 'chai';
import { addEntity } from '../support/destructibles.mjs';
import { useFixedHeap } from '../support/full-heap.mjs';
import { range, v3 } from '../support/game.mjs';
import { slow } from '../support/slow.mjs';

/** One layer of stored cubes, from the origin along X and Z. */
function layBed(game, width, size) {
    const side = Math.round(width / size);
    const positions = range(side * side).flatMap(i => [i % side, 0, Math.floor(i / side)].map(n => (n + 0.5) * size));
    game.addActor({}, { size }).spawnBatch({ positions, stored: true });
}

function putDown(game, count, height, add) {
    const side = Math.ceil(Math.sqrt(count));
    return range(count).map(i => add([i % side * 2.3 + 1.2, height + 0.02, Math.floor(i / side) * 2.3 + 1.2], i));
}

/** The lowest that any of the entities gets within a time. One that sinks can revive the rubble, and be thrown out. */
function lowestWithin(game, seconds, entities) {
    return Math.min(...range(seconds * 60).flatMap(() => game.frames() ?? entities.map(each => each.getPosition().y)));
}

describe('the game\'s bodies do not sink into rubble', () => {
    const test = useFixedHeap();
    const crateIn = game => position => game.addBox(position, [0.5, 0.5, 0.5], { type: 'dynamic', mass: 20 });

    test(slow('when 64 crates are put down on a bed of 20 cm bricks'), (game) => {
        layBed(game, 19, 0.2);
        const crates = putDown(game, 64, 0.7, crateIn(game));
        expect(lowestWithin(game, 0.5, crates)).to.be.closeTo(0.7, 0.01);
        expect(game.stats.solidBodies).to.be.below(4096 + 64 * 12);
    });

    test('with no proxy to spare, and a few of 400 stones bear each', (game) => {
        game.sim.configureBudgets({ maxSolidBodies: 1, maxBodies: 1 });
        layBed(game, 4.6, 0.05);
        const bodies = putDown(game, 4, 0.55, (position, i) =>
            (i % 2 === 0 ? crateIn(game)(position) : game.addBall(position, 0.5)));
        expect(lowestWithin(game, 0.5, bodies)).to.be.closeTo(0.55, 0.01);
        expect(game.stats.solidBodies).to.be.below(4 * 20);
    });

    test('when a barrel drops a centimetre on a few bearers, which it does not revive', (game) => {
        game.sim.configureBudgets({ maxSolidBodies: 1 });
        layBed(game, 2, 0.1);
        const collision = { type: 'cylinder', radius: 0.4, height: 1 };
        const barrel = game.addBody({ position: [1, 0.61, 1], collision, type: 'dynamic', mass: 40 });
        expect(lowestWithin(game, 0.5, [barrel])).to.be.closeTo(0.6, 0.01);
        expect(game.stats.states.stored).to.equal(400);
    });

    test('when a compound stands on two runners, and a few of 900 stones bear it', (game) => {
        game.sim.configureBudgets({ maxSolidBodies: 1 });
        layBed(game, 1.5, 0.05);
        const options = { collision: { type: 'compound' }, type: 'dynamic', mass: 30, angles: [0, 30, 0] };
        const parent = game.addBody({ position: [0.75, 0.36, 0.75], ...options });
        for (const x of [-0.4, 0.4]) {
            const collision = { halfExtents: v3(0.1, 0.1, 0.5) };
            addEntity(game.app, { parent, position: [x, -0.2, 0], type: null, components: { collision } });
        }
        expect(lowestWithin(game, 0.5, [parent])).to.be.closeTo(0.35, 0.01);
        expect(game.stats.solidBodies).to.be.below(30);
    });
});
