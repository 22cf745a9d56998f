import { expect } from 'chai';
import * as pc from 'playcanvas';
import { addCrates, addEntity, addPrepared, addProp, recordEvents } from '../support/destructibles.mjs';
import { range, useGame, v3 } from '../support/game.mjs';

describe('damage', () => {
    const test = useGame();

    test('takes a prop from intact through damaged to destroyed, with its events inside the call', async (game) => {
        const prop = await addPrepared(game), events = recordEvents(prop), source = {};
        expect([prop.health, prop.state]).to.eql([100, 'intact']);
        const blow = { point: v3(0, 1, 0), impulse: v3(0, -5, 0), type: 'blunt', source };
        expect(prop.applyDamage(40, blow)).to.eql(
            { destroyed: false, health: 60, presentation: 'none', usedFallback: false, suppressedByBudget: false });
        expect(events.splice(0)).to.eql([
            ['damage', { ...blow, amount: 40, health: 60 }], ['statechange', 'damaged', 'intact']
        ]);

        const result = prop.applyDamage(500);
        expect(result).to.include({ destroyed: true, health: 0, presentation: 'fracture', usedFallback: false });
        expect(events.map(([name]) => name)).to.eql(['damage', 'statechange', 'break']);
        expect(events[2][1]).to.eql(result);
        expect(prop.applyDamage(10)).to.include({ destroyed: false, health: 0 });
        expect(events).to.have.length(3);
    });

    test('multiplies by type, and ignores what is then below the threshold', (game) => {
        const multipliers = [{ type: 'Fire', multiplier: 3 }, { type: 'cold', multiplier: 0 }];
        const prop = addProp(game, { multipliers, damageThreshold: 10 }), events = recordEvents(prop);
        prop.applyDamage(9.9);
        prop.applyDamage(1000, { type: 'cold' });
        expect([prop.health, events]).to.eql([100, []]);
        expect(prop.applyDamage(4, { type: 'fire' }).health).to.equal(88);
        expect(prop.applyDamage(10, { type: 'constructor' }).health).to.equal(78);
        expect(prop.break({ type: 'cold' }).destroyed).to.equal(true);
    });

    test('breaks on the tenth hit of a tenth, whatever rounding leaves', (game) => {
        const prop = addProp(game, { maxHealth: 1 });
        expect(range(10).map(() => prop.applyDamage(0.1).destroyed).indexOf(true)).to.equal(9);
    });

    test('throws for a bad argument, and changes nothing', (game) => {
        const prop = addProp(game), { destruction } = game.sim;
        expect(() => prop.applyDamage(NaN)).to.throw(/amount must be .* but is NaN/);
        expect(() => prop.applyDamage(-1)).to.throw(/amount/);
        expect(() => prop.applyDamage(5, { pont: v3() })).to.throw(/no option 'pont'/);
        expect(() => prop.break({ impulse: v3(NaN) })).to.throw(/options.impulse/);
        expect(() => destruction.applyRadialDamage(v3(), -1, 5)).to.throw(/radius/);
        expect(() => destruction.applyRadialDamage(v3(), 9, 500, { falloff: 'x' })).to.throw(/'linear', 'none'/);
        expect(prop.health).to.equal(100);
    });

    test('names a wrong attribute once, and runs on its default', (game, logs) => {
        const prop = addProp(game, { pieces: 5000 }, { name: 'vase' });
        prop.applyDamage(1);
        expect(logs.splice(0)).to.have.length(1).and.satisfy(([line]) => /vase.*pieces.*1000.*5000/.test(line));
    });

    test('shows the damaged material or entity only while it is damaged', (game) => {
        const damagedMaterial = new pc.StandardMaterial();
        const dented = addProp(game, { damagedMaterial, damagedBelow: 0.5 });
        const [meshInstance] = dented.entity.render.meshInstances, own = meshInstance.material;
        dented.applyDamage(30);
        expect([dented.state, meshInstance.material === own]).to.eql(['intact', true]);
        dented.applyDamage(30);
        expect([dented.state, meshInstance.material === damagedMaterial]).to.eql(['damaged', true]);
        dented.reset();
        expect(meshInstance.material === own).to.equal(true);

        const damagedEntity = addEntity(game.app), swapped = addProp(game, { damagedEntity });
        const shown = () => [swapped.entity.render.enabled, damagedEntity.enabled];
        expect(shown()).to.eql([true, false]);
        swapped.applyDamage(1);
        expect(shown()).to.eql([false, true]);
        swapped.break();
        expect(shown()).to.eql([false, false]);
        swapped.reset();
        expect(shown()).to.eql([true, false]);
    });

    test('is undone by a reset, which also removes the debris', async (game) => {
        const prop = await addPrepared(game);
        prop.break();
        game.frames(5);
        const events = recordEvents(prop), pieces = prop.debris;
        prop.reset();
        expect(events).to.eql([['statechange', 'intact', 'destroyed'], ['reset']]);
        expect([prop.health, prop.debris, pieces.some(id => game.instances.isValid(id))]).to.eql([100, [], false]);
        expect(game.physics.raycastFirst(v3(0, 5, 0), v3(0, -5, 0)).entity === prop.entity).to.equal(true);
        expect(prop.entity.render.enabled).to.equal(true);
    });

    test('passes over a disabled prop, and takes in attributes that have changed', (game) => {
        const prop = addProp(game);
        prop.enabled = false;
        expect(prop.applyDamage(50).health).to.equal(100);
        expect(game.sim.destruction.applyRadialDamage(v3(), 5, 50)).to.eql([]);
        prop.enabled = true;
        prop.applyDamage(50);
        prop.maxHealth = 10;
        expect(prop.health).to.equal(5);
    });

    test('fires its events on the subsystem too, and survives a listener that throws', (game, logs) => {
        const prop = addProp(game), heard = recordEvents(game.sim.destruction);
        prop.on('damage', () => {
            throw new Error('oops');
        });
        expect(prop.break().destroyed).to.equal(true);
        expect(heard.map(([name, who]) => [name, who === prop])).to.eql([
            ['damage', true],
            ['statechange', true],
            ['break', true]
        ]);
        expect(logs.splice(0).join()).to.include('oops');
    });
});

