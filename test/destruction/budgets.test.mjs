import { expect } from 'chai';
import fc from 'fast-check';
import { loadFixedAmmo } from '../support/ammo.mjs';
import { NO_LIMITS, addCrates, addPrepared, addProp, drawsOf } from '../support/destructibles.mjs';
import { Game, describeOnEachBackend, range, useGame, v3 } from '../support/game.mjs';
import { checkInvariants } from '../support/invariants.mjs';
import { slow } from '../support/slow.mjs';

const blastAll = game => game.sim.destruction.applyRadialDamage(v3(), 500, 1000, { falloff: 'none' });
const countOf = (results, presentation) => results.filter(result => result.presentation === presentation).length;
const settle = game => game.until(() => game.stats.destruction.activeFractures === 0, 9);

describeOnEachBackend('the destruction budgets', () => {
    const test = useGame();

    test('let one blast on 40 crates fracture 24, scatter 8 and show nothing for 8', async (game) => {
        await addCrates(game, 40, { loot: [{ id: 'coin' }] });
        const [breaks, loot] = ['break', 'loot'].map(name => game.record(name, game.sim.destruction));
        const results = blastAll(game);
        expect(['fracture', 'scatter', 'none'].map(kind => countOf(results, kind))).to.eql([24, 8, 8]);
        for (const { destroyed, presentation, usedFallback, suppressedByBudget, prop } of results) {
            expect([destroyed, usedFallback, suppressedByBudget]).to.eql([
                true,
                presentation === 'scatter',
                presentation === 'none'
            ]);
            expect(prop.entity.render.enabled).to.equal(false);
        }
        expect([breaks.length, loot.length]).to.eql([40, 40]);

        const counts = { eventsAdmitted: 32, eventsDenied: 8, fracturesAdmitted: 24, budgetFallbacks: 8 };
        expect(game.stats.destruction).to.include({ props: 40, activeFractures: 24, trackedDebris: 32 });
        expect(game.stats.destruction.frame).to.include(counts);
        game.frames();
        expect(game.stats.destruction.frame).to.include({ eventsAdmitted: 0, eventsDenied: 0 });
        expect(game.stats.destruction.totals).to.include(counts);
        game.sim.resetStats();
        expect(Object.values(game.stats.destruction.totals).every(count => count === 0)).to.equal(true);
        expect(game.stats.destruction).to.include({ activeFractures: 24, trackedDebris: 32 });
    });

    test('are not given back by resetStats', async (game) => {
        game.sim.configureBudgets({ maxDestructionEventsPerFrame: 1 });
        const [a, b, c] = await addCrates(game, 3);
        a.break();
        game.sim.resetStats();
        expect(b.break().suppressedByBudget).to.equal(true);
        game.frames();
        expect(c.break().presentation).to.equal('fracture');
    });

    test('go to the props that the player can see best', async (game) => {
        game.sim.configureBudgets({ maxActiveFractures: 1, maxDestructionEventsPerFrame: 2 });
        game.camera.setPosition(0, 0.5, 30);
        game.camera.lookAt(0, 0.5, 0);
        const props = [0, 10, 20, 33].map(z => addProp(game, {}, { position: [0, 0.5, z] }));
        await props[0].prepare();
        const order = game.record('break', game.sim.destruction);
        expect(blastAll(game).map(({ presentation }) => presentation)).to.eql(['none', 'scatter', 'fracture', 'none']);
        expect(order.map(([prop]) => props.indexOf(prop)), 'the order of events').to.eql([0, 1, 2, 3]);
    });

    test('show nothing in place of a fracture if the fallback is off', async (game) => {
        game.sim.configureBudgets({ maxActiveFractures: 1 });
        const [a, b] = await addCrates(game, 2, { fallback: false });
        a.break();
        expect(b.break()).to.include({
            destroyed: true,
            presentation: 'none',
            usedFallback: false,
            suppressedByBudget: true
        });
    });

    test('free an active fracture when its debris has come to rest, expired, or been removed', async (game) => {
        const [resting, expiring, removed] = await addCrates(game, 3, {}, 10);
        const active = () => game.stats.destruction.activeFractures;
        resting.break({ impulse: v3(0, 1000, 0) });
        settle(game);
        expect([resting.debris.length, game.stats.bodies]).to.eql([30, 0]);

        expiring.debrisLifetime = 0.25;
        expiring.break({ impulse: v3(0, 9000, 0) });
        game.seconds(0.2);
        expect(active()).to.equal(1);
        game.seconds(0.1);
        expect([active(), expiring.debris]).to.eql([0, []]);

        removed.break();
        removed.debris.forEach(id => game.instances.remove(id));
        game.frames();
        expect(active()).to.equal(0);
    });

    test.sharedOnly('let revived fragments fly without bodies until a fracture is free', async (game) => {
        game.sim.configureBudgets({ maxActiveFractures: 1 });
        const old = await addPrepared(game, { persistent: true });
        const fresh = await addPrepared(game, {}, { position: [100, 2000, 0] });
        const states = () => [...new Set(old.debris.map(id => game.state(id)))];
        const kick = () =>
            game.instances.applyRadialImpulse(v3(0, -3, 0), 20, 8, { velocityChange: true, falloff: 'none' });
        old.break({ impulse: v3(0, 1000, 0) });
        settle(game);
        fresh.break();
        kick();
        game.seconds(0.3);
        expect(states()).to.eql(['pending']);
        expect(Math.max(...old.debris.map(id => game.at(id).y))).to.be.above(1);
        game.until(() => states().join() === 'stored', 6);
        expect(game.stats.destruction).to.include({ activeFractures: 1, settledDebris: 1 });

        kick();
        game.frames(5);
        fresh.reset();
        game.frames(5);
        expect(states()).to.include('dynamic');
        expect(game.stats.destruction).to.include({ activeFractures: 1, settledDebris: 0 });
    });

    test.sharedOnly('keep a fragment that is switched on again waiting while no fracture is free', async (game) => {
        game.sim.configureBudgets({ maxActiveFractures: 1 });
        const [old, fresh] = await addCrates(game, 2, { pieces: 4 }, 10);
        old.break();
        game.step();
        for (const id of old.debris) game.instances.setSimulating(id, false);
        game.frames();
        const [id] = old.debris;
        expect([game.state(id), fresh.break().presentation]).to.eql(['disabled', 'fracture']);
        game.instances.setSimulating(id, true);
        expect(game.state(id)).to.equal('pending');
    });

    test('let revived fragments move and come to rest while no fracture is free', async (game) => {
        game.sim.configureBudgets({ maxActiveFractures: 1 });
        const old = await addPrepared(game, { persistent: true });
        old.break({ impulse: v3(0, 1000, 0) });
        settle(game);
        (await addPrepared(game, {}, { position: [100, 2000, 0] })).break();
        game.instances.applyRadialImpulse(v3(0, -3, 0), 20, 8, { velocityChange: true, falloff: 'none' });
        game.seconds(0.3);
        expect(Math.max(...old.debris.map(id => game.at(id).y))).to.be.above(1);
        game.until(() => old.debris.every(id => game.state(id) === 'stored'), 8);
        expect(game.stats.destruction).to.include({ activeFractures: 1, settledDebris: 1 });
    });

    test('let a kinematic body push aside fragments that can have no bodies', async (game) => {
        game.sim.configureBudgets({ maxActiveFractures: 1 });
        const old = await addPrepared(game, { persistent: true });
        old.break({ impulse: v3(0, 1000, 0) });
        settle(game);
        (await addPrepared(game, {}, { position: [100, 2000, 0] })).break();
        const plough = game.addBox([-8, 0.5, 0], [0.5, 0.5, 9], { type: 'kinematic' });
        for (let frame = 0; frame < 120; frame++) {
            plough.translate(0.1, 0, 0);
            game.frames();
        }
        expect(old.debris.filter(id => game.at(id).x > 3).length).to.be.above(12);
    });

    test('keep persistent debris without bodies, up to maxSettledDebris, oldest first out', async (game) => {
        game.sim.configureBudgets({ maxSettledDebris: 2 });
        const props = await addCrates(game, 3, { persistent: true, pieces: 6, debrisLifetime: 1 }, 10);
        for (const prop of props) {
            prop.break({ impulse: v3(0, 500, 0) });
            settle(game);
        }
        game.seconds(12);
        expect(props.map(prop => prop.debris.length)).to.eql([0, 6, 6]);
        expect(game.stats).to.include({ bodies: 0, solidBodies: 0, timers: 0 });
        const { uploadedBytes } = game.stats;
        game.frames(5);
        expect(game.stats.uploadedBytes, 'nothing is uploaded at rest').to.equal(uploadedBytes);
        props[2].reset();
        expect(game.stats.destruction).to.include({ settledDebris: 1, trackedDebris: 1 });
    });

    test('count debris in simulation time', async (game) => {
        const prop = await addPrepared(game, { debrisLifetime: 1 });
        prop.break();
        game.app.timeScale = 0;
        game.seconds(2);
        expect(prop.debris).to.have.length(30);
    });

    test('bound the sounds, the effects and the decals of a frame', async (game) => {
        game.sim.configureBudgets({ maxSoundsPerFrame: 3, maxEffectsPerFrame: 5 });
        for (const prop of await addCrates(game, 9)) prop.applyDamage(1, { point: prop.entity.getPosition() });
        addProp(game, { sound: 'none', particles: false, maxDecals: 0 }).applyDamage(1, { point: v3() });
        expect(game.stats.destruction.frame).to.include({
            soundsAdmitted: 3, soundsDenied: 6, effectsAdmitted: 5, effectsDenied: 4, decalsAdmitted: 5, decalsDenied: 4
        });
        game.frames();
        expect(drawsOf(game, 'Chips').map(each => each.instancingCount)).to.eql([30]);
        game.seconds(1);
        expect(drawsOf(game, 'Chips')).to.eql([]);
    });
});

