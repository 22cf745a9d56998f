import { expect } from 'chai';
import { expectAlike, expectUnlike, isBlue, isGreen, isRed } from './support/picture.mjs';
import { describeOnEachDevice } from './support/suite.mjs';

const STRETCHED = [
    { position: [-3, 1, 0], rotation: [20, 30, 40], scale: [3, 0.6, 1.5] },
    { position: [0, 1.5, 0], rotation: [0, 0, 15], scale: [1, 3, 2] },
    { position: [3, 1, 0], rotation: [60, 10, 0], scale: [2, 2, 2] }
];
const MIRRORED = [
    { position: [-3, 1, 0], rotation: [20, 30, 40], scale: [-2, 2, 2] },
    { position: [0, 1.5, 0], rotation: [0, 0, 15], scale: [1, -3, 2] },
    { position: [3, 1, 0], rotation: [60, 10, 0], scale: [-2, -1, 2] }
];

/** Leaves `kept.mesh` and `kept.material`. The texture shows which way round a sphere is. */
function prepare({ pc, app, kept, makeMaterial, makeTexture }, { bumpy, tangents, properties }) {
    const geometry = new pc.SphereGeometry({ calculateTangents: tangents });
    const diffuseMap = makeTexture([[255, 90, 90, 255], [90, 255, 90, 0], [90, 90, 255, 255], [255, 255, 255, 255]]);
    const slopes = [[200, 128, 230, 255], [128, 200, 230, 255], [128, 50, 230, 255], [50, 128, 230, 255]];
    const normalMap = bumpy ? makeTexture(slopes, { srgb: false }) : null;
    kept.mesh = pc.Mesh.fromGeometry(app.graphicsDevice, geometry);
    kept.material = makeMaterial({
        diffuseMap, normalMap, opacityMap: properties?.alphaTest ? diffuseMap : null, specular: [0.3, 0.3, 0.3],
        gloss: 0.5, ...properties
    });
}

/** Draws the poses as instances, and then as ordinary entities. */
async function expectLitAsEntities(tab, poses, options = {}, setUp = () => {}) {
    await tab.openStage();
    await tab.run(setUp);
    await tab.run(prepare, options);
    const bare = await tab.look(({ addFloor }) => void addFloor());
    const instances = await tab.look(({ sim, kept, spawnOptions }, poses) => {
        const { mesh, material } = kept;
        kept.ids = poses.map(pose => sim.instances.spawn({ mesh, materials: [material], ...spawnOptions(pose) }));
    }, poses);
    const entities = await tab.look(({ pc, sim, kept, addEntity }, poses) => {
        for (const id of kept.ids) sim.instances.remove(id);
        for (const pose of poses) {
            addEntity(pose, { render: { meshInstances: [new pc.MeshInstance(kept.mesh, kept.material)] } });
        }
    }, poses);
    expectUnlike(entities, bare);
    expectAlike(instances, entities);
}

