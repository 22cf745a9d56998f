import { existsSync } from 'node:fs';
import { expect } from 'chai';
import { makeFlag } from '../support/animals.mjs';
import { expectAlike, expectUnlike, isDrawn, isGreen, isRed } from './support/picture.mjs';
import { describeOnEachDevice } from './support/suite.mjs';

const hasFox = existsSync(`${process.env.PROPS_DIR}/fox.glb`);

/** Leaves `kept.twins`, and `kept.clips`. A clip is a URL, or an index among those of the model's file. */
async function addTwins(helpers, { file, clips, normalMap, ...properties }) {
    const { Twins, loadAnimal, loadClip } = await import('/animals.mjs');
    const { kept, addFloor, makeTexture, step } = helpers, container = await loadAnimal(helpers, file);
    kept.clips = await Promise.all(clips.map(each => container.animations[each] ?? loadClip(helpers, each)));
    if (normalMap) {
        const [{ resource: material }] = container.materials;
        material.normalMap = makeTexture(Array(4).fill([220, 128, 200, 255]), { srgb: false });
        material.update();
    }
    addFloor();
    const [animation, frightAnimation] = kept.clips;
    kept.twins = new Twins(helpers, container, { animation, frightAnimation, ...properties });
    step(2);
}

/** Pictures of the agent and of its twin, at the same moments. Half floats move some edges by a pixel. */
async function expectFrameForFrame(tab, clip, frames, allowed = 90) {
    await tab.look();
    await tab.run(({ kept }, clip) => kept.twins.play(kept.clips[clip].resource), clip);
    const pictures = [];
    for (const count of frames) {
        const agent = await tab.look(({ kept, step }, count) => (kept.twins.show(true), step(count)), count);
        const entity = await tab.look(({ kept }) => kept.twins.show(false));
        await tab.run(({ kept }) => kept.twins.show(true));
        expectAlike(agent, entity, allowed);
        if (pictures.length > 0) expectUnlike(agent, pictures.at(-1));
        pictures.push(agent);
    }
}

const DEER = { file: 'models/deer.glb', clips: ['models/trot.glb', 'models/gallop.glb'] };

/** The engine asks WebGPU for the most that the adapter has. The next device gets the least that any may have. */
function useLeastLimits() {
    const { prototype } = globalThis.GPUAdapter, { requestDevice } = prototype;
    prototype.requestDevice = function (options) {
        prototype.requestDevice = requestDevice;
        return requestDevice.call(this, { ...options, requiredLimits: {} });
    };
}

describeOnEachDevice('an animated agent', (test, device) => {
    for (const [engine, query] of [['', ''], [', on the oldest engine', '?oldest']]) {
        test(`is lit and shadowed as a skinned entity with the same clip is, frame for frame${engine}`, async (tab) => {
            await tab.openStage(query);
            await tab.run(addTwins, DEER);
            await expectFrameForFrame(tab, 0, query ? [1, 11] : [1, 7, 9, 50]);
        });
    }

    test('follows morph targets and moving nodes as well, and turns a normal map with them', async (tab) => {
        await tab.goto('stage.html');
        if (device === 'webgpu') await tab.page.evaluate(useLeastLimits);
        await tab.openStage();
        const limits = await tab.run(({ app }) => app.graphicsDevice.wgpu?.limits.maxSampledTexturesPerShaderStage);
        expect(limits ?? 16).to.equal(16);
        await tab.run(addTwins, { file: [...makeFlag()], clips: [0], normalMap: true });
        await expectFrameForFrame(tab, 0, [1, 13, 20]);
    });

    test('blends to its second clip in a fright, and falls in the pose that it has', async (tab) => {
        await tab.openStage();
        await tab.run(addTwins, DEER);
        await tab.run(({ pc, kept, step }) => (kept.twins.flock.scatter(new pc.Vec3(1, 2, 0), 10, 100), step(20)));
        await expectFrameForFrame(tab, 1, [1, 8]);
        // It falls in the nearest of the gallop's 48 frames, so this waits until it is on one.
        const running = await tab.look(({ app, kept: { twins }, step }) => {
            app.fire('prerender');
            twins.flock.animationSpeed = (1 - twins.phase * 48 % 1) / 48 * 0.5 * 60;
            step();
        });
        expectAlike(await tab.look(({ kept }) => void kept.twins.flock.knockDown(0)), running, 40);
    });

    if (!hasFox || device !== 'webgl2') return;
    test('runs as fox.glb does', async (tab) => {
        await tab.openStage();
        await tab.run(addTwins, { file: 'fox.glb', clips: [2], forwardAxis: '+z' });
        // Its keys fall between the baked frames, which moves a few more edges by a pixel.
        await expectFrameForFrame(tab, 0, [1, 12, 12], 200);
    });
});

