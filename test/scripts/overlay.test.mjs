import { setTimeout } from 'node:timers/promises';
import { expect } from 'chai';
import * as pc from 'playcanvas';
import { InstancedPhysicsOverlay } from '../../dist/instanced-physics.mjs';
import { BudgetMeter } from '../../src/app/overlay/budget-meter.ts';
import { addCrates, addEntity, addPrepared, addScript, drawsOf } from '../support/destructibles.mjs';
import { hotSwap } from '../support/engine.mjs';
import { useGame, v3 } from '../support/game.mjs';

const addOverlay = ({ app }, properties) =>
    addScript(addEntity(app, { type: null }), InstancedPhysicsOverlay, properties);

/** The materials and the colour of each row that a GPU would get. */
function looksOf(game) {
    return game.batches().map(({ material, instancingCount, instancingData: { vertexBuffer } }) => {
        const words = new Uint32Array(vertexBuffer.lock());
        return { material: material.id, colors: Array.from({ length: instancingCount }, (_, i) => words[i * 17 + 16]) };
    });
}

describe('the overlay, with no page', () => {
    const test = useGame();

    test('colours by state while it is enabled and asks for it, through a hot swap too', async (game) => {
        const overlay = addOverlay(game, { colorByState: true }), { entity } = overlay;
        const isOnAfter = (change) => {
            change();
            game.frames();
            return game.sim.colorByState;
        };
        for (const key of ['enabled', 'colorByState']) {
            for (const on of [false, true]) expect(isOnAfter(() => (overlay[key] = on)), key).to.equal(on);
        }
        hotSwap(game.app, (await import('../../dist/instanced-physics.mjs?swapped')).InstancedPhysicsOverlay);
        await setTimeout(1);
        expect(entity.script.instancedPhysicsOverlay).to.not.equal(overlay);
        expect(isOnAfter(() => {})).to.equal(true);
        expect(isOnAfter(() => entity.destroy())).to.equal(false);
    });

    test('leaves alone a debug view that code has asked for', (game) => {
        game.sim.colorByState = true;
        const overlay = addOverlay(game);
        game.frames();
        overlay.entity.destroy();
        expect(game.sim.colorByState).to.equal(true);
        expect(() => (game.sim.colorByState = 'yes')).to.throw('colorByState must be true or false');
    });

    test('gives its attributes to a clone', (game) => {
        const { entity } = addOverlay(game, { corner: 'bottomLeft', scale: 2 }), clone = entity.clone();
        expect(clone.script.instancedPhysicsOverlay).to.include({ corner: 'bottomLeft', scale: 2 });
        clone.destroy();
    });

    test('reports a wrong attribute once', (game, logs) => {
        addOverlay(game, { scale: NaN });
        game.frames(3);
        expect(logs.splice(0)).to.have.length(1).and.to.match(/instancedPhysicsOverlay on .*scale must be/);
    });
});

describe('the debug view', () => {
    const test = useGame();

    test('keeps the colours that a game sets meanwhile, and uploads nothing for what lies still', (game) => {
        const actor = game.addActor(), plain = actor.spawn({ stored: true });
        game.frames();
        const own = looksOf(game);
        game.sim.colorByState = true;
        game.frames();
        const coloured = looksOf(game);
        expect(coloured[0].material).to.not.equal(own[0].material);
        game.sim.resetStats();
        game.frames(3);
        expect(game.stats.uploadedBytes).to.equal(0);
        game.sim.colorByState = false;
        game.frames();
        expect(looksOf(game)).to.deep.equal(own);

        game.sim.colorByState = true;
        game.instances.setColor(plain, pc.Color.RED);
        game.frames();
        expect(game.instances.getColor(plain)).to.deep.equal(pc.Color.RED);
        expect(looksOf(game)[0].colors).to.deep.equal(coloured[0].colors);
        game.sim.colorByState = false;
        game.frames();
        expect(looksOf(game)[0].colors).to.deep.equal([0xff0000ff]);
    });

    test('reaches the debris of a prop that was whole when it was switched', async (game) => {
        const prop = await addPrepared(game, { pieces: 4 });
        game.frames(2);
        const materialsWhenBroken = (colorByState) => {
            game.sim.colorByState = colorByState;
            prop.break();
            game.frames();
            const materials = drawsOf(game).map(({ material }) => material.id);
            prop.reset();
            game.frames(2);
            return materials;
        };
        const own = materialsWhenBroken(false);
        expect(materialsWhenBroken(true)).to.have.length(own.length).and.not.include(own[0]);
        expect(materialsWhenBroken(false)).to.deep.equal(own);
    });
});

