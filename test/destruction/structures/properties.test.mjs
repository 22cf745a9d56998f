import { expect } from 'chai';
import fc from 'fast-check';
import { loadFixedAmmo } from '../../support/ammo.mjs';
import { NO_LIMITS, addProp } from '../../support/destructibles.mjs';
import { Game, range, useGame, v3 } from '../../support/game.mjs';
import { makeMesh } from '../../support/meshes.mjs';
import { PROPS_DIR, readProp } from '../../support/props.mjs';
import { slow } from '../../support/slow.mjs';
import {
    MASONRY, addStructure, addWall, blockerAt, carve, islandsOf, piecesOf, standingPieces, structureOf, volumeOf
} from '../../support/structures.mjs';

let ammo;
const loadAmmo = () => (ammo ??= loadFixedAmmo());
const between = (min, max) => fc.integer({ min: min * 100, max: max * 100 }).map(n => n / 100);
const hits = fc.array(fc.record({
    x: between(-4, 4), y: between(0, 3), amount: between(2, 40), radius: fc.constantFrom(0, 0.6, 1.2)
}), { minLength: 8, maxLength: 24 });
const sum = values => values.reduce((a, b) => a + b, 0);

function deal(game, prop, { x, y, amount, radius }, z = 0.15) {
    if (radius > 0) game.sim.explode(v3(x, y, z), radius, { damage: amount });
    else prop.applyDamage(amount, { point: v3(x, y, z) });
}

/** The standing pieces that no chain of bonds joins to one that reaches the ground. */
function floatingPieces(prop) {
    const { tree: { leaves }, transform } = structureOf(prop), standing = new Set(standingPieces(prop));
    const reached = new Set([...standing].filter(piece =>
        transform.position.y + leaves[piece].bounds.min.y * transform.scale.y < 0.031));
    for (const piece of reached) {
        for (const end of leaves[piece].rim.flatMap(({ a, b }) => [a, b])) {
            if (standing.has(end)) reached.add(end);
        }
    }
    return [...standing].filter(piece => !reached.has(piece));
}

/** Checks a prop after each hit. Nothing limits its debris, and none has had time to expire. */
function expectSound(game, prop, sequence, z) {
    game.sim.configureBudgets(NO_LIMITS);
    prop.reset();
    const detached = [], listener = prop.on('detach', ({ volume }) => detached.push(volume));
    prop.applyDamage(1e-3);
    const { tree, transform, standing } = structureOf(prop), whole = tree.volume * transform.volumeFactor;
    for (const hit of sequence) {
        deal(game, prop, hit, z);
        expect(floatingPieces(prop)).to.eql([]);
        expect(volumeOf(prop, standing) + sum(detached)).to.be.closeTo(whole, 1e-6);
        expect(prop.healthFraction).to.be.at.most(volumeOf(prop, standing) / whole + 1e-9);
        game.frames(2);
    }
    game.frames(8);
    const loose = sum(prop.debris.map(id => game.instances.getMass(id))) / 2400;
    const falling = sum(islandsOf(prop).map(island => volumeOf(prop, island)));
    expect(volumeOf(prop, standing) + falling + loose).to.be.closeTo(whole, whole * 1e-4);
    listener.off();
}

