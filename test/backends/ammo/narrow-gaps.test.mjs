import { expect } from 'chai';
import * as pc from 'playcanvas';
import { BUILDERS, countPassing, grating } from '../../support/bars.mjs';
import { useFixedHeap } from '../../support/full-heap.mjs';
import { range, v3 } from '../../support/game.mjs';
import { boxMesh, makeMesh, renderAsset } from '../../support/meshes.mjs';
import { seededRandom } from '../../support/scenes.mjs';
import {
    Bodies, LONERS, addMeshCollider, countBelow, randomDirection, randomRotation, topSpeed
} from '../../support/tumbling.mjs';

/** Metres above the floor. */
const HEIGHT = 2;

/** A flat hull, 1 m across, that lies askew in its own space. */
function shardMesh(app) {
    const outline = [[0.5, 0], [0.1, 0.5], [-0.5, 0.3], [-0.4, -0.4], [0.2, -0.5]];
    const positions = [-0.02, 0.02].flatMap(y => outline.flatMap(([x, z]) => [x, y + x * 0.4, z]));
    return makeMesh(app, positions, [0, 1, 2, 2, 3, 4, 5, 6, 7, 7, 8, 9]);
}

/** Only the top faces of some bars. */
function addStrips(game, bars) {
    const corners = ([[x, y, z], [dx, , dz]]) => [-dx, dx].flatMap(a => [x + a, y, z - dz, x + a, y, z + dz]);
    const indices = bars.flatMap((_, i) => [0, 1, 2, 1, 3, 2].map(k => i * 4 + k));
    addMeshCollider(game, makeMesh(game.app, bars.flatMap(corners), indices));
}

/** Bars that are modelled with Z up and at another scale, on an entity that puts them right. */
function addTurnedMesh(game, bars) {
    const toModel = ([x, y, z]) => [x / 2, -z * 4, y];
    const meshes = bars.map(([center, half]) => boxMesh(game.app, ...[-1, 1].map(sign =>
        toModel(center).map((x, k) => x + sign * Math.abs(toModel(half)[k])))));
    const level = new pc.Entity('level', game.app);
    level.setEulerAngles(-90, 0, 0);
    level.setLocalScale(2, 0.25, 1);
    game.app.root.addChild(level);
    level.addComponent('collision', { type: 'mesh', renderAsset: renderAsset(game.app, meshes).id });
    level.addComponent('rigidbody');
}

function throwDown(bodies, size, speeds) {
    const random = seededRandom(3), across = () => (random() - 0.5) * size.x;
    for (const speed of speeds) {
        bodies.spawn(v3(across(), HEIGHT + 0.1 + size.x + speed / 40, across()), size, {
            rotation: randomRotation(random),
            linearVelocity: v3(0, -speed, 0),
            angularVelocity: randomDirection(random).mulScalar(5)
        });
    }
    return bodies.ids;
}

