import * as pc from 'playcanvas';
import { Allocator } from '../../src/backends/ammo/allocator.ts';
import { loadFixedAmmo } from './ammo.mjs';
import { range, useGame, v3 } from './game.mjs';
import { makeMesh, renderAsset, terrainMesh } from './meshes.mjs';
import { seededRandom } from './scenes.mjs';

const MEGABYTE = 1 << 20;

let fixedAmmo;
const blocks = new Set();

/**
 * As `useGame`, on one 64 MB Ammo for all the tests, since each new one is slow until it has been compiled. `isFresh`
 * loads another, for tests that the holes left by others would sway.
 */
export function useFixedHeap({ isFresh, ...options } = {}) {
    const loadAmmo = isFresh ? loadFixedAmmo : () => (fixedAmmo ??= loadFixedAmmo());
    const test = useGame({ ...options, loadAmmo });
    afterEach(function () {
        // An Ammo that has aborted would fail all the tests that follow.
        if (this.currentTest.state === 'failed') fixedAmmo = undefined;
        freeAll();
    });
    return test;
}

/** Allocates in Ammo's heap as a game might, and returns a function that frees the block. */
export function allocate(megabytes) {
    const { Ammo } = globalThis, address = Ammo._malloc(megabytes * MEGABYTE);
    const free = () => blocks.delete(free) && Ammo.destroy(Ammo.wrapPointer(address, Ammo.VoidPtr));
    blocks.add(free);
    return free;
}

/** Takes all of a 64 MB heap but so many megabytes. */
export function leaveFree(megabytes) {
    const { Ammo } = globalThis, allocator = new Allocator(Ammo);
    do {
        allocate(0.1);
        allocator.survey(Ammo.HEAP32.byteLength);
    } while (allocator.free > megabytes * MEGABYTE);
}

export function freeAll() {
    for (const free of blocks) free();
}

/** Static colliders of 33,800 triangles, each with a mesh of its own, in a row away from the origin. */
export function addTerrains(game, count) {
    for (const i of range(count)) {
        const asset = renderAsset(game.app, [terrainMesh(game.app, 65)]);
        game.addBody({ position: [i * 131, 0, 500], collision: { type: 'mesh', renderAsset: asset } });
    }
}

export const RING = { radius: 0.5, tube: 0.2 };

/** A ring about Y of `2 * segments ** 2` triangles, whose vertices are up to `roughness` out of place. */
export function ringMesh(app, { segments = 50, roughness = 0, seed = 1 } = {}) {
    const geometry = { ringRadius: RING.radius, tubeRadius: RING.tube, segments, sides: segments };
    const { positions, indices } = new pc.TorusGeometry(geometry), random = seededRandom(seed);
    const shifts = range(segments * segments * 3).map(() => (random() * 2 - 1) * roughness);
    return makeMesh(app, positions.map((value, i) => {
        // The vertices that a seam repeats stay together.
        const vertex = Math.floor(i / 3), row = Math.floor(vertex / (segments + 1)), column = vertex % (segments + 1);
        return value + shifts[(row % segments * segments + column % segments) * 3 + i % 3];
    }), indices);
}

/** The height at which the engine's ray, straight down, meets a collider. */
export function heightAt({ physics }, x, z) {
    return physics.raycastFirst(v3(x, 50, z), v3(x, -0.5, z)).point.y;
}

/** A block of touching boxes of 0.5 m, `side` of them each way, on the floor. */
export function spawnPile(game, count, side) {
    const positions = range(count).flatMap(i =>
        [i % side * 0.505, 0.25 + Math.floor(i / side / side) * 0.505, Math.floor(i / side) % side * 0.505]);
    return game.addActor({}, { size: 0.5 }).spawnBatch({ positions });
}