describeOnEachDevice('shading', (test) => {
    test('lights stretched instances as entities', tab => expectLitAsEntities(tab, STRETCHED));

    test('lights mirrored instances as entities', tab => expectLitAsEntities(tab, MIRRORED));

    test('applies a normal map as entities do', tab =>
        expectLitAsEntities(tab, [STRETCHED[0], ...MIRRORED.slice(1)], { bumpy: true }));

    test('applies a normal map by tangents as entities do', tab =>
        expectLitAsEntities(tab, [STRETCHED[0], ...MIRRORED.slice(1)], { bumpy: true, tangents: true }));

    test('lights both sides of a cut-out, and cuts its shadow, as entities do', tab => expectLitAsEntities(
        tab, [STRETCHED[0], ...MIRRORED.slice(1)], { properties: { alphaTest: 0.5, cull: 0, twoSidedLighting: true } }
    ));

    test('colours each instance as a material of that colour would, in one draw', async (tab) => {
        const poses = [[1, 0.1, 0.1], [0.2, 0.7, 0.1], [0.1, 0.3, 0.9]].map((color, i) =>
            ({ position: [i * 2 - 2, 0, 0], rotation: [0, 30, 0], color }));
        await tab.openStage();
        const instances = await tab.look(({ kept, sun, addActor, makeMaterial, spawnOptions }, poses) => {
            sun.light.castShadows = false;
            kept.actor = addActor({ materials: [makeMaterial()] });
            for (const pose of poses) kept.actor.spawn(spawnOptions(pose));
        }, poses);
        const entities = await tab.look(({ kept, addEntity, makeMaterial }, poses) => {
            kept.actor.clear();
            for (const pose of poses) {
                addEntity(pose, { render: { type: 'box', material: makeMaterial({ diffuse: pose.color }) } });
            }
        }, poses);
        expectAlike(instances, entities);
        expect(instances.drawCalls).to.equal(1);
    });

    test('shows setColor on a stored instance, and on no other', async (tab) => {
        await tab.openStage();
        const white = await tab.look(({ kept, addActor, makeMaterial, spawnOptions }) => {
            const actor = addActor({ materials: [makeMaterial()] });
            kept.ids = [-2, 0, 2].map(x => actor.spawn(spawnOptions({ position: [x, 0, 0], stored: true })));
        });
        const changed = await tab.look(({ pc, sim, kept }) => sim.instances.setColor(kept.ids[1], pc.Color.GREEN));
        expect(isGreen(changed.at({ x: 128, y: 96 }))).to.equal(true);
        expect(changed.differenceFrom(white)).to.equal(changed.count(isGreen));
    });

    test('blends by the alpha of an instance', async (tab) => {
        await tab.openStage();
        const instance = await tab.look(({ pc, kept, addActor, makeMaterial, spawnOptions }) => {
            kept.actor = addActor({ materials: [makeMaterial({ blendType: pc.BLEND_NORMAL })] });
            kept.actor.spawn(spawnOptions({ color: [1, 1, 1, 0.4] }));
        });
        const entity = await tab.look(({ pc, kept, addEntity, makeMaterial }) => {
            kept.actor.clear();
            const material = makeMaterial({ blendType: pc.BLEND_NORMAL, opacity: 0.4 });
            addEntity({}, { render: { type: 'box', material } });
        });
        expectAlike(instance, entity);
    });

    for (const [kind, color] of [['plain', [1, 1, 1]], ['tinted', [0.9, 0.9, 0.9]]]) {
        test(`shows changes to the game's material on ${kind} instances`, async (tab) => {
            await tab.openStage();
            const red = await tab.look(({ kept, addActor, makeMaterial, spawnOptions }, color) => {
                kept.material = makeMaterial({ diffuse: [1, 0, 0] });
                addActor({ materials: [kept.material] }).spawn(spawnOptions({ color }));
            }, color);
            const green = await tab.look(({ kept: { material } }) => {
                material.diffuse.set(0, 1, 0);
                material.update();
            });
            // A texture needs another shader, where a colour needs only another uniform.
            const blue = await tab.look(({ kept: { material }, makeTexture }) => {
                material.diffuse.set(1, 1, 1);
                material.diffuseMap = makeTexture(Array(4).fill([0, 0, 255, 255]));
                material.update();
            });
            expect(red.count(isRed)).to.be.above(400);
            expect(green.count(isGreen)).to.equal(red.count(isRed));
            expect(blue.count(isBlue)).to.equal(red.count(isRed));
        });
    }

    test('keeps the game\'s own shader chunk, and follows its uniform with no update()', async (tab) => {
        await tab.openStage();
        const red = await tab.look(({ pc, kept, addActor, makeMaterial, spawnOptions }) => {
            const material = kept.material = makeMaterial();
            material.getShaderChunks(pc.SHADERLANGUAGE_GLSL).set('diffusePS', `
                uniform vec3 paint;
                void getAlbedo() { dAlbedo = paint; }`);
            material.getShaderChunks(pc.SHADERLANGUAGE_WGSL).set('diffusePS', `
                uniform paint: vec3f;
                fn getAlbedo() { dAlbedo = uniform.paint; }`);
            material.shaderChunksVersion = '2.24';
            material.setParameter('paint', [1, 1, 0]);
            material.update();
            addActor({ materials: [material] }).spawn(spawnOptions({ color: [1, 0, 1] }));
        });
        const blue = await tab.look(({ kept }) => kept.material.setParameter('paint', [0, 1, 1]));
        expect(red.count(isRed)).to.be.above(400);
        expect(blue.count(isBlue)).to.equal(red.count(isRed));
    });

    test('lights instances as entities under a spot light, with a depth pass and ambient occlusion', tab =>
        expectLitAsEntities(tab, MIRRORED, {}, ({ pc, app, camera, sun }) => {
            Object.assign(sun.light, { type: 'spot', range: 30, intensity: 2, outerConeAngle: 60 });
            sun.setPosition(-4, 6, 3);
            const frame = new pc.CameraFrame(app, camera.camera);
            frame.ssao.type = pc.SSAOTYPE_LIGHTING;
            frame.update();
        }));
});
