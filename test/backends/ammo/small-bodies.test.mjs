import { expect } from 'chai';
import * as pc from 'playcanvas';
import { loadFixedAmmo } from '../../support/ammo.mjs';
import { addEntity } from '../../support/destructibles.mjs';
import { range, useGame, v3 } from '../../support/game.mjs';
import { boxMesh } from '../../support/meshes.mjs';
import { seededRandom } from '../../support/scenes.mjs';
import { slow } from '../../support/slow.mjs';
import {
    Bodies, FLOORS, LONERS, SHAPES, addMeshCollider, countAwake, gridMesh, lattice, peakOver, randomDirection,
    randomRotation
} from '../../support/tumbling.mjs';

const COIN = v3(0.025, 0.002, 0.025);

let fixedAmmo;
const FIXED_HEAP = { floor: false, loadAmmo: () => (fixedAmmo ??= loadFixedAmmo()) };

function addCompoundSlab(game, options) {
    const root = game.addBody({ collision: { type: 'compound' }, ...options });
    for (const x of [-0.5, 0.5]) {
        const collision = { halfExtents: v3(0.5, 0.005, 1) };
        addEntity(game.app, { parent: root, position: [x, -0.005, 0], type: null, components: { collision } });
    }
    return root;
}

function addRaft(game) {
    const { rigidbody } = addCompoundSlab(game, { type: 'dynamic', mass: 10 });
    rigidbody.linearFactor = rigidbody.angularFactor = v3();
}

/** Thin things whose tops are at y = 0. */
const TABLES = {
    'a compound': addCompoundSlab,
    'a dynamic compound': addRaft,
    'a convex mesh': game => addMeshCollider(game, boxMesh(game.app, [-1, -0.01, -1], [1, 0, 1]), { convexHull: true }),
    'a mesh': game => addMeshCollider(game, gridMesh(game.app, 8, 0.25)),
    'a box instance': game =>
        game.addActor({ simulate: false }).spawn({ position: v3(0, -0.005, 0), scale: v3(2, 0.01, 2) }),
    'a mesh instance': game =>
        game.addActor({ simulate: false, shape: 'triangleMesh' }, { meshes: [gridMesh(game.app, 8, 0.25)] }).spawn({})
};

function dropCoins(game, height) {
    const coins = new Bodies(game, 'cylinder'), random = seededRandom(1);
    for (const [x, z] of lattice(9, 0.3)) coins.spawn(v3(x, height, z), COIN, { rotation: randomRotation(random) });
    return coins;
}

