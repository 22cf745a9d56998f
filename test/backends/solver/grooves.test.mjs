import { expect } from 'chai';
import { range, useGame, v3 } from '../../support/game.mjs';
import { makeMesh } from '../../support/meshes.mjs';
import { seededRandom } from '../../support/scenes.mjs';
import { Bodies, addMeshCollider, countBelow, lattice, randomRotation } from '../../support/tumbling.mjs';

const DEPTH = 0.03;

/** Slabs of 1 m, with grooves between them that are 20 cm wide. */
function pavingMesh(app, slabs) {
    const side = slabs * 3 + 1, place = i => Math.floor(i / 3) + [0, 0.1, 0.9][i % 3] - slabs / 2;
    const positions = [], indices = [];
    for (const i of range(side * side)) {
        const column = i % side, row = Math.floor(i / side);
        positions.push(place(row), row % 3 && column % 3 ? 0 : -DEPTH, place(column));
        if (row && column) indices.push(i - side - 1, i - side, i, i - side - 1, i, i - 1);
    }
    return makeMesh(app, positions, indices);
}

function shardMesh(app) {
    const positions = [-0.5, 0.5].flatMap(y => [-0.5, y, -0.3, 0.5, y, -0.3, 0, y, 0.6]);
    return makeMesh(app, positions, [0, 1, 2, 3, 5, 4, 0, 3, 1, 1, 3, 4, 1, 4, 2, 2, 4, 5, 2, 5, 0, 0, 5, 3]);
}

describe('a mesh floor with grooves', () => {
    const test = useGame({ simulation: 'fast', floor: false });

    test('holds the shards that lie on it while others hammer them', (game) => {
        addMeshCollider(game, pavingMesh(game.app, 30), { friction: 0.9 });
        const shards = new Bodies(game, shardMesh(game.app)), random = seededRandom(2);
        for (let wave = 0; wave < 4; wave++) {
            for (const [x, z] of lattice(49, 1.3)) {
                const position = v3(x + random() * 0.3, 1, z + random() * 0.3);
                const size = v3(0.3 + random() * 0.6, 0.022, 0.3 + random() * 0.6);
                shards.spawn(position, size, { rotation: randomRotation(random), linearVelocity: v3(0, -9, 0) });
            }
            game.seconds(0.7);
        }
        game.seconds(1);
        expect(countBelow(game, shards.ids, -DEPTH)).to.equal(0);
    });
});
