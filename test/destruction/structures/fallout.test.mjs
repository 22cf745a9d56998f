import { expect } from 'chai';
import { addPrepared } from '../../support/destructibles.mjs';
import { range, useGame, v3 } from '../../support/game.mjs';
import { makeMesh, renderAsset } from '../../support/meshes.mjs';
import { addStructure, addWall } from '../../support/structures.mjs';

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

describe('a structure past maxActiveFractures', () => {
    const test = useGame({ simulation: 'fast' });

    test('drops as many pieces as a scatter would, or none with no fallback', async (game) => {
        game.sim.configureBudgets({ maxActiveFractures: 1 });
        const crate = await addPrepared(game, {}, { position: [0, 30, 20] }), walls = [];
        for (const fallback of [true, false]) {
            walls.push(await addWall(game, { pieces: 30, fallback }, { position: [0, 0, walls.length * 8] }));
        }
        crate.break();
        expect(walls.map(wall => wall.break().suppressedByBudget)).to.eql([false, true]);
        const top = () => Math.max(...walls[0].debris.map(id => game.at(id).y)), start = top();
        game.seconds(1);
        expect(walls.map(({ debris }) => debris.length)).to.eql([12, 0]);
        expect(top()).to.be.below(start - 0.5);
    });
});
