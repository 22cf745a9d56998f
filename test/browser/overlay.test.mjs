import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect } from 'chai';
import { expectAlike, expectUnlike } from './support/picture.mjs';
import { describeOnEachDevice } from './support/suite.mjs';

const PANEL = '.instanced-physics-overlay';
const STATES = ['pending', 'dynamic', 'disabled', 'frozen', 'stored'];
const MARKUP = '<img src=x onerror="window.wasRun = true">';

async function addOverlay({ kept, addEntity }, properties) {
    const { InstancedPhysicsOverlay } = await import('/scripts/instanced-physics.mjs');
    kept.overlay = addEntity({}, { script: {} }).script.create(InstancedPhysicsOverlay, { properties });
}

/** A row of weightless boxes, one in each state, and a broken prop behind. All are in materials that take no tint. */
async function addOneOfEach({ sim, kept, addActor, addEntity, makeMaterial, spawnOptions, step }) {
    const { makeProp } = await import('/destructibles.mjs');
    const render = { type: 'box', material: makeMaterial({ diffuse: [0, 0, 0], emissive: [0.2, 0.2, 0.2] }) };
    const actor = addActor({ gravity: false }, addEntity({}, { render }));
    const spawn = (x, options) => actor.spawn(spawnOptions({ position: [x, 0, 2], ...options }));
    kept.ids = [0, spawn(-1.5), spawn(0, { simulate: false }), spawn(1.5), spawn(3, { stored: true })];
    sim.instances.freeze(kept.ids[3]);
    kept.prop = await makeProp(addEntity({ position: [0, 1, -2], scale: [2, 2, 2] }, { render }));
    step(2);
    sim.configureBudgets({ maxBodies: 2 });
    kept.ids[0] = spawn(-3, { color: [1, 0, 0] });
    kept.prop.break();
    step();
    kept.prop.debris.forEach(id => sim.instances.store(id));
}

/** Lets the panel's refresh come due, and gives it a frame. */
async function refresh(tab, frame = ({ step }) => step()) {
    await setTimeout(260);
    await tab.run(frame);
}

/** The text of the innermost row that starts with a label, less the label. */
function readRow(tab, label) {
    return tab.page.locator(PANEL).getByText(label, { exact: true }).evaluate(({ parentNode }) =>
        [...parentNode.childNodes].slice(1).map(node => node.textContent).filter(Boolean).join(' | '));
}

/** A colour without its brightness. */
const hueOf = color => color.map(channel => channel / Math.max(...color));

describeOnEachDevice('the debug view', (test) => {
    test('draws each state in the colour of the legend, and gives the game its own back', async (tab) => {
        await tab.openStage();
        await tab.run(addOverlay, {});
        await tab.run(addOneOfEach);
        const own = await tab.look(({ step }) => step());
        const coloured = await tab.look(({ kept, step }) => {
            kept.overlay.colorByState = true;
            step();
        });
        expectUnlike(coloured, own);

        const places = await tab.run(({ sim, kept, camera }) => [...kept.ids, kept.prop.debris[0]].map(id => ({
            state: sim.instances.getState(id), ...camera.camera.worldToScreen(sim.instances.getPosition(id))
        })));
        expect(places.map(({ state }) => state)).to.deep.equal([...STATES, 'stored']);
        const expectColourOf = async (state, pixel) => {
            const swatch = await tab.page.locator(PANEL).getByText(state, { exact: true })
                .evaluate(({ parentNode }) => getComputedStyle(parentNode).borderLeftColor.match(/\d+/g).map(Number));
            hueOf(pixel).forEach((channel, k) => expect(channel, state).to.be.closeTo(hueOf(swatch)[k], 0.05));
        };
        for (const place of places) await expectColourOf(place.state, coloured.at(place));

        const changed = await tab.look(({ sim, kept }) =>
            [kept.ids[4], ...kept.prop.debris].forEach(id => sim.instances.freeze(id)));
        for (const place of places.slice(4)) await expectColourOf('frozen', changed.at(place));

        const restored = await tab.look(({ kept }) => void (kept.overlay.enabled = false));
        expectAlike(restored, own, 0);
        expect(restored.png.equals(own.png), 'the very same picture').to.equal(true);
    });
});

