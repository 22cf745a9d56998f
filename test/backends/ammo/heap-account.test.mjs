import { expect } from 'chai';
import { Allocator } from '../../../src/backends/ammo/allocator.ts';
import { weighHeap } from '../../support/ammo-census.mjs';
import { loadFixedAmmo, loadWasmAmmo } from '../../support/ammo.mjs';
import { IS_OLDEST } from '../../support/engine.mjs';
import {
    RING, addTerrains, allocate, freeAll, heightAt, leaveFree, ringMesh, spawnPile, useFixedHeap
} from '../../support/full-heap.mjs';
import { Game, range, useGame, v3 } from '../../support/game.mjs';
import { seededRandom } from '../../support/scenes.mjs';
import { slow } from '../../support/slow.mjs';

const AT_ONCE = { maxBodyAddsPerFrame: 0 };

function spawnApart(game, count) {
    const positions = range(count).flatMap(i => [i % 150 * 1.5 - 110, 0.25, Math.floor(i / 150) * 1.5 - 110]);
    return game.addActor({}, { size: 0.5 }).spawnBatch({ positions });
}

for (const [build, loadAmmo] of [['WebAssembly', loadWasmAmmo], ['fixed-heap', loadFixedAmmo]]) {
    describe(`the allocator of the ${build} Ammo`, () => {
        it('tells what a walk over all its blocks does, and a size that can be had', async () => {
            const ammo = globalThis.Ammo = await loadAmmo(), weigh = weighHeap(ammo), random = seededRandom(3);
            const allocator = new Allocator(ammo), capacity = ammo.HEAP32.byteLength, blocks = [];
            const total = () => allocator.survey(capacity) ?? allocator.free + weigh().bytes, atFirst = total();
            for (let round = 0; round < 20; round++) {
                for (let i = 0; i < 40; i++) blocks.push(allocate(Math.ceil(random() ** 4 * 100) / 1024));
                for (let i = 0; i < 25; i++) blocks.splice(Math.floor(random() * blocks.length), 1)[0]();
                expect(total()).to.be.within(atFirst - 4096, atFirst + 64);
            }
            ammo._malloc(allocator.largest - 8192);
            expect(ammo.HEAP32.byteLength).to.equal(capacity);
        });
    });
}

