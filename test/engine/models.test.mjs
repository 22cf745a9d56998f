import { expect } from 'chai';
import * as pc from 'playcanvas';
import { DestructibleComponent, FlockManager, InstancedPhysicsActor } from '../../dist/instanced-physics.mjs';
import { loadFixedAmmo } from '../support/ammo.mjs';
import { addEntity, addPrepared, addScript, drawsOf } from '../support/destructibles.mjs';
import { range, useGame, v3 } from '../support/game.mjs';
import { boxMesh } from '../support/meshes.mjs';

const TINT = 'material_diffuse';
const tintOf = meshInstance => meshInstance.getParameter(TINT)?.data;

describe('an entity\'s model', () => {
    const test = useGame({ loadAmmo: loadFixedAmmo });

    /** A cube on the floor, and a hidden cube above it. */
    function addHalfHidden({ app }) {
        const entity = addEntity(app);
        addEntity(app, { parent: entity, position: [0, 2, 0] }).render.meshInstances[0].visible = false;
        return entity;
    }

    test('has no hidden part in a prop\'s collider or pieces', async (game) => {
        const prop = addScript(addHalfHidden(game), DestructibleComponent);
        await prop.prepare();
        expect(game.physics.raycastFirst(v3(0, 9, 0), v3(0, -1, 0)).point.y).to.be.closeTo(1, 0.05);
        prop.break();
        expect(Math.max(...prop.debris.map(id => game.at(id).y))).to.be.below(1);
    });

    test('has no hidden part in an instance\'s shape', (game) => {
        const actor = addScript(addHalfHidden(game), InstancedPhysicsActor, { includeChildren: true });
        actor.spawn();
        game.frames(2);
        expect(game.physics.raycastFirst(v3(0, 9, 0), v3(0, -1, 0)).point.y).to.be.closeTo(1, 0.05);
    });

    test('is whole if all of it is hidden, and keeps its slots in `materials` if some is', (game) => {
        const materials = range(2).map(() => new pc.StandardMaterial());
        const drawnWith = (hidden) => {
            const entity = addEntity(game.app, { meshes: range(2).map(() => boxMesh(game.app)) });
            for (const i of hidden) entity.render.meshInstances[i].visible = false;
            addScript(entity, InstancedPhysicsActor, { materials }).spawn();
            game.frames();
            const drawn = game.batches().map(({ material }) => materials.indexOf(material));
            entity.destroy();
            return drawn;
        };
        expect([drawnWith([0, 1]), drawnWith([0])]).to.eql([[0, 1], [1]]);
    });

    test('takes a morph weight that is set just after the prop is made', async (game) => {
        const mesh = boxMesh(game.app), positions = [];
        mesh.getPositions(positions);
        const deltaPositions = positions.map((value, i) => (i % 3 === 1 && value > 0 ? 2 : 0));
        mesh.morph = new pc.Morph([new pc.MorphTarget({ deltaPositions })], game.app.graphicsDevice);
        const entity = addEntity(game.app, { meshes: [mesh] });
        const morph = entity.render.meshInstances[0].morphInstance = new pc.MorphInstance(mesh.morph);
        addScript(entity, DestructibleComponent, { mode: 'none' });
        morph.setWeight(0, 0.5);
        game.app.update(1 / 60);
        expect(game.physics.raycastFirst(v3(0, 9, 0), v3(0, -1, 0)).point.y).to.be.closeTo(2, 0.05);
    });

    test('waits for a model component\'s asset', (game) => {
        const asset = Object.assign(new pc.Asset('late', 'model'), { loading: true });
        game.app.assets.add(asset);
        const entity = addEntity(game.app, { type: null, components: { model: { type: 'asset', asset } } });
        const id = addScript(entity, InstancedPhysicsActor).spawn();
        game.frames();
        expect([game.state(id), game.batches().length]).to.eql(['pending', 0]);

        const mesh = boxMesh(game.app), graph = new pc.GraphNode();
        const meshInstances = [new pc.MeshInstance(mesh, new pc.StandardMaterial(), graph)];
        Object.assign(asset, { resource: Object.assign(new pc.Model(), { graph, meshInstances }), loaded: true });
        asset.fire('load', asset);
        game.frames(2);
        expect(game.batches().map(each => each.mesh)).to.have.members([mesh]);
    });
});

