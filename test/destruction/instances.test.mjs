import { expect } from 'chai';
import * as pc from 'playcanvas';
import {
    CollisionHitSender, DestructibleComponent, MeleeHitSender, ProjectileHitSender,
    InstancedPhysicsActor
} from '../../dist/instanced-physics.mjs';
import { NO_LIMITS, addEntity, addPrepared, addScript, boundsOf, drawnVertices } from '../support/destructibles.mjs';
import { describeOnEachBackend, range, useGame, v3 } from '../support/game.mjs';

/** An actor of one-metre cubes of 20 kg, with a destructible on its entity. */
async function addCrates(game, properties = {}, actorProperties = {}) {
    const actor = game.addActor({ mass: 20, ...actorProperties });
    const crates = addScript(actor.entity, DestructibleComponent, {
        pieces: 8, sound: 'none', simulation: game.simulation === 'worker' ? 'worker' : 'fast', ...properties
    });
    expect(await crates.prepare()).to.equal(true);
    return { actor, crates, breaks: game.record('break', crates) };
}

const brokenIds = breaks => breaks.map(([result]) => result.id);
const healthOf = ({ sim }, id) => sim.destruction.getInstanceHealth(id);
const debrisOf = (game, center, radius = 10) => game.queries.overlapSphere(center, radius)
    .filter(id => healthOf(game, id) === null);

