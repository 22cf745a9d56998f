import { readdirSync } from 'node:fs';
import { expect } from 'chai';
import { expectAlike, expectUnlike, isBlue, isGreen, isRed } from './support/picture.mjs';
import { describeOnEachDevice } from './support/suite.mjs';

const folder = process.env.PROPS_DIR;

/** Leaves a red prop in `kept.prop`, over a floor. */
async function addRedProp({ kept, addEntity, addFloor, makeMaterial }, { type = 'box', pose, properties } = {}) {
    const { makeProp } = await import('/destructibles.mjs');
    addFloor();
    const render = { type, material: makeMaterial({ diffuse: [1, 0, 0] }) };
    const innerMaterial = makeMaterial({ diffuse: [0, 1, 0] });
    const entity = addEntity(
        { position: [0, 1.5, 0], rotation: [0, 30, 0], scale: [2.5, 2.5, 2.5], ...pose },
        { render }
    );
    kept.prop = await makeProp(entity, { innerMaterial, ...properties });
}

const breakProp = ({ kept }) => void kept.prop.break();

async function explodeProp({ sim, kept }, factor = 1.6) {
    (await import('/destructibles.mjs')).explode(sim, kept.prop, factor);
}

describeOnEachDevice('a broken prop', (test) => {
    for (const [title, scale] of [['stretched', [3.3, 2.4, 1.2]], ['mirrored', [-3.3, 2.4, 1.2]]]) {
        test(`that is ${title} is lit as it was whole, and shows its inside only once it parts`, async (tab) => {
            await tab.openStage();
            const whole = await tab.look(addRedProp, { type: 'sphere', pose: { scale, rotation: [20, 30, 40] } });
            const broken = await tab.look(breakProp);
            expectAlike(broken, whole, 60);
            expect(broken.count(isGreen)).to.be.below(5);
            const exploded = await tab.look(explodeProp);
            expect(Math.min(exploded.count(isGreen), exploded.count(isRed))).to.be.above(500);
            expectAlike(await tab.look(({ kept }) => kept.prop.reset()), whole, 0);
        });
    }

    test('has cut faces in the colour of its texture, by default', async (tab) => {
        await tab.openStage();
        await tab.run(addRedProp, { properties: { innerMaterial: null } });
        const whole = await tab.look(({ pc, kept: { prop }, makeTexture }) => {
            const { material } = prop.entity.render;
            Object.assign(material, {
                diffuse: pc.Color.WHITE,
                diffuseMap: makeTexture(Array(4).fill([0, 0, 255, 255]))
            });
            material.update();
            prop.seed = 2;
            return prop.prepare();
        });
        await tab.run(breakProp);
        const exploded = await tab.look(explodeProp);
        expect(exploded.count(isBlue)).to.be.above(whole.count(isBlue) * 1.3);
        expect(exploded.count(isRed)).to.equal(0);
    });

    test('takes colours and shrinks away piece by piece, and survives a lost context', async (tab) => {
        await tab.openStage();
        await tab.run(addRedProp, { properties: { debrisLifetime: 2 } });
        await tab.run(breakProp);
        const red = await tab.look();
        const black = await tab.look(({ pc, sim, kept }) =>
            kept.prop.debris.forEach(id => sim.instances.setColor(id, pc.Color.BLACK))
        );
        expect([red.count(isRed) > 2000, black.count(isRed)]).to.eql([true, 0]);
        if (tab.device === 'webgl2') {
            expectAlike(await tab.look(async ({ app: { graphicsDevice: device } }) => {
                const extension = device.gl.getExtension('WEBGL_lose_context');
                const next = name => new Promise(resolve => device.once(name, () => setTimeout(resolve)));
                await Promise.all([next('devicelost'), extension.loseContext()]);
                await Promise.all([next('devicerestored'), extension.restoreContext()]);
            }), black);
        }
        const dark = picture => picture.count(pixel => Math.max(...pixel) < 40);
        const full = await tab.look(({ step }) => step(85)), small = await tab.look(({ step }) => step(25));
        const gone = await tab.look(({ step }) => step(20));
        expect(dark(small) - dark(gone)).to.be.within(1, (dark(full) - dark(gone)) / 3);
    });

    test('shares two draws a pass with 23 other broken copies', async (tab) => {
        await tab.openStage();
        await tab.look(async ({ addEntity, makeMaterial, step }) => {
            const { makeProp } = await import('/destructibles.mjs'), material = makeMaterial(), props = [];
            for (let i = 0; i < 24; i++) {
                const position = [i % 6 * 1.5 - 4, 0, Math.floor(i / 6) * 1.5 - 3];
                props.push(await makeProp(addEntity({ position }, { render: { type: 'box', material } })));
            }
            props.forEach(prop => prop.break());
            step(5);
        });
        expect((await tab.look()).drawCalls).to.equal(4);
    });

    test('in a shader of the game\'s own is drawn by that shader', async (tab) => {
        await tab.openStage();
        const whole = await tab.look(async ({ pc, kept, addEntity }) => {
            const material = new pc.ShaderMaterial({
                uniqueName: 'blue',
                attributes: { vertex_position: pc.SEMANTIC_POSITION },
                vertexGLSL: `#include "transformCoreVS"
                    void main() { gl_Position = matrix_viewProjection * getModelMatrix() * vertex_position; }`,
                fragmentGLSL: 'void main() { gl_FragColor = vec4(0.0, 0.0, 1.0, 1.0); }',
                vertexWGSL: `#include "transformCoreVS"
                    @vertex fn vertexMain(input: VertexInput) -> VertexOutput {
                        var output: VertexOutput;
                        output.position = uniform.matrix_viewProjection * getModelMatrix() * vertex_position;
                        return output;
                    }`,
                fragmentWGSL: `@fragment fn fragmentMain(input: FragmentInput) -> FragmentOutput {
                        var output: FragmentOutput;
                        output.color = vec4f(0.0, 0.0, 1.0, 1.0);
                        return output;
                    }`
            });
            const entity = addEntity(
                { position: [2, 1, 0], scale: [2, 2, 2] },
                { render: { type: 'box', material, castShadows: false } }
            );
            kept.prop = await (await import('/destructibles.mjs')).makeProp(entity);
        });
        expectAlike(await tab.look(breakProp), whole);
    });
});

