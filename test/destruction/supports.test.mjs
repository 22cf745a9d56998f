import { expect } from 'chai';
import { loadFixedAmmo } from '../support/ammo.mjs';
import { addProp, tableMeshes } from '../support/destructibles.mjs';
import { range, useGame } from '../support/game.mjs';
import { makeMesh, renderAsset } from '../support/meshes.mjs';

let ammo;
const heightOf = prop => prop.entity.getPosition().y;
const addBlock = (game, position, options, properties) =>
    addProp(game, { mode: 'none', maxHealth: 1e4, ...properties }, { position, ...options });

describe('what a prop rests on', () => {
    const test = useGame({ loadAmmo: () => (ammo ??= loadFixedAmmo()) });

    test('may be under a model with no underside, but not between its legs', (game) => {
        const corners = [[-2, -2], [-2, 2], [2, 2], [2, -2]].flatMap(([x, z]) => [x, 0, z]);
        const meshes = [makeMesh(game.app, [...corners, 0, 1, 0], range(4).flatMap(i => [i, (i + 1) % 4, 4]))];
        const collision = { type: 'mesh', renderAsset: renderAsset(game.app, meshes).id };
        const roof = addBlock(game, [0, 1, 0], { meshes, components: { collision, rigidbody: {} } });
        const table = addBlock(game, [9, 3, 0], { meshes: tableMeshes(game.app) });
        addBlock(game, [0, 0.5, 0]).break();
        addBlock(game, [9, 3.2, 0], { scale: [0.4, 0.4, 0.4] }).break();
        game.seconds(1);
        expect(heightOf(roof)).to.be.closeTo(0, 0.05);
        expect(heightOf(table)).to.equal(3);
    });
});
