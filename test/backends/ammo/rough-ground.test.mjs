import { expect } from 'chai';
import { addPrepared } from '../../support/destructibles.mjs';
import { useFixedHeap } from '../../support/full-heap.mjs';
import { v3 } from '../../support/game.mjs';
import { seededRandom } from '../../support/scenes.mjs';
import { slow } from '../../support/slow.mjs';
import {
    Bodies, addMeshCollider, countAwake, countBelow, gridMesh, lattice, randomRotation
} from '../../support/tumbling.mjs';

const SHELL = v3(0.01, 0.045, 0.01);

describe('small bodies in the engine\'s world', () => {
    const test = useFixedHeap({ floor: false });

    test(slow('come to rest on a rough mesh, among shards that are stored and revived'), async (game) => {
        const random = seededRandom(1);
        addMeshCollider(game, gridMesh(game.app, 24, 0.25, () => random() * 0.06));
        const jar = await addPrepared(game, { profile: 'glass', pieces: 20, debrisLifetime: 60 },
            { type: 'cylinder', scale: [0.08, 0.3, 0.08], position: [0, 0.5, 0] });
        jar.break();
        const ids = [...jar.debris];
        for (const [shape, size, height] of [['cylinder', SHELL, 0.2], ['hull', 0.05, 0.8]]) {
            const bodies = new Bodies(game, shape);
            for (const [x, z] of lattice(16, 0.12)) {
                ids.push(bodies.spawn(v3(x, height, z), size, { rotation: randomRotation(random) }));
            }
        }
        game.seconds(1);
        game.until(() => countAwake(game, ids) === 0, 4);
        expect(countBelow(game, ids, 0)).to.equal(0);
    });

    test('roll on when they are nudged, however long they have lain still', (game) => {
        game.addBox([0, -1, 0], [5, 1, 5]);
        const marble = new Bodies(game, 'sphere').spawn(v3(0, 0.01, 0), 0.02);
        game.seconds(2);
        game.instances.setLinearVelocity(marble, v3(0.35, 0, 0));
        game.seconds(1);
        expect(game.at(marble).x).to.be.above(0.07);
    });
});
