import { expect } from 'chai';
import * as pc from 'playcanvas';
import { DestructibleComponent } from '../../dist/instanced-physics.mjs';
import { addEntity, addPrepared, addProp, addScript, massOf, recordEvents } from '../support/destructibles.mjs';
import { Game, range, useGame, v3 } from '../support/game.mjs';
import { checkInvariants } from '../support/invariants.mjs';
import { slow } from '../support/slow.mjs';
import { MASONRY } from '../support/structures.mjs';

const LASTING = { pieces: 6, persistent: true, sound: 'none' };

const allHandles = game => game.queries.overlapSphere(v3(), 1000).sort();

/** Saves what `play` makes of a level, and loads that in a new app. There it must save as the same bytes. */
async function reload(build, play, check) {
    let bytes, played;
    for (const isFirst of [true, false]) {
        const game = new Game({ simulation: 'fast' });
        try {
            const level = await build(game);
            if (isFirst) {
                played = await play(game, level);
                const events = recordEvents(game.sim.destruction);
                bytes = game.sim.save();
                expect(events).to.be.empty;
            } else {
                expect(await game.sim.load(bytes)).to.eql({ unmatched: [] });
            }
            expect(game.sim.save()).to.eql(bytes);
            await check(game, level, played);
            checkInvariants(game.sim);
        } finally {
            game.destroy();
        }
    }
}

describe('a save, in its own app and in a new one', () => {
    const test = useGame({ simulation: 'fast' });

    test.withOwnGames('keeps an instance whose lifetime is all but endless', () => reload(
        game => game.addActor(),
        (game, boxes) => boxes.spawn({ position: v3(0, 0.5, 0), lifetime: Number.MAX_SAFE_INTEGER }),
        (game, boxes, id) => expect(game.instances.getLifetime(id)).to.be.within(1e11, Number.MAX_SAFE_INTEGER)
    ));

    test.withOwnGames('leaves what has just lost its support to fall in the next step', () => reload(async (game) => {
        const under = (name, x) => addPrepared(game, { mode: 'none' }, { name, position: [x, 0.5, 0] });
        const tables = await Promise.all(range(3).map(i => under(`table ${i}`, i * 5)));
        const jar = await addPrepared(game, { maxHealth: 1e4 }, { name: 'jar', position: [0, 1.5, 0] });
        const wall = await addPrepared(game, { ...MASONRY, pieces: 10 }, { name: 'wall', position: [5, 1.5, 0] });
        const boxes = game.addActor(), id = boxes.spawn({ position: v3(10, 1.5, 0), stored: true });
        game.frames(2);
        return { tables, jar, wall, id };
    }, (game, { tables }) => tables.forEach(table => table.break()), (game, { jar, wall, id }) => {
        expect([jar.entity.rigidbody.type, wall.state, game.state(id)]).to.eql(['static', 'intact', 'stored']);
        game.seconds(0.7);
        expect(jar.entity.getPosition().y).to.be.closeTo(0.5, 0.05);
        expect(wall.state).to.equal('destroyed');
        expect(game.at(id).y).to.be.closeTo(0.5, 0.05);
    }));

    test.withOwnGames('has the damage that waits for a fracture', () => reload(
        game => addProp(game, { ...MASONRY, pieces: 11 }, { name: 'wall', scale: [3, 1, 0.3] }),
        (game, wall) => {
            expect(wall.applyDamage(20, { type: 'acid', source: { player: 2 } }).health).to.equal(wall.maxHealth);
        },
        async (game, wall) => {
            const hits = game.record('damage', wall);
            await wall.prepare();
            game.frames(2);
            expect(hits.map(([{ amount, type, source }]) => [amount, type, source]))
                .to.eql([[20, 'acid', { player: 2 }]]);
        }
    ));

    test.withOwnGames('has a broken prop whose entity is gone, and its debris', () => reload(async (game) => {
        const parent = addEntity(game.app, { name: 'Root', type: null, position: [0, 0, 0] });
        const wrapper = addEntity(game.app, { name: 'wrapper', type: null, position: [5, 0, 0], parent });
        const loot = [{ id: 'coin' }];
        return Promise.all([parent, wrapper].map(each => addPrepared(game, { ...LASTING, loot }, { parent: each })));
    }, (game, props) => {
        props.forEach(prop => prop.break());
        const debris = props.flatMap(prop => prop.debris).sort();
        props[0].entity.destroy();
        props[1].entity.parent.destroy();
        game.frames(2);
        return debris;
    }, async (game, props, debris) => {
        expect(props.map(prop => prop.state)).to.eql(['destroyed', 'destroyed']);
        const bytes = game.sim.save();
        game.frames(3);
        expect(await game.sim.load(bytes)).to.eql({ unmatched: [] });
        expect(allHandles(game)).to.include.members(debris);
        game.app.root.findByName('Root').destroy();
        expect(game.sim.save({ include: ['props'] })).to.have.length(18);
    }));

    test(slow('stops growing in a game that makes, breaks and destroys props without end'), (game) => {
        const sizeAfter = (from, to) => {
            for (let x = from; x < to; x++) {
                const entity = addEntity(game.app, { position: [x, 9, 0] });
                addScript(entity, DestructibleComponent, { mode: 'none', physics: 'none', sound: 'none' }).break();
                entity.destroy();
                if (x % 100 === 0) game.frames();
            }
            return game.sim.save({ include: ['props'] }).length;
        };
        const [half, full, later] = [sizeAfter(0, 5000), sizeAfter(5000, 10000), sizeAfter(10000, 11000)];
        expect(full).to.be.above(half * 1.9);
        expect(later).to.be.closeTo(full, full / 100);
    });

    test.withOwnGames('has the parts that came away whole, and none that were hidden', () => reload(async (game) => {
        const entity = addEntity(game.app);
        const [lid, handle] = [[0, 0.7, 0], [0.7, 0, 0]].map(position =>
            addEntity(game.app, { parent: entity, position, scale: [0.4, 0.4, 0.4] }));
        lid.enabled = false;
        const chest = addScript(entity, DestructibleComponent, LASTING);
        await chest.prepare();
        game.frames();
        return { chest, lid, handle };
    }, (game, { chest, lid, handle }) => {
        lid.enabled = true;
        handle.enabled = false;
        chest.break();
        return [chest.debris, massOf(game, chest.debris)];
    }, async (game, { chest }, [debris, mass]) => {
        await game.sim.load(game.sim.save());
        expect(chest.debris).to.eql(debris);
        expect(massOf(game, chest.debris)).to.be.closeTo(mass, 1e-3);
        expect(game.at(debris.at(-1)).distance(new pc.Vec3(0, 1.2, 0))).to.be.below(0.01);
    }));

    test('leaves instances their handles, and lets them fall, when it has only props and debris', async (game) => {
        const table = await addPrepared(game, LASTING);
        table.break();
        const bytes = game.sim.save({ include: ['props', 'debris'] });
        table.reset();
        const id = game.addActor().spawn({ position: v3(0, 1.5, 0), stored: true });
        game.frames(2);
        await game.sim.load(bytes);
        game.frames(2);
        expect([game.state(id), table.debris.length]).to.eql(['dynamic', 6]);
    });

    test('lists the debris that has no model in the level any more', async (game) => {
        const jar = await addPrepared(game, { ...LASTING, persistent: false, debrisLifetime: 0.1 }, { name: 'jar' });
        jar.break();
        jar.entity.destroy();
        const bytes = game.sim.save();
        game.seconds(0.2);
        expect(await game.sim.load(bytes)).to.eql({ unmatched: [{ kind: 'debris', id: 'jar' }] });
    });
});