describe('the figures that the overlay shows', () => {
    const test = useGame();

    const HUNDRED = { spawnMode: 'grid', grid: { rows: 10, columns: 10 } };

    /** The use of a budget in the frame after `change`. */
    function useOf(game, budget, change = () => {}) {
        const meter = new BudgetMeter(game.sim.runtime);
        change();
        game.frames();
        meter.sample();
        return meter.peaks[budget];
    }

    test('attribute waiting instances and tasks to the budget that is spent', (game) => {
        game.sim.configureBudgets({ maxBodies: 30, maxTasksPerFrame: 8 });
        const actor = game.addActor({ ...HUNDRED, gravity: false }, { position: v3(0, 3, 0) });
        game.frames(3);
        expect(useOf(game, 'maxBodies')).to.include({ used: 30, refused: 70 });
        for (const budget of ['maxBodyAddsPerFrame', 'frameBudgetMs', 'workerBudgetMs']) {
            expect(useOf(game, budget).refused, budget).to.equal(0);
        }
        const push = () => actor.getHandles().filter(id => game.state(id) === 'dynamic')
            .forEach(id => game.instances.applyImpulse(id, v3(0, 1, 0)));
        expect(useOf(game, 'maxTasksPerFrame', push)).to.include({ used: 8, refused: 22 });
    });

    test('show instances that wait for time', (game) => {
        let now = 0;
        game.sim.clock = () => (now += 10);
        game.sim.configureBudgets({ frameBudgetMs: 1, maxBodyAddsPerFrame: 4 });
        const actor = game.addActor(HUNDRED, { position: v3(0, 50, 0) });
        game.frames(20);
        const { used, refused } = useOf(game, 'frameBudgetMs');
        expect(used).to.be.above(1);
        expect(refused).to.equal(game.stats.states.pending).and.be.above(50);
        // Bodies that have just been stored leave room in the allowance, while the time is still spent.
        const meter = new BudgetMeter(game.sim.runtime);
        actor.getHandles().filter(id => game.state(id) === 'dynamic').forEach(id => game.instances.store(id));
        meter.sample();
        expect(game.stats.awake).to.be.below(game.stats.bodyAllowance);
        expect(meter.peaks.frameBudgetMs.refused).to.equal(refused);
    });

    test('show instances that are coarsened for a worker\'s time', (game) => {
        game.sim.configureBudgets({ workerBudgetMs: 0, maxBodyAddsPerFrame: 0 });
        game.addActor({ ...HUNDRED, simulation: 'worker' }, { position: v3(0, 50, 0) });
        game.frames(5);
        expect(useOf(game, 'workerBudgetMs').refused).to.equal(0);
        // No machine takes a step in a microsecond.
        game.sim.configureBudgets({ workerBudgetMs: 0.001 });
        game.frames(15);
        const { used, refused, fate } = useOf(game, 'workerBudgetMs');
        expect(used).to.equal(game.stats.workers[0].stepMs).and.be.above(0.001);
        expect([refused, fate]).to.deep.equal([100, 'coarsened']);
        expect(useOf(game, 'frameBudgetMs').refused).to.equal(0);
    });

    test('count the sounds of a frame, and all that were denied', async (game) => {
        game.sim.configureBudgets({ maxSoundsPerFrame: 2 });
        const props = await addCrates(game, 5), hit = () => props.forEach(prop => prop.applyDamage(1));
        expect(useOf(game, 'maxSoundsPerFrame', hit)).to.include({ used: 2, refused: 3, fate: 'denied' });
        expect(useOf(game, 'maxSoundsPerFrame', hit)).to.include({ used: 2, refused: 6 });
        expect(useOf(game, 'maxSoundsPerFrame')).to.include({ used: 0, refused: 6 });
    });

    test('show rubble that was denied a body', (game) => {
        game.sim.configureBudgets({ maxSolidBodies: 1 });
        const actor = game.addActor();
        for (const x of [-0.5, 0.5]) actor.spawn({ position: v3(x, 0.5, 0), stored: true });
        game.addBall([0, 1.85, 0], 0.5);
        game.frames(10);
        const { used, refused } = useOf(game, 'maxSolidBodies');
        expect(used).to.equal(1);
        expect(refused).to.be.above(0);
    });

    test('count fractures that are denied with no fallback, and debris that is evicted', async (game) => {
        game.sim.configureBudgets({ maxActiveFractures: 3, maxSettledDebris: 1 });
        await addCrates(game, 5, { pieces: 4, fallback: false, persistent: true }, 4);
        game.sim.destruction.applyRadialDamage(v3(), 20, 1000, { speed: 0 });
        game.until(() => game.stats.destruction.activeFractures === 0);
        expect(game.stats.destruction.totals.budgetFallbacks).to.equal(0);
        expect(useOf(game, 'maxActiveFractures')).to.include({ used: 0, refused: 2 });
        expect(useOf(game, 'maxSettledDebris')).to.include({ used: 1, refused: 2 });
    });
});
