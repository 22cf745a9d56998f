import { expect } from 'chai';
import { BUILDERS, countPassing, grating } from '../../support/bars.mjs';
import { leaveFree, useFixedHeap } from '../../support/full-heap.mjs';
import { range, v3 } from '../../support/game.mjs';
import { seededRandom } from '../../support/scenes.mjs';
import { Bodies, LONERS, addMeshCollider, countBelow, gridMesh, lattice } from '../../support/tumbling.mjs';

/** Metres above the floor. */
const HEIGHT = 2;

/** A static body of boxes, given as `[center, halfExtents]`, that no component describes. */
function addNativeBars({ physics }, bars) {
    const { Ammo } = globalThis, compound = new Ammo.btCompoundShape(), transform = new Ammo.btTransform();
    transform.setIdentity();
    for (const [center, half] of bars) {
        transform.setOrigin(new Ammo.btVector3(...center));
        compound.addChildShape(transform, new Ammo.btBoxShape(new Ammo.btVector3(...half)));
    }
    physics.dynamicsWorld.addRigidBody(new Ammo.btRigidBody(new Ammo.btRigidBodyConstructionInfo(0, 0, compound)));
}

function spawnBars(game, bars, properties) {
    const actor = game.addActor(properties);
    return bars.map(([center, half]) => actor.spawn({ position: v3(...center), scale: v3(...half).mulScalar(2) }));
}

function throwBalls(game) {
    const balls = new Bodies(game, 'sphere', LONERS);
    for (const i of range(12)) balls.spawn(v3(0, HEIGHT + 0.5, 0), 0.08, { linearVelocity: v3(0, -7 - i, 0) });
    return balls.ids;
}

function dropPanes(game) {
    const panes = new Bodies(game, 'box', LONERS);
    for (const i of range(8)) {
        panes.spawn(v3(0.05, HEIGHT + 0.3, 0.05), v3(0.4, 0.006, 0.4), { linearVelocity: v3(0, -3 - i * 2, 0) });
    }
    return panes.ids;
}

describe('a body in the engine\'s world is stopped by', () => {
    const test = useFixedHeap(), SHELF = [[[0, HEIGHT, 0], [1, 0.02, 1]]];

    const scenery = {
        static: (game, bars) => spawnBars(game, bars, { simulate: false }),
        kinematic: (game, bars) => spawnBars(game, bars, { simulate: false, kinematic: true }),
        frozen: (game, bars) => spawnBars(game, bars).forEach(id => game.instances.freeze(id))
    };
    for (const [name, build] of Object.entries(scenery)) {
        test(`a shelf that is a ${name} instance, at 20 Hz`, (game) => {
            build(game, SHELF);
            const ids = throwBalls(game);
            game.seconds(0.3, 20);
            expect(countBelow(game, ids, HEIGHT)).to.equal(0);
        });
    }

    test('a shelf of instances where it is now, and not where it was or once it has gone', (game) => {
        const [shelf] = spawnBars(game, [[[9, HEIGHT, 0], [1, 0.02, 1]]], { simulate: false });
        const countLost = (change) => {
            game.frames();
            change();
            const ids = throwBalls(game);
            game.seconds(0.3);
            return countBelow(game, ids, HEIGHT);
        };
        expect(countLost(() => game.instances.teleport(shelf, v3(0, HEIGHT, 0)))).to.equal(0);
        expect(countLost(() => game.instances.remove(shelf))).to.equal(12);
    });

    for (const [name, build] of Object.entries({ 'of instances': scenery.static, 'made in Ammo': addNativeBars })) {
        test(`a grating ${name}, which its centre misses`, (game) => {
            build(game, grating(HEIGHT, 0.1, 0.004, 9));
            expect(countPassing(game, dropPanes(game), HEIGHT, 0.4, 0.3)).to.equal(0);
        });
    }

    test('the top of a dynamic table that Bullet pushes out of the floor, after a hard landing', (game) => {
        const parts = [[[0, 0, 0], [1, 0.5, 1]], [[0, 1, 0], [1, 0.01, 1]]], linearVelocity = v3(0, -3, 0);
        const { rigidbody } = BUILDERS['a compound'](game, parts, { type: 'dynamic', mass: 500 });
        rigidbody.teleport(0, 0.3, 0);
        rigidbody.linearVelocity = linearVelocity;
        const dice = new Bodies(game, 'box');
        for (const [x, z] of lattice(9, 0.3)) dice.spawn(v3(x, 1.35, z), 0.02, { linearVelocity });
        game.seconds(0.5);
        expect(countBelow(game, dice.ids, 1.5)).to.equal(0);
    });
});

describe('a large mesh collider', () => {
    useFixedHeap()('is read when an actor starts, and not when the first body comes near', (game) => {
        const mesh = gridMesh(game.app, 8, 1, () => HEIGHT), { vertexBuffer } = mesh, { lock } = vertexBuffer;
        let reads = 0;
        addMeshCollider(game, mesh);
        vertexBuffer.lock = () => ++reads && lock.call(vertexBuffer);
        game.frames();
        expect(reads).to.equal(0);
        game.addActor();
        game.frames();
        expect(reads).to.equal(1);
        throwBalls(game);
        game.frames(6);
        expect(reads).to.equal(1);
    });
});

describe('a body in the engine\'s world under weak gravity', () => {
    useFixedHeap()('does not fall asleep in the air, and does on the floor', (game) => {
        game.physics.gravity.set(0, -0.1, 0);
        const id = game.addActor().spawn({ position: v3(0, 1, 0) });
        game.seconds(7, 20);
        expect(game.at(id).y).to.be.closeTo(0.5, 0.01);
        expect(game.instances.isSleeping(id)).to.equal(true);
    });
});

describe('kinematic instances that are driven into one place', () => {
    useFixedHeap()('do not run out a 64 MB heap, and get their bodies back when they part', (game, logs) => {
        const actor = game.addActor({ simulate: false, kinematic: true }, { size: 0.5 }), random = seededRandom(1);
        const places = lattice(200, 1.5).map(([x, z]) => v3(x, HEIGHT, z));
        const ids = places.map(position => actor.spawn({ position }));
        game.frames(2);
        leaveFree(5);
        for (const id of ids) game.instances.teleport(id, v3(random(), 3 + random(), random()).mulScalar(0.7));
        game.frames(3);
        expect(logs.splice(0)).to.have.length(1).and.satisfy(([line]) => line.includes('heap is full'));
        ids.forEach((id, i) => game.instances.teleport(id, places[i]));
        game.until(() => game.stats.states.disabled === ids.length, 2);
    });
});
