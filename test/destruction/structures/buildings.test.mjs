// Buildings of many partial props.
import { expect } from 'chai';
import fc from 'fast-check';
import { addProp } from '../../support/destructibles.mjs';
import { Game, range, useGame, v3 } from '../../support/game.mjs';
import { slow } from '../../support/slow.mjs';
import { addStructure, carve, standingPieces, structureOf } from '../../support/structures.mjs';

const WALL = [[[-2, 0, -0.15], [2, 3, 0.15]]];
const SLAB = [[[-2, 0, -2], [2, 0.25, 2]]];
const POST = [[[-0.5, 0, -0.5], [0.5, 3, 0.5]]];

/** Each bay is two walls under a slab. */
async function addBuilding(game, storeys, bays, z = 0, base = 0) {
    const props = [];
    for (const i of range(storeys * bays)) {
        const x = i % bays * 4, y = Math.floor(i / bays) * 3.25 + base;
        for (const [boxes, dy, dz] of [[WALL, 0, 1.85], [WALL, 0, -1.85], [SLAB, 3, 0]]) {
            props.push(await addStructure(game, boxes, { pieces: 40 }, { position: [x, y + dy, z + dz] }));
        }
    }
    game.frames();
    return props;
}

/** Five storeys on a deck, which has a leg at each corner. */
async function addTower(game, z = 0) {
    const legs = [];
    for (const [x, dz] of [[-1, -1.5], [9, -1.5], [-1, 1.5], [9, 1.5]]) {
        legs.push(await addStructure(game, POST, { pieces: 80 }, { position: [x, 0, z + dz] }));
    }
    const deck = await addStructure(game, [[[-2, 3, -2], [10, 3.6, 2]]], { pieces: 40, strength: 5 },
        { position: [0, 0, z] });
    return { legs, upper: [deck, ...await addBuilding(game, 5, 3, z, 3.6)] };
}

/** How many props have their structures looked at. */
function countVisits(game, action) {
    const visited = new Set();
    for (const prop of game.sim.runtime.destructionSystem.props.byEntity.values()) {
        let { structure } = prop;
        const get = () => visited.add(prop) && structure;
        const set = (value) => {
            structure = value;
        };
        Object.defineProperty(prop, 'structure', { configurable: true, get, set });
    }
    action();
    return visited.size;
}

describe('a hit in a building', () => {
    const test = useGame({ simulation: 'fast' });

    test('looks at as many props among 144 as among 48, from the first on', async (game) => {
        const counts = [];
        for (const [storeys, bays, z] of [[4, 4, 0], [6, 8, 50]]) {
            const [wall] = await addBuilding(game, storeys, bays, z);
            counts.push([[-1, 1], [1, 2.9], [0.5, 0.1]].map(([x, y]) =>
                countVisits(game, () => wall.applyDamage(12, { point: v3(x, y, z + 2) }))));
            expect(standingPieces(wall).length).to.be.within(30, 37);
        }
        expect(counts[1]).to.eql(counts[0]);
        expect(Math.max(...counts[0])).to.be.below(24);
    });

    test('looks at as many among 144 as among 72 if it takes a support or cuts something off', async (game) => {
        const counts = [];
        for (const [bays, z] of [[12, 0], [24, 50]]) {
            const props = await addBuilding(game, 2, bays, z), top = props.slice(bays * 3);
            const crate = addProp(game, { mode: 'none' }, { position: [0, 0.5, z + 2.5] });
            game.frames();
            counts.push([
                () => [crate.break(), props[0].applyDamage(0.01)],
                () => range(9).forEach(i => carve(game, [i / 2 - 2, 4.7, z + 1.85], 0.3)),
                () => top[1].break(),
                () => props[3].break()
            ].map(action => countVisits(game, action)));
            expect([top[2], top[5], top[8]].map(({ healthFraction }) => Math.round(healthFraction))).to.eql([0, 1, 1]);
        }
        expect(counts[1]).to.eql(counts[0]);
        expect(Math.max(...counts[0])).to.be.below(60);
    });

    test('topples a tower of 50 props in the call that takes its third leg, and not for one', async (game) => {
        const { legs, upper } = await addTower(game);
        legs[0].break();
        expect(upper.filter(({ state }) => state !== 'intact')).to.eql([]);
        for (const leg of [legs[3], legs[1]]) leg.break();
        expect(upper.filter(({ state }) => state !== 'destroyed')).to.eql([]);
    });

    test('tips a light block off its many legs as soon as half of them have gone', async (game) => {
        const legs = [], floors = [], floor = [[[-0.5, 0, -2], [11, 0.6, 2]]], light = { strength: 5, density: 800 };
        for (const i of range(16)) {
            const position = [(i >> 1) * 1.5, 0, i % 2 * 3 - 1.5];
            legs.push(await addStructure(game, POST, { pieces: 12 }, { position }));
        }
        for (const i of range(10)) {
            floors.push(await addStructure(game, floor, { pieces: 40, ...light }, { position: [0, 3 + i * 0.6, 0] }));
        }
        expect(legs.findIndex(leg => leg.break() && floors[9].state === 'destroyed')).to.equal(7);
    });

    test(slow('brings a tower down with the same hit as if all of it were weighed each time'), async (game) => {
        const unit = fc.integer({ min: -50, max: 50 }).map(n => n / 100), counts = [];
        const hits = fc.sample(fc.tuple(fc.nat(3), unit, unit, unit), { seed: 15, numRuns: 200 });
        for (const z of [0, 20]) {
            const { legs, upper } = await addTower(game, z);
            counts.push(hits.findIndex(([leg, ...offset]) => {
                // With no strength to spare, no region can take a detour.
                for (const prop of z > 0 ? [...legs, ...upper] : []) structureOf(prop)?.loads.fill(1);
                const point = v3(0, 1.5, 0).add(v3(...offset)).add(legs[leg].entity.getPosition());
                legs[leg].applyDamage(6, { point });
                return upper[0].state === 'destroyed';
            }));
        }
        expect(counts[0]).to.equal(counts[1]).and.be.above(20);
    });

    test('brings all of it down once small hits have worn its one post too thin, and not before', async (game) => {
        const post = await addStructure(game, POST, { pieces: 200, maxHealth: 200 }), floors = [];
        for (const i of range(10)) {
            floors.push(await addStructure(game, SLAB, { pieces: 12 }, { position: [0, 3 + i / 4, 0] }));
        }
        const spansCut = piece => Math.abs(structureOf(post).tree.leaves[piece].center.y - 1.5) < 0.13;
        let hits = 0, left;
        do {
            post.applyDamage(1, { point: v3(hits % 5 / 5 - 0.4, 1.5, Math.floor(hits / 5) / 8 - 0.5) });
            if (floors[0].state === 'intact') left = standingPieces(post).filter(spansCut).length;
        } while (++hits < 100 && floors[0].state === 'intact');
        expect(floors.map(({ state }) => state)).to.eql(Array(10).fill('destroyed'));
        expect(hits).to.be.above(3);
        expect(left).to.be.above(3);
    });

    test('brings down nothing that was too weak as it was built, wherever small hits start', async (game) => {
        const props = [];
        for (const i of range(12)) {
            const position = i < 4 ? [0, i * 3, 0] : [i - 4, 12, 0];
            props.push(await addStructure(game, POST, { pieces: 200, strength: 0.005 }, { position }));
        }
        for (const i of [4, 3, 5, 4, 3, 8, 5, 2, 4]) {
            const { health } = props[i], point = v3(0, 2.9 - (300 - health) / 4, 0.5);
            props[i].applyDamage(2.5, { point: point.add(props[i].entity.getPosition()) });
        }
        expect(Math.min(...props.map(({ healthFraction }) => healthFraction))).to.be.above(0.95);
    });

    test('drops the storey above the walls that it takes, which merely touches the next bay', async (game) => {
        const props = await addBuilding(game, 2, 2);
        for (const wall of props.slice(0, 2)) wall.break();
        const standing = props.map(({ healthFraction }) => Math.round(healthFraction));
        expect(standing).to.eql([0, 0, 0, 1, 1, 1, 0, 0, 0, 1, 1, 1]);
    });

    test('drops what hung from the one piece that it takes', async (game) => {
        const [wall] = await addBuilding(game, 2, 2);
        const sign = await addStructure(game, [[[-0.05, 0, 0], [0.05, 0.1, 0.3]]], { pieces: 4 },
            { position: [0, 1.5, 2] });
        wall.applyDamage(12, { point: v3(-1.5, 1, 2) });
        expect(sign.state).to.equal('intact');
        wall.applyDamage(30, { point: v3(0, 1.55, 1.9) });
        expect(sign.state).to.equal('destroyed');
    });
});

