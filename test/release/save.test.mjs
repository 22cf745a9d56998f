import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { range, useGame, v3 } from '../support/game.mjs';
import { buildLevel } from '../support/levels.mjs';

// `buildLevel`, a third of a second after `playLevel`. The last crate has just been broken and its entity destroyed,
// and damage waits for the third. Players have files like it, so it is never written again.
const VERSION_1 = readFileSync(new URL('save-1.bin', import.meta.url));

describe('a save of version 1', () => {
    const test = useGame({ simulation: 'fast' });

    test('opens whole', async (game) => {
        const { crates, jar, gallows, pebbles, boxes, birds } = buildLevel(game), { instances, sim } = game;
        expect(await sim.load(VERSION_1)).to.eql({ unmatched: [] });
        expect(crates.map(crate => crate.health)).to.eql([0, 70, 100, 0]);
        expect(crates[0].debris).to.not.be.empty;
        expect(jar.entity.rigidbody.type).to.equal('dynamic');
        expect(gallows.healthFraction).to.be.within(0.05, 0.5);
        expect(sim.raycastFirst(v3(-8, 0.3, -2), v3(-8, 0.3, 2)).prop).to.equal(gallows);
        expect(boxes.getHandles().map(id => sim.destruction.getInstanceHealth(id))).to.eql([75, 100, 100, 100, 100]);
        expect(birds.getAgents()).to.eql(range(20).with(3, 3 + 2 ** 20));

        const [ruby, timed] = pebbles.getHandles();
        expect(instances.getUserValue(ruby)).to.eql({ name: 'Ruby 💎', worth: [1, 2] });
        expect([game.state(ruby), instances.getColor(ruby).toString()]).to.eql(['stored', '#ff0000']);
        expect(game.at(ruby)).to.eql(v3(20, Math.fround(0.15), 0));
        expect(instances.getLifetime(timed)).to.be.closeTo(99.67, 0.02);

        expect(game.queries.overlapSphere(v3(9, 0.5, 0), 1)).to.not.be.empty;
        const hits = game.record('damage', crates[2]);
        game.frames();
        expect(hits[0][0]).to.deep.include({ amount: 5, type: 'fire', source: 'Ann', point: v3(6, 1, 0) });
    });
});
