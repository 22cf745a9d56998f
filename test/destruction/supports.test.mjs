import { expect } from 'chai';
import { loadFixedAmmo } from '../support/ammo.mjs';
import { addProp, tableMeshes } from '../support/destructibles.mjs';
import { range, useGame, v3 } from '../support/game.mjs';
import { boxMesh, makeMesh, renderAsset } from '../support/meshes.mjs';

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
        const sunk = addBlock(game, [20, 0.9, 0], { meshes, components: { collision, rigidbody: {} } });
        for (const x of [0, 20]) addBlock(game, [x, 0.5, 0]).break();
        addBlock(game, [9, 3.2, 0], { scale: [0.4, 0.4, 0.4] }).break();
        game.seconds(1);
        for (const prop of [roof, sunk]) expect(heightOf(prop)).to.be.closeTo(0, 0.05);
        expect(heightOf(table)).to.equal(3);
    });

    test('may have a sunken lid', (game) => {
        const meshes = [[[-1, 0, -1], [1, 0.5, 1]], [[-1, 0, -1], [-0.9, 1, 1]], [[0.9, 0, -1], [1, 1, 1]]]
            .map(([min, max]) => boxMesh(game.app, min, max));
        const crate = addBlock(game, [0, 0, 0], { meshes }), load = addBlock(game, [0, 1.5, 0]);
        expect(crate.entity.collision).to.include({ type: 'mesh', convexHull: false });
        crate.break();
        game.seconds(0.7);
        expect(heightOf(load)).to.be.closeTo(0.5, 0.05);
    });

    test('lets a simulated prop shatter when it goes, though one that is only dropped does not', (game) => {
        const bottle = x => addBlock(game, [x, 1.1, 0], { scale: [0.2, 0.2, 0.2] }, {
            physics: 'simulated', density: 2500, maxHealth: 10
        });
        const table = addBlock(game, [0, 0.5, 0]), [carried, dropped] = [0, 5].map(bottle);
        game.seconds(1);
        table.break();
        game.seconds(1);
        expect([carried.state, dropped.state]).to.eql(['destroyed', 'intact']);
    });

    test('has gone if it is simulated and is knocked away', (game) => {
        const crate = addBlock(game, [0, 0.5, 0], {}, { physics: 'simulated' });
        const load = addBlock(game, [0, 1.2, 0], { scale: [0.4, 0.4, 0.4] });
        game.seconds(0.5);
        expect(load.entity.rigidbody.type).to.equal('static');
        crate.entity.rigidbody.linearVelocity = v3(8, 0, 0);
        game.seconds(1);
        expect(heightOf(load)).to.be.closeTo(0.2, 0.05);
    });
});
