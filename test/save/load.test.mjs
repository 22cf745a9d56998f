import { expect } from 'chai';
import * as pc from 'playcanvas';
import { addProp, loadedAsset, recordEvents } from '../support/destructibles.mjs';
import { Game, describeOnEachBackend, range, useGame, v3 } from '../support/game.mjs';
import { checkInvariants } from '../support/invariants.mjs';
import { buildLevel, playLevel, prepareLevel } from '../support/levels.mjs';
import { boxMesh } from '../support/meshes.mjs';
import { seededRandom } from '../support/scenes.mjs';
import { islandsOf, standingPieces } from '../support/structures.mjs';

const posesOf = (game, ids) => ids.map(id => [game.at(id), game.instances.getRotation(id)].join());
const allHandles = game => game.queries.overlapSphere(v3(), 1000).sort();

/** Runs `body` in an app of its own. */
async function inNewGame(options, body) {
    const game = new Game(options);
    try {
        const result = await body(game);
        checkInvariants(game.sim);
        return result;
    } finally {
        game.destroy();
    }
}

async function startLevel(game) {
    const level = buildLevel(game);
    await prepareLevel(level);
    game.frames(2);
    return level;
}

describeOnEachBackend('a loaded level', () => {
    const test = useGame(), { simulation } = test;

    test.withOwnGames('is as it was saved, silently, in a new app of another order, and stays so', async () => {
        const factsOf = (game, { crates, jar, gallows, boxes, birds }) => {
            const ids = allHandles(game);
            return {
                ids,
                poses: posesOf(game, ids),
                values: ids.map(id => [game.instances.getUserValue(id), game.instances.getColor(id).toString()]),
                props: [...crates, jar, gallows].map(prop => [prop.state, prop.health, prop.debris.length]),
                standing: standingPieces(gallows),
                islands: islandsOf(gallows).map(({ pivot, body }) => [Object.values(pivot), body.isAsleep]),
                boxes: boxes.getHandles().map(id => game.sim.destruction.getInstanceHealth(id)),
                birds: birds.getAgents()
            };
        };
        const [bytes, facts, jarHeight] = await inNewGame({ simulation }, async (game) => {
            const level = await startLevel(game);
            playLevel(game, level);
            game.seconds(9);
            return [game.sim.save(), factsOf(game, level), level.jar.entity.getPosition().y];
        });
        expect(facts.islands.map(([, isAsleep]) => isAsleep)).to.not.be.empty.and.not.include(false);
        expect(jarHeight).to.be.below(0.5);

        await inNewGame({ simulation }, async (game) => {
            const level = buildLevel(game, { isReversed: true });
            const heard = [recordEvents(game.sim.destruction), game.record('instance:postremove')];
            const loads = game.record('load', game.sim);
            expect(await game.sim.load(bytes)).to.eql({ unmatched: [] });
            expect(factsOf(game, level)).to.eql(facts);
            game.seconds(1);
            expect(factsOf(game, level)).to.eql(facts);
            expect(level.jar.entity.getPosition().y).to.be.closeTo(jarHeight, 0.01);
            expect([...heard.flat(), game.stats.destruction.totals.soundsAdmitted]).to.eql([0]);
            expect(loads).to.have.length(1);
            const blocker = game.physics.raycastFirst(v3(0, 0.9, -2), v3(0, 0.9, 2))?.entity;
            expect(blocker).to.not.equal(level.crates[0].entity);
        });
    });

    test('carries on moving, and its timers run on', async (game) => {
        const actor = game.addActor();
        const id = actor.spawn({ position: v3(0, 50, 0), linearVelocity: v3(5, 0, 0), lifetime: 2 });
        game.seconds(1);
        const bytes = game.sim.save();
        game.seconds(0.5);
        const later = game.at(id);
        game.seconds(1);
        const stale = actor.spawn();
        await game.sim.load(bytes);
        expect(actor.getHandles()).to.eql([id]);
        game.seconds(0.5);
        expect(game.at(id).distance(later)).to.be.below(0.6);
        game.seconds(0.6);
        expect(actor.instanceCount).to.equal(0);
        expect(range(3).map(() => actor.spawn())).to.not.include(stale);
    });

    for (const seed of simulation === 'fast' ? [1, 2, 3] : [2]) {
        test.withOwnGames(`saves the same bytes again, after any calls (seed ${seed})`, async () => {
            const saves = await inNewGame({ simulation }, async (game) => {
                const level = await startLevel(game), random = seededRandom(seed);
                const pick = items => items[Math.floor(random() * items.length)];
                const anyProp = () => pick([...level.crates, level.jar, level.barrel, level.gallows]);
                const anyId = () => pick(allHandles(game));
                const place = () => v3(random() * 20 - 10, random() * 2, random() * 10 - 8);
                const calls = [
                    () => game.frames(1 + Math.floor(random() * 20)),
                    () => game.sim.explode(place(), 4, { damage: 150 }),
                    () => game.sim.explode(v3(-8, random() * 2, 0), 0.6, { damage: 60 }),
                    () => anyProp().applyDamage(random() * 120, { point: place() }),
                    () => anyProp().reset(),
                    () => level.pebbles.spawn({ position: place(), lifetime: random() * 5, userValue: [random()] }),
                    () => level.boxes.spawn({ position: place(), scale: v3(1, 0.5 + random(), 1) }),
                    () => game.instances[pick(['remove', 'freeze', 'store', 'sleep'])](anyId()),
                    () => level.birds.removeAgent(pick(level.birds.getAgents())),
                    () => level.birds.addAgent()
                ];
                return range(3).map(() => {
                    range(20).forEach(() => pick(calls)());
                    return game.sim.save();
                });
            });
            await inNewGame({ simulation }, async (game) => {
                buildLevel(game, { isReversed: seed === 2 });
                for (const bytes of [...saves, saves[0]]) {
                    await game.sim.load(bytes);
                    expect(Buffer.from(game.sim.save()).equals(bytes)).to.equal(true);
                    game.frames(5);
                }
            });
        });
    }
}, { isSlowInWorker: true });