describe('any damage to a structure', () => {
    const test = useGame({ loadAmmo, simulation: 'fast' });

    test('leaves each standing piece a way to an anchor, and all volume standing, falling or loose', async (game) => {
        const wall = await addWall(game);
        fc.assert(fc.property(hits, sequence => expectSound(game, wall, sequence)), { seed: 15, numRuns: 12 });
    });

    test('opens no more clusters in a wall of 1,000 pieces than twice those in one of 120', async (game) => {
        const counts = [];
        for (const [pieces, z] of [[120, 0], [1000, 5]]) {
            const wall = await addWall(game, { pieces, maxHealth: pieces }, { position: [0, 0, z] });
            wall.applyDamage(5, { point: v3(1, 1.5, z + 0.15) });
            counts.push(structureOf(wall).standing.clusters.size);
        }
        expect(counts[1]).to.be.below(counts[0] * 2).and.below(80);
    });

    /** Two walls under a roof, with a jar and a floor between them. Returns what stands after some seconds. */
    async function play(sequence, { hz = 60, budgets = {}, camera = [0, 10, 30], showsLines = false }) {
        const game = new Game({ simulation: 'fast' });
        game.sim.configureBudgets(budgets);
        game.sim.showStructures = showsLines;
        game.camera.setPosition(...camera);
        const props = [
            await addWall(game, { pieces: 60 }), await addWall(game, { pieces: 60 }, { position: [0, 0, -3] }),
            await addStructure(game, [[[-4, 3, -3.15], [4, 3.25, 0.15]]], { pieces: 60 }),
            await addStructure(game, [[[-3, 0, -2.5], [3, 0.2, -0.5]]], { pieces: 40 })
        ];
        const jar = addProp(game, { profile: 'ceramic', mode: 'none', sound: 'none' }, { position: [3.6, 0.5, -1.5] });
        // Calls come just after a substep at every rate, and so at the same one.
        game.frames(1, 1 / 600);
        for (const hit of sequence) deal(game, props[0], { ...hit, y: hit.y / 2, amount: hit.amount * 2 });
        game.seconds(2, hz);
        const result = [...props, jar].map(prop => [prop.health, prop.state === 'intact' || standingPieces(prop)]);
        game.destroy();
        return result;
    }

    test.withOwnGames(slow('leaves the same pieces standing under any budget, camera and frame rate'), async () => {
        const starved = {
            maxActiveFractures: 1, maxDestructionEventsPerFrame: 1, maxEffectsPerFrame: 1, frameBudgetMs: 0.01
        };
        let floorsHit = 0;
        await fc.assert(fc.asyncProperty(hits, async (sequence) => {
            const expected = await play(sequence, { budgets: NO_LIMITS });
            floorsHit += expected[3][0] < 300;
            expect(await play(sequence, { hz: 20, budgets: starved, camera: [500, 0, 0] })).to.eql(expected);
            expect(await play(sequence, { hz: 144, showsLines: true })).to.eql(expected);
        }), { seed: 15, numRuns: 3, endOnFailure: true });
        expect(floorsHit, 'runs in which the roof fell on the floor').to.be.above(0);
    });

    for (const name of PROPS_DIR ? ['window-wall', 'stone-wall'] : []) {
        test(`holds to that on ${name}.glb, whose openings stay open`, async (game) => {
            const parts = readProp(`${PROPS_DIR}/${name}.glb`), points = parts.flatMap(part => [...part.positions]);
            const [xs, ys, zs] = range(3).map(k => points.filter((_, i) => i % 3 === k));
            const size = 6 / (Math.max(...xs) - Math.min(...xs));
            const middle = list => (Math.max(...list) + Math.min(...list)) / 2;
            const wall = addProp(game, { ...MASONRY, pieces: 150 }, {
                meshes: parts.map(({ positions, indices }) => makeMesh(game.app, [...positions], [...indices])),
                scale: [size, size, size],
                position: [-middle(xs) * size, -Math.min(...ys) * size, -middle(zs) * size]
            });
            await wall.prepare();
            const places = range(400).map(i => [i % 20 * 0.29 - 2.77, Math.floor(i / 20) * 0.29 + 0.2]);
            const before = places.map(place => blockerAt(game, ...place));
            wall.applyDamage(6, { point: v3(-3, 0.1, 0) });
            expect(wall.health).to.be.closeTo(294, 2);
            const changed = places.filter((place, i) => blockerAt(game, ...place) !== before[i]);
            expect(changed.filter(([x, y]) => Math.hypot(x + 3, y) > 1.5).length).to.be.at.most(8);
            for (const x of range(13)) carve(game, [x / 2 - 3, 0.3, 0], 1);
            expect(piecesOf(structureOf(wall).standing)).to.eql([]);
            fc.assert(fc.property(hits, sequence => expectSound(game, wall, sequence, 0)), { seed: 15, numRuns: 3 });
        });
    }
});
