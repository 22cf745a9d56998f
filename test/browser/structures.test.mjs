import { expect } from 'chai';
import { expectAlike, isDrawn, isGreen } from './support/picture.mjs';
import { describeOnEachDevice } from './support/suite.mjs';

/** Leaves a red wall in `kept.wall`, in front of nothing. Its cut faces are green, and all of it is half clear. */
async function addWall({ pc, kept, camera, addEntity, makeMaterial }, isClear) {
    const { makeProp } = await import('/destructibles.mjs');
    const clear = isClear ? { opacity: 0.5, blendType: pc.BLEND_NORMAL } : {};
    const render = { type: 'box', material: makeMaterial({ diffuse: [1, 0, 0], ...clear }) };
    const innerMaterial = makeMaterial({ diffuse: [0, 1, 0], ...clear });
    camera.setPosition(0, 0.5, 7);
    camera.lookAt(pc.Vec3.ZERO);
    const entity = addEntity({ scale: [6, 3, 0.4], rotation: [0, 20, 0] }, { render });
    kept.wall = await makeProp(entity, { breakage: 'partial', pieces: 80, innerMaterial, maxDecals: 0 });
}

/** At the wall's right end. The debris is taken away. */
function makeHole({ pc, sim, kept: { wall } }) {
    wall.applyDamage(8, { point: wall.entity.getWorldTransform().transformPoint(new pc.Vec3(0.3, 0, 0.5)) });
    for (const id of wall.debris) sim.instances.remove(id);
}

function leftHalfOf(picture) {
    const { pixels, width } = picture;
    return Object.assign(Object.create(picture), { pixels: pixels.filter((_, i) => i % width < width / 2) });
}

describeOnEachDevice('a structure', (test) => {
    test('shows no seams but at its hole, even if it is clear, and draws its bonds when asked', async (tab) => {
        for (const isClear of [true, false]) {
            await tab.openStage();
            const intact = await tab.look(addWall, isClear), holed = await tab.look(makeHole);
            expect(holed.count(isGreen)).to.be.above(100);
            expect(intact.count(isDrawn) - holed.count(isDrawn)).to.be.within(300, intact.count(isDrawn) / 8);
            expectAlike(leftHalfOf(holed), leftHalfOf(intact), 10);
            if (isClear) await tab.end();
        }
        const isAnchorBlue = ([r, , b]) => b > 200 && r < 150;
        const lines = await tab.look(({ sim }) => void (sim.showStructures = true));
        expect(lines.count(isGreen)).to.be.above(1500);
        expect(lines.count(isAnchorBlue)).to.be.above(100);
    });
});
