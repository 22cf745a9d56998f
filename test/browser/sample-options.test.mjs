import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { encodeGlb } from '../../assets/glb.mjs';
import { makeKeg } from '../../assets/props.mjs';
import { expectPanelsApart } from './support/panels.mjs';
import { expectUnlike } from './support/picture.mjs';
import { prepareProps, statsAfter } from './support/sample-steps.mjs';
import { describeOnEachDevice } from './support/suite.mjs';

/** The sample's keg, at another size and far from its pivot. */
const kegOf = scale => encodeGlb('Keg', makeKeg().map(part =>
    ({ ...part, positions: part.positions.map(corner => corner.map(value => (value + 20) * scale)) })));

/** Drops a file on the page, and returns the notice that the page then shows. */
async function drop({ page }, name, bytes) {
    const dataTransfer = await page.evaluateHandle(([name, base64]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(atob(base64), letter => letter.charCodeAt(0))], name));
        return transfer;
    }, [name, bytes.toString('base64')]);
    await page.dispatchEvent('canvas', 'drop', { dataTransfer });
    return noticeOf(page);
}

async function noticeOf(page) {
    await page.locator('#notice', { hasText: /^Reading/ }).waitFor({ state: 'detached' });
    return page.textContent('#notice');
}

async function press({ page }, name) {
    await page.getByRole('button', { name }).click();
    await page.locator('#model [aria-current=true]', { hasText: name }).waitFor();
}

/** Breaks one of the visitor's props. */
function shatter({ app, step }) {
    const { render, script } = app.root.findByName('Barricades').children[1];
    const box = render.meshInstances[0].aabb.clone();
    render.meshInstances.forEach(({ aabb }) => box.add(aabb));
    const { presentation } = script.destructibleComponent.break();
    step(10);
    return { presentation, floor: box.getMin().y, size: Math.max(...box.halfExtents.toArray()) * 2 };
}

/** Runs the engine's own loop at ten frames a second, and draws one in twenty, until the trial on show is over. */
async function runTrials({ app }) {
    const isOver = () => document.getElementById('method').textContent.startsWith('The first') &&
        document.getElementById('plugin').ariaCurrent === 'true';
    for (let frame = 1; frame < 200 && !isOver(); frame++) {
        app.autoRender = frame % 20 === 0;
        app.tick(frame * 100);
        const props = app.root.findScripts('destructibleComponent').filter(({ enabled }) => enabled);
        await Promise.all(props.map(prop => prop.prepare()));
        await new Promise(resolve => setTimeout(resolve));
    }
    return [...document.querySelectorAll('#figures tr')].map(({ cells: [, ...cells] }) =>
        cells.map(({ textContent }) => parseFloat(textContent.replace(',', ''))));
}

/** Steps a frame, and returns how often the explosion was set off in it. */
function countExplosions({ app, step }) {
    let count = 0;
    app.root.findScript('explosion').explode = () => count++;
    step();
    return count;
}

/** Leaves the page first, where a destroyed app would still hear of the new size. */
async function resize(tab, size) {
    await tab.end();
    await tab.page.goto('about:blank');
    await tab.page.setViewportSize(size);
}

async function turnEverythingOn(tab) {
    await tab.openSample('rain');
    await drop(tab, `${'a long name '.repeat(10)}.glb`, kegOf(1));
    for (const id of ['#overlay', '#states', '#compare']) await tab.page.dispatchEvent(id, 'click');
    await tab.page.locator('#comparison').waitFor();
}

