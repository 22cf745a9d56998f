import { expect } from 'chai';
import { FlockManager } from '../../dist/instanced-physics.mjs';
import { afterCall } from '../../src/core/method-hooks.ts';
import { loadFixedAmmo } from '../support/ammo.mjs';
import { addEntity, addPrepared, addProp, addScript, massOf, momentumOf } from '../support/destructibles.mjs';
import { range, useGame, v3 } from '../support/game.mjs';

let ammo;
const loadAmmo = () => (ammo ??= loadFixedAmmo());

/** A flock of one agent, which is at a position. */
function addBird(game, position) {
    const flock = addScript(addEntity(game.app, { type: null, position }), FlockManager, { count: 1 });
    flock.setPosition(flock.getAgents()[0], v3(...position));
    return flock;
}

describe('sim.raycastFirst', () => {
    const test = useGame({ loadAmmo });
    const [start, end] = [v3(0, 5, 0), v3(100, 5, 0)];
    const at = x => ({ position: [x, 5, 0] });

    test('finds the nearest of a collider, a prop, instances and an agent, in any order', (game) => {
        const moving = game.addActor({ gravity: false }), stored = game.addActor({ simulation: 'fast' });
        const adders = {
            collider: x => ({ entity: game.addBox([x, 5, 0], [0.5, 0.5, 0.5]) }),
            prop: (x) => {
                const prop = addProp(game, {}, at(x));
                return { entity: prop.entity, prop };
            },
            instance: (x) => {
                const actor = x < 30 ? moving : stored;
                return { entity: actor.entity, id: actor.spawn({ position: v3(x, 5, 0), stored: actor === stored }) };
            },
            agent: (x) => {
                const flock = addBird(game, [x, 5, 0]);
                return { entity: flock.entity, flock, id: flock.getAgents()[0] };
            }
        };
        const kinds = ['instance', 'collider', 'agent', 'prop', 'instance', 'prop', 'agent', 'collider'];
        const blank = { prop: null, flock: null, id: 0 };
        const targets = kinds.map((kind, i) => ({ kind, ...blank, ...adders[kind](i * 10 + 10) }));
        game.frames(1, 1e-6);
        targets.forEach((target, i) => {
            const from = v3(i * 10 + 5, 5, 0), hit = game.sim.raycastFirst(from, end);
            for (const key in target) expect(hit[key] === target[key], `${key} of target ${i}`).to.equal(true);
            expect(hit.point.x).to.be.within(i * 10 + 9, i * 10 + 10);
            expect(hit.normal.x).to.be.closeTo(-1, 0.01);
            expect(from.lerp(from, end, hit.hitFraction).distance(hit.point)).to.be.below(1e-3);
        });
        expect(game.sim.raycastFirst(v3(85, 5, 0), end)).to.equal(null);
        expect(game.sim.raycastFirst(start, start)).to.equal(null);
    });

    test('passes through triggers, its source, a broken prop, its debris, and what it is told to', async (game) => {
        const player = game.addBox([2, 5, 0], [0.5, 0.5, 0.5]), wall = game.addBox([50, 5, 0], [1, 1, 1]);
        const gun = addEntity(game.app, { type: null, parent: player });
        addEntity(game.app, { ...at(5), components: { collision: {} } });
        const crate = await addPrepared(game, { pieces: 4 }, at(10));
        addBird(game, [20, 5, 0]);
        const kindOf = options => game.sim.raycastFirst(start, end, { source: gun, ...options }).kind;
        expect([kindOf({ source: null }), kindOf()]).to.eql(['collider', 'prop']);
        crate.break();
        expect([kindOf(), kindOf({ instances: false })]).to.eql(['agent', 'agent']);
        expect(kindOf({ debris: true })).to.equal('instance');
        const hit = game.sim.raycastFirst(start, end, { source: gun, debris: true, instances: false, agents: false });
        expect(hit.entity === wall).to.equal(true);
    });

    test('hits the box of a prop that has no collider, and a static prop where it has been moved to', (game) => {
        const bare = addProp(game, { physics: 'none' }, at(20)), moved = addProp(game, {}, { position: [10, 9, 0] });
        game.frames();
        const hit = game.sim.raycastFirst(start, end);
        expect([hit.prop === bare, hit.point.x, hit.normal.x]).to.eql([true, 19.5, -1]);
        moved.entity.setPosition(10, 5, 0);
        expect(game.sim.raycastFirst(start, end).prop === moved).to.equal(true);
    });

    test('looks only at the props that have moved, and at those along its way', (game) => {
        const props = range(60).map(i => addProp(game, { physics: 'none', mode: 'none' }, { position: [i, 5, 3] }));
        const looked = new Set();
        game.frames();
        game.sim.raycastFirst(start, end);
        for (const { entity } of props) afterCall(entity, 'getWorldTransform', () => looked.add(entity));
        props[40].entity.setPosition(40, 5, 0);
        expect(game.sim.raycastFirst(start, end).prop === props[40]).to.equal(true);
        expect(looked.size).to.equal(1);
        expect(game.sim.runtime.destructionSystem.breakables.index.along(start, end, 0).length).to.be.below(20);
    });

    test('finds a prop that was moved while it was disabled or broken, or twice between two shots', (game) => {
        const prop = addProp(game, { physics: 'none', mode: 'none' }, at(10));
        const ways = [
            [() => (prop.enabled = false), () => (prop.enabled = true)],
            [() => prop.break(), () => prop.reset()],
            [() => prop.entity.translate(0, 9, 0), () => {}]
        ];
        ways.forEach(([before, after], i) => {
            before();
            game.frames();
            prop.entity.setPosition(20 + i * 10, 5, 0);
            after();
            expect(game.sim.raycastFirst(start, end).point.x).to.equal(19.5 + i * 10);
        });
    });

    test('names a bad argument', ({ sim }) => {
        expect(() => sim.raycastFirst(start, v3(NaN))).to.throw(/end/);
        expect(() => sim.raycastFirst(start, end, { source: 'player' })).to.throw(/options.source must be an Entity/);
        expect(() => sim.raycastFirst(start, end, { ignore: [] })).to.throw(/ignore/);
    });
});

