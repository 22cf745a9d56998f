import { expect } from 'chai';
import { addPrepared } from '../../support/destructibles.mjs';
import { useGame } from '../../support/game.mjs';
import { peakOver, topSpeed } from '../../support/tumbling.mjs';

describe('rubble under a slab that lands at 9 m/s', () => {
    const test = useGame({ simulation: 'fast' });

    for (const seed of [1, 11]) {
        test(`is squeezed out and not flung, with seed ${seed}`, async (game) => {
            const prop = await addPrepared(game, { profile: 'stone', seed, persistent: true });
            const slab = game.addBox([0, 5, 0], [1, 0.5, 1], { type: 'dynamic', mass: 5000 });
            prop.break();
            expect(peakOver(game, 240, () => topSpeed(game, prop.debris))).to.be.below(16);
            const toSlab = slab.getWorldTransform().clone().invert();
            const isInside = ({ x, y, z }) => Math.max(Math.abs(x), Math.abs(y * 2), Math.abs(z)) < 1;
            expect(prop.debris.map(id => toSlab.transformPoint(game.at(id))).filter(isInside)).to.eql([]);
            expect(prop.debris.filter(id => game.at(id).y < 0)).to.eql([]);
        });
    }
});
