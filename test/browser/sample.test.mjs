import { expect } from 'chai';
import { expectUnlike, isBlue, isRed } from './support/picture.mjs';
import { prepareProps, statsAfter } from './support/sample-steps.mjs';
import { describeOnEachDevice } from './support/suite.mjs';

/** Passes: the camera's and two shadow cascades. The trees are drawn in each; the land, clouds and sky in one. */
const PASSES = 3;
const SCENERY_DRAWS = PASSES + 3;

/** The stats once `count` instances are stored, or after a simulated minute. */
function settle({ sim, stepUntil }, count) {
    stepUntil(() => sim.getStats().states.stored === count, 60 * 60);
    return sim.getStats();
}

function expectAllStored({ instances, states: { stored }, bodies }, count) {
    expect({ instances, stored, bodies }).to.deep.equal({ instances: count, stored: count, bodies: 0 });
}

const heightsOf = ({ positionsOf }, name) => positionsOf(name).map(({ y }) => y);
const countAbove = (heights, height) => heights.filter(y => y > height).length;

describeOnEachDevice('the sample', (test) => {
    test('rain: 20,000 boxes fall, settle into storage and fly again when clicked', async (tab) => {
        await tab.openSample();
        const empty = await tab.look();
        await tab.run(statsAfter, 240);
        expect(countAbove(await tab.run(heightsOf, 'Boxes'), 5)).to.be.above(1000);
        expect((await tab.run(statsAfter, 0)).heapBytes, 'bytes in Ammo').to.equal(0);
        const falling = await tab.look();
        expectUnlike(falling, empty);

        const settled = await tab.run(settle, 20000), heights = await tab.run(heightsOf, 'Boxes');
        expect(Math.min(...heights)).to.be.above(0.15);
        expect(Math.max(...heights)).to.be.below(4);
        const resting = await tab.look(statsAfter, 30);
        expect(Math.min(resting.count(isRed), resting.count(isBlue))).to.be.above(1000);
        // At most four regions and the moving batch.
        expect(Math.max(falling.drawCalls, resting.drawCalls)).to.be.at.most(SCENERY_DRAWS + 5 * PASSES);
        expect(await tab.page.textContent('#stats')).to.include(`${settled.states.stored.toLocaleString('en')} stored`);

        await tab.page.mouse.click(240, 230);
        const { states } = await tab.run(statsAfter, 40);
        expect(settled.states.stored - states.stored).to.be.within(100, 4000);
        expect(countAbove(await tab.run(heightsOf, 'Boxes'), 4)).to.be.above(20);
        expectUnlike(await tab.look(), resting);
        expectAllStored(settled, 20000);
    });

    test('rain: the switch starts it again on each simulation, on a page that is not isolated', async (tab) => {
        const rainOn = async (label) => {
            await tab.page.getByRole('button', { name: label }).click();
            expect(await tab.page.textContent('#actions [aria-current=true]')).to.equal(label);
            const falling = await tab.run(async ({ sim, playUntil }) => {
                await playUntil(() => sim.getStats().awake > 100);
                return sim.getStats();
            });
            await tab.run(({ sim, playUntil }) => playUntil(() => sim.getStats().states.stored === 300));
            expectAllStored(await tab.run(statsAfter, 0), 300);
            expect(Math.min(...await tab.run(heightsOf, 'Boxes')), label).to.be.within(0.15, 0.25);
            expectUnlike(await tab.look(), empty);
            return { inAmmo: falling.heapBytes > 0, inWorker: falling.workers[0]?.bodies > 0 };
        };
        await tab.openSample();
        expect(await tab.run(() => window.crossOriginIsolated)).to.equal(false);
        expect(await tab.page.textContent('#actions [aria-current=true]')).to.equal('Fast');
        const empty = await tab.look();
        await tab.run(({ app }) => (app.root.findByName('Boxes').script.shower.count = 300));

        expect(await rainOn('Worker')).to.deep.equal({ inAmmo: false, inWorker: true });
        expect(await rainOn('Fast')).to.deep.equal({ inAmmo: false, inWorker: false });
        expect(await rainOn('Shared')).to.deep.equal({ inAmmo: true, inWorker: false });
    });

    test('explosion: 20,000 pieces leave one point at once, and come to rest over budget too', async (tab) => {
        await tab.openSample('explosion');
        const start = await tab.look();
        await tab.run(statsAfter, 30);
        const stillAtTheCentre = ({ pc, positionsOf }) =>
            positionsOf('Pieces').filter(position => position.distance(pc.Vec3.UP) < 0.5).length;
        expect(await tab.run(stillAtTheCentre)).to.be.below(100);
        const burst = await tab.look();
        expect(burst.differenceFrom(start)).to.be.above(2000);
        expect(burst.drawCalls).to.be.at.most(SCENERY_DRAWS + 2 * PASSES);

        await tab.useOption('Frame budget', slider => slider.fill('1'));
        await tab.page.getByRole('button', { name: 'Explode' }).click();
        await tab.run(({ sim }) => {
            // Each phase of a frame seems to take a millisecond, so the solver is as coarse as it gets.
            let now = 0;
            sim.clock = () => now++;
        });
        expect(await tab.run(statsAfter, 30)).to.include({ instances: 20000, awake: 20000 });
        expect(await tab.run(({ sim }) => sim.getBudgets().frameBudgetMs)).to.equal(1);
        expect(await tab.page.textContent('#stats')).to.include('20,000 moving');

        const settled = await tab.run(settle, 20000);
        expectUnlike(await tab.look(), burst);
        expect(Math.min(...await tab.run(heightsOf, 'Pieces')), 'the height of the lowest centre').to.be.above(0);
        expectAllStored(settled, 20000);
    });

    test('plough: it clears a furrow through a settled field and its heaps', async (tab) => {
        const inFurrow = ({ positionsOf }) => ['Bales', 'Heap 1'].map(name =>
            positionsOf(name).filter(({ x, z }) => x < -2 && Math.abs(z) < 1).length);
        await tab.openSample('plough');
        const settled = await tab.run(statsAfter, 8 * 60), before = await tab.look();
        const [bales, rocks] = await tab.run(inFurrow);
        expect(settled.states.stored).to.be.above(settled.instances * 0.9);
        expect(Math.max(...await tab.run(heightsOf, 'Heap 1'))).to.be.within(1, 4);

        await tab.run(statsAfter, 7 * 60);
        const [balesLeft, rocksLeft] = await tab.run(inFurrow);
        expect(balesLeft).to.be.below(bales / 3);
        expect(rocksLeft).to.be.below(rocks / 3);
        expectUnlike(await tab.look(), before);

        await tab.page.keyboard.down('ArrowLeft');
        await tab.run(statsAfter, 60);
        expect(await tab.run(({ app }) => app.root.findByName('Plough').forward.z)).to.be.below(-0.5);
    });

    test('destruction: the sword, the gun, the drop and the bomb break props, and a reset mends them', async (tab) => {
        const broken = ({ app, step }) => {
            step(150);
            const props = app.root.findScripts('destructibleComponent');
            return props.filter(({ state }) => state === 'destroyed').map(({ entity }) => entity.name);
        };
        const use = async (tool, point) => {
            await tab.page.getByRole('button', { name: tool }).click();
            const { x, y } = await tab.run(({ pc, app }, at) =>
                ({ ...app.root.findByName('Camera').camera.worldToScreen(new pc.Vec3(at)) }), point);
            for (const type of ['pointerdown', 'pointerup']) {
                await tab.page.dispatchEvent('canvas', type, { clientX: x, clientY: y, isPrimary: true });
            }
            return tab.run(broken);
        };
        await tab.openSample('destruction');
        await tab.run(prepareProps);
        expect(await tab.run(broken), 'with the room left alone').to.deep.equal([]);
        const whole = await tab.look();

        expect(await use('Sword', [-1.3, 0.3, 0.6])).to.include('Pot');
        expect(await use('Gun', [2.4, 1.2, -1.2])).to.include('Pane');
        expect(await use('Drop', [3.4, 1.15, 2])).to.include('Barricade');
        expect(await use('Bomb', [-3.7, 0.5, -2.7])).to.include('Crate');
        for (const [support, borne] of [['Table', 'Bottle'], ['Pillar', 'Roof']]) {
            expect(await tab.run(broken)).not.to.include(borne);
            await tab.run(({ app }, name) => app.root.find(entity => entity.name === name && entity.enabled)
                .forEach(({ script }) => script.destructibleComponent.break()), support);
            expect(await tab.run(broken), 'what fell').to.include(borne);
        }
        expectUnlike(await tab.look(), whole);
        expect((await tab.run(statsAfter, 0)).destruction.totals.unpreparedFallbacks).to.equal(0);
        const simulations = ({ app }) => app.root.findScripts('destructibleComponent').map(prop => prop.simulation);
        expect([...new Set(await tab.run(simulations))]).to.deep.equal(['fast']);

        await tab.page.getByRole('button', { name: 'Reset' }).click();
        expect(await tab.run(broken)).to.deep.equal([]);
        expect((await tab.run(statsAfter, 0)).instances).to.equal(0);
    });

    test('siege: the cannon holes the wall for the walker, and brings down the arch', async (tab) => {
        const fireAt = ({ pc, app, step }, targets) => {
            for (const target of targets) {
                app.root.findByName('Camera').script.siege.fireAt(new pc.Vec3(target));
                step(60);
            }
            const props = app.root.findScripts('destructibleComponent');
            return Object.fromEntries(props.map(({ entity, healthFraction }) => [entity.name, healthFraction]));
        };
        const walk = ({ pc, app, stepUntil }) => {
            const walker = app.root.findByName('Walker');
            walker.rigidbody.teleport(-3, 0.85, 4);
            walker.script.walker.goal = new pc.Vec3(-3, 0, -3);
            const hasPassed = stepUntil(() => walker.getPosition().z < 0, 180);
            walker.script.walker.goHome();
            return hasPassed;
        };
        await tab.openSample('siege');
        await tab.run(prepareProps);
        const whole = await tab.look();
        expect(await tab.run(walk), 'through the whole wall').to.equal(false);
        const breach = [0.5, 1.9].flatMap(y => [-3.6, -2.4].map(x => [x, y, 1.25]));
        const health = await tab.run(fireAt, [...breach, [3.2, 1.3, 1.3]]);
        expect(health.Wall).to.be.within(0.5, 0.95);
        expect(health.Arch).to.be.below(0.2);
        expect(health).to.include({ Tower: 1, Roof: 1 });
        expect(await tab.run(walk), 'through the hole').to.equal(true);
        expectUnlike(await tab.look(), whole);

        await tab.page.getByRole('button', { name: 'Reset' }).click();
        expect(Object.values(await tab.run(fireAt, []))).to.deep.equal([1, 1, 1, 1, 1]);
    });

    test('warehouse: a blast breaks some of 20,000 crates, and a checkpoint outlasts the page', async (tab) => {
        const open = async () => {
            await tab.openSample('warehouse');
            await tab.run(({ app }) => app.root.findByName('Crates').script.warehouse.ready);
            await tab.run(prepareProps);
        };
        const census = ({ app, sim }) => {
            const ids = app.root.findByName('Crates').script.instancedPhysicsActor.getHandles();
            const health = ids.reduce((sum, id) => sum + sim.destruction.getInstanceHealth(id), 0);
            return { crates: ids.length, health, instances: sim.getStats().instances };
        };
        await open();
        const stocked = await tab.run(census);
        expect(stocked.crates).to.equal(20000);
        await tab.run(({ pc, sim }) => sim.explode(new pc.Vec3(5, 1, 25), 3, { damage: 130 }).length);
        await tab.run(statsAfter, 30);
        const blasted = await tab.run(census);
        expect(blasted.crates).to.be.within(19900, 19990);
        await tab.page.getByRole('button', { name: 'Checkpoint' }).click();
        await tab.page.getByText('Saved').waitFor();

        await open();
        expect(await tab.run(census)).to.eql(blasted);
        await tab.run(({ app }) => app.root.findByName('Crates').script.warehouse.restock());
        expect(await tab.run(census)).to.eql(stocked);
    });

    test('together: a blast shatters the room, throws its old rubble and startles the birds', async (tab) => {
        const stateAfter = ({ app, sim, step, positionsOf }, frames) => {
            step(frames);
            const birds = app.root.findByName('Jackdaws').script.flockManager, ids = birds.getAgents();
            return {
                fractures: sim.getStats().destruction.totals.fracturesAdmitted,
                thrown: positionsOf('Rubble').filter(({ y }) => y > 1.5).length,
                climb: ids.reduce((sum, id) => sum + birds.getVelocity(id).y, 0) / ids.length
            };
        };
        await tab.openSample('together');
        await tab.run(prepareProps);
        const before = await tab.run(stateAfter, 205), whole = await tab.look();
        expect(before).to.include({ fractures: 0, thrown: 0 });
        expect((await tab.run(statsAfter, 0)).states.stored).to.be.above(1000);

        const after = await tab.run(stateAfter, 25);
        expect(after.fractures).to.be.above(24);
        expect(after.thrown).to.be.above(300);
        expect(after.climb, 'how fast the birds rise').to.be.above(before.climb + 1);
        expectUnlike(await tab.look(), whole);
    });

    test('the menu changes scene and leaves nothing behind', async (tab) => {
        await tab.openSample('explosion');
        await tab.look(statsAfter, 10);
        await tab.page.getByRole('button', { name: 'Rain' }).click();
        await tab.page.locator('[aria-current=true]', { hasText: 'Rain' }).waitFor();
        const { instances, bodies, pools, batches } = await tab.run(statsAfter, 0);
        expect({ instances, bodies, pools, batches }).to.deep.equal({ instances: 0, bodies: 0, pools: 1, batches: 0 });
        expect(await tab.page.locator('header button, #controls > *, #actions > *').count()).to.equal(4 + 3 + 4);
        await tab.look();
        expect((await tab.look()).drawCalls).to.equal(SCENERY_DRAWS);
        expect((await tab.run(statsAfter, 60)).instances).to.be.closeTo(1000, 1);
    });

    test('a drag orbits and blasts nothing, the wheel and a pinch zoom, and a tap blasts', async (tab) => {
        const { mouse, touchscreen } = tab.page;
        const view = ({ app, step }) => {
            step();
            const position = app.root.findByName('Camera').getPosition();
            return { x: position.x, distance: position.length() };
        };
        const highestBale = async () => {
            await tab.run(statsAfter, 20);
            return Math.max(...await tab.run(heightsOf, 'Bales'));
        };
        await tab.openSample('plough');
        const start = await tab.run(view);
        await mouse.move(300, 200);
        await mouse.down();
        await mouse.move(200, 200, { steps: 2 });
        await mouse.up();
        expect((await tab.run(view)).x).to.be.above(start.x + 5);
        expect(await highestBale()).to.be.below(0.5);

        await tab.page.dispatchEvent('canvas', 'wheel', { deltaY: -300 });
        expect((await tab.run(view)).distance).to.be.below(start.distance - 5);

        const near = await tab.run(view), fingers = await tab.page.context().newCDPSession(tab.page);
        for (const [type, gap] of [['touchStart', 80], ['touchMove', 70], ['touchMove', 60], ['touchEnd', 0]]) {
            const touchPoints = gap ? [{ x: 240 - gap, y: 200 }, { x: 240 + gap, y: 200 }] : [];
            await fingers.send('Input.dispatchTouchEvent', { type, touchPoints });
        }
        expect((await tab.run(view)).distance).to.be.closeTo(near.distance * 80 / 60, 2);
        expect(await highestBale()).to.be.below(0.5);

        await touchscreen.tap(240, 200);
        expect(await highestBale()).to.be.above(2);
    });
});