describe('small bodies in the engine\'s world', () => {
    const test = useGame(FIXED_HEAP);

    for (const [name, addTable] of Object.entries(TABLES)) {
        test(`coins lie on ${name}, with two substeps in a frame`, (game) => {
            addTable(game);
            const coins = dropCoins(game, 1);
            game.seconds(1.5, 30);
            expect(Math.max(...coins.bottoms().map(Math.abs))).to.be.below(0.001);
            expect(game.stats.states.dynamic).to.equal(9);
        });
    }

    for (const [name, addLift] of Object.entries({
        'a box': game => game.addBody({
            type: 'kinematic', collision: { halfExtents: v3(1, 0.005, 1), linearOffset: v3(0, -0.005, 0) }
        }),
        'a mesh': game => addMeshCollider(game, gridMesh(game.app, 2, 1), { type: 'kinematic' })
    })) {
        test(`coins ride ${name} that rises, sinks and stops dead`, (game) => {
            const lift = addLift(game), coins = dropCoins(game, 0.05);
            game.seconds(1);
            for (const speed of [1, 0, -1, 0]) {
                range(30).forEach(() => lift.translate(0, speed / 60, 0) ?? game.frames());
            }
            expect(Math.max(...coins.bottoms().map(Math.abs))).to.be.below(0.001);
        });
    }

    test('a marble bounces off a mesh by its restitution, and reports the whole impulse', (game) => {
        FLOORS['a mesh'](game, { restitution: 1 });
        const marbles = new Bodies(game, 'sphere', { mass: 1, restitution: 0.5 });
        const id = marbles.spawn(v3(0.3, 2, 0.1), 0.01), impacts = game.record('instance:impact', marbles.actor);
        game.until(() => impacts.length > 0, 1);
        expect(impacts[0][1].impulse).to.be.closeTo(1.5 * Math.sqrt(2 * 9.81 * 2), 0.6);
        expect(peakOver(game, 30, () => game.at(id).y)).to.be.closeTo(0.5, 0.08);
    });

    test('a coin stops the engine\'s rays, fires its triggers and collision events, and pushes its bodies', (game) => {
        const floor = FLOORS['a box'](game), touches = game.record('collisionstart', floor.collision);
        const zone = addEntity(game.app, { position: [0, 0.5, 0], type: null, components: { collision: {} } });
        const entries = game.record('triggerenter', zone.collision), coins = new Bodies(game, 'cylinder');
        const id = coins.spawn(v3(0, 1.5, 0), COIN);
        game.seconds(1);
        expect([touches, entries].map(calls => calls.length > 0)).to.eql([true, true]);
        zone.destroy();
        expect(game.physics.raycastFirst(v3(0, 1, 0), v3(0, -1, 0)).entity.name).to.equal(coins.actor.entity.name);

        const target = game.addBox([0.3, 0.05, 0], [0.05, 0.05, 0.05], { type: 'dynamic', mass: 0.001, friction: 0 });
        game.instances.setLinearVelocity(id, v3(3, 0, 0));
        game.seconds(0.5);
        expect(target.getPosition().x).to.be.above(0.45);
    });

    test('a ball with no rolling friction comes to rest, and one with some stops sooner', (game) => {
        FLOORS['a box'](game);
        const ids = [0, 0.05].map((rollingFriction, i) => new Bodies(game, 'sphere', { rollingFriction })
            .spawn(v3(0, 0.1, i), 0.2, { linearVelocity: v3(1, 0, 0) }));
        game.until(() => game.frames() ?? countAwake(game, ids) === 0, 10);
        expect(game.at(ids[1]).x).to.be.below(game.at(ids[0]).x / 4);
    });

    test('cylinders of 15 cm lie still on a box that is 300 m wide', (game) => {
        game.addBox([0, -0.5, 0], [150, 0.5, 150]);
        const cans = new Bodies(game, 'cylinder'), random = seededRandom(3);
        for (const [x, z] of lattice(16, 60)) cans.spawn(v3(x, 0.45, z), 0.15, { rotation: randomRotation(random) });
        game.seconds(6);
        expect(Math.max(...cans.bottoms().map(Math.abs))).to.be.below(0.001);
        expect(countAwake(game, cans.ids)).to.equal(0);
    });

    test('no body of 5 mm to 50 cm leaves a room of triangles, at up to 1,000 m/s', (game) => {
        const room = addMeshCollider(game, boxMesh(game.app, [-2, -2, -2], [2, 2, 2]), { angles: [10, 20, 30] });
        const random = seededRandom(3), kinds = SHAPES.map(shape => new Bodies(game, shape, LONERS));
        const ids = range(60).map(i => kinds[i % 5].spawn(randomDirection(random), 0.005 * 100 ** random(), {
            rotation: randomRotation(random),
            linearVelocity: randomDirection(random).mulScalar(1000 ** random())
        }));
        game.seconds(1);
        const toRoom = new pc.Mat4().invert(room.getWorldTransform());
        const coordinates = ids.flatMap(id => toRoom.transformPoint(game.at(id)).toArray());
        expect(Math.max(...coordinates.map(Math.abs))).to.be.below(2.005);
    });
});

describe('more boxes than the engine\'s world has bodies for', () => {
    const test = useGame({ ...FIXED_HEAP, floor: true });

    test(slow('the last 1,600 of 18,000 land from 5 m up'), (game) => {
        const positions = lattice(18000, 1).flatMap(([x, z], i) => [x, i < 16400 ? 0.25 : 5, z]);
        const ids = game.addActor({}, { size: 0.5 }).spawnBatch({ positions });
        game.seconds(1.2, 15);
        expect([...ids].filter(id => !(Math.abs(game.at(id).y - 0.25) < 0.01))).to.have.length(0);
    });
});
