import { expect } from 'chai';
import { loadFixedAmmo } from '../../support/ammo.mjs';
import { Game, describeOnSolver, range, useGame, v3 } from '../../support/game.mjs';
import { createHeadlessApp } from '../../support/headless-app.mjs';
import { boxMesh, terrainHeight } from '../../support/meshes.mjs';
import { slow } from '../../support/slow.mjs';
import { Bodies, addMeshCollider, lattice } from '../../support/tumbling.mjs';

const vector = (x, y, z) => new globalThis.Ammo.btVector3(x, y, z);

function transformAt(position) {
    const transform = new globalThis.Ammo.btTransform();
    transform.setIdentity();
    transform.setOrigin(vector(...position));
    return transform;
}

/** Adds a body that has no entity, once the plugin is watching the world. */
function addNativeBody(game, shape, position = [0, 0, 0], mass = 0) {
    const { Ammo } = globalThis;
    game.frames();
    const state = new Ammo.btDefaultMotionState(transformAt(position));
    const body = new Ammo.btRigidBody(new Ammo.btRigidBodyConstructionInfo(mass, state, shape, vector(0, 0, 0)));
    body.setFriction(1);
    game.physics.dynamicsWorld.addRigidBody(body);
    return body;
}

/** `terrainHeight`, at points half a metre apart. */
function heightfield(side) {
    const { Ammo } = globalThis, data = Ammo._malloc(side * side * 4), place = i => (i - (side - 1) / 2) / 2;
    const heights = range(side * side).map(i => terrainHeight(place(i % side), place(Math.floor(i / side))));
    Ammo.HEAPF32.set(heights, data >> 2);
    const shape = new Ammo.btHeightfieldTerrainShape(side, side, data, 1, -1, 1, 1, 'PHY_FLOAT', false);
    shape.setLocalScaling(vector(0.5, 1, 0.5));
    return shape;
}

/** Where small boxes that are dropped on some places end, by their lowest points. */
function dropOn(game, places) {
    const boxes = new Bodies(game, 'box', { friction: 1 });
    for (const [x, z] of places) boxes.spawn(v3(x, 4, z), 0.1);
    game.seconds(2);
    return boxes.ids.map(id => game.at(id).sub(v3(0, 0.05, 0)));
}

const heightsOn = (game, places) => dropOn(game, places).map(({ y }) => Math.round(y * 100) / 100 + 0);

function expectTerrainToBear(game) {
    addNativeBody(game, heightfield(65), [0, 2, 0]);
    for (const { x, y, z } of dropOn(game, lattice(25, 5.3))) expect(y).to.be.closeTo(2 + terrainHeight(x, z), 0.01);
}

describeOnSolver('a collider that no component describes', () => {
    const test = useGame();

    test('is solid if it is a heightfield', expectTerrainToBear);

    test.withOwnGames('is solid if it was in the world before the plugin', () => {
        const { Ammo } = globalThis, app = createHeadlessApp();
        const state = new Ammo.btDefaultMotionState(transformAt([0, 1, 0]));
        const shape = new Ammo.btBoxShape(vector(2, 1, 2));
        const info = new Ammo.btRigidBodyConstructionInfo(0, state, shape, vector(0, 0, 0));
        app.systems.rigidbody.dynamicsWorld.addRigidBody(new Ammo.btRigidBody(info));
        const game = new Game({ app, simulation: test.simulation });
        expect(heightsOn(game, [[0, 0], [4, 0]])).to.eql([2, 0]);
        game.destroy();
    });

    test('is solid if it is an endless plane', (game) => {
        addNativeBody(game, new globalThis.Ammo.btStaticPlaneShape(vector(0, 1, 0), 1), [0, 1, 0]);
        expect(heightsOn(game, [[0, 0], [900, -900]])).to.eql([2, 2]);
    });

    test('has each part of a compound, and nothing between them', (game) => {
        const { Ammo } = globalThis, compound = new Ammo.btCompoundShape();
        compound.addChildShape(transformAt([-4, 0, 0]), new Ammo.btBoxShape(vector(1, 0.5, 1)));
        compound.addChildShape(transformAt([4, 0, 0]), new Ammo.btCylinderShape(vector(1, 1, 1)));
        compound.addChildShape(transformAt([8, 0, 0]), new Ammo.btSphereShape(2));
        addNativeBody(game, compound, [0, 1, 0]);
        expect(heightsOn(game, [[-4, 0], [0, 0], [4, 0], [8, 0]])).to.eql([1.5, 0, 2, 3]);
    });

    test('pushes instances if it moves', (game) => {
        const body = addNativeBody(game, new globalThis.Ammo.btBoxShape(vector(0.5, 0.5, 0.5)), [-2, 0.5, 0], 100);
        const id = new Bodies(game, 'box').spawn(v3(0, 0.1, 0), 0.2);
        body.setFriction(0);
        body.setLinearVelocity(vector(4, 0, 0));
        game.seconds(1);
        expect(game.at(id).x).to.be.within(2.4, 3);
    });

    test('is solid if its mesh has been unloaded', (game) => {
        const mesh = boxMesh(game.app, [-1, 0, -1], [1, 1, 1]);
        addMeshCollider(game, mesh, { position: [0, 1, 0] });
        mesh.destroy();
        expect(heightsOn(game, [[0, 0], [3, 0]])).to.eql([2, 0]);
    });

    test(slow('is left out with one warning if it has too many triangles'), (game, logs) => {
        const terrain = addNativeBody(game, heightfield(600), [0, 2, 0]);
        expect(heightsOn(game, [[0, 0]])).to.eql([0]);
        terrain.setFriction(0.5);
        game.step();
        expect(logs.splice(0)).to.have.length(1).and.satisfy(([line]) => line.includes('more than 600000 triangles'));
    });
});

describe('a heightfield of the Ammo that PlayCanvas ships', () => {
    useGame({ simulation: 'fast', loadAmmo: loadFixedAmmo })('is solid to the solver', expectTerrainToBear);
});