describe('loading', () => {
    const test = useGame({ simulation: 'fast' });

    test('gives the loot that the saved level would have given', async (game) => {
        const { crates } = await startLevel(game), drops = game.record('loot', game.sim.destruction);
        const rebreak = () => range(4).forEach(() => crates[2].reset() ?? crates[2].break());
        rebreak();
        const bytes = game.sim.save();
        rebreak();
        await game.sim.load(bytes);
        rebreak();
        const [first, second, third] = range(3).map(() => drops.splice(0, 4).map(([, [{ id, count }]]) => id + count));
        expect(third).to.eql(second).and.not.eql(first);
    });

    test('takes a few bytes for each prop alone, and leaves the other parts as they are', async (game) => {
        const props = range(200).map(i =>
            addProp(game, { mode: 'none' }, { name: `Crate ${i}`, position: [i * 2, 0.5, 0] }));
        props.filter((_, i) => i % 2).forEach(prop => prop.break());
        const bytes = game.sim.save({ include: ['props'] }), id = game.addActor().spawn();
        expect(bytes.length).to.be.below(200 * 9);
        props[0].break();
        props[1].reset();
        await game.sim.load(bytes);
        expect(props.map(prop => prop.state === 'destroyed')).to.eql(range(200).map(i => i % 2 === 1));
        expect(game.instances.isValid(id)).to.equal(true);
    });

    test('takes at most 48 bytes for a stored box', (game) => {
        const random = seededRandom(1), actor = game.addActor(), vector = () => v3(random(), random(), random());
        range(1000).forEach(() => actor.spawn({
            position: vector(), scale: vector(), color: new pc.Color(random(), 0, 0), stored: true,
            rotation: new pc.Quat().setFromEulerAngles(0, random() * 90, 0)
        }));
        expect(game.sim.save().length).to.be.within(47000, 48100);
    });

    test('finds what a new build has moved or renamed, and lists what it lacks', async (game) => {
        const add = (name, x, properties) =>
            addProp(game, { mode: 'none', ...properties }, { name, position: [x, 0.5, 0] });
        const old = [add('moved', 0), add('door', 5, { saveId: '<b>door</b>' }), add('cut', 10), game.addActor()];
        old.slice(0, 3).forEach((prop, i) => prop.applyDamage(10 + i));
        const bytes = game.sim.save();
        old.forEach(script => script.entity.destroy());
        const props = [add('gate', 7, { saveId: '<b>door</b>' }), add('moved', 3), add('new', 10)];
        const { unmatched } = await game.sim.load(bytes);
        expect(props.map(prop => prop.health)).to.eql([89, 90, 100]);
        expect(unmatched).to.eql([{ kind: 'prop', id: 'cut' }, { kind: 'actor', id: 'actor' }]);
    });

    test('keeps the health and state of a prop whose fracture has changed', async (game) => {
        const level = await startLevel(game), { crates, gallows } = level;
        playLevel(game, level);
        const bytes = game.sim.save(), { health } = gallows;
        for (const prop of [crates[0], gallows]) Object.assign(prop, { seed: 9, pieces: 12 }).reset();
        await game.sim.load(bytes);
        expect([crates[0].state, crates[0].debris, gallows.state, gallows.health])
            .to.eql(['destroyed', [], 'damaged', health]);
        expect(gallows.applyDamage(health / 2).health).to.be.closeTo(health / 2, 1e-6);
    });

    test('keeps the instances of an actor that is not in the save, under new handles', async (game) => {
        const saved = game.addActor(), id = saved.spawn({ stored: true, userValue: game.camera });
        const bytes = game.sim.save();
        saved.clear();
        const other = game.addActor({}, { name: 'other' });
        other.spawn({ position: v3(1, 2, 3), stored: true, userValue: game.camera });
        await game.sim.load(bytes);
        expect([saved.getHandles(), game.instances.getUserValue(id)]).to.eql([[id], undefined]);
        const [moved] = other.getHandles();
        expect(game.at(moved)).to.eql(v3(1, 2, 3));
        expect(game.instances.getUserValue(moved)).to.equal(game.camera);
    });

    test('waits for an actor\'s model', async (game) => {
        const resource = { meshes: [boxMesh(game.app, [0, 0, 0], [1, 1, 1])] };
        const add = renderAsset => game.addActor({ meshSource: 'asset', renderAsset }, { type: null });
        const first = add(loadedAsset(game.app, 'box', 'render', resource));
        const id = first.spawn({ position: v3(1, 2, 3), stored: true }), bytes = game.sim.save();
        first.entity.destroy();
        const late = Object.assign(new pc.Asset('late', 'render'), { loading: true });
        game.app.assets.add(late);
        const second = add(late), loading = game.sim.load(bytes);
        await new Promise(resolve => setTimeout(resolve));
        expect(second.instanceCount).to.equal(0);
        Object.assign(late, { resource, loaded: true, loading: false });
        game.app.assets.fire('load', late);
        await loading;
        expect(game.at(id)).to.eql(v3(1, 2, 3));
    });
});