describe('a body in the engine\'s world does not pass a gap that is too narrow for it', () => {
    const test = useFixedHeap();

    const builders = { ...BUILDERS, 'strips of one sheet': addStrips, 'a turned and stretched mesh': addTurnedMesh };
    for (const [name, build] of Object.entries(builders)) {
        test(`coins, chips, shards and marbles stay on a sieve made of ${name}`, (game) => {
            build(game, grating(HEIGHT, 0.01, 0.0003, 11));
            const flat = v3(0.025, 0.002, 0.025), even = metres => v3(metres, metres, metres);
            const shard = shardMesh(game.app);
            const kinds = [['cylinder', flat], ['box', flat], [shard, even(0.03)], ['sphere', even(0.016)]];
            const ids = kinds.flatMap(([shape, size]) => throwDown(new Bodies(game, shape, LONERS), size, [0, 12, 40]));
            expect(countPassing(game, ids, HEIGHT, 0.04, 0.35)).to.equal(0);
        });

        test(`tiles stay on rails that are of one piece with the shelf beneath them, made of ${name}`, (game) => {
            const rails = [-0.1, 0.1].map(z => [[0, HEIGHT, z], [0.5, 0.003, 0.003]]);
            build(game, [...rails, [[0, HEIGHT - 0.25, 0], [1, 0.02, 1]]]);
            const tiles = new Bodies(game, 'box', LONERS);
            for (const speed of [0, 5, 12, 40]) {
                tiles.spawn(v3(0, HEIGHT + 0.3, 0), v3(0.15, 0.004, 0.3), { linearVelocity: v3(0, -speed, 0) });
            }
            expect(countPassing(game, tiles.ids, HEIGHT, 0.3, 0.5)).to.equal(0);
        });
    }

    test('plates that the first bar of a grating sends spinning are stopped by the next', (game) => {
        BUILDERS['a compound'](game, grating(HEIGHT, 0.11, 0.004, 11));
        const ids = throwDown(new Bodies(game, 'box', LONERS), v3(0.3, 0.003, 0.3), range(24).map(i => 17 + i));
        expect(countPassing(game, ids, HEIGHT, 0.5, 0.25)).to.equal(0);
    });

    test('needles that fall flat stay on wires', (game) => {
        BUILDERS.boxes(game, range(9).map(i => [[0, HEIGHT, (i - 4) * 0.006], [0.06, 0.0002, 0.0002]]));
        const needles = new Bodies(game, 'cylinder', LONERS), rotation = new pc.Quat().setFromEulerAngles(90, 0, 0);
        for (const i of range(6)) {
            needles.spawn(v3(0, HEIGHT + 0.1 + i * 0.07, i * 0.001), v3(0.002, 0.03, 0.002), { rotation });
        }
        expect(countPassing(game, needles.ids, HEIGHT, 0.03, 0.45)).to.equal(0);
    });

    for (const name of ['boxes', 'a mesh']) {
        test(`a crate does not force its way between two blocks made of ${name}`, (game) => {
            BUILDERS[name](game, [-1.3, 1.3].map(z => [[0, HEIGHT - 0.5, z], [1, 0.5, 1]]));
            const crates = new Bodies(game, 'box', LONERS);
            for (const i of range(4)) {
                crates.spawn(v3(0, HEIGHT + 0.6 + i * 0.13, 0), 0.7, { linearVelocity: v3(0, -7, 0) });
            }
            game.seconds(0.5);
            expect(countBelow(game, crates.ids, HEIGHT)).to.equal(0);
        });
    }

    test('panes land on a dynamic tray that is smaller than they are', (game) => {
        const { rigidbody } = game.addBox([0, HEIGHT, 0], [0.2, 0.005, 0.2], { type: 'dynamic', mass: 50 });
        rigidbody.linearFactor = rigidbody.angularFactor = v3();
        const panes = new Bodies(game, 'box', LONERS);
        for (const speed of [0, 5, 12, 19]) {
            panes.spawn(v3(0, HEIGHT + 0.6, 0), v3(1, 0.006, 1), { linearVelocity: v3(0, -speed, 0) });
        }
        game.seconds(0.6);
        expect(countBelow(game, panes.ids, HEIGHT)).to.equal(0);
    });

    test('coins ride a sieve that shoots up', (game) => {
        const sieve = BUILDERS['a compound'](game, grating(HEIGHT, 0.02, 0.0006, 11), { type: 'kinematic' });
        const ids = throwDown(new Bodies(game, 'cylinder', LONERS), v3(0.05, 0.002, 0.05), [0, 0, 0, 0]);
        game.seconds(0.6);
        for (let frame = 0; frame < 15; frame++) {
            sieve.translate(0, 8 / 60, 0);
            game.frames();
        }
        expect(countBelow(game, ids, HEIGHT + 1.5)).to.equal(0);
    });

    test('chips that are wedged in a sieve gather no speed', (game) => {
        BUILDERS['a compound'](game, grating(HEIGHT, 0.0094, 0.0003, 11));
        const ids = throwDown(new Bodies(game, 'box', LONERS), v3(0.025, 0.002, 0.025), range(12).fill(0));
        game.seconds(1.2);
        expect(topSpeed(game, ids)).to.be.below(1);
    });

    test('a pane is not carried off by a bullet, nor a crate held up by the bottles that it scatters', (game) => {
        const pane = new Bodies(game, 'box', { mass: 100 }).spawn(v3(0, 5, 5), v3(0.01, 1, 1));
        game.addBall([-5.3, 5, 5], 0.02, { mass: 0.01 }).rigidbody.linearVelocity = v3(200, 0, 0);
        for (const i of range(12)) {
            game.addBox([1 + i * 0.4, 0.1, (i % 3 - 1) * 0.2], [0.03, 0.1, 0.03], { type: 'dynamic', mass: 0.1 });
        }
        const crate = new Bodies(game, 'box', { mass: 100 }).spawn(v3(0, 0.5, 0), 1, { linearVelocity: v3(14, 0, 0) });
        game.seconds(0.5);
        expect(game.at(pane).x).to.be.closeTo(0, 0.05);
        expect(game.at(crate).x).to.be.above(6.2);
    });
});