describe('radial damage', () => {
    const test = useGame();
    const blast = (game, ...args) => game.sim.destruction.applyRadialDamage(...args);

    test('fades with the distance to each prop\'s box, nearest first', (game) => {
        const props = [8.5, 0, 2.5, 10.6].map(x => addProp(game, {}, { position: [x, 0.5, 0] }));
        const results = blast(game, v3(0, 0.5, 0), 10, 50);
        expect(results.map(({ prop }) => props.indexOf(prop))).to.eql([1, 2, 0]);
        props.forEach((prop, i) => expect(prop.health).to.be.closeTo([90, 50, 60, 100][i], 1e-6));
        blast(game, v3(0, 0.5, 0), 10, 5, { falloff: 'none' });
        expect(props[0].health).to.be.closeTo(85, 1e-6);
    });

    test('finds a prop where it is now, even within one frame', (game) => {
        const parent = addEntity(game.app, { type: null }), prop = addProp(game, {}, { parent });
        expect(blast(game, v3(50, 0, 0), 3, 1)).to.have.length(0);
        parent.setPosition(50, 0, 0);
        expect(blast(game, v3(50, 0, 0), 3, 1).map(each => each.prop === prop)).to.eql([true]);
    });

    test('is stopped by walls and props, but not by triggers, instances or debris', async (game) => {
        const at = (x, z) => addProp(game, { maxHealth: 1000 }, { position: [x, 0.5, z] });
        const [behindWall, inFront, behindProp, behindTrigger, behindRubble] = [
            at(6, 0),
            at(-3, 0),
            at(-6, 0),
            at(0, 6),
            at(0, -8)
        ];
        game.addBox([3, 1, 0], [0.1, 1, 2]);
        addEntity(game.app, { position: [0, 0.5, 3], components: { collision: { halfExtents: v3(2, 2, 0.2) } } });
        game.addActor({ simulate: false }).spawn({ position: v3(0, 0.5, -6) });
        (await addPrepared(game, { burstSpeed: 0 }, { position: [0, 1, -3], scale: [2, 2, 2] })).break();
        game.frames(2);
        blast(game, v3(0, 0, 0), 20, 10, { lineOfSight: true, falloff: 'none' });
        expect([behindWall, inFront, behindProp, behindTrigger, behindRubble].map(prop => prop.health))
            .to.eql([1000, 990, 1000, 990, 990]);
    });

    test('that lies on a wall reaches what is in front of it, and not what is behind', (game) => {
        game.addBox([0, 2, 0], [3, 2, 0.5]);
        const [front, back] = [3, -3].map(z => addProp(game, {}, { position: [0, 0.5, z] }));
        for (const gap of [0, 0.005, 0.01, 0.03]) {
            blast(game, v3(0, 1, 0.5 + gap), 9, 1, { lineOfSight: true, falloff: 'none' });
        }
        expect([front.health, back.health]).to.eql([96, 100]);
    });

    test('does nothing once the app has gone', (game) => {
        const prop = addProp(game, { loot: [{ template: addEntity(game.app) }] });
        prop.on('break', () => game.destroy());
        prop.break();
        expect(blast(game, v3(), 9, 1)).to.eql([]);
    });

    test('throws the pieces, and the simulated props that survive, away from it', async (game) => {
        const weak = await addPrepared(game, {}, { position: [2, 0.5, 0] });
        const tough = addProp(game, { maxHealth: 1e4, physics: 'simulated' }, { position: [-2, 0.5, 0] });
        blast(game, v3(0, 0.5, 0), 10, 500, { falloff: 'none', speed: 8 });
        expect(weak.debris.every(id => game.instances.getLinearVelocity(id).x > 0)).to.equal(true);
        expect(tough.entity.rigidbody.linearVelocity.x).to.be.closeTo(-8, 0.01);
    });

    test('sets off a chain of 3,000 barrels with no listener inside another', (game) => {
        const barrels = range(3000).map(i => addProp(game, { physics: 'none' }, { position: [i * 2, 0.5, 0] }));
        let depth = 0, deepest = 0, breaks = 0;
        game.sim.destruction.on('break', ({ entity }) => {
            deepest = Math.max(deepest, ++depth);
            breaks++;
            const next = blast(game, entity.getPosition(), 2, 1000);
            expect(next.every(({ destroyed }) => destroyed)).to.equal(true);
            depth--;
        });
        barrels[0].break();
        expect([breaks, deepest, barrels.at(-1).state]).to.eql([3000, 1, 'destroyed']);
    });
});

