import { existsSync } from 'node:fs';
import { expect } from 'chai';
import { isDrawn } from './support/picture.mjs';
import { describeOnEachDevice } from './support/suite.mjs';

const hasFox = existsSync(`${process.env.PROPS_DIR}/fox.glb`);

/** Leaves a prepared fox in its bind pose, and seen from the side, in `kept.prop`. */
async function addFox({ camera, kept, addEntity, loadContainer }) {
    const { makeProp } = await import('/destructibles.mjs');
    const container = await loadContainer('fox.glb');
    const entity = addEntity({ position: [0, -2, 0], rotation: [0, 90, 0], scale: [0.05, 0.05, 0.05] });
    entity.addChild(container.instantiateRenderEntity());
    camera.setPosition(0, 0, 9);
    camera.lookAt(0, 0, 0);
    kept.run = container.animations.at(-1).resource;
    kept.prop = await makeProp(entity);
}

function stride({ app, kept: { prop, run } }) {
    const anim = prop.entity.children[0].addComponent('anim');
    anim.assignAnimation('Run', run);
    for (let i = 0; i < 20; i++) app.update(1 / 60);
}

/** The pixels that one picture covers and the other does not. */
const mismatchOf = (a, b) => a.pixels.filter((pixel, i) => isDrawn(pixel) !== isDrawn(b.pixels[i])).length;

describeOnEachDevice('a skinned prop', (test) => {
    if (!hasFox) return void it.skip('skipped: set PROPS_DIR to a folder that has the glTF sample, fox.glb');
    test('that breaks in mid-stride keeps its outline', async (tab) => {
        await tab.openStage();
        const bound = await tab.look(addFox), running = await tab.look(stride);
        const broken = await tab.look(({ kept }) => void kept.prop.break());
        expect(mismatchOf(broken, running)).to.be.below(mismatchOf(bound, running) / 4);
    });
}, { devices: ['webgl2'] });
