import { expect } from 'chai';
import * as pc from 'playcanvas';
import { DestructibleComponent } from '../../dist/instanced-physics.mjs';
import {
    addCrates, addEntity, addPrepared, addProp, addScript, boundsOf, drawnVertices, drawsOf, loadedAsset, massOf,
    momentumOf, tableMeshes
} from '../support/destructibles.mjs';
import { describeOnEachBackend, useGame, v3 } from '../support/game.mjs';
import { GROUNDS, boxMesh, makeMesh, pyramidMesh, renderAsset, verticesOf } from '../support/meshes.mjs';

const DYNAMIC_CRATE = { collision: { halfExtents: v3(0.5, 0.5, 0.5) }, rigidbody: { type: 'dynamic', mass: 10 } };

function expectSameBounds(actual, expected, tolerance = 1e-3) {
    const [a, b] = [boundsOf(actual), boundsOf(expected)];
    expect(Math.max(a.getMin().distance(b.getMin()), a.getMax().distance(b.getMax()))).to.be.below(tolerance);
}

function verticesOfProp({ entity }) {
    return entity.findComponents('render').flatMap(({ meshInstances }) =>
        meshInstances.flatMap(({ mesh, node }) => verticesOf(mesh, node.getWorldTransform())));
}

describeOnEachBackend('a fracture', () => {
    const test = useGame();

    for (const [title, scale, angles] of [
        ['a rotated parent scaled (2, 1, 0.5)', [2, 1, 0.5], [0, 0, 0]],
        ['such a parent, turned so that it shears', [2, 1, 0.5], [20, 35, 10]],
        ['a mirrored parent', [1.3, -1, 1], [0, 40, 0]],
        ['a parent in centimetres', [0.01, 0.01, 0.01], [0, 40, 0]]
    ]) {
        test(`fills the prop's place under ${title}`, async (game) => {
            const parent = addEntity(game.app, { type: null, position: [3, 5, 1], angles: [10, 50, 20], scale });
            const size = scale[0] < 0.1 ? 100 : 1;
            const prop = await addPrepared(game, {}, { parent, angles, meshes: [pyramidMesh(game.app, size)] });
            const intact = verticesOfProp(prop);
            expect(prop.break().presentation).to.equal('fracture');
            game.app.render();
            expectSameBounds(drawnVertices(game), intact, 0.005);
            const volume = Math.abs(scale[0] * scale[1] * scale[2]) * size ** 3 / 3;
            expect(massOf(game, prop.debris) / 600).to.be.closeTo(volume, volume / 100);
            expect(drawsOf(game).every(each => each.flipFacesFactor === Math.sign(scale[1]))).to.equal(true);
        });
    }

    test('takes in the children, but not one that is a prop itself', async (game) => {
        const root = addEntity(game.app, { type: null, position: [0, 0, 0] });
        const parts = [-1, 1].map(x => addEntity(game.app, { parent: root, position: [x, 0.5, 0] }));
        const vase = addProp(game, {}, { parent: root, position: [0, 4, 0] });
        const prop = addScript(root, DestructibleComponent);
        await prop.prepare();
        prop.break();
        expect(massOf(game, prop.debris)).to.be.closeTo(1200, 1);
        expect([...parts, vase.entity].map(({ render }) => render.enabled)).to.eql([false, false, true]);
        expect(vase.entity.rigidbody.enabled).to.equal(true);
    });

    test('has as many pieces as its count and its density say', async (game) => {
        for (const [pieceDensity, count] of [['low', 10], ['medium', 20], ['high', 40]]) {
            const prop = await addPrepared(game, { pieces: 20, pieceDensity });
            prop.break();
            expect(prop.debris).to.have.length(count);
            prop.entity.destroy();
        }
    });

    test('measures the smallest fragment in metres, whatever the scale', async (game) => {
        const counts = [];
        for (const size of [1, 10]) {
            const prop = await addPrepared(game, { pieces: 60, minFragmentSize: 0.5 }, { scale: [size, size, size] });
            prop.break();
            counts.push(prop.debris.length);
        }
        expect(counts[0]).to.be.below(40);
        expect(counts[1]).to.equal(60);
    });

    test('keeps the mass and the momentum of a moving crate', async (game) => {
        const prop = await addPrepared(game, {}, { position: [0, 50, 0], components: DYNAMIC_CRATE });
        Object.assign(prop.entity.rigidbody, { linearVelocity: v3(5, 0, 0), angularVelocity: v3(0, 3, 0) });
        prop.break();
        expect(massOf(game, prop.debris)).to.be.closeTo(10, 0.01);
        expect(momentumOf(game, prop.debris).distance(v3(50, 0, 0))).to.be.below(0.05);
        for (const id of prop.debris) {
            const spun = new pc.Vec3().cross(v3(0, 3, 0), game.at(id).sub(v3(0, 50, 0))).add(v3(5, 0, 0));
            expect(game.instances.getLinearVelocity(id).distance(spun)).to.be.below(0.41);
        }
        game.frames(20);
        expect(momentumOf(game, prop.debris).x).to.be.closeTo(50, 0.5);
    });

    test('takes the impulse of the hit, most of it near the point', async (game) => {
        const prop = await addPrepared(game, { mass: 20 }), point = v3(-0.5, 0.9, 0.4);
        prop.break({ point, impulse: v3(100, 0, 0) });
        expect(momentumOf(game, prop.debris).distance(v3(100, 0, 0))).to.be.below(0.01);
        const speeds = prop.debris.sort((a, b) => game.at(a).distance(point) - game.at(b).distance(point))
            .map(id => game.instances.getLinearVelocity(id).length());
        expect(Math.min(...speeds.slice(0, 3))).to.be.above(Math.max(...speeds.slice(-3)));
    });

    test('gives every shard of a pane a sound body, and they come to rest on the floor', async (game) => {
        const prop = await addPrepared(
            game,
            { pieces: 100, pattern: 'pane' },
            { position: [0, 1.5, 0], scale: [2, 2, 0.005] }
        );
        prop.break({ point: v3(0, 1.5, 0), impulse: v3(0, 0, 20) });
        expect(prop.debris.length).to.be.within(80, 100);
        expect(Math.min(...prop.debris.map(id => game.instances.getMass(id)))).to.be.above(12 / 100 / 100);
        game.until(() => game.stats.destruction.activeFractures === 0, 9);
        // Bullet lets a shard that has others on it sink by a few millimetres.
        const lowest = game.simulation === 'shared' ? -0.0025 : 0;
        for (const id of prop.debris) expect(game.at(id).y).to.be.within(lowest, 0.25);
    });

    test('does not blow itself apart', async (game) => {
        game.physics.gravity.set(0, 0, 0);
        for (const seed of [1, 2, 3]) {
            const prop = await addPrepared(game, { pieces: 24, seed }, { position: [seed * 10, 5, 0] });
            prop.break();
            for (let frame = 0; frame < 30; frame++) {
                game.frames();
                expect(Math.max(...prop.debris.map(id => game.instances.getLinearVelocity(id).length()))).to.be.below(
                    0.5
                );
            }
            expect(prop.debris.filter(id => game.state(id) === 'dynamic').length).to.be.above(20);
        }
    });

    test('sets all its pieces moving in the frame of the break, however few bodies there are', async (game) => {
        game.sim.configureBudgets({ maxBodyAddsPerFrame: 1 });
        const prop = await addPrepared(game, { burstSpeed: 0 }, { position: [0, 9, 0] });
        prop.break();
        game.frames(2);
        for (const id of prop.debris) expect(game.instances.getLinearVelocity(id).y).to.be.below(-0.15);
    });

    test('is made of ordinary instances, with no entities', async (game) => {
        const prop = await addPrepared(game);
        const entities = () => game.app.root.find(() => true).length;
        const before = entities();
        prop.break();
        expect(entities() - before, 'only the plugin\'s own').to.equal(1);
        game.until(() => game.stats.states.stored === 30, 9);
        const [id] = prop.debris;
        expect(game.queries.overlapSphere(v3(), 5)).to.have.members(prop.debris);
        expect(prop.debris).to.include(game.queries.raycastFirst(game.at(id).add(v3(0, 5, 0)), game.at(id)).id);
        expect(game.instances.applyRadialImpulse(v3(), 9, 6, { velocityChange: true })).to.equal(30);
        game.instances.remove(id);
        game.frames();
        expect(prop.debris).to.have.length(29);
    });

    test('draws 24 copies with two materials in four draws, whose bounds hold them', async (game) => {
        const meshes = [
            boxMesh(game.app, [-0.5, 0, -0.5], [0, 1, 0.5]),
            boxMesh(game.app, [0, 0, -0.5], [0.5, 1, 0.5])
        ];
        const materials = meshes.map(() => new pc.StandardMaterial());
        const props = Array.from({ length: 24 }, (_, i) =>
            addProp(game, {}, { meshes, materials, position: [i * 2, 0, 0] })
        );
        await props[0].prepare();
        props.forEach(prop => prop.break({ impulse: v3(0, 2000, 0) }));
        props[3].reset();
        game.frames(10);
        expect(drawsOf(game).map(each => each.instancingCount)).to.eql([23, 23, 23, 23]);
        expect(drawnVertices(game).every(vertex => drawsOf(game)[0].aabb.containsPoint(vertex))).to.equal(true);
        expect(drawnVertices(game).some(({ x }) => Math.abs(x - 6) < 0.2), 'the reset one').to.equal(false);
    });

    test('puts the inner material on its cut faces alone', async (game) => {
        const innerMaterial = Object.assign(new pc.StandardMaterial(), { name: 'inner' });
        (await addPrepared(game, { innerMaterial })).break();
        game.frames(2);
        expect(drawsOf(game).map(({ material }) => material.name === 'inner')).to.have.members([true, false]);
    });

    test('can be the pieces of a model that was fractured beforehand', async (game) => {
        const fracturedModel = addEntity(game.app, { type: null });
        fracturedModel.enabled = false;
        for (const [x, width] of [[-0.375, 0.25], [0.125, 0.75]]) {
            addEntity(game.app, { parent: fracturedModel, position: [x, 0, 0], scale: [width, 1, 1] });
        }
        const prop = await addPrepared(game, { fracturedModel, mass: 8 }, { position: [5, 1, 0], scale: [2, 2, 2] });
        const intact = verticesOfProp(prop);
        expect(prop.break().presentation).to.equal('fracture');
        expect(prop.debris.map(id => game.instances.getMass(id).toFixed(3))).to.eql(['2.000', '6.000']);
        game.app.render();
        expectSameBounds(drawnVertices(game), intact);
    });
});