describe('loot', () => {
    const test = useGame();

    function dropsOf(prop, breaks) {
        const drops = [];
        prop.on('loot', each => drops.push(...each));
        for (let n = 0; n < breaks; n++) {
            prop.break();
            prop.reset();
        }
        return drops;
    }

    test('follows the weights and the counts', (game) => {
        const loot = [
            { id: 'coin', weight: 6, minCount: 2, maxCount: 4 },
            { id: 'gem', weight: 1 },
            { weight: 3 },
            { id: 'no', weight: 0 }
        ];
        const drops = dropsOf(addProp(game, { loot, mode: 'none' }), 1000);
        const countsOf = name => drops.filter(({ id }) => id === name).map(({ count }) => count);
        expect(countsOf('coin').length).to.be.within(550, 650);
        expect(countsOf('gem').length).to.be.within(70, 130);
        expect([...new Set(countsOf('coin'))]).to.have.members([2, 3, 4]);
        expect(drops).to.have.length(countsOf('coin').length + countsOf('gem').length);
    });

    test('has a random sequence of its own, which a seed repeats', async (game) => {
        const loot = range(50).map(i => ({ id: `item ${i}` })), idsOf = prop => dropsOf(prop, 8).map(({ id }) => id);
        const first = idsOf(addProp(game, { loot, lootSeed: 7, mode: 'none' }));
        expect(idsOf(await addPrepared(game, { loot, lootSeed: 7, seed: 3 }))).to.eql(first);
        const [a, b] = await addCrates(game, 2, { loot });
        expect(idsOf(a)).to.not.eql(idsOf(b));
    });

    test('waits for a template that is still loading', (game) => {
        const template = Object.assign(new pc.Asset('coin', 'template'), { loading: true });
        const [{ entities }] = dropsOf(addProp(game, { loot: [{ template, minCount: 2 }] }), 1);
        Object.assign(template, { resource: addEntity(game.app), loaded: true }).fire('load', template);
        expect(entities.map(({ parent }) => parent === game.app.root)).to.eql([true, true]);
    });

    test('instantiates templates where the prop stood', (game) => {
        const template = addEntity(game.app, { name: 'coin', type: 'sphere' });
        template.enabled = false;
        const prop = addProp(game, { loot: [{ template, minCount: 3 }] }, { position: [7, 0.5, 0] });
        const [{ id, count, entities }] = dropsOf(prop, 1);
        expect([id, count, entities.length]).to.eql(['coin', 3, 3]);
        for (const entity of entities) {
            expect(entity.enabled && entity.parent === game.app.root).to.equal(true);
            expect(entity.getPosition().distance(v3(7, 0.5, 0))).to.be.below(0.5);
        }
    });
});