describeOnEachDevice('a prop that is hit', (test) => {
    test('shows a decal where it was hit, and throws chips that soon go', async (tab) => {
        await tab.openStage();
        const properties = { particles: true, decalSize: 1.5, effectColor: { r: 0, g: 0, b: 1 } };
        const clean = await tab.look(addRedProp, { pose: { rotation: [0, 0, 0] }, properties });
        const hit = await tab.look(({ pc, kept, step }) => {
            kept.prop.applyDamage(1, { point: new pc.Vec3(0, 1.5, 1.25) });
            step(12);
        });
        expect(hit.count(isBlue)).to.be.above(2);
        const marked = await tab.look(({ step }) => step(60));
        expect(marked.count(isBlue)).to.equal(0);
        expect(marked.differenceFrom(clean)).to.be.within(100, 1500);
        expectAlike(await tab.look(({ kept }) => kept.prop.reset()), clean, 0);
    });

    test('plays its sounds on a bounded pool of voices, and its own particle system', async (tab) => {
        await tab.openStage();
        await tab.page.mouse.click(5, 5);
        const clean = await tab.look(addRedProp, { properties: { sound: 'glass', maxHealth: 1000, particles: true } });
        const started = await tab.run(({ pc, kept: { prop }, addEntity, step }) => {
            const { prototype } = AudioBufferSourceNode, { start } = prototype, durations = [];
            prototype.start = function (...args) {
                durations.push(this.buffer.duration);
                start.apply(this, args);
            };
            const particlesystem = {
                numParticles: 20,
                lifetime: 1,
                rate: 0,
                loop: false,
                autoPlay: false,
                emitterExtents: new pc.Vec3(3, 3, 3)
            };
            prop.breakEffect = Object.assign(addEntity({}, { particlesystem }), { enabled: false });
            prop.mode = 'none';
            for (let n = 0; n < 50; n++) prop.applyDamage(1);
            step(60);
            prop.break();
            step(5);
            prototype.start = start;
            return durations;
        });
        expect(started).to.have.length(33);
        expect(started.at(-1)).to.be.above(started[0]);
        const puff = await tab.look(), bare = await tab.look(({ step }) => step(90));
        expectUnlike(bare, clean);
        expect(puff.differenceFrom(bare)).to.be.above(20);
    });
});

/** Leaves the model, scaled to 3 m and standing on the floor, as a prop in `kept.prop`. */
async function loadProp({ camera, kept, addEntity, loadContainer }, file) {
    kept.prop?.reset();
    kept.prop?.entity.destroy();
    const [{ boundsOf }, { makeProp }] = await Promise.all([import('/props.mjs'), import('/destructibles.mjs')]);
    const entity = addEntity({ rotation: [0, 30, 0] });
    entity.addChild((await loadContainer(file)).instantiateRenderEntity());
    const scale = 1.5 / Math.max(...boundsOf(entity).halfExtents.toArray());
    entity.setLocalScale(scale, scale, scale);
    const { center, halfExtents } = boundsOf(entity);
    entity.setPosition(-center.x, 1.5 + halfExtents.y - center.y, -center.z);
    camera.lookAt(0, 1.5 + halfExtents.y, 0);
    kept.prop = await makeProp(entity, { persistent: true });
}

function isTransparent({ kept: { prop } }) {
    return prop.entity.findComponents('render').flatMap(render => render.meshInstances)
        .some(({ material }) => material.transparent);
}

function fallToRest({ sim, kept: { prop }, stepUntil }) {
    const rests = stepUntil(() => sim.getStats().destruction.settledDebris === 1, 30 * 60);
    const heights = prop.debris.map(id => sim.instances.getPosition(id).y);
    const masses = prop.debris.map(id => sim.instances.getMass(id));
    return { rests, count: heights.length, lowest: Math.min(...heights), lightest: Math.min(...masses) };
}

async function expectToShatter(tab, file) {
    if (!tab.handle) {
        await tab.openStage();
        await tab.run(({ camera, sun, addFloor }) => {
            addFloor();
            // The engine fits the shadow map to the casters' bounds, so acne on a grazed face shifts at a break.
            sun.light.castShadows = false;
            camera.camera.requestSceneColorMap(true);
        });
    }
    const whole = await tab.look(loadProp, file), broken = await tab.look(breakProp);
    // Cut faces show through glass.
    expectAlike(broken, whole, await tab.run(isTransparent) ? 1000 : 200);
    expectUnlike(await tab.look(explodeProp, 1.4), whole);
    const { rests, count, lowest, lightest } = await tab.run(fallToRest);
    await tab.look();
    expect(rests, 'comes to rest').to.equal(true);
    // At this size, pieces break again as they land.
    expect(count).to.be.within(15, 60);
    expect(Math.min(lowest, lightest)).to.be.above(0);
}

describeOnEachDevice('real props, broken', (test) => {
    if (!folder) it.skip('skipped: set PROPS_DIR to a folder of GLB files');
    for (const file of folder ? readdirSync(folder).filter(name => name.endsWith('.glb')) : []) {
        test(`${file} looks as it did, parts, and comes to rest`, tab => expectToShatter(tab, file));
    }
}, { shareApp: true });
