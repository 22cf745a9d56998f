import { expect } from 'chai';
import * as pc from 'playcanvas';
import { makeGait } from '../../assets/deer.mjs';
import { loadGlb, makeDeerFile, makeFlag } from '../support/animals.mjs';
import { INERT } from '../support/flock-game.mjs';
import { addFlock } from '../support/flocks.mjs';
import { range, useGame, v3 } from '../support/game.mjs';

const ROW = 12;
const BEAT = 11;

/** A flock whose model is a container's entities. */
function addAnimals(game, container, properties) {
    const entity = new pc.Entity('herd', game.app);
    entity.setPosition(0, 8, 0);
    entity.addChild(container.instantiateRenderEntity());
    const flock = addFlock(game.app, { count: 10, workers: 0, halfExtents: v3(4, 2, 4), ...properties }, { entity });
    game.frames();
    return flock;
}

const isAnimated = batch => !!batch.getParameter('flock_poses');
const posesOf = game => game.batches().map(batch => batch.getParameter('flock_poses')?.data);

function beatsOf(game) {
    const [{ instancingData: { vertexBuffer }, instancingCount }] = game.batches();
    const rows = new Float32Array(vertexBuffer.lock()), beats = [];
    for (let i = 0; i < instancingCount; i++) beats[rows[i * ROW + 3]] = rows[i * ROW + BEAT];
    return beats;
}