// An abort throws out of the frame, so these tests fail by themselves if the heap runs out.
describe('the account of a 64 MB heap', () => {
    const test = useFixedHeap();

    test(slow('lets 3,000 boxes pile up after 16 terrains of 34,000 triangles'), (game) => {
        addTerrains(game, 16);
        const ids = spawnPile(game, 3000, 14);
        game.seconds(0.6);
        expect(game.stats.states.dynamic).to.be.above(500);
        expect(game.stats.totals.heapDenials).to.be.above(0);
        expect(Math.min(...Array.from(ids, id => game.at(id).y))).to.be.above(0.2);
    });

    test(slow('makes room for terrains that come in one frame, after the boxes'), (game) => {
        game.sim.configureBudgets(AT_ONCE);
        leaveFree(18.5);
        spawnApart(game, 5000);
        game.frames(2);
        expect(game.stats.bodies).to.equal(5000);
        addTerrains(game, 5);
        game.frames(2);
        expect(game.stats.bodies).to.be.below(3000);
    });

    test('fills holes with bodies, but keeps a pile to what fits in one piece', (game) => {
        game.sim.configureBudgets(AT_ONCE);
        range(220).map(() => allocate(0.25)).forEach((free, i) => i % 2 === 0 && free());
        const ids = spawnPile(game, 1000, 10);
        game.frames(4);
        expect(game.stats.bodies).to.be.within(100, 700);
        for (const id of ids) game.instances.remove(id);
        // These take more than the largest piece that is free.
        spawnApart(game, 4000);
        game.frames(12);
        expect(game.stats.bodies).to.equal(4000);
    });

    test('says once what has filled it, runs on, and recovers when the game frees some', (game, logs) => {
        leaveFree(1.5);
        const ids = spawnApart(game, 20);
        const wall = game.addActor({ simulate: false }).spawn({ position: v3(0, 0.5, 0) });
        game.instances.teleport(ids[0], v3(5, 2, 5));
        game.seconds(1);
        expect(logs.splice(0)).to.have.length(1).and.match(/heap is full.*the game's own .* have 62\.\d MB/);
        expect(game.at(ids[0]).y).to.be.closeTo(0.25, 0.01);
        expect(game.stats.bodies).to.equal(0);
        freeAll();
        game.frames(3);
        expect(game.state(wall)).to.equal('disabled');
        expect(game.stats.bodies).to.equal(21);
    });

    test('gives a static instance the room of moving ones', (game) => {
        game.sim.configureBudgets(AT_ONCE);
        leaveFree(3.5);
        spawnApart(game, 600);
        game.frames(4);
        expect(game.stats.totals.heapDenials).to.be.above(0);
        const positions = range(400).flatMap(i => [i % 40 * 2, 0.5, Math.floor(i / 40) * 2 + 50]);
        game.addActor({ simulate: false }).spawnBatch({ positions });
        game.frames(10);
        expect(game.stats.states.disabled).to.equal(400);
    });

    // The apps of the oldest engine share Ammo objects, so one cannot be destroyed while the other runs.
    (IS_OLDEST ? it.skip : test)('is shared by two apps', (game) => {
        const other = new Game();
        leaveFree(14.5);
        for (const each of [game, other]) {
            each.sim.configureBudgets(AT_ONCE);
            spawnPile(each, 700, 9);
        }
        for (let frame = 0; frame < 6; frame++) [game, other].forEach(each => each.frames());
        expect(Math.min(game.stats.bodies, other.stats.bodies)).to.be.above(50);
        expect(Math.max(game.stats.bodies, other.stats.bodies)).to.be.below(700);
        other.destroy();
    });
});

describe('the account of a heap that grows', () => {
    const test = useGame({ loadAmmo: loadWasmAmmo });

    test('refuses nothing for what the game has put there', (game) => {
        allocate(100);
        game.sim.configureBudgets(AT_ONCE);
        spawnApart(game, 12000);
        game.frames(2);
        expect(game.stats.bodies).to.equal(12000);
    });
});

describe('static instances of a triangle mesh', () => {
    const test = useFixedHeap();

    /** Spawns rings on the floor, and returns how far from its true height the top of the worst one is. */
    function worstError(game, mesh, scales) {
        const actor = game.addActor({ shape: 'triangleMesh', simulate: false }, { meshes: [mesh] });
        const places = scales.map((scale, i) => v3(i % 20 * 8, 1, Math.floor(i / 20) * 8));
        scales.forEach((scale, i) => actor.spawn({ position: places[i], scale }));
        game.frames(Math.ceil(scales.length / 64) + 1);
        expect(game.stats.states.disabled).to.equal(scales.length);
        return Math.max(...places.map(({ x, z }, i) => Math.max(
            heightAt(game, x, z),
            Math.abs(heightAt(game, x + RING.radius * scales[i].x, z + 0.01) - 1 - RING.tube * scales[i].y)
        )));
    }

    test('are all solid at 300 scales from 2.0 to 2.2, which share a few shapes', (game) => {
        const scales = range(300).map(i => v3(1, 1, 1).mulScalar(2 + i / 1500));
        expect(worstError(game, ringMesh(game.app, { segments: 24 }), scales)).to.be.below(0.01);
        expect(game.stats.shapes).to.be.below(60);
    });

    test('are all solid at scales that have nothing in common, with fewer triangles', (game) => {
        leaveFree(8.5);
        const random = seededRandom(2), scales = range(80).map(() => v3(1 + random(), 1 + random(), 1 + random()));
        expect(worstError(game, ringMesh(game.app), scales)).to.be.below(0.08);
    });
});