describe('a mesh instance\'s parameters', () => {
    const test = useGame({ loadAmmo: loadFixedAmmo });

    test('are followed by an actor\'s instances', (game) => {
        const actor = game.addActor(), [preview] = actor.entity.render.meshInstances;
        actor.spawn();
        game.frames();
        preview.setParameter(TINT, [1, 0, 0]);
        expect(game.batches().map(tintOf)).to.eql([[1, 0, 0]]);
        preview.deleteParameter(TINT);
        expect(game.batches().map(tintOf)).to.eql([undefined]);
    });

    test('stay on an agent that is knocked down', (game) => {
        const entity = addEntity(game.app);
        entity.render.meshInstances[0].setParameter(TINT, [0, 1, 0]);
        addScript(entity, FlockManager, { count: 2, workers: 0 }).knockDown(0);
        game.frames();
        expect(game.batches().map(tintOf)).to.eql([[0, 1, 0], [0, 1, 0]]);
    });

    test('divide broken copies into one pair of draws for each tint, on one fracture', async (game) => {
        const tints = [[1, 0, 0], [0, 0, 1], [1, 0, 0], [1, 0, 0]], props = [];
        for (const i of range(4)) props.push(await addPrepared(game, {}, { position: [i * 2, 0.5, 0] }));
        props.forEach((prop, i) => {
            const tint = [...tints[i]];
            prop.entity.render.meshInstances[0].setParameter(TINT, tint);
            prop.break();
            tint.fill(0);
        });
        game.frames();
        const draws = drawsOf(game).filter(tintOf);
        expect(draws.map(each => [tintOf(each), each.instancingCount]))
            .to.have.deep.members([[tints[0], 3], [tints[0], 3], [tints[1], 1], [tints[1], 1]]);
        expect(new Set(draws.map(({ mesh }) => mesh.vertexBuffer)).size).to.equal(2);
    });

    test('are followed by pieces, so that a flash ends, and its copy joins the others again', async (game) => {
        const props = await Promise.all([0, 2].map(x => addPrepared(game, {}, { position: [x, 0.5, 0] })));
        const [flashing] = props[0].entity.render.meshInstances;
        const drawsAfter = (change) => {
            change();
            game.frames(2);
            return new Set(drawsOf(game).map(each => `${tintOf(each) ?? 'plain'} × ${each.instancingCount}`));
        };
        flashing.setParameter(TINT, [9, 9, 9]);
        expect(drawsAfter(() => props.forEach(prop => prop.break()))).to.have.keys('9,9,9 × 1', 'plain × 1');
        const before = drawsOf(game);
        expect(drawsAfter(() => flashing.setParameter(TINT, [4, 4, 4]))).to.have.keys('4,4,4 × 1', 'plain × 1');
        expect(drawsOf(game)).to.have.members(before);
        expect(drawsAfter(() => flashing.deleteParameter(TINT))).to.have.keys('plain × 2');
    });

    test('may be set on one part of a prop after its fracture is ready', async (game) => {
        const meshes = [boxMesh(game.app), boxMesh(game.app, [1, -0.5, -0.5], [2, 0.5, 0.5])];
        const materials = Array(2).fill(new pc.StandardMaterial());
        const [plain, tinted] = await Promise.all(range(2).map(() => addPrepared(game, {}, { meshes, materials })));
        plain.break();
        game.frames(3);
        expect(drawsOf(game).map(tintOf)).to.eql([undefined, undefined]);
        plain.reset();
        tinted.entity.render.meshInstances[1].setParameter(TINT, [1, 0, 0]);
        expect(tinted.break().presentation).to.equal('fracture');
        game.frames(3);
        expect(drawsOf(game).map(tintOf)).to.have.deep.members([undefined, undefined, [1, 0, 0], [1, 0, 0]]);
    });
});

describe('a material that is updated in every frame', () => {
    const test = useGame({ loadAmmo: loadFixedAmmo });
    const MATERIALS = {
        standard: () => new pc.StandardMaterial(),
        shader: () => new pc.ShaderMaterial({
            uniqueName: 'own', vertexGLSL: '#include "transformCoreVS"\nvoid main() {}', fragmentGLSL: 'void main() {}'
        })
    };

    for (const [kind, make] of Object.entries(MATERIALS)) {
        test(`costs the copy of a ${kind} material its shader only when the shader has changed`, (game) => {
            const material = make();
            material.getShaderChunks(pc.SHADERLANGUAGE_GLSL).set('ownPS', '// Before');
            material.update();
            addScript(addEntity(game.app), FlockManager, { count: 1, workers: 0, materials: [material] });
            game.frames();
            const copy = game.batches()[0].material;
            const keepsShader = (change) => {
                copy.variants.set('mark', null);
                change();
                material.update();
                return copy.variants.has('mark');
            };
            for (const depthBias of [1, 2]) {
                expect(keepsShader(() => (material.depthBias = depthBias))).to.equal(true);
                expect(copy.depthBias).to.equal(depthBias);
            }
            const chunksOf = each => each.getShaderChunks(pc.SHADERLANGUAGE_GLSL);
            expect(keepsShader(() => chunksOf(material).set('ownPS', '// After'))).to.equal(false);
            expect(chunksOf(copy).get('ownPS')).to.equal('// After');
            expect(keepsShader(() => material.setDefine('OWN', true))).to.equal(false);
        });
    }
});

for (const kind of ['static', 'dynamic']) {
    describe(`props in a ${kind} batch group`, () => {
        const test = useGame({ loadAmmo: loadFixedAmmo });

        test('leave their batch one by one with no rebuild, and join it again when reset', async (game) => {
            const { batcher } = game.app, { id } = batcher.addGroup('crates', kind === 'dynamic', 100);
            const damagedMaterial = new pc.StandardMaterial(), props = [];
            for (const i of range(3)) {
                props.push(await addPrepared(game, { damagedMaterial }, { position: [i * 2, 0.5, 0] }));
                props[i].entity.render.batchGroupId = id;
            }
            game.frames();
            const [batch] = batcher.getBatches(id), { mesh } = batch.meshInstance;
            const cubesInBatch = () => {
                const indices = new Uint16Array(mesh.indexBuffer[0].lock(), 0, mesh.primitive[0].count);
                return [...new Set([...indices].map(index => Math.floor(index / 24)))];
            };
            const drawn = game.app.scene.layers.getLayerByName('World').meshInstances;
            expect(cubesInBatch()).to.eql([0, 1, 2]);

            props[1].applyDamage(props[1].health * 0.9);
            game.frames();
            expect(cubesInBatch()).to.eql([0, 2]);
            expect(drawn.filter(({ material }) => material === damagedMaterial)).to.have.length(1);
            expect(props[1].entity.clone().render.batchGroupId).to.equal(id);
            for (const prop of props) prop.break();
            props[2].entity.destroy();
            game.frames();
            expect(cubesInBatch()).to.eql([]);
            expect(batcher.getBatches(id)).to.have.members([batch]);

            props[0].reset();
            props[1].reset();
            game.frames();
            expect(batcher.getBatches(id)[0].origMeshInstances).to.have.length(2);
        });
    });
}