describe('a building that has been saved and loaded into a new app', () => {
    const test = useGame({ simulation: 'fast' });
    const unit = fc.integer({ min: 0, max: 100 }).map(n => n / 100);
    const hitsOn = count => fc.record({ prop: fc.nat(count - 1), u: unit, v: unit });

    /** Deals the first half of the hits, and the rest both there and in a copy. Returns what stands in each. */
    async function playTwice(build, hits, deal) {
        const finish = (game, level) => {
            for (const hit of hits.slice(hits.length / 2)) deal(game, level, hit);
            const result = level.map(prop => (prop.state === 'intact' ? prop.health : standingPieces(prop)));
            const loads = level.map(prop => [...structureOf(prop)?.loads ?? []].filter(load => load !== 0.5));
            game.destroy();
            return [...result, { loads }];
        };
        const first = new Game({ simulation: 'fast' }), original = await build(first);
        for (const hit of hits.slice(0, hits.length / 2)) deal(first, original, hit);
        const bytes = first.sim.save({ include: ['props'] }), result = finish(first, original);
        const second = new Game({ simulation: 'fast' }), copy = await build(second);
        await second.sim.load(bytes);
        return [result, finish(second, copy)];
    }

    test.withOwnGames(slow('loses the same pieces to the same hits'), async () => {
        const hits = fc.sample(hitsOn(9), { seed: 15, numRuns: 120 });
        const [original, copy] = await playTwice(game => addBuilding(game, 3, 2), hits, (_, props, { prop, u, v }) => {
            const offset = prop % 3 === 2 ? v3(u * 4 - 2, 0.25, v * 4 - 2) : v3(u * 4 - 2, v * 3, 0);
            props[prop].applyDamage(15, { point: offset.add(props[prop].entity.getPosition()) });
        });
        expect(copy).to.eql(original);
        expect(original.slice(9).some(Array.isArray), 'whether any that was not hit has fallen').to.equal(true);
    });

    test.withOwnGames('keeps up a static roof whose post had gone', async () => {
        const build = async game => [
            await addStructure(game, POST, { pieces: 12 }),
            await addStructure(game, SLAB, { pieces: 12, physics: 'static' }, { position: [0, 3, 0] })
        ];
        const [original, copy] = await playTwice(build, [[0, 1.5, 0], [1.9, 3.2, 1.9]], (game, _, place) =>
            carve(game, place, place[0] ? 0.1 : 1.45));
        expect(copy).to.eql(original);
        expect(original[1]).to.have.length(11);
    });
});
