import { expect } from 'chai';
import * as pc from 'playcanvas';
import { InstancedPhysicsActor } from '../../dist/instanced-physics.mjs';
import { loadGlb, makeDeerFile, makeFlag } from '../support/animals.mjs';
import { useFlockGame } from '../support/flock-game.mjs';
import { addFlock } from '../support/flocks.mjs';
import { v3 } from '../support/game.mjs';

const FEW = { count: 50, halfExtents: v3(4, 2, 4) };

const pending = (name, type) => Object.assign(new pc.Asset(name, type), { loading: true });
const uniformOf = (batch, name) => batch.getParameter(`flock_${name}`)?.data;
const posesOf = game => game.batches().map(batch => uniformOf(batch, 'poses').getSource());

/** An entity in the scene that has a file's entities under it. */
function addModel({ app }, container) {
    const entity = new pc.Entity('herd', app);
    entity.addChild(container.instantiateRenderEntity());
    app.root.addChild(entity);
    return entity;
}

describe('a flock\'s model', () => {
    const test = useFlockGame();

    test('plays a clip from a model component, and from a mesh whose bones are outside it', async (game) => {
        const deer = await loadGlb(game.app, makeDeerFile()), withModel = new pc.Entity('herd', game.app);
        withModel.addComponent('model', { type: 'asset', asset: deer.model });
        for (const entity of [addModel(game, deer), withModel, addModel(game, deer).findComponent('render').entity]) {
            game.addFlock({ ...FEW, animation: deer.animations[0] }, { entity });
        }
        game.frames();
        const tables = posesOf(game).map(texels => Buffer.from(texels.buffer));
        expect(tables.map((table, i) => table.equals(tables[i % 2]))).to.deep.equal(Array(6).fill(true));
    });

    test('stands as its bones do when it is stiff, however the node of its mesh is turned', async (game) => {
        const deer = await loadGlb(game.app, makeDeerFile()), entity = addModel(game, deer);
        entity.findComponent('render').entity.setLocalEulerAngles(90, 0, 0);
        game.addFlock({ ...FEW, includeChildren: true }, { entity });
        game.frames();
        const [drawn, own] = [game.batches()[0].mesh, deer.renders[0].resource.meshes[0]];
        expect(drawn.aabb.getMax().distance(own.aabb.getMax())).to.be.below(1e-4);
    });

    test('keeps no skin of the file that it read its skeleton from', async (game) => {
        const { renders: [renderAsset], animations: [animation] } = await loadGlb(game.app, makeDeerFile());
        const device = game.app.graphicsDevice, { createTextureImpl } = device, skins = [];
        device.createTextureImpl = (texture) => {
            if (texture.name === 'skin') skins.push(texture);
            return createTextureImpl.call(device, texture);
        };
        game.addFlock({ ...FEW, renderAsset, animation });
        game.frames();
        expect(skins.map(skin => skin.device)).to.eql([null]);
    });

    test('stays the entity\'s children when its clip is taken away, and in a clone', async (game) => {
        const deer = await loadGlb(game.app, makeDeerFile());
        const flock = game.addFlock({ ...FEW, animation: deer.animations[0] }, { entity: addModel(game, deer) });
        const sizes = () => game.batches().map(({ mesh }) => mesh.primitive[0].count);
        game.frames();
        const before = sizes();
        flock.animation = null;
        game.app.root.addChild(flock.entity.clone());
        game.frames();
        expect(sizes()).to.deep.equal([...before, ...before]);
    });

    for (const [kind, file, isTurned] of [['skin', makeDeerFile, true], ['mesh', makeFlag, false]]) {
        test(`is turned and sized alike with a clip and without, as a render asset's ${kind}`, async (game) => {
            const container = await loadGlb(game.app, file()), [renderAsset] = container.renders;
            // As an exporter leaves a model that was made in centimetres, with Z up.
            const instantiate = container.instantiateRenderEntity.bind(container);
            container.instantiateRenderEntity = () => {
                const scene = new pc.Entity('Scene', game.app);
                scene.setLocalEulerAngles(90, 0, 0);
                scene.setLocalScale(0.01, 0.02, 0.01);
                scene.addChild(instantiate());
                return scene;
            };
            const flock = game.addFlock({ ...FEW, renderAsset });
            const extents = () => (game.frames(), game.sim.runtime.flocks.members[0].appearance.view.levels[0].bounds);
            const stiff = extents(), own = renderAsset.resource.meshes[0].aabb.getMin();
            flock.animation = container.animations[0];
            for (const corner of ['min', 'max']) {
                expect(v3().copy(extents()[corner]).distance(stiff[corner])).to.be.below(1e-5);
            }
            expect(posesOf(game)).not.to.be.empty;
            expect(own.distance(stiff.min) > 0.1).to.equal(isTurned);
        });
    }

    test('keeps its size and place at a level that has its skeleton and lacks its antlers', async (game) => {
        const deer = await loadGlb(game.app, makeDeerFile()), lods = [{ renderAsset: deer.renders[2] }];
        const flock = game.addFlock({ ...FEW, includeChildren: true, lods }, { entity: addModel(game, deer) });
        game.frames();
        expect(uniformOf(game.batches()[2], 'model')).to.deep.equal(uniformOf(game.batches()[0], 'model'));
        flock.animation = deer.animations[0];
        game.frames();
        expect(uniformOf(game.batches()[2], 'clips')[3]).to.equal(uniformOf(game.batches()[0], 'clips')[3]);
    });

    test('is drawn as it was while new levels load', (game) => {
        const flock = game.addFlock(FEW);
        const looks = () => game.batches().map(batch => [batch.instancingCount, ...uniformOf(batch, 'beat')]);
        game.frames();
        const before = looks();
        flock.lods = [1, 2, 3].map(distance => ({ renderAsset: pending('Far', 'render'), distance }));
        flock.addAgent(v3(0, 500, 0));
        game.frames(2);
        expect(looks()).to.deep.equal(before);
    });

    test('flies stiff, with one message, if its clip is damaged', async (game, logs) => {
        const deer = await loadGlb(game.app, makeDeerFile()), animation = deer.animations[0].resource;
        animation.outputs[0].data[5] = NaN;
        game.addFlock({ ...FEW, animation }, { entity: addModel(game, deer) });
        game.frames(2);
        expect(logs.splice(0).join('\n')).to.match(/^[^\n]*not a finite number\. The flock flies stiff\.$/);
        expect(game.drawn()).to.have.length(100);
    });

    test('leaves no buffer behind if its vertices are unusable', async (game, logs) => {
        const deer = await loadGlb(game.app, makeDeerFile()), { buffers } = game.app.graphicsDevice;
        const entity = addModel(game, deer), { vertexBuffer } = deer.renders[0].resource.meshes[0];
        new Float32Array(vertexBuffer.lock())[0] = NaN;
        entity.children[0].setLocalScale(2, 2, 2);
        game.frames();
        const before = buffers.size;
        game.addFlock({ ...FEW, animation: deer.animations[0] }, { entity });
        game.frames(2);
        expect(logs.splice(0).join('\n')).to.match(/^[^\n]*only finite ones\.$/);
        expect(buffers.size).to.equal(before);
    });

    for (const kind of ['flock', 'actor']) {
        test(`has a stand-in, and one message, if the asset of the ${kind}'s own component fails`, (game, logs) => {
            const asset = pending('Lost', 'render'), entity = new pc.Entity(kind, game.app);
            game.app.assets.add(asset);
            entity.addComponent('render', { type: 'asset', asset });
            if (kind === 'flock') game.addFlock(FEW, { entity });
            else addFlock(game.app, { simulate: false }, { entity, Type: InstancedPhysicsActor }).spawn();
            game.frames(2);
            expect([logs, game.drawn()]).to.deep.equal([[], []]);
            Object.assign(asset, { loaded: true, loading: false });
            game.frames(3);
            expect(logs.splice(0).join('\n')).to.match(/^[^\n]*the model's asset 'Lost' failed to load\.$/);
            expect(game.drawn()).not.to.be.empty;
        });
    }
});