/** Gives one green `ShaderMaterial` to a stiff flock, and then to the twins' agent. */
function shareShader({ pc, kept, addFlock, step }) {
    const material = new pc.ShaderMaterial({
        uniqueName: 'green',
        attributes: { vertex_position: pc.SEMANTIC_POSITION },
        vertexGLSL: `#include "transformCoreVS"
            void main() { gl_Position = matrix_viewProjection * getModelMatrix() * vertex_position; }`,
        fragmentGLSL: 'void main() { gl_FragColor = vec4(0.0, 1.0, 0.0, 1.0); }'
    });
    const still = { count: 1, size: 2, minSpeed: 1e-4, maxSpeed: 1e-4, maxAcceleration: 0, beatStyle: 'none' };
    const looks = { materials: [material, material], castShadows: false };
    addFlock({ ...still, ...looks }).setPosition(0, new pc.Vec3(3, 1, 0));
    Object.assign(kept.twins.flock, looks);
    step(2);
}

describeOnEachDevice('an animated agent with the game\'s own shader', (test) => {
    test('moves while a stiff flock has that shader too, and outlasts a lost context', async (tab) => {
        await tab.openStage();
        await tab.run(addTwins, DEER);
        const first = await tab.look(shareShader), later = await tab.look(({ step }) => step(10));
        expect(first.count(isGreen)).to.be.above(500);
        expectUnlike(later, first);
        expectAlike(await tab.look(async ({ app: { graphicsDevice: device } }) => {
            const extension = device.gl.getExtension('WEBGL_lose_context');
            const next = name => new Promise(resolve => device.once(name, () => setTimeout(resolve)));
            await Promise.all([next('devicelost'), extension.loseContext()]);
            await Promise.all([next('devicerestored'), extension.restoreContext()]);
            device.gl.getError();
        }), later);
    });
}, { devices: ['webgl2'] });

describeOnEachDevice('a flock with levels of detail', (test) => {
    test('draws each agent as its distance asks, and the shadow of one that is out of view', async (tab) => {
        await tab.openStage();
        const bare = await tab.look(({ addFloor }) => void addFloor());
        const levels = await tab.look(async (helpers) => {
            const { loadAnimal, loadClip } = await import('/animals.mjs');
            const { pc, kept, addFlock, makeMaterial, step } = helpers;
            const { renders } = await loadAnimal(helpers, 'models/deer.glb');
            const [red, green] = [[1, 0, 0], [0, 1, 0]].map(diffuse => makeMaterial({ diffuse }));
            kept.flock = addFlock({
                count: 3, size: 3, minSpeed: 1e-4, maxSpeed: 1e-4, avoidStatic: false, materials: [red, red],
                renderAsset: renders[0], animation: await loadClip(helpers, 'models/trot.glb'),
                lods: [{ distance: 16 }, { renderAsset: renders[2], distance: 9, material: green }]
            });
            [[-2, 2, 2], [3, 2, -2], [-3, 2, -10]].forEach((at, id) => kept.flock.setPosition(id, new pc.Vec3(at)));
            step();
        });
        expect(Math.min(levels.count(isRed), levels.count(isGreen))).to.be.above(100);
        expect(levels.drawCalls).to.equal(bare.drawCalls + (2 + 1) * 2);
        expectAlike(await tab.look(({ kept }) => void kept.flock.removeAgent(2)), levels, 0);

        const overhead = await tab.look(({ pc, kept: { flock }, sun }) => {
            flock.removeAgent(1);
            flock.setPosition(0, sun.up.clone().mulScalar(11).add(new pc.Vec3(0, 0, 2)));
        });
        expect(overhead.drawCalls).to.equal(bare.drawCalls + 2);
        expect([overhead.count(isRed), overhead.count(isGreen)]).to.deep.equal([0, 0]);
        expect(overhead.count(isDrawn)).to.equal(bare.count(isDrawn));
        expectUnlike(overhead, bare);
    });
});