describeOnEachDevice('the sample\'s options', (test, device) => {
    // The options do not depend on the graphics back end, so one is enough.
    if (device !== 'webgl2') return;

    test('side by side runs the same scene on entities and on the plugin, and gives both figures', async (tab) => {
        await tab.openSample('together');
        await tab.run(({ app }) => new Promise(resolve => app.scenes.loadSceneData('together', (_, { data }) => {
            const attributesOf = (id, name) => data.entities[id].components.script.scripts[name].attributes;
            attributesOf('hall-jackdaws', 'flockManager').count = 100;
            attributesOf('hall-rubble', 'rubble').heaps.length = 1;
            attributesOf('hall-fuse', 'fuse').radius = 6;
            resolve();
        })));
        await tab.useOption('Side by side', box => box.check());
        expect((await tab.run(statsAfter, 2)).instances).to.equal(0);
        expect(await tab.run(({ app }) => app.root.find('name', 'Debris').length)).to.be.above(50);

        const [objects, frameTimes, , drawCalls] = await tab.run(runTrials);
        // On the plugin's side a few large pieces break again.
        expect(objects[0]).to.be.above(250).and.closeTo(objects[1], 30);
        expect(Math.min(...frameTimes)).to.be.above(0);
        expect(drawCalls[1] - drawCalls[0]).to.be.above(objects[0]);
        expect(await tab.run(({ app }) => app.root.find('name', 'Debris').length)).to.equal(0);
    });

    test('switches show the overlay and the states, in the next scene too', async (tab) => {
        const panel = tab.page.getByText('Draw calls');
        await tab.openSample('plough');
        const plain = await tab.look(statsAfter, 1);
        await tab.useOption('Colour by state', box => box.check());
        expectUnlike(await tab.look(statsAfter, 1), plain);
        await tab.useOption('Stats overlay', box => box.check());
        await tab.useOption('Colour by state', box => box.uncheck());
        await tab.page.getByRole('button', { name: 'Rain' }).click();
        await tab.page.locator('[aria-current=true]', { hasText: 'Rain' }).waitFor();
        await tab.run(statsAfter, 1);
        expect([await panel.count(), await tab.run(({ sim }) => sim.colorByState)]).to.deep.equal([1, false]);
        await tab.useOption('Stats overlay', box => box.uncheck());
        expect(await panel.count()).to.equal(0);
    });

    test('the space bar sets off a blast after a click on an option, but works one that was tabbed to', async (tab) => {
        const { page } = tab, box = page.getByLabel('Stats overlay');
        const pressSpace = async () => {
            await page.keyboard.down('Space');
            const blasts = await tab.run(countExplosions);
            await page.keyboard.up('Space');
            // The engine has to see the key up for a frame.
            await tab.run(statsAfter, 1);
            return { blasts, isChecked: await box.isChecked() };
        };
        await tab.openSample('explosion');
        await page.getByText('Options').click();
        expect(await pressSpace(), 'after the heading').to.deep.equal({ blasts: 1, isChecked: false });
        await box.click();
        expect(await pressSpace(), 'after the switch').to.deep.equal({ blasts: 1, isChecked: true });
        await page.getByText('Stats overlay').click();
        expect(await pressSpace(), 'after its label').to.deep.equal({ blasts: 1, isChecked: false });
        await page.keyboard.press('Tab');
        await page.keyboard.press('Shift+Tab');
        expect(await pressSpace(), 'after a tab').to.deep.equal({ blasts: 0, isChecked: true });
    });

    test('the rain\'s switch has the frame time beside it, and both fit a narrow phone', async (tab) => {
        const { page } = tab, usual = page.viewportSize();
        await resize(tab, { width: 320, height: 520 });
        try {
            await tab.openSample('rain');
            await tab.run(({ app }) => {
                app.autoRender = false;
                for (let frame = 1; frame <= 20; frame++) app.tick(frame * 16);
            });
            expect(await page.locator('#actions button').allTextContents()).to.deep.equal(['Shared', 'Fast', 'Worker']);
            expect(await page.textContent('#actions span')).to.match(/^\d+\.\d ms\/frame$/);
            expect(await page.locator('#actions').evaluate(row => row.scrollWidth - row.clientWidth)).to.equal(0);
        } finally {
            await resize(tab, usual);
        }
    });

    test('the rain on \'shared\' gives Ammo what its budget allows, and the rest move in the solver', async (tab) => {
        await tab.openSample('rain');
        await tab.page.getByRole('button', { name: 'Shared' }).click();
        const { instances, bodies, flying, heapBytes, states } = await tab.run(statsAfter, 8 * 60);
        expect(instances).to.be.closeTo(8000, 1);
        expect(bodies).to.be.within(16, 1000);
        expect(Math.min(flying, states.stored)).to.be.above(1000);
        expect(heapBytes).to.be.within(1, 16 * 2 ** 20);
    });

    test('the flock\'s line counts the birds that its slider does', async (tab) => {
        await tab.openSample('flock');
        await tab.useOption('Birds', slider => slider.fill('300'));
        await tab.run(statsAfter, 20);
        expect(await tab.page.textContent('#stats')).to.match(/^300 birds/);
    });

    for (const [width, height] of [[750, 340], [1100, 620], [390, 664]]) {
        test(`with everything on at ${width}x${height}, the panels lie apart and on the screen`, async (tab) => {
            const { page } = tab, usual = page.viewportSize();
            await resize(tab, { width, height });
            try {
                await turnEverythingOn(tab);
                for (const scene of ['Destruction', 'Flock', 'Debris']) {
                    await page.getByRole('button', { name: scene }).dispatchEvent('click');
                    await page.locator('#menu [aria-current=true]', { hasText: scene }).waitFor();
                    await drop(tab, 'notes.txt', Buffer.from(''));
                    await tab.run(statsAfter, 1);
                    await expectPanelsApart(page, true);
                    await expectPanelsApart(page, false);
                }
            } finally {
                await resize(tab, usual);
            }
        });
    }

    test('a visitor\'s model of any size rains, shatters and flies', async (tab) => {
        await tab.openSample('plough');
        await tab.page.setInputFiles('#file', { name: 'huge.glb', mimeType: '', buffer: kegOf(500) });
        expect(await noticeOf(tab.page)).to.equal('');
        const empty = await tab.look();
        expect((await tab.run(statsAfter, 180)).instances).to.be.within(500, 1000);
        expectUnlike(await tab.look(), empty);

        await press(tab, 'Shatter it');
        expect(await drop(tab, '<b>tiny.glb', kegOf(0.001))).to.equal('');
        expect(await tab.page.textContent('#model span')).to.equal('<b>tiny.glb');
        await tab.run(prepareProps);
        const { presentation, floor, size } = await tab.run(shatter);
        expect(presentation).to.equal('fracture');
        expect(floor).to.be.closeTo(0, 0.01);
        expect(size).to.be.within(1.5, 2.2);

        await press(tab, 'Fly it');
        const flying = await tab.look(statsAfter, 2);
        expect(flying.count(([r, g, b]) => r > 2 * g && r > 2 * b), 'the red of the kegs').to.be.above(3000);
        await tab.page.getByLabel('Remove the model').click();
        await tab.page.locator('#model').waitFor({ state: 'hidden' });
        expect((await tab.run(statsAfter, 1)).flocks.agents).to.equal(20001);
    });

    test('a file that cannot be used gets a reason, and the scene goes on', async (tab) => {
        const keg = kegOf(1), edited = (from, to) =>
            Buffer.from(keg.toString('latin1').replace(from, match => to.padEnd(match.length)), 'latin1');
        const materials = /"materials":.*?\}\}\]/;
        const files = [
            [Buffer.from(''), 'not a GLB'],
            [Buffer.from('{ "asset": { "version": "2.0" } }'), 'not a GLB'],
            [keg.subarray(0, 3000), 'cut short'],
            [edited('"scenes"', '{'), 'damaged'],
            [edited('"meshes"', '"others"'), 'no meshes'],
            [edited(materials, '"extensionsUsed":["KHR_draco_mesh_compression"]'), 'Draco'],
            [edited(/"materials":.*\}\]\}/, '"buffers":[{"uri":"keg.bin"}]}'), 'another file'],
            [kegOf(0), 'no triangles'],
            [edited('"POSITION":0', '"POSITION":9'), 'damaged']
        ];
        await tab.openSample('rain');
        await tab.run(statsAfter, 6);
        for (const [bytes, reason] of files) {
            expect(await drop(tab, '<i>.glb', bytes)).to.include('<i>.glb cannot be used.').and.include(reason);
        }
        expect((await tab.run(statsAfter, 6)).instances).to.be.closeTo(200, 1);
        // The engine logs what its parser met in the last file.
        expect(tab.problems.splice(0).length).to.be.at.most(2);
    });

    test('a file with no sound binary chunk is refused before the engine can throw', async (tab) => {
        const keg = kegOf(1), binaryStart = 20 + keg.readUInt32LE(12);
        await tab.openSample('rain');
        for (const length of [keg.length, keg.length - 4, binaryStart + 4]) {
            const bytes = Buffer.from(keg.subarray(0, length)).fill(0, binaryStart);
            bytes.writeUInt32LE(length, 8);
            expect(await drop(tab, 'zeroed.glb', bytes)).to.equal('zeroed.glb cannot be used. It is damaged.');
        }
    });

    if (!process.env.PROPS_DIR) return;

    test('each real prop can be dropped and shattered, but for the one in Draco', async (tab) => {
        await tab.openSample('destruction');
        for (const name of readdirSync(process.env.PROPS_DIR).filter(name => name.endsWith('.glb'))) {
            const bytes = readFileSync(join(process.env.PROPS_DIR, name)), notice = await drop(tab, name, bytes);
            if (bytes.includes('KHR_draco_mesh_compression')) {
                expect(notice).to.include('Draco');
                continue;
            }
            expect(notice, name).to.match(/^$|without them/);
            await tab.run(prepareProps);
            const { presentation, size } = await tab.run(shatter);
            expect(presentation, name).to.equal('fracture');
            expect(size, name).to.be.within(1.4, 2.3);
        }
    });
});
