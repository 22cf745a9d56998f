import { expect } from 'chai';
import { expectAlike, isBlue, isDrawn, isGreen, isRed } from './support/picture.mjs';
import { describeOnEachDevice } from './support/suite.mjs';

/** Each model of page/looks.mjs, with the pixels by which its first broken frame may differ, if more than usual. */
const ROWS = [
    ['hidden', 'a model with hidden parts'],
    ['tinted', 'a model whose parts have parameters'],
    ['morphed', 'a morphed mesh'],
    ['leaf', 'a cut-out leaf'],
    ['bumpy', 'a normal-mapped ball', 30],
    ['brushed', 'an anisotropic ball'],
    ['instanced', 'a node with EXT_mesh_gpu_instancing'],
    // A sheet is thickened, and shows its rim.
    ['strip', 'a triangle strip with no normals', 150],
    ['fan', 'a triangle fan with no normals', 150],
    ['modelComponent', 'a model component'],
    ['batched', 'a model in a batch group'],
    ['barrel', 'a barrel with hoops', 100]
];

async function openStage(tab) {
    if (tab.handle) return;
    await tab.openStage();
    await tab.run(async (helpers) => {
        helpers.sun.light.castShadows = false;
        helpers.kept.kit = (await import('/looks.mjs')).makeKit(helpers);
    });
}

/** Leaves the model in `kept.entity`, in place of the last one. */
async function showModel({ kept, addEntity }, name) {
    const { MODELS } = await import('/looks.mjs');
    kept.prop?.reset();
    kept.entity?.destroy();
    kept.prop = null;
    kept.entity = addEntity();
    await MODELS[name](kept.entity, kept.kit);
}

/** The actor draws nothing yet, so the picture shows whatever is left of the preview. */
function becomeActor({ kept, addActor }) {
    kept.actor = addActor({}, kept.entity);
}

async function becomeAgent({ pc, kept, addFlock }) {
    const { MODEL_SIZE } = await import('/looks.mjs');
    kept.entity.removeComponent('script');
    const flock = addFlock({
        count: 1, size: MODEL_SIZE, sizeVariation: 0, colorVariation: 0, includeChildren: !kept.entity.model, workers: 0
    }, kept.entity);
    flock.setPosition(0, pc.Vec3.ZERO);
    flock.setVelocity(0, new pc.Vec3(0, 0, -2));
}

async function becomeProp({ kept }, properties) {
    const { makeProp } = await import('/destructibles.mjs');
    if (kept.entity.script) kept.entity.removeComponent('script');
    kept.prop = await makeProp(kept.entity, properties);
}

const breakProp = ({ kept }) => kept.prop.break().presentation;

describeOnEachDevice('looks', (test, device) => {
    for (const [name, title, allowed] of ROWS) {
        // WebGPU has no fans, so the entity itself cannot be drawn.
        if (name === 'fan' && device === 'webgpu') continue;
        test(`${title} is the same as an instance, as an agent and freshly broken`, async (tab) => {
            await openStage(tab);
            const entity = await tab.look(showModel, name);
            expect((await tab.look(becomeActor)).count(isDrawn), 'pixels of the preview').to.equal(0);
            expectAlike(await tab.look(({ kept }) => void kept.actor.spawn()), entity);
            expectAlike(await tab.look(becomeAgent), entity);
            await tab.run(becomeProp);
            expect(await tab.run(breakProp)).to.equal('fracture');
            expectAlike(await tab.look(), entity, allowed);
        });
    }

    test('a barrel is wood inside, whatever its hoops are', async (tab) => {
        await openStage(tab);
        const whole = await tab.look(showModel, 'barrel');
        await tab.run(becomeProp);
        await tab.run(breakProp);
        const parted = await tab.look(async ({ sim, kept }) => {
            (await import('/destructibles.mjs')).explode(sim, kept.prop, 1.6);
        });
        expect(parted.count(isRed)).to.be.above(whole.count(isRed) * 2);
        expect(parted.count(isBlue)).to.be.below(whole.count(isBlue) * 2);
    });

    test('a prop in a batch group shows its damagedMaterial, and its batch shows the rest', async (tab) => {
        await openStage(tab);
        const whole = await tab.look(showModel, 'batched');
        await tab.run(async ({ kept, makeMaterial }) => {
            const { makeProp } = await import('/destructibles.mjs');
            const damagedMaterial = makeMaterial({ diffuse: [0, 1, 0] });
            kept.prop = await makeProp(kept.entity.children[0], { damagedMaterial, mode: 'none' });
        });
        const damaged = await tab.look(({ kept }) => void kept.prop.applyDamage(kept.prop.health * 0.9));
        expect(damaged.count(isGreen)).to.be.closeTo(whole.count(isDrawn) / 2, 20);
        expect((await tab.look(breakProp)).count(isDrawn)).to.be.closeTo(whole.count(isDrawn) / 2, 20);
        expectAlike(await tab.look(({ kept }) => kept.prop.reset()), whole, 0);
    });

    test('a sheared entity is sheared when freshly broken, and brings one warning as an actor', async (tab) => {
        await openStage(tab);
        await tab.run(showModel, 'tinted');
        const entity = await tab.look(({ kept, addEntity }) => {
            kept.entity.setLocalEulerAngles(0, 0, 40);
            kept.entity.reparent(addEntity({ scale: [2, 0.6, 1] }));
        });
        await tab.run(becomeActor);
        await tab.look(({ kept }) => void [kept.actor.spawn(), kept.actor.spawn()]);
        expect(tab.problems.splice(0)).to.have.length(1).and.match(/cannot be sheared/);
        await tab.run(becomeProp);
        expectAlike(await tab.look(breakProp), entity);
    });

    test('children keep their own tints as instances, in one draw', async (tab) => {
        await openStage(tab);
        await tab.run(showModel, 'tinted');
        const entities = await tab.look(({ kept }) => {
            const [{ meshInstances: [right] }] = kept.entity.children[1].findComponents('render');
            right.deleteParameter('material_emissive');
            right.setParameter('material_diffuse', [0.1, 0.4, 0.9]);
        });
        const instances = await tab.look(({ kept, addActor }) => {
            addActor({ spawnMode: 'children', buildOnStart: false }, kept.entity).build();
        });
        expectAlike(instances, entities);
        expect(instances.drawCalls).to.equal(1);
    });
}, { shareApp: true });