describeOnEachBackend('breakable instances', () => {
    const test = useGame();

    const STARTS = { stored: { stored: true }, disabled: { simulate: false }, moving: {} };
    for (const [state, options] of Object.entries(STARTS)) {
        test(`have health of their own, and break when ${state}`, async (game) => {
            const { actor, breaks } = await addCrates(game);
            const [a, b] = [0, 3].map(x => actor.spawn({ position: v3(x, 0.5, 0), userValue: `at ${x}`, ...options }));
            const removals = game.record('instance:postremove');
            game.frames(3);
            expect(game.sim.destruction.damageInstance(a, 40)).to.include({ id: a, health: 60, destroyed: false });
            expect([healthOf(game, a), healthOf(game, b)]).to.eql([60, 100]);

            expect(game.sim.destruction.damageInstance(a, 60))
                .to.include({ destroyed: true, presentation: 'fracture' });
            expect(breaks).to.have.length(1);
            expect(breaks[0][1]).to.include({ id: a, userValue: 'at 0' });
            expect(breaks[0][2]).to.equal(a);
            expect(game.sim.destruction.damageInstance(a, 1)).to.equal(null);
            expect(actor.getHandles()).to.eql([b]);
            expect(debrisOf(game, v3(0, 0.5, 0), 0.9)).to.have.length.of.at.least(8);
            game.step();
            expect(removals.map(args => args.slice(0, 2))).to.eql([[a, 'broken']]);
        });
    }

    test('let what rested on them fall: instances and props', async (game) => {
        const { actor } = await addCrates(game, { mode: 'none' });
        const [under, over, pedestal] = [[0, 0.5], [0, 1.5], [5, 0.5]].map(([x, y]) =>
            actor.spawn({ position: v3(x, y, 0), stored: true }));
        const jar = await addPrepared(game, {}, { position: [5, 1.25, 0], scale: [0.5, 0.5, 0.5] });
        game.seconds(0.3);
        for (const id of [under, pedestal]) game.sim.destruction.damageInstance(id, 100);
        game.seconds(1.5);
        expect(game.at(over).y).to.be.closeTo(0.5, 0.05);
        expect(jar.entity.getPosition().y).to.be.closeTo(0.25, 0.05);
    });

    test('take fall damage, and deal it to the prop that they land on', async (game) => {
        const { actor, breaks } = await addCrates(game, { fallDamage: { enabled: true } });
        const jar = await addPrepared(game, { profile: 'ceramic', sound: 'none' }, { position: [20, 0.5, 0] });
        const [low, high, onJar] = [[0, 1], [10, 6], [20, 7]].map(([x, y]) => actor.spawn({ position: v3(x, y, 0) }));
        game.seconds(2);
        expect(healthOf(game, low)).to.equal(100);
        expect(brokenIds(breaks)).to.have.members([high, onJar]);
        expect(jar.state).to.equal('destroyed');
    });

    for (const [state, stored] of [['stored', true], ['asleep', false]]) {
        test(`fall through the debris of their support, and are hurt as props are, when ${state}`, async (game) => {
            const { actor } = await addCrates(game);
            const stack = range(3).map(i => actor.spawn({ position: v3(0, 0.5 + i, 0), stored }));
            const dropped = actor.spawn({ position: v3(9, 4, 0) });
            game.seconds(1.2);
            game.sim.destruction.damageInstance(stack[0], 100);
            game.seconds(1.5);
            expect(game.at(stack[1]).y).to.be.closeTo(0.5, 0.05);
            // A fall of a metre ends at 4.4 m/s, and wood loses 24 points for each beyond 3.
            for (const id of stack.slice(1)) expect(healthOf(game, id)).to.be.within(55, 80);
            expect(healthOf(game, dropped)).to.equal(100);
        });
    }

    test('are neither moved nor woken by debris', async (game) => {
        const { actor } = await addCrates(game, {}, { mass: 1 });
        const ids = [true, false].map((stored, i) => actor.spawn({ position: v3(2, 0.5, i * 1.1 - 0.55), stored }));
        const bomb = actor.spawn({ position: v3(0, 0.5, 0), scale: v3(1, 1, 2), stored: true });
        game.seconds(0.6);
        const before = ids.map(id => game.at(id));
        game.sim.destruction.damageInstance(bomb, 100);
        for (const piece of debrisOf(game, v3())) game.instances.setLinearVelocity(piece, v3(12, 0, 0));
        game.seconds(0.6);
        ids.forEach((id, i) => expect(game.at(id).distance(before[i])).to.be.below(0.002));
        expect(game.state(ids[0])).to.equal('stored');
        expect(debrisOf(game, v3(2, 0.5, 0), 2).length).to.be.above(3);
    });

    test('are crushed by a prop that lands on them, and by each other', async (game) => {
        const { actor, breaks } = await addCrates(game, { profile: 'ceramic' }, { mass: 0, density: 100 });
        const jars = [0, 9].map(x => actor.spawn({ position: v3(x, 0.2, 0), scale: v3(0.4, 0.4, 0.4), stored: true }));
        await addPrepared(game, { physics: 'simulated' }, { position: [0, 2, 0] });
        const heavy = actor.spawn({ position: v3(9, 2, 0) });
        game.seconds(1.2);
        expect(brokenIds(breaks)).to.have.members(jars);
        expect(game.at(heavy).y).to.be.closeTo(0.5, 0.05);
    });

    test('are thrown once by an explosion, whole or in pieces, and set each other off', async (game) => {
        game.sim.configureBudgets(NO_LIMITS);
        const { actor, crates, breaks } = await addCrates(game, { burstSpeed: 0 });
        const row = range(4).map(i => actor.spawn({ position: v3(i * 2, 0.5, 0), stored: true }));
        const survivor = actor.spawn({ position: v3(30, 0.5, 0), stored: true });
        game.sim.explode(v3(28, 0.5, 0), 3, { damage: 10, speed: 5, falloff: 'none' });
        expect(game.instances.getLinearVelocity(survivor).x).to.be.closeTo(5, 1e-3);

        crates.on('break', (_, { point }) =>
            game.sim.destruction.applyRadialDamage(point, 2.6, 100, { falloff: 'none' }));
        const results = game.sim.explode(v3(-1, 0.5, 0), 1, { speed: 5, falloff: 'none' });
        expect(results.map(({ id, prop }) => [id, prop])).to.eql([[row[0], crates]]);
        expect(brokenIds(breaks)).to.eql(row);
    });

    test('are hit by a projectile and by a blade', async (game) => {
        const { actor, breaks } = await addCrates(game);
        const [near, far, aside] = [[0, -5], [0, -8], [10, 0]].map(([x, z]) =>
            actor.spawn({ position: v3(x, 0.5, z) }));
        game.frames(3);
        const bullet = addEntity(game.app, { type: null });
        const hits = game.record('hit', addScript(bullet, ProjectileHitSender, { damage: 100, speed: 400 }));
        game.frames(3);
        expect(hits.map(([entity, , result]) => [entity, result.id])).to.eql([[actor.entity, near]]);

        const sword = addEntity(game.app, { type: null, position: [8, 0.2, 0] });
        const blade = addScript(sword, MeleeHitSender, { damage: 30, impulse: 0, tip: v3(0, 0.5, 0) });
        blade.beginSwing(1);
        for (const x of [9.7, 10, 10.3]) {
            sword.setPosition(x, 0.2, 0);
            game.frames();
        }
        expect([healthOf(game, far), healthOf(game, aside)]).to.eql([100, 70]);
        expect(breaks).to.have.length(1);
    });

    for (const stored of [true, false]) {
        test(`slow a car that breaks them by their mass, when ${stored ? 'stored' : 'awake'}`, async (game) => {
            const { actor, breaks } = await addCrates(game);
            const row = range(3).map(i => actor.spawn({ position: v3(4 + i * 2, 0.5, 0), stored }));
            const car = game.addBox([0, 0.5, 0], [1, 0.5, 0.6], { type: 'dynamic', mass: 1000, friction: 0 });
            addScript(car, CollisionHitSender, { damagePerUnit: 20, carryThrough: 0.5 });
            car.rigidbody.linearVelocity = v3(15, 0, 0);
            game.seconds(0.8);
            expect(brokenIds(breaks)).to.eql(row);
            expect(car.rigidbody.linearVelocity.x).to.be.closeTo(15 / 1.02 ** 3, 0.3);
        });
    }
}, { isSlowInWorker: true });