describeOnEachBackend('debris on each ground', () => {
    const test = useGame({ floor: false });

    for (const [name, ground] of Object.entries(GROUNDS)) {
        test(`comes to rest on ${name}`, async (game) => {
            ground.add(game);
            const prop = await addPrepared(
                game,
                { persistent: true, friction: 0.9 },
                { position: [0, 3, 0], scale: [0.5, 0.5, 0.5] }
            );
            prop.break({ impulse: v3(50, -200, 0) });
            game.until(() => game.stats.destruction.settledDebris === 1, 12);
            expect(prop.debris).to.have.length(30);
            for (const { x, y, z } of prop.debris.map(id => game.at(id))) {
                expect(y - ground.heightAt(x, z)).to.be.within(0, 0.5);
            }
        });
    }
});

describe('the cache of fractures', () => {
    const test = useGame();

    test('starts work when a prop loads, once for all its copies, and never makes a break wait', async (game) => {
        const props = [1, 2, -1].map(size =>
            addProp(game, {}, { position: [size * 5, 2, 0], scale: [size, Math.abs(size), Math.abs(size)] })
        );
        expect(game.stats.destruction.pendingFractures).to.equal(1);
        expect(props[0].break()).to.include({ presentation: 'scatter', usedFallback: true });
        expect(game.stats.destruction.totals).to.include({ unpreparedFallbacks: 1, budgetFallbacks: 0 });
        await props[1].prepare();
        expect(props[2].break().presentation).to.equal('fracture');

        addProp(game, { seed: 2 });
        expect(game.stats.destruction.pendingFractures).to.equal(1);
    });

    test('remembers a fracture after its last prop has gone', async (game) => {
        (await addPrepared(game)).entity.destroy();
        expect(addProp(game).break().presentation).to.equal('fracture');
    });

    test('works in slices, with one warning and the same result, where there is no worker', async (game, logs) => {
        globalThis.Worker = function () {
            throw new Error('refused');
        };
        const props = [1, 2].map(seed => addProp(game, { seed }));
        delete globalThis.Worker;
        expect(await Promise.all(props.map(prop => prop.prepare()))).to.eql([true, true]);
        expect(logs.splice(0)).to.have.length(1).and.satisfy(([line]) => line.includes('refused'));

        const byFrames = addProp(game, { seed: 3 });
        game.until(() => game.stats.destruction.pendingFractures === 0);
        byFrames.break();
        expect(massOf(game, byFrames.debris)).to.be.closeTo(600, 0.1);
    });

    test('loses no fracture job when its worker dies', async (game, logs) => {
        const props = [1, 2].map(seed => addProp(game, { seed }));
        game.sim.runtime.destructionSystem.breakables.cache.jobs.thread.worker.stop();
        expect(await Promise.all(props.map(prop => prop.prepare()))).to.eql([true, true]);
        expect(logs.splice(0)).to.have.length(1);
    });

    test('waits for a model that loads late, and follows one that is replaced', async (game) => {
        const asset = renderAsset(game.app, null), entity = addEntity(game.app, { type: null });
        entity.addComponent('render', { type: 'asset', asset });
        const prop = addScript(entity, DestructibleComponent), prepared = prop.prepare();
        game.frames(2);
        expect(entity.collision).to.equal(undefined);
        asset.resource.meshes = [boxMesh(game.app)];
        game.frames();
        expect([await prepared, entity.collision.type]).to.eql([true, 'box']);

        entity.render.meshInstances = [new pc.MeshInstance(pyramidMesh(game.app), new pc.StandardMaterial())];
        await prop.prepare();
        prop.break();
        expect(massOf(game, prop.debris)).to.be.closeTo(200, 1);
    });

    test('gives up on a model that fails to load, and does not wait for a slow sound', async (game, logs) => {
        const [asset, breakSound] = ['render', 'audio'].map(type =>
            Object.assign(new pc.Asset(type, type), { loading: true })
        );
        game.app.assets.add(asset);
        const entity = addEntity(game.app, { type: null, components: { render: { type: 'asset', asset } } });
        const prepared = addScript(entity, DestructibleComponent).prepare();
        asset.loaded = true;
        game.frames();
        expect(await prepared).to.equal(false);
        expect(logs.splice(0).join()).to.include('It has no mesh');

        const late = renderAsset(game.app, null);
        const crate = addEntity(game.app, { type: null, components: { render: { type: 'asset', asset: late } } });
        addScript(crate, DestructibleComponent, { breakSound });
        late.resource.meshes = [boxMesh(game.app)];
        game.frames(2);
        expect(crate.collision.type).to.equal('box');
    });

    test('keeps a fracture that is ready when an arrow sticks in the prop', async (game) => {
        const prop = await addPrepared(game);
        game.frames();
        addEntity(game.app, { parent: prop.entity, type: 'cone' });
        expect(prop.break().presentation).to.equal('fracture');
    });

    test('says once why a mesh cannot be fractured, and falls back', async (game, logs) => {
        const meshes = [makeMesh(game.app, [0, 0, 0, 1, 1, 1, 2, 2, 2], [0, 1, 2])];
        const props = [0, 1].map(() => addProp(game, {}, { meshes, name: 'wire' }));
        expect(await props[0].prepare()).to.equal(false);
        expect(logs.splice(0))
            .to.have.length(1)
            .and.satisfy(([line]) => /wire' cannot be fractured, so it scatters. ./.test(line));
        expect(props[1].break()).to.include({ presentation: 'scatter', usedFallback: true, suppressedByBudget: false });
    });

    test('refuses more than 200,000 triangles at once', (game, logs) => {
        const mesh = pc.Mesh.fromGeometry(
            game.app.graphicsDevice,
            new pc.SphereGeometry({ latitudeBands: 320, longitudeBands: 320 })
        );
        const prop = addProp(game, {}, { meshes: [mesh] });
        expect(logs.splice(0).join()).to.match(/It has 20\d{4} triangles, and the limit is 200000/);
        expect(game.stats.destruction.pendingFractures).to.equal(0);
        expect(prop.break().presentation).to.equal('scatter');
    });
});

describe('a scatter', () => {
    const test = useGame();

    test('throws generic chunks in the prop\'s material, from inside its place', (game) => {
        const materials = [Object.assign(new pc.StandardMaterial(), { name: 'oak' })];
        const prop = addProp(
            game,
            { mode: 'scatter', maxDebrisPieces: 9 },
            { meshes: tableMeshes(game.app).slice(0, 1), materials }
        );
        const place = boundsOf(verticesOfProp(prop));
        expect(prop.break()).to.include({ presentation: 'scatter', usedFallback: false });
        game.app.render();
        expect([prop.debris.length, prop.entity.render.enabled]).to.eql([9, false]);
        expect(drawsOf(game).map(({ material }) => material.name)).to.eql(['oak']);
        expect(drawnVertices(game).every(vertex => place.containsPoint(vertex))).to.equal(true);
        expect(game.stats.destruction).to.include({ activeFractures: 0, trackedDebris: 1 });
    });

    test('throws the profile\'s meshes in turn, at most maxDebrisPieces', (game) => {
        const debrisMeshes = [
            renderAsset(game.app, [pyramidMesh(game.app, 0.3)]),
            boxMesh(game.app, [0, 0, 0], [0.1, 0.1, 0.1])
        ];
        const debrisMaterial = loadedAsset(
            game.app,
            'm',
            'material',
            Object.assign(new pc.StandardMaterial(), { name: 'pine' })
        );
        const prop = addProp(game, {
            mode: 'scatter',
            debrisMeshes,
            debrisMaterial,
            maxDebrisPieces: 3,
            density: 1000
        });
        prop.break();
        expect(prop.debris.map(id => game.instances.getMass(id).toFixed(2))).to.eql(['9.00', '1.00', '9.00']);
        game.frames();
        expect(drawsOf(game).map(({ material }) => material.name)).to.eql(['pine']);
    });

    test('is not shown in mode \'none\'', async (game) => {
        const [prop] = await addCrates(game, 1, { mode: 'none' });
        expect(prop.break()).to.include({ destroyed: true, presentation: 'none', suppressedByBudget: false });
        expect(game.stats.instances).to.equal(0);
    });
});
