import { expect } from 'chai';
import { leaveFree, useFixedHeap } from '../../support/full-heap.mjs';
import { range, v3 } from '../../support/game.mjs';
import { makeMesh } from '../../support/meshes.mjs';
import { Bodies, LONERS, addMeshCollider, countBelow, lattice } from '../../support/tumbling.mjs';

// An abort throws out of the frame, so these tests fail by themselves if the heap runs out.
describe('a heap that is nearly full does not run out when', () => {
    const test = useFixedHeap();

    test('wide sheets land on a floor of many small colliders', (game) => {
        for (const [x, z] of lattice(400, 0.5)) game.addBox([x, 0.5, z], [0.25, 0.05, 0.25]);
        leaveFree(5);
        const sheets = new Bodies(game, 'box', LONERS);
        for (const i of range(50)) {
            sheets.spawn(v3(0, 1.5 + i * 0.001, 0), v3(9, 0.02, 9), { linearVelocity: v3(0, -15, 0) });
        }
        game.seconds(0.15, 20);
        expect(countBelow(game, sheets.ids, 0.5)).to.equal(0);
    });

    for (const [how, height] of [['start inside', 3], ['fall together into', 9.4]]) {
        test(`boxes ${how} the bounds of each of a level's many sub-meshes`, (game) => {
            const corners = [-30, 0, -30, -30, 0, -29, -29, 0, -30, 30, 9, 30, 30, 9, 29, 29, 9, 30];
            addMeshCollider(game, range(220).map(() => makeMesh(game.app, corners, range(6))));
            leaveFree(5);
            const boxes = new Bodies(game, 'box');
            for (const [x, z] of lattice(64, 1)) boxes.spawn(v3(x, height, z), 0.3);
            game.seconds(0.3, 20);
            expect(countBelow(game, boxes.ids, height - 0.2)).to.equal(64);
        });
    }
});