describeOnEachDevice('the overlay', (test, device) => {
    test('gives the engine\'s count of draw calls', async (tab) => {
        await tab.openStage();
        await tab.run(({ addActor }) => addActor().spawn());
        await tab.run(addOverlay, {});
        const { drawCalls } = await tab.look();
        await refresh(tab, ({ app }) => app.tick(performance.now()));
        expect(drawCalls).to.be.above(1);
        expect(await readRow(tab, 'Draw calls')).to.equal(`${drawCalls} · batches 1`);
    });

    // The remaining tests read only the DOM, so one back end is enough.
    if (device !== 'webgl2') return;

    test('shows states, the use and denials of each budget, times, and names as text', async (tab) => {
        await tab.openStage();
        await tab.run(addOverlay, { corner: 'topLeft', scale: 0.75 });
        await tab.run(async ({ app, sim, kept, addActor, addEntity, addFloor, spawnOptions, step }, name) => {
            const { makeProp } = await import('/destructibles.mjs');
            app.graphicsDevice.canvas.style.cssText = 'position:fixed;inset:0;width:480px;height:360px';
            addFloor();
            sim.configureBudgets({
                maxBodyAddsPerFrame: 2, maxExpirationsPerFrame: 3, maxDestructionEventsPerFrame: 2,
                maxActiveFractures: 1, maxEffectsPerFrame: 1, maxTasksPerFrame: 0, maxSoundsPerFrame: 1
            });
            kept.actor = addActor({}, Object.assign(addEntity(), { name }));
            kept.props = await Promise.all([0, 1, 2, 3, 4].map(i => makeProp(
                addEntity({ position: [i * 2, 0.5, -3] }, { render: { type: 'box' } }),
                { pieces: 4, fallback: false, particles: true, sound: 'wood' }
            )));
            step(200);
            for (let i = 0; i < 30; i++) {
                const options = i < 10 ? { stored: true, lifetime: 0.001 } : {};
                kept.actor.spawn(spawnOptions({ position: [i % 6 * 2, 3, Math.floor(i / 6) * -2], ...options }));
            }
        }, MARKUP);
        await refresh(tab);
        await tab.run(({ kept }) => kept.props.forEach(prop => prop.break()));
        await refresh(tab);

        const expected = {
            pending: '22', dynamic: '2', stored: '7', maxBodyAddsPerFrame: '2 / 2 | 22 waiting',
            maxExpirationsPerFrame: '3 / 3 | 7 waiting', maxDestructionEventsPerFrame: '2 / 2 | 3 denied',
            maxActiveFractures: '1 / 1 | 1 denied', maxEffectsPerFrame: '1 / 1 | 4 denied',
            maxBodies: '2 / 16,384 | 0 waiting', maxTasksPerFrame: '0 / ∞ | 0 waiting', [MARKUP]: '27', Debris: '4',
            maxSoundsPerFrame: '1 / 1 | 1 denied'
        };
        if (process.env.SHOTS_DIR) {
            mkdirSync(process.env.SHOTS_DIR, { recursive: true });
            await tab.look();
            await tab.page.screenshot({ path: join(process.env.SHOTS_DIR, 'overlay.png') });
        }
        for (const [label, text] of Object.entries(expected)) expect(await readRow(tab, label), label).to.equal(text);
        for (const name of Object.keys(await tab.run(({ sim }) => sim.getBudgets()))) {
            expect(await readRow(tab, name), name).to.match(/^[\d.]+ \/ [\d,∞]+ \| \d+ (waiting|denied|coarsened)$/);
        }
        expect(await tab.page.locator('img').count()).to.equal(0);
        const painted = await tab.page.locator(`${PANEL} canvas`).evaluate(canvas =>
            canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean));
        expect(painted, 'the graph').to.equal(true);
    });

    test('counts the instances of a worker that is over its budget', async (tab) => {
        await tab.openStage();
        await tab.run(addOverlay, {});
        await tab.run(async ({ sim, addActor, addEntity, playUntil }) => {
            // No machine takes a step in a microsecond. The worker keeps its bodies, and simulates them coarsely.
            sim.configureBudgets({ workerBudgetMs: 0.001 });
            const grid = { rows: 10, columns: 10 }, entity = addEntity({ position: [0, 500, 0] });
            const actor = addActor({ spawnMode: 'grid', grid, simulation: 'worker' }, entity);
            await playUntil(() => actor.getHandles().some(id => sim.instances.getPosition(id).y < 490));
        });
        // The first refresh still shows the peak of the period before it.
        for (let i = 0; i < 2; i++) await refresh(tab);
        expect(await readRow(tab, 'workerBudgetMs')).to.match(/^[\d.]+ \/ 0\.001 \| 100 coarsened$/);
    });

    test('takes a snapshot of the statistics only to rewrite the panel', async (tab) => {
        await tab.openStage();
        await tab.run(addOverlay, {});
        const snapshots = await tab.run(({ sim, step }) => {
            const { getStats } = sim, now = performance.now() + 1000;
            let count = 0;
            sim.getStats = () => ++count && getStats.call(sim);
            performance.now = () => now;
            step(20);
            delete performance.now;
            return count;
        });
        expect(snapshots).to.equal(1);
    });

    test('lets the pointer through, follows its attributes, and goes with its script', async (tab) => {
        await tab.openStage();
        const panels = tab.page.locator(PANEL), box = () => panels.locator('> div').boundingBox();
        await tab.run(addOverlay, { scale: 0.5 });
        await refresh(tab);
        const canvas = await tab.page.locator('body > canvas').boundingBox(), whole = await box();
        expect([whole.x + whole.width, whole.y]).to.deep.equal([canvas.x + canvas.width - 8, canvas.y + 8]);
        const isCanvasAt = ({ app }, { x, y }) => document.elementFromPoint(x + 9, y + 9) === app.graphicsDevice.canvas;
        expect(await tab.run(isCanvasAt, whole)).to.equal(true);

        await tab.run(({ kept, step }) => {
            Object.assign(kept.overlay, { showGraph: false, showBudgets: false, showPools: false });
            kept.overlay.corner = 'bottomLeft';
            step();
        });
        const small = await box();
        expect([small.x, small.y + small.height]).to.deep.equal([canvas.x + 8, canvas.y + canvas.height - 8]);
        expect(small.height).to.be.below(whole.height / 3);

        const countAfter = async (action) => {
            await tab.run(action);
            await tab.run(({ step }) => step());
            return panels.count();
        };
        expect(await countAfter(({ kept }) => void (kept.overlay.enabled = false))).to.equal(0);
        expect(await countAfter(({ kept }) => void (kept.overlay.enabled = true))).to.equal(1);
        expect(await countAfter(async ({ app }) => {
            app.scripts.add((await import('/scripts/instanced-physics.mjs?swapped')).InstancedPhysicsOverlay);
            await new Promise(resolve => window.setTimeout(resolve, 1));
        })).to.equal(1);
        expect(await box()).to.deep.equal(small);
        expect(await countAfter(({ kept }) => kept.overlay.entity.destroy())).to.equal(0);
        await tab.run(addOverlay, { colorByState: true });
        expect(await countAfter(() => {})).to.equal(1);
        await tab.end();
        expect(await panels.count()).to.equal(0);
    });
});
