import { expect } from 'chai';
import * as pc from 'playcanvas';
import { FlockManager } from '../../dist/instanced-physics.mjs';
import { weighHeap } from '../support/ammo-census.mjs';
import { loadFixedAmmo, loadWasmAmmo } from '../support/ammo.mjs';
import { addEntity, addProp, addScript, tableMeshes } from '../support/destructibles.mjs';
import { describeOnEachBackend, range, useGame, v3 } from '../support/game.mjs';

// Only the WebAssembly Ammo can scale a mesh that colliders share. The fixed-heap one is like PlayCanvas's own.
for (const [build, load] of [['WebAssembly', loadWasmAmmo], ['fixed-heap', loadFixedAmmo]]) {
    describe(`the engine's cache of collider triangles, on the ${build} Ammo`, () => {
        let weigh;
        const loadAmmo = async () => {
            const ammo = await load();
            weigh = weighHeap(ammo);
            return ammo;
        };
        const test = useGame({ loadAmmo });
        const addTable = (game, meshes, size) =>
            addProp(game, { mode: 'none' }, { meshes, position: [size * 10, 0, 0], scale: [size, size, size] });

        test('does not give a prop the size of another', (game) => {
            const meshes = tableMeshes(game.app), sizes = [1, 3, 2];
            for (const size of sizes) addTable(game, meshes, size);
            const tops = sizes.map(size => game.physics.raycastFirst(v3(size * 10, 9, 0), v3(size * 10, -1, 0)).point);
            tops.forEach(({ y }, i) => expect(y).to.be.closeTo(sizes[i], 0.02));
        });

        test('keeps a prop\'s triangles for as long as one collider has them, and no longer', (game) => {
            const blocks = range(4).map(() => {
                const meshes = tableMeshes(game.app), [first, second] = range(2).map(() => addTable(game, meshes, 1));
                first.entity.destroy();
                second.entity.remove();
                second.entity.script.destroy('destructibleComponent');
                const other = addTable(game, tableMeshes(game.app).slice(1), 2);
                game.frames();
                expect(game.physics.raycastFirst(v3(10, 9, 0), v3(10, -1, 0)).point.y).to.be.closeTo(1, 0.02);
                for (const { entity } of [second, other]) entity.destroy();
                game.frames();
                return weigh().blocks;
            });
            expect(blocks[3]).to.equal(blocks[1]);
        });
    });
}

describeOnEachBackend('the contact that Bullet\'s CCD makes ahead of a body', () => {
    const test = useGame();

    test('is reported on the surface', (game) => {
        game.addBox([0.5, 50, 0], [0.5, 50, 50]);
        const actor = game.addActor({ gravity: false }, { type: 'sphere', size: 0.4 });
        const impacts = game.record('instance:impact');
        for (const i of range(5)) actor.spawn({ position: v3(-6 - i * 0.2, 50, i * 3), linearVelocity: v3(60, 0, 0) });
        game.seconds(0.3);
        expect(impacts).to.have.length(5);
        for (const [, { point }] of impacts) expect(point.x).to.be.closeTo(0, 0.05);
    });
});

describe('what the engine and Bullet allow a game', () => {
    const test = useGame();

    test('a body may leave the world by removeCollisionObject', (game) => {
        const shelf = game.addBox([0, 4.5, 0], [1, 0.5, 1]);
        const id = game.addActor().spawn({ position: v3(0, 5.5, 0), stored: true });
        game.frames(5);
        game.physics.dynamicsWorld.removeCollisionObject(shelf.rigidbody.body);
        game.seconds(2);
        expect(game.at(id).y).to.be.closeTo(0.5, 0.02);
    });

    test('a mesh may be a strip, of half floats', (game) => {
        const mesh = new pc.Mesh(game.app.graphicsDevice);
        const corners = [-2, 1.5, -2, 0, -2, 1.5, 2, 0, 2, 1.5, -2, 0, 2, 1.5, 2, 0];
        mesh.setVertexStream(pc.SEMANTIC_POSITION, corners.map(pc.FloatPacking.float2Half), 4, 4, pc.TYPE_FLOAT16);
        mesh.update(pc.PRIMITIVE_TRISTRIP, false);
        game.addActor({ shape: 'triangleMesh', simulate: false }, { meshes: [mesh] }).spawn({ position: v3() });
        const balls = [-1, 1].map(x => game.addBall([x, 3, x], 0.5));
        game.seconds(1.5);
        for (const ball of balls) expect(ball.getPosition().y).to.be.closeTo(2, 0.05);
    });

    test('a script may be made and destroyed on one entity without end', (game) => {
        const entity = addEntity(game.app), component = entity.addComponent('script');
        const hooks = range(3).map(() => {
            addScript(entity, FlockManager, { count: 1, workers: 0 });
            component.destroy('flockManager');
            return [component.initializeAttributes, component.resolveDuplicatedEntityReferenceProperties];
        });
        expect(hooks[2]).to.have.ordered.members(hooks[0]);
        addScript(entity, FlockManager, { count: 7, workers: 0 });
        expect(entity.clone().script.flockManager.count).to.equal(7);
    });
});
