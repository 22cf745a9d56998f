import { expect } from 'chai';
import { BUILDERS, countPassing, grating } from '../../support/bars.mjs';
import { useFixedHeap } from '../../support/full-heap.mjs';
import { range, v3 } from '../../support/game.mjs';
import { seededRandom } from '../../support/scenes.mjs';
import {
    Bodies, LONERS, addMeshCollider, countAwake, countBelow, gridMesh, randomDirection, randomRotation
} from '../../support/tumbling.mjs';

/** Metres above the floor. */
const HEIGHT = 2;

const RAILS = [-0.3, 0.3].map(z => [[0, HEIGHT, z], [2, 0.01, 0.01]]);
const GRATING = grating(HEIGHT, 0.3, 0.01, 15);

describe('bodies in the engine\'s world, on colliders that are not flat', () => {
    const test = useFixedHeap();

    for (const [name, build] of Object.entries(BUILDERS)) {
        test(`panes of any thickness land on two rails that their centres miss, made of ${name}`, (game) => {
            build(game, RAILS);
            const panes = new Bodies(game, 'box', LONERS);
            for (const thickness of [0.006, 0.02, 0.1]) {
                for (const drop of [0.3, 1, 3]) panes.spawn(v3(0, HEIGHT + drop, 0), v3(1, thickness, 1));
            }
            game.seconds(1.2);
            expect(countBelow(game, panes.ids, HEIGHT)).to.equal(0);
        });

        test(`tumbling discs do not pass a grating, made of ${name}`, (game) => {
            build(game, GRATING);
            const discs = new Bodies(game, 'cylinder', LONERS), random = seededRandom(3);
            for (const speed of [0, 0, 12, 12, 40, 40]) {
                discs.spawn(v3(random() - 0.5, HEIGHT + 1, random() - 0.5), v3(0.8, 0.02, 0.8), {
                    rotation: randomRotation(random),
                    linearVelocity: v3(0, -speed, 0),
                    angularVelocity: randomDirection(random).mulScalar(5)
                });
            }
            expect(countPassing(game, discs.ids, HEIGHT, 1.8, 0.8)).to.equal(0);
        });
    }

    test('a crate does not squeeze between two rails that its edges meet', (game) => {
        BUILDERS.boxes(game, RAILS);
        const crates = new Bodies(game, 'box', LONERS);
        for (const speed of [7, 10, 19]) crates.spawn(v3(0, HEIGHT + 1, 0), 0.7, { linearVelocity: v3(0, -speed, 0) });
        game.seconds(0.5);
        expect(countBelow(game, crates.ids, HEIGHT)).to.equal(0);
    });

    for (const [shape, size] of [['cylinder', v3(0.025, 0.002, 0.025)], ['box', 0.02]]) {
        for (const slope of [0.5, 1]) {
            test(`a small ${shape} rests in a groove whose walls have a slope of ${slope}`, (game) => {
                addMeshCollider(game, gridMesh(game.app, 2, 1, x => HEIGHT + Math.abs(x) * slope));
                const bodies = new Bodies(game, shape), random = seededRandom(2);
                for (const i of range(5)) {
                    bodies.spawn(v3(0, HEIGHT + 0.2, i * 0.3 - 0.6), size, { rotation: randomRotation(random) });
                }
                game.seconds(3);
                expect(countAwake(game, bodies.ids)).to.equal(0);
                for (const side of [-1, 1]) {
                    const inward = v3(side * slope, -1, 0).normalize();
                    const depths = bodies.ids.map(id => bodies.extentOf(id)(inward) - inward.y * HEIGHT);
                    expect(Math.max(...depths)).to.be.below(0.001);
                }
            });
        }
    }
});
