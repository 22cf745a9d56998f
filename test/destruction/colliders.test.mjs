import { expect } from 'chai';
import * as pc from 'playcanvas';
import { addProp } from '../support/destructibles.mjs';
import { RING, freeAll, heightAt, leaveFree, ringMesh, spawnPile, useFixedHeap } from '../support/full-heap.mjs';
import { range, v3 } from '../support/game.mjs';
import { makeMesh } from '../support/meshes.mjs';
import { slow } from '../support/slow.mjs';

function addRings(game, count, meshOf) {
    return range(count).map(i =>
        addProp(game, {}, { meshes: [meshOf(i)], position: [i % 30 * 2 + 20, 1, Math.floor(i / 30) * 2] }));
}

/** Each ring's hole is open, and its top is where it is drawn, all the way round. */
function expectSolid(game, props, tolerance) {
    for (const { entity } of props) {
        const { x, y, z } = entity.getPosition();
        expect(heightAt(game, x, z)).to.be.closeTo(0, 0.01);
        for (const angle of [0.1, 1.3, 2.9, 4.4]) {
            const top = heightAt(game, x + Math.cos(angle) * RING.radius, z + Math.sin(angle) * RING.radius);
            expect(top).to.be.closeTo(y + RING.tube, tolerance);
        }
    }
}

const trianglesOf = ({ entity }) => entity.collision.render.meshes[0].primitive[0].count / 3;

describe('the collider that is made for a prop', () => {
    const test = useFixedHeap();

    test(slow('is solid for each of 200 props with 5,000 triangles of their own'), (game) => {
        const props = addRings(game, 200, seed => ringMesh(game.app, { seed, roughness: 0.001 }));
        game.frames(2);
        expectSolid(game, props, 0.02);
        expect(Math.max(...props.map(trianglesOf))).to.be.below(1000);
    });

    test('is coarser for the later of 200 copies, rather than missing', (game) => {
        leaveFree(6.5);
        const mesh = ringMesh(game.app, { roughness: 0.01 }), props = addRings(game, 200, () => mesh);
        expectSolid(game, props.slice(0, 10), 0.02);
        expectSolid(game, props, 0.1);
        expect(trianglesOf(props.at(-1))).to.be.below(trianglesOf(props[0]) / 4);
    });

    test('keeps thin bars, and the rim of a sheet that has two sides', (game) => {
        const bar = new pc.CylinderGeometry({ radius: 0.004, height: 2, heightSegments: 20 });
        const sheet = new pc.PlaneGeometry({ widthSegments: 20, lengthSegments: 20 });
        const meshes = [
            makeMesh(game.app, bar.positions, bar.indices),
            makeMesh(game.app, sheet.positions, [...sheet.indices, ...[...sheet.indices].reverse()])
        ];
        const prop = addProp(game, {}, { meshes, position: [0, 1, 0] });
        for (const y of [0.05, 0.6, 1.4, 1.95]) {
            expect(game.physics.raycastFirst(v3(1, y, 0.001), v3(-1, y, 0.001)).point.x).to.be.closeTo(0.004, 0.004);
        }
        for (const [x, z] of [[1, 1], [1, -1], [-1, 1], [-1, -1]]) {
            expect(heightAt(game, x * 0.495, z * 0.495)).to.be.closeTo(1, 0.001);
        }
        expect(prop.entity.collision.convexHull).to.equal(false);
    });

    test('is refused to simulated props whose contacts would not fit, with one message', (game, logs) => {
        leaveFree(4);
        const placeOf = i => [i % 8, 0.5 + Math.floor(i / 64), Math.floor(i / 8) % 8].map(x => x * 0.505);
        const props = range(500).map(i =>
            addProp(game, { physics: 'simulated', mode: 'none' }, { scale: [0.5, 0.5, 0.5], position: placeOf(i) }));
        game.frames(12);
        expect(props.filter(({ entity }) => entity.collision).length).to.be.within(50, 200);
        expect(logs.splice(0)).to.have.length(1).and.match(/heap is full/);
    });

    test('waits for room in a full heap, with one message, and gives all its bytes back', (game, logs) => {
        leaveFree(2.8);
        const mesh = ringMesh(game.app, { segments: 20 });
        const props = addRings(game, 250, () => mesh);
        game.frames(2);
        expect(props.at(-1).entity.collision).to.equal(undefined);
        expect(logs.splice(0)).to.have.length(1).and.match(/heap is full.*props' colliders 0\.[1-9] MB/);
        freeAll();
        game.frames(2);
        expectSolid(game, props.slice(-150), 0.02);
        for (const { entity } of props) entity.destroy();
        game.frames();
        expect(game.stats.heapBytes).to.equal(0);
    });
});

describe('the collider that is made for a prop, in a new heap', () => {
    const test = useFixedHeap({ isFresh: true });

    test('is the same whether or not instances have filled the heap', (game) => {
        leaveFree(10);
        game.sim.configureBudgets({ maxBodyAddsPerFrame: 0 });
        spawnPile(game, 700, 9);
        game.frames(8);
        const { bodies } = game.stats, mesh = ringMesh(game.app, { segments: 30 });
        const props = addRings(game, 260, () => mesh);
        expectSolid(game, props, 0.02);
        expect(game.stats.bodies).to.be.below(bodies);
    });
});