describe('a destructible on an actor', () => {
    const test = useGame();

    test('breaks an instance at its own pose, scale and colour', async (game) => {
        const { actor, crates } = await addCrates(game, { burstSpeed: 0 });
        const rotation = new pc.Quat().setFromEulerAngles(0, 90, 0), color = new pc.Color(1, 0, 0);
        const id = actor.spawn({ position: v3(5, 9, 0), rotation, scale: v3(4, 1, 0.5), color, stored: true });
        await crates.prepare();
        game.physics.gravity = v3();
        expect(game.sim.destruction.damageInstance(id, 100).presentation).to.equal('fracture');
        const pieces = debrisOf(game, v3(5, 9, 0));
        expect(pieces.map(piece => game.instances.getColor(piece).toString())).to.eql(pieces.map(() => '#ff0000'));
        game.frames(1, 1e-6);
        const bounds = boundsOf(drawnVertices(game));
        [bounds.getMin(), bounds.getMax()].flatMap(corner => corner.toArray())
            .forEach((value, k) => expect(value).to.be.closeTo([4.75, 8.5, -2, 5.25, 9.5, 2][k], 0.02));
    });

    test('turns children into one draw, whichever script comes first', async (game) => {
        const scripts = [
            [InstancedPhysicsActor, { spawnMode: 'children' }], [DestructibleComponent, { particles: false }]
        ];
        for (const order of [scripts, scripts.toReversed()]) {
            const parent = addEntity(game.app, { type: null });
            range(20).forEach(i => addEntity(game.app, { parent, position: [i * 2, 0, 0] }));
            for (const [Type, properties] of order) addScript(parent, Type, properties);
            game.frames(2);
            expect(game.drawn()).to.have.length(20);
            expect(parent.rigidbody).to.equal(undefined);
            const { id } = game.sim.raycastFirst(v3(4, 5, 0), v3(4, -1, 0));
            expect(game.sim.destruction.damageInstance(id, 30).health).to.equal(70);
            parent.destroy();
        }
    });

    test('drops the same loot, in the same order, whatever the budgets', async (game) => {
        const loot = ['coin', 'key', 'gem'].map(id => ({ id, maxCount: 5 }));
        const dropsUnder = async (budgets) => {
            game.sim.configureBudgets(budgets);
            const { actor, crates } = await addCrates(game, { loot, lootSeed: 7 });
            const drops = game.record('loot', crates);
            for (const wave of range(2)) {
                range(9).forEach(i =>
                    actor.spawn({ position: v3(i % 3 * 2 - 2, 0.5, Math.floor(i / 3) * 2), stored: true }));
                game.sim.explode(v3(0, 0.5, 2), 9, { damage: 1000 + wave });
            }
            actor.entity.destroy();
            return drops.map(([[{ id, count }]]) => `${count} ${id}`);
        };
        const all = await dropsUnder(NO_LIMITS);
        expect(all).to.have.length(18);
        expect(new Set(all).size).to.be.above(4);
        expect(await dropsUnder({ maxActiveFractures: 1, maxDestructionEventsPerFrame: 2 })).to.eql(all);
    });

    test('gives a reused slot full health, and follows its script and a restarted actor', async (game) => {
        const { actor, crates } = await addCrates(game);
        const first = actor.spawn({ stored: true });
        game.sim.destruction.damageInstance(first, 50);
        game.instances.remove(first);
        const second = actor.spawn({ stored: true });
        expect(healthOf(game, second)).to.equal(100);
        game.sim.destruction.damageInstance(second, 50);
        crates.maxHealth = 200;
        expect(healthOf(game, second)).to.equal(100);
        crates.reset();
        expect(healthOf(game, second)).to.equal(200);

        crates.enabled = false;
        expect(game.sim.destruction.damageInstance(second, 50)).to.equal(null);
        crates.enabled = true;
        actor.enabled = false;
        actor.enabled = true;
        expect(game.sim.destruction.damageInstance(actor.spawn({ stored: true }), 50).health).to.equal(150);
    });

    test('shares a few fractures among any number of scales', async (game) => {
        const { actor, crates } = await addCrates(game, { pieces: 3 });
        const ids = range(64).map(i =>
            actor.spawn({ position: v3(i * 9, 9, 0), scale: v3(1, 0.5 ** (i % 8), 0.5 ** (i >> 3)), stored: true }));
        await crates.prepare();
        expect(game.sim.runtime.destructionSystem.pools.all[0].assets.classes).to.have.length(8);
        expect(game.sim.destruction.damageInstance(ids[63], 100).presentation).to.equal('fracture');
    });

    test('reports once what cannot apply to instances', async (game, logs) => {
        const { actor, crates } = await addCrates(game, { breakage: 'partial' });
        expect(crates.applyDamage(10).health).to.equal(100);
        crates.maxHealth = 50;
        expect(game.sim.destruction.damageInstance(actor.spawn(), 50).destroyed).to.equal(true);
        const messages = logs.splice(0).join('\n');
        expect(messages.match(/breakage does not apply/g)).to.have.length(1);
        expect(messages).to.include('damageInstance');
        expect(() => game.sim.destruction.damageInstance(1, -1)).to.throw(/amount/);
    });
});
