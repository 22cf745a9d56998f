import { expect } from 'chai';
import { range, useGame, v3 } from '../../support/game.mjs';
import { makeMesh, renderAsset } from '../../support/meshes.mjs';
import { addStructure } from '../../support/structures.mjs';

describe('a structure on a floor that has no thickness', () => {
    const test = useGame({ floor: false, simulation: 'fast' });

    test('loses no piece through it, when shots come from above at its foot', async (game) => {
        const mesh = makeMesh(game.app, [-50, 0, -50, -50, 0, 50, 50, 0, 50, 50, 0, -50], [0, 1, 2, 0, 2, 3]);
        game.addBody({ collision: { type: 'mesh', renderAsset: renderAsset(game.app, [mesh]).id } });
        const block = await addStructure(game, [[[-4, 0, -1], [4, 3, 1]]], { pieces: 100 });
        for (const i of range(8)) block.applyDamage(12, { point: v3(i - 3.5, 0.3, 1), impulse: v3(0, -20, -20) });
        game.seconds(0.5);
        expect(block.debris.length).to.be.above(15);
        expect(block.debris.filter(id => game.at(id).y < 0)).to.eql([]);
    });
});