describe('sim.explode', () => {
    const test = useGame({ loadAmmo, simulation: 'fast' });

    test('damages props, and throws old rubble and new pieces once each', async (game) => {
        const near = await addPrepared(game, { burstSpeed: 0 }, { position: [5.5, 0.5, 0] });
        const far = addProp(game, {}, { position: [-9.5, 0.5, 0] });
        const rubble = game.addActor().spawn({ position: v3(0, 0.5, 5), stored: true });
        const results = game.sim.explode(v3(0, 0.5, 0), 10, { damage: 400, speed: 8 });
        expect(results.map(({ prop, destroyed }) => [prop === near, destroyed])).to.eql([[true, true], [false, false]]);
        expect(far.health).to.be.closeTo(60, 1e-3);
        expect(game.instances.getLinearVelocity(rubble).z).to.be.closeTo(4, 1e-3);
        expect(momentumOf(game, near.debris).x / massOf(game, near.debris)).to.be.closeTo(4, 0.5);
    });

    test('startles a flock that has nothing set', (game) => {
        const [startled, calm] = [0, 500].map(x => addBird(game, [x, 20, 0]));
        for (const flock of [startled, calm]) flock.setVelocity(flock.getAgents()[0], v3(0, 0, 5));
        game.sim.explode(v3(-3, 20, 0), 5);
        game.seconds(0.5);
        const [fled, strayed] = [startled, calm].map(flock => flock.getVelocity(flock.getAgents()[0]).x);
        expect(fled).to.be.above(strayed + 2);
    });

    test('spares what a wall hides if it is asked to, and leaves rubble stored with no speed', (game) => {
        const prop = addProp(game, {}, { position: [4, 0.5, 0] });
        const rubble = game.addActor().spawn({ position: v3(0, 0.5, 2), stored: true });
        game.addBox([2, 1, 0], [0.1, 1, 2]);
        expect(game.sim.explode(v3(0, 0.5, 0), 10, { lineOfSight: true, speed: 0 })).to.eql([]);
        expect([prop.health, game.state(rubble)]).to.eql([100, 'stored']);
    });

    test('names a bad argument before anything changes', (game) => {
        const rubble = game.addActor().spawn({ position: v3(1, 0.5, 0), stored: true });
        expect(() => game.sim.explode(v3(), -1)).to.throw(/radius/);
        expect(() => game.sim.explode(v3(), 5, 250)).to.throw(/options/);
        expect(() => game.sim.explode(v3(), 5, { damage: NaN })).to.throw(/options.damage/);
        expect(() => game.sim.explode(v3(), 5, { falloff: 'square' })).to.throw(/options.falloff/);
        expect(game.state(rubble)).to.equal('stored');
    });
});
