import { expect } from 'chai';
import * as pc from 'playcanvas';
import { loadGlb, makeDeerFile } from '../support/animals.mjs';
import { useFlockGame } from '../support/flock-game.mjs';
import { workersIdle } from '../support/flocks.mjs';
import { v3 } from '../support/game.mjs';
import { addCamera } from '../support/headless-app.mjs';

const WIDE = { count: 3000, halfExtents: v3(100, 5, 100), size: 0.01 };

/** The agents that some mesh instances draw with a mesh or a posed copy of it, as sorted ids. */
function idsIn(meshInstances, mesh) {
    const hasMesh = each => !mesh || each.mesh.primitive[0].count === mesh.primitive[0].count;
    const { instancingData, instancingCount } = meshInstances.find(hasMesh);
    const rows = new Float32Array(instancingData?.vertexBuffer.lock());
    return Array.from({ length: instancingCount }, (_, i) => rows[i * 12 + 3]).sort((a, b) => a - b);
}

const casters = game => game.app.scene.layers.getLayerByName('World').shadowCasters;
const idsWhere = (flock, test) => flock.getAgents().filter(id => test(flock.getPosition(id))).sort((a, b) => a - b);
const isSeenBy = ({ camera }, point) => camera.frustum.containsSphere(new pc.BoundingSphere(point, 0)) > 0;

/** An agent at the very edge may go either way. */
function expectNearlyEqual(actual, expected) {
    expect(expected.length).to.be.above(20);
    expect(expected.filter(id => !actual.includes(id)).length).to.be.below(3);
    expect(actual.length - expected.length).to.be.within(-2, 8);
}

describe('a flock\'s levels of detail', () => {
    const test = useFlockGame();

    test('agents out of view are left out of the camera\'s draw, and stay in the shadows\'', (game) => {
        const flock = game.addFlock(WIDE);
        for (const x of [0, 60]) {
            game.camera.setPosition(x, 10, 30);
            game.frames(1, x ? 0 : 1 / 60);
            expectNearlyEqual(idsIn(game.batches()), idsWhere(flock, point => isSeenBy(game.camera, point)));
            expect(idsIn(casters(game))).to.have.length(3000);
        }
        expect(game.batches()[0].instancingCount).to.be.below(1000);
    });

    test('each agent is at the level for its distance, and none is drawn past the last', async (game) => {
        const { renders } = await loadGlb(game.app, makeDeerFile());
        const meshes = renders.map(each => each.resource.meshes[0]);
        const lods = [{ distance: 90 }, { renderAsset: renders[2], distance: 60 }, { renderAsset: renders[1] }];
        const flock = game.addFlock({ ...WIDE, count: 9000, renderAsset: renders[0], lods });
        for (const last of [90, 120]) {
            lods[0].distance = last;
            game.frames();
            [[0, 30], [30, 60], [60, last]].forEach(([near, far], level) => {
                const distanceOf = point => point.distance(game.camera.getPosition());
                const isInBand = point => distanceOf(point) >= near && distanceOf(point) < far;
                const seen = idsWhere(flock, point => isInBand(point) && isSeenBy(game.camera, point));
                expectNearlyEqual(idsIn(game.batches(), meshes[level]), seen);
                expectNearlyEqual(idsIn(casters(game), meshes[level]), idsWhere(flock, isInBand));
            });
        }
    });

    test('what any camera of its layer sees is drawn, and everything for a camera whose view is not known', (game) => {
        const flock = game.addFlock(WIDE), second = addCamera(game.app, [0, 10, 30], [0, 0, 90]);
        second.camera.projection = pc.PROJECTION_ORTHOGRAPHIC;
        second.camera.priority = 1;
        addCamera(game.app, [0, 300, 1]).camera.layers = [pc.LAYERID_UI];
        game.frames();
        const isSeen = point => isSeenBy(game.camera, point) || isSeenBy(second, point);
        expectNearlyEqual(idsIn(game.batches()), idsWhere(flock, isSeen));
        second.camera.calculateTransform = matrix => matrix.setIdentity();
        game.frames();
        expect(game.batches()[0].instancingCount).to.equal(3000);
    });

    test('nothing is uploaded while the agents and the cameras keep still', (game) => {
        game.addFlock(WIDE);
        game.frames(2);
        const { vertexBuffer } = game.batches()[0].instancingData;
        vertexBuffer.unlock = () => expect.fail('The rows were uploaded.');
        game.frames(3, 0);
        expect(() => game.frames()).to.throw('uploaded');
    });

    test('the rows that come from a worker are dealt out with no new array', async (game) => {
        game.addFlock({ ...WIDE, workers: 1 });
        await game.framesInStep(3);
        const originals = { Float32Array, Float64Array, Int32Array }, made = [];
        await workersIdle(game.sim);
        game.app.update(1 / 60);
        for (const [name, Type] of Object.entries(originals)) {
            globalThis[name] = new Proxy(Type, { construct: (_, args) => (made.push(name), new Type(...args)) });
        }
        const bytes = game.sim.runtime.flocks.draw();
        Object.assign(globalThis, originals);
        expect([bytes, made]).to.deep.equal([3000 * 48, []]);
    });

    test('a wrong entry gets one message, and the nearer model stands in for one that fails', async (game, logs) => {
        const flock = game.addFlock({ ...WIDE, lods: [{ distanse: 5 }] });
        game.frames(2);
        expect(logs.splice(0).join('\n')).to.match(/^[^\n]*lods\[0\] has no option 'distanse'[^\n]*$/);
        const seen = game.batches()[0].instancingCount;
        flock.lods = [{ renderAsset: Object.assign(new pc.Asset('Lost', 'render'), { loaded: true }), distance: 50 }];
        game.frames(2, 0);
        expect(logs.splice(0).join('\n')).to.match(/^[^\n]*lods has 'Lost': It failed to load[^\n]*$/);
        expect(game.drawn().length).to.equal(seen);
    });
});