describe('a flock\'s animation', () => {
    const test = useGame();

    test('is out of phase between agents, and has the clip\'s pace at cruising speed', async (game) => {
        const deer = await loadGlb(game.app, makeDeerFile());
        const still = { ...INERT, minSpeed: 0, maxSpeed: 0.2, maxAcceleration: 0 };
        const flock = addAnimals(game, deer, { ...still, animation: deer.animations[0] });
        [0.1, 0.2, 0].forEach((speed, id) => flock.setVelocity(id, v3(speed, 0, 0)));
        game.frames();
        const before = beatsOf(game);
        game.frames(14);
        const strides = beatsOf(game).map((beat, id) => (beat - before[id] + 1) % 1);
        [1 / 3, 2 / 3, 0].forEach((expected, id) => expect(strides[id]).to.be.closeTo(expected, 1e-3));
        expect(new Set(before.map(beat => Math.floor(beat * 10))).size).to.be.above(4);
    });

    test('blends to the clip for fright and back in a third of a second, for those that are afraid', async (game) => {
        const deer = await loadGlb(game.app, makeDeerFile()), [animation, frightAnimation] = deer.animations;
        const flock = addAnimals(game, deer, { count: 2, minSpeed: 0, maxSpeed: 0.1, animation, frightAnimation });
        [-3, 3].forEach((x, id) => flock.setPosition(id, v3(x, 8, 0)));
        flock.scatter(v3(-3.1, 8, 0), 2, 0.5);
        const frights = range(50).map(() => (game.frames(), beatsOf(game).map(Math.floor)));
        expect(frights[5][0]).to.be.within(10, 50);
        expect([frights[20], frights[49]]).to.deep.equal([[60, 0], [0, 0]]);
    });

    test('is baked once, whatever else is tuned, and freed with the flock', async (game) => {
        const deer = await loadGlb(game.app, makeDeerFile()), { graphicsDevice } = game.app;
        game.drawOnce();
        const buffers = new Set(graphicsDevice.buffers).size;
        const lods = [{ renderAsset: deer.renders[1], distance: 20 }];
        const flock = addAnimals(game, deer, { animation: deer.animations[0], lods }), poses = posesOf(game);
        expect(poses.map(Boolean)).to.deep.equal([true, true, true, true]);
        Object.assign(flock, { count: 500, size: 2, animationSpeed: 2, lods: [{ ...lods[0], distance: 40 }] });
        game.frames(5);
        expect(posesOf(game)).to.have.ordered.members(poses);
        const fallen = flock.knockDown(0);
        flock.entity.destroy();
        game.frames();
        expect(game.drawn()).to.have.length(2);
        game.instances.remove(fallen);
        game.frames(2);
        expect(new Set(graphicsDevice.buffers).size).to.equal(buffers);
        expect(poses.filter(texture => texture.device), 'textures that are not destroyed').to.deep.equal([]);
    });

    test('waits for its clip, takes a render asset\'s skeleton from its file, and can be taken away', async (game) => {
        const deer = await loadGlb(game.app, makeDeerFile());
        const animation = Object.assign(new pc.Asset('Trot', 'animation'), { loading: true });
        const flock = addFlock(game.app, { count: 5, renderAsset: deer.renders[0], animation });
        game.frames(2);
        expect(game.batches()).to.have.length(0);
        Object.assign(animation, { resource: deer.animations[0].resource, loaded: true, loading: false });
        game.frames();
        expect(game.batches().map(isAnimated)).to.deep.equal([true, true]);
        flock.animation = null;
        game.frames();
        expect(game.batches().map(isAnimated)).to.deep.equal([false, false]);
    });

    test('fallen agents in one pose share a draw', async (game) => {
        const deer = await loadGlb(game.app, makeDeerFile());
        const flock = addAnimals(game, deer, { count: 300, animation: deer.animations[0].resource });
        for (const id of flock.getAgents()) flock.knockDown(id, { settings: { simulation: 'fast' } });
        game.frames();
        expect([game.stats.instances, game.stats.pools > 40, game.stats.pools <= 49]).to.deep.equal([300, true, true]);
    });

    test('fallen agents lie within their batches\' bounds in any pose, and share a few hulls', async (game) => {
        const deer = await loadGlb(game.app, makeDeerFile()), [animation, frightAnimation] = deer.animations;
        const flock = addAnimals(game, deer, { count: 40, size: 1, animation, frightAnimation });
        flock.scatter(v3(0, 8, 0), 4);
        game.frames(10);
        const ids = flock.getAgents().map(id => flock.knockDown(id, { settings: { simulation: 'fast' } }));
        game.frames();
        for (const batch of game.batches().filter(({ visible }) => visible)) {
            const positions = [], [matrix] = game.drawn([batch]);
            const vertices = range(batch.mesh.getPositions(positions)).map(i => v3().fromArray(positions, i * 3));
            expect(vertices.every(vertex => batch.aabb.containsPoint(matrix.transformPoint(vertex)))).to.equal(true);
        }
        const shapes = new Set([...game.sim.runtime.loosePools.byKey.values()].map(({ pool }) => pool.shape));
        expect([ids.every(Boolean), game.stats.pools > 20, shapes.size <= 8]).to.deep.equal([true, true, true]);
    });

    const stretched = factor => ({ ...makeGait('Trot'), times: makeGait('Trot').times.map(time => time * factor) });

    test('of nearly the greatest size fits the least texture that WebGL2 allows', async (game) => {
        const deer = await loadGlb(game.app, makeDeerFile([stretched(64)]));
        addAnimals(game, deer, { animation: deer.animations[0] });
        const sizes = posesOf(game).map(({ width, height }) => [width, height]);
        expect(sizes.reduce((sum, [width, height]) => sum + width * height, 0)).to.be.above(2e6);
        expect(Math.max(...sizes.flat())).to.be.at.most(2048);
    });

    const failed = () => Object.assign(new pc.Asset('Lost', 'animation'), { loaded: true });
    for (const [title, choose, message] of [
        ['is for another model', ({ flag, deer }) => [flag, { animation: deer.animations[0] }],
            /animation '.*' does not fit the model: it has no node 'Hips'\. The flock flies stiff\./],
        ['moves nothing', ({ flag, deer }) => [deer, { animation: flag.animations[0] }],
            /does not fit the model: nothing moves/],
        ['is for fright and does not fit', ({ flag, deer }) =>
            [deer, { animation: deer.animations[0], frightAnimation: flag.animations[0] }],
        /frightAnimation '.*' does not fit/],
        ['is too large', ({ deer }) =>
            [deer, { animation: deer.animations[1], lods: [{ renderAsset: deer.renders[2] }] }],
        /animation is too large: 1536 vertices × 210\d frames is over 2097152\./],
        ['has failed to load', ({ deer }) => [deer, { animation: failed() }], /animation 'Lost' failed to load/],
        ['is no clip', ({ deer }) => [deer, { animation: deer.renders[0], includeChildren: true }],
            /animation must be an animation asset/]
    ]) {
        test(`gets one message, and the flock flies stiff, if a clip ${title}`, async (game, logs) => {
            const deer = await loadGlb(game.app, makeDeerFile([makeGait('Trot'), stretched(100)]));
            const flock = addAnimals(game, ...choose({ deer, flag: await loadGlb(game.app, makeFlag()) }));
            flock.castShadows = false;
            game.frames(3);
            expect(logs.splice(0)).to.have.length(1).and.satisfy(([line]) => message.test(line) || expect.fail(line));
            expect([game.batches().some(isAnimated), game.drawn().length > 0]).to.deep.equal([false, true]);
        });
    }
});
