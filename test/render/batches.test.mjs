import { expect } from 'chai';
import * as pc from 'playcanvas';
import { FlockManager } from '../../dist/instanced-physics.mjs';
import { addEntity, addPrepared, addScript, drawsOf } from '../support/destructibles.mjs';
import { range, useGame, v3 } from '../support/game.mjs';
import { boxMesh, verticesOf } from '../support/meshes.mjs';
import { rest } from '../support/scenes.mjs';

function inView(game) {
    for (const batch of game.batches()) batch.visibleThisFrame = false;
    game.frames();
    return game.drawn(game.batches().filter(batch => batch.visibleThisFrame)).length;
}

describe('batches', () => {
    const test = useGame();

    test('are one draw for each sub-mesh, over one buffer, with the game\'s own materials', (game) => {
        const actor = game.addActor({}, { meshes: [boxMesh(game.app), boxMesh(game.app, [0, 0, 0], [1, 1, 1])] });
        actor.spawnBatch({ positions: range(30).flatMap(i => [i * 3, 1, 0]) });
        game.frames();
        const [a, b] = game.batches();
        expect(game.batches().map(each => each.instancingCount)).to.deep.equal([30, 30]);
        expect([a.material, b.material]).to.have.ordered.members(
            actor.entity.render.meshInstances.map(each => each.material)
        );
        expect(a.instancingData.vertexBuffer).to.equal(b.instancingData.vertexBuffer);
    });

    test('have their shaders before the first spawn', (game) => {
        const actor = game.addActor(), { shaders } = game.app.graphicsDevice;
        game.frames(2);
        const count = shaders.length;
        expect(game.batches()).to.have.length(0);
        actor.spawn();
        expect([inView(game), shaders.length]).to.deep.equal([1, count]);
    });

    test('of debris and chips look no shader up at the first break', async (game) => {
        const prop = await addPrepared(game);
        game.frames(3);
        const { prototype } = pc.StandardMaterial, { getShaderVariant } = prototype;
        let lookUps = 0;
        prototype.getShaderVariant = function (...args) {
            lookUps++;
            return getShaderVariant.apply(this, args);
        };
        prop.break();
        game.frames();
        prototype.getShaderVariant = getShaderVariant;
        expect([lookUps, drawsOf(game).length, drawsOf(game, 'Chips').length]).to.deep.equal([0, 2, 1]);
    });

    test('follow their instances, not their owner', (game) => {
        const actor = game.addActor(), ids = range(3).map(i => actor.spawn({ position: v3(i * 2, 0.5, 0) }));
        expect(inView(game)).to.equal(3);
        ids.forEach((id, i) => game.instances.teleport(id, v3(200 + i * 2, 0.5, 0)));
        expect(inView(game)).to.equal(0);
        game.camera.setPosition(200, 10, 30);
        actor.entity.setPosition(-50, 20, 0);
        expect(inView(game)).to.equal(3);
        expect(game.drawn().map(matrix => Math.round(matrix.data[12]))).to.have.members([200, 202, 204]);
        expect(game.batches()[0].node.getWorldTransform().isIdentity()).to.equal(true);
    });

    test('have bounds that hold every drawn vertex', (game) => {
        const mesh = boxMesh(game.app, [1, 2, 3], [2, 5, 4]),
            actor = game.addActor({ shapeOffset: v3(2, 0, 0) }, { meshes: [mesh] });
        for (const i of range(4)) {
            actor.spawn({ position: v3(i * 20, 20, 0), scale: v3(1, i + 1, 1), angularVelocity: v3(1, 2, 3) });
        }
        for (let frame = 0; frame < 60; frame++) {
            game.frames();
            const [{ aabb }] = game.batches();
            expect(
                game
                    .drawn()
                    .flatMap(matrix => verticesOf(mesh, matrix))
                    .every(vertex => aabb.containsPoint(vertex))
            ).to.equal(true);
        }
    });

    test('of stored instances are culled by region, and cost no upload', (game) => {
        const { positions } = rest(40000);
        const ids = game.addActor({}, { size: 0.5 }).spawnBatch({ positions, stored: true });
        game.camera.camera.farClip = 40;
        game.camera.setPosition(120, 10, 140);
        expect(inView(game)).to.be.within(1, 10000);
        expect(game.drawn()).to.have.length(40000);
        game.sim.resetStats();
        game.frames(10);
        expect(game.stats.uploadedBytes).to.equal(0);
        game.instances.setColor(ids[500], pc.Color.RED);
        game.frames();
        expect(game.stats.uploadedBytes).to.equal(68);
    });

    test('split a crowded region, and go when they are empty', (game) => {
        const actor = game.addActor({}, { size: 0.1 });
        game.frames();
        game.drawOnce();
        const buffers = game.app.graphicsDevice.buffers.size;
        actor.spawnBatch({ positions: rest(10000).positions.map(value => value / 3), stored: true });
        game.frames();
        expect([game.batches().length, game.drawn().length]).to.deep.equal([4, 10000]);
        actor.clear();
        game.frames();
        expect([game.batches().length, game.app.graphicsDevice.buffers.size]).to.deep.equal([0, buffers]);
    });

    test('draw mirrored instances apart, with their faces flipped', (game) => {
        const actor = game.addActor();
        [v3(1, 2, 1), v3(-1, 1, 1), v3(-1, -1, 1)].forEach((scale, i) =>
            actor.spawn({ position: v3(i * 3, 2, 0), scale })
        );
        game.frames();
        expect(
            game.batches().map(batch => [batch.flipFacesFactor, game.drawn([batch]).map(matrix => matrix.scaleSign)])
        ).to.have.deep.members([
            [1, [1, 1]],
            [-1, [-1]]
        ]);
    });

    test('use a copy of the material for colours, which follows the game\'s and leaves it as it was', (game) => {
        const actor = game.addActor({}, { meshes: [boxMesh(game.app)] }),
            { material } = actor.entity.render.meshInstances[0];
        actor.spawn({ color: pc.Color.RED });
        game.frames();
        const copy = game.batches()[0].material;
        material.gloss = 0.125;
        material.update();
        expect(copy).to.not.equal(material);
        expect([copy.gloss, material.getShaderChunks('glsl').size]).to.deep.equal([0.125, 0]);
        actor.enabled = false;
        expect(Object.hasOwn(material, 'update')).to.equal(false);
    });

    test('follow a material that a flock uses too, whichever of the two goes first', (game) => {
        const material = new pc.StandardMaterial();
        const actor = game.addActor({ materials: [material] });
        actor.spawn({ color: pc.Color.RED });
        game.frames();
        const flock = addScript(addEntity(game.app), FlockManager, { count: 1, materials: [material] });
        actor.enabled = false;
        game.frames();
        material.gloss = 0.125;
        material.update();
        expect(game.batches().map(batch => batch.material.gloss)).to.deep.equal([0.125]);
        flock.enabled = false;
        expect(Object.hasOwn(material, 'update')).to.equal(false);
    });
});
