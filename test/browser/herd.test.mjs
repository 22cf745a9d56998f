import { existsSync } from 'node:fs';
import { expect } from 'chai';
import { hillHeight, landGeometry } from '../support/hills.mjs';
import { isGreen } from './support/picture.mjs';
import { describeOnEachDevice } from './support/suite.mjs';

const hasFox = existsSync(`${process.env.PROPS_DIR}/fox.glb`);

/** Leaves running foxes on green hills in `kept.herd`. */
async function addFoxes({ pc, app, camera, kept, addEntity, addFlock, makeMaterial, loadContainer }, land) {
    const geometry = Object.assign(new pc.Geometry(), land);
    geometry.calculateNormals();
    const mesh = pc.Mesh.fromGeometry(app.graphicsDevice, geometry);
    const meshInstances = [new pc.MeshInstance(mesh, makeMaterial({ diffuse: [0.1, 0.6, 0.1] }))];
    const collision = { type: 'mesh', render: { meshes: [mesh] } };
    addEntity({}, { render: { meshInstances, castShadows: false }, collision, rigidbody: {} });

    const fox = await loadContainer('fox.glb'), holder = addEntity();
    holder.addChild(fox.instantiateRenderEntity());
    kept.herd = addFlock({
        followGround: true, count: 40, size: 1.5, perceptionRadius: 3, forwardAxis: '+z', animation: fox.animations[2]
    }, holder);
    camera.setPosition(-4, 9, 20);
    camera.lookAt(-3, 0, 0);
}

function placesOf({ kept: { herd } }) {
    return herd.getAgents().map(id => herd.getPosition(id).toArray());
}

describeOnEachDevice('a herd of foxes', (test) => {
    if (!hasFox) return void it.skip('skipped: set PROPS_DIR to a folder that has the glTF sample, fox.glb');
    test('runs on hills, with its feet on the ground', async (tab) => {
        await tab.openStage();
        const bare = await tab.look(addFoxes, landGeometry(20));
        for (const frames of [90, 20, 20]) {
            const picture = await tab.look(({ step }, count) => step(count), frames);
            expect(bare.count(isGreen) - picture.count(isGreen), 'pixels of foxes').to.be.above(300);
            // A fox is half as tall as it is long, and sizes vary by 15%.
            for (const [x, y, z] of await tab.run(placesOf)) expect(y - hillHeight(x, z)).to.be.within(0.25, 0.55);
        }
    });
}, { devices: ['webgl2'] });
