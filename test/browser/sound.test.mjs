import { expect } from 'chai';
import { describeOnEachDevice } from './support/suite.mjs';

/** A glass box 100 m from the origin, which the camera has 3 m ahead and 1 m to its right. */
async function addGlass({ camera, kept, addEntity }, options) {
    const [{ listen }, { makeProp }] = await Promise.all([import('/audio.mjs'), import('/destructibles.mjs')]);
    kept.heard = listen(options);
    camera.setPosition(97, 0, -1);
    camera.setEulerAngles(0, -90, 0);
    const entity = addEntity({ position: [100, 0, 0] }, { render: { type: 'box' } });
    const prop = await makeProp(entity, { sound: 'glass', mode: 'none' });
    kept.smash = () => {
        prop.reset();
        prop.break();
    };
}

async function untilRunning({ app: { soundManager: { context } } }) {
    while (context.state !== 'running') await new Promise(resolve => setTimeout(resolve, 10));
}

function smash({ kept, step }, times = 1) {
    for (let i = 0; i < times; i++) {
        step();
        kept.smash();
    }
    return kept.heard;
}

describeOnEachDevice('a prop\'s sound', (test) => {
    test('is heard from the camera if there is no audiolistener, and from one that there is', async (tab) => {
        await tab.openStage();
        await tab.page.mouse.click(5, 5);
        await tab.run(addGlass);
        await tab.run(untilRunning);
        await tab.run(smash);
        await tab.run(({ camera }) => void camera.addComponent('audiolistener'));
        await tab.run(smash);
        await tab.run(({ camera }) => {
            camera.removeComponent('audiolistener');
            camera.translate(-2, 0, 0);
        });
        await tab.run(smash);
        await tab.run(({ addEntity }) => void addEntity({ position: [100, 0, 9] }, { audiolistener: {} }));
        expect(await tab.run(smash)).to.deep.equal([[1, 0, 3], [1, 0, 3], [1, 0, 5], [0, 0, 9]]);
    });

    test('is dropped while audio is locked, and the first tap unlocks it, each time', async (tab) => {
        await tab.openStage();
        await tab.run(addGlass, { isLocked: true });
        for (const heardBefore of [0, 1]) {
            expect(await tab.run(smash, 6)).to.have.length(heardBefore);
            await tab.page.touchscreen.tap(5, 5);
            await tab.run(untilRunning);
            expect(await tab.run(smash)).to.have.length(heardBefore + 1);
            await tab.run(({ app }) => app.soundManager.context.lock());
            await tab.page.waitForTimeout(300);
        }
    });

    test('is heard if it comes of the very key that starts the audio', async (tab) => {
        await tab.openStage();
        await tab.run(addGlass);
        await tab.run(untilRunning);
        await tab.run(({ app, kept }) => {
            // The wait for the context is short, and a busy machine must not decide this test.
            performance.now = () => 1;
            addEventListener('keydown', kept.smash, { once: true });
            return app.soundManager.context.suspend();
        });
        await tab.page.keyboard.press('Space');
        await tab.run(untilRunning);
        expect(await tab.run(({ kept }) => delete performance.now && kept.heard)).to.have.length(1);
    });
}, { devices: ['webgl2'] });
