import { createRequire } from 'node:module';
import { expect } from 'chai';
import { expectAlike, expectUnlike, isBlue, isGreen, isRed, isYellow } from './support/picture.mjs';
import { describeOnEachDevice } from './support/suite.mjs';

const { packages } = createRequire(import.meta.url)('../../package-lock.json');
const ENGINES = [
    { query: '?oldest', version: packages['node_modules/playcanvas-oldest'].version },
    { query: '', version: packages['node_modules/playcanvas'].version }
];

/** The oldest engine counts no draw calls on WebGPU. */
function countDraws({ app: { graphicsDevice: device } }) {
    const draw = device.draw;
    device.draw = (...args) => {
        const before = device._drawCallsPerFrame;
        draw.apply(device, args);
        device._drawCallsPerFrame = before + 1;
    };
}

/** Drops a box on each simulation. They are red by their instance colour, and not by their material. */
function dropRedBoxes({ addActor, spawnOptions }) {
    ['shared', 'fast', 'worker'].forEach((simulation, i) => {
        const actor = addActor({ simulation, autoStop: { enabled: true, condition: 'velocity', action: 'store' } });
        actor.spawn(spawnOptions({ position: [-3, 2, 2 * i - 2], color: [1, 0, 0] }));
    });
}

async function addGreenProp({ kept, addEntity, makeMaterial }) {
    const { makeProp } = await import('/destructibles.mjs');
    const render = { type: 'box', material: makeMaterial({ diffuse: [0, 1, 0] }) };
    const innerMaterial = makeMaterial({ diffuse: [0, 0, 0], emissive: [1, 1, 0] });
    const entity = addEntity({ position: [1, 1, 1], scale: [2, 2, 2] }, { render });
    kept.prop = await makeProp(entity, { innerMaterial, burstSpeed: 2 });
}

function addBlueFlock({ pc, addEntity, addFlock }) {
    const properties = { count: 300, size: 0.5, color: pc.Color.BLUE, halfExtents: new pc.Vec3(4, 0.5, 2) };
    addFlock(properties, addEntity({ position: [0, 2.5, -2] }));
}

for (const { query, version } of ENGINES) {
    describeOnEachDevice(`playcanvas ${version}`, (test) => {
        test('draws instances, a prop that breaks and a flock, with their shadows', async (tab) => {
            await tab.openStage(query);
            expect(await tab.run(({ pc }) => pc.version)).to.equal(version);
            await tab.run(countDraws);
            const bare = await tab.look(({ addFloor }) => void addFloor());

            const falling = await tab.look(dropRedBoxes);
            const landed = await tab.look(({ sim, playUntil }) => playUntil(() => sim.getStats().states.stored === 3));
            expect(await tab.run(({ sim }) => sim.getStats().states.stored)).to.equal(3);
            expect(landed.count(isRed)).to.be.above(1000);
            expect(landed.drawCalls).to.equal(bare.drawCalls + 3 * 2);
            expectUnlike(landed, falling);

            const whole = await tab.look(addGreenProp);
            expectAlike(await tab.look(({ kept }) => void kept.prop.break()), whole, 150);
            const broken = await tab.look(({ step }) => step(40));
            expect(Math.min(broken.count(isGreen), broken.count(isYellow))).to.be.above(300);
            expect(broken.drawCalls).to.equal(landed.drawCalls + 4);

            await tab.run(addBlueFlock);
            const flying = await tab.look(({ step }) => step(10));
            expect(flying.count(isBlue)).to.be.above(500);
            expect(flying.drawCalls).to.equal(broken.drawCalls + 2);
        });
    });
}