describe('budgets and gameplay', () => {
    const test = useGame();
    const TIGHTEST = {
        ...Object.fromEntries(Object.keys(NO_LIMITS).map(name => [name, 1])),
        maxBodies: 1,
        maxSolidBodies: 1,
        maxTasksPerFrame: 1
    };
    const place = fc.integer({ min: -30, max: 30 }).map(tenths => tenths / 10), which = fc.nat(8);
    const call = fc.oneof(
        fc.record({ kind: fc.constant('hit'), which, amount: fc.nat(120), type: fc.constantFrom('fire', 'blunt') }),
        fc.record({ kind: fc.constant('blast'), x: place, z: place, amount: fc.nat(300), lineOfSight: fc.boolean() }),
        fc.record({ kind: fc.constant('shot'), z: place, amount: fc.nat(120) }),
        fc.record({ kind: fc.constantFrom('break', 'reset'), which }),
        fc.record({ kind: fc.constant('wait'), frames: fc.integer({ min: 1, max: 25 }) })
    );

    /** Static props, a barrel that explodes, and a simulated prop that falls where debris will lie. */
    async function addRoom(game) {
        const loot = [{ id: 'coin', maxCount: 9 }, { id: 'gem' }], multipliers = [{ type: 'fire', multiplier: 2 }];
        const props = await addCrates(game, 8, { pieces: 6, loot, multipliers });
        props[0].on('break', () => game.sim.destruction.applyRadialDamage(v3(-1.5, 0.5, -1.5), 3, 150, { speed: 1 }));
        const falling = { pieces: 6, loot, physics: 'simulated', maxHealth: 400, fallDamage: { enabled: true } };
        return [...props, await addPrepared(game, falling, { position: [1.5, 3, 1.5] })];
    }

    /** That room, with stacks on props 2 and 4. On one is a stone block, and on the other a beam that overhangs. */
    async function addStackedRoom(game) {
        const stacks = [[1.5, 1.5, -1.5], [1.7, 2.5, -1.4], [0.1, 1.5, 0], [0, 2.5, 0.2]].map(position =>
            addProp(game, { pieces: 6, loot: [{ id: 'nail', maxCount: 9 }], maxHealth: 50 }, { position }));
        const beam = addProp(game, { profile: 'stone', pieces: 6 }, { position: [0, 3.25, 0], scale: [4, 0.5, 0.5] });
        const block = addProp(game, { profile: 'stone', pieces: 6 }, { position: [1.6, 3.5, -1.5] });
        await Promise.all([beam.prepare(), block.prepare()]);
        return [...await addRoom(game), ...stacks, beam, block];
    }

    async function play(budgets, calls, addProps = addRoom, simulation = 'shared') {
        const game = new Game({ simulation }), { destruction } = game.sim, props = await addProps(game), story = [];
        game.sim.configureBudgets(budgets);
        const tell = (name, read) =>
            destruction.on(name, (prop, ...args) => story.push([name, props.indexOf(prop), read(...args)]));
        tell('damage', ({ amount, type, source }) => `${amount} ${type}${source ? ' by a prop' : ''}`);
        tell('statechange', state => state);
        tell('break', ({ destroyed, health }) => [destroyed, health]);
        tell('loot', drops => drops);
        tell('reset', () => null);
        for (const { kind, which: i, amount, type, x, z, lineOfSight, frames } of calls) {
            if (kind === 'hit') props[i].applyDamage(amount, { type });
            else if (kind === 'blast') game.sim.explode(v3(x, 0.3, z), 4, { damage: amount, lineOfSight });
            else if (kind === 'shot') game.sim.raycastFirst(v3(-9, 0.2, z), v3(9, 0.2, 0))?.prop?.applyDamage(amount);
            else if (kind === 'wait') game.frames(frames);
            else props[i][kind]();
            story.push(props.map(prop => `${prop.health} ${prop.state}`).join());
            story.push(props.map(({ entity }) => entity.getWorldTransform().data).join());
        }
        checkInvariants(game.sim);
        const { totals } = game.stats.destruction;
        game.destroy();
        return { story, denials: totals.eventsDenied + totals.budgetFallbacks };
    }

    test.withOwnGames('give the same health, states, events and loot at their tightest and their loosest', async () => {
        let denials = 0;
        await fc.assert(fc.asyncProperty(fc.array(call, { minLength: 12, maxLength: 24 }), async (calls) => {
            const tight = await play(TIGHTEST, calls), loose = await play(NO_LIMITS, calls);
            expect(tight.story).to.eql(loose.story);
            denials += tight.denials;
        }), { seed: 4, numRuns: 12, endOnFailure: true });
        expect(denials, 'the tight budgets must have bitten').to.be.above(20);
    });

    for (const simulation of ['fast', 'shared']) {
        test.withOwnGames(slow(`give the same falls and damage, to the bit, with '${simulation}' debris`), async () => {
            const topple = fc.constantFrom(2, 4).map(i => [{ kind: 'break', which: i }, { kind: 'wait', frames: 45 }]);
            const round = fc.tuple(fc.array(call, { minLength: 2, maxLength: 5 }), topple);
            let denials = 0, crushes = 0;
            await fc.assert(fc.asyncProperty(fc.tuple(round, round, round), async (rounds) => {
                const tight = await play(TIGHTEST, rounds.flat(2), addStackedRoom, simulation);
                const loose = await play(NO_LIMITS, rounds.flat(2), addStackedRoom, simulation);
                expect(tight.story).to.eql(loose.story);
                denials += tight.denials;
                crushes += tight.story.filter(line => String(line).includes('fall by a prop')).length;
            }), { seed: 4, numRuns: 5, endOnFailure: true });
            expect(denials, 'the tight budgets must have bitten').to.be.above(10);
            expect(crushes, 'props must have fallen on others').to.be.above(10);
        });
    }
});

describe(slow('mass destruction on the 64 MB Ammo'), () => {
    const test = useGame({ loadAmmo: loadFixedAmmo });

    test('runs with no limits, for props with every kind of fitted collider', async (game) => {
        game.sim.configureBudgets(NO_LIMITS);
        const props = await addCrates(game, 30, {}, 1);
        range(2).forEach(i =>
            addProp(game, { physics: i ? 'simulated' : 'static' }, { type: 'cone', position: [i, 1.5, 0] })
        );
        blastAll(game);
        game.seconds(0.5);
        expect(props.flatMap(prop => prop.debris).filter(id => game.at(id).y > -0.1)).to.have.length(900);
    });
});
