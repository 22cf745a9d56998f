import { addPrepared } from './destructibles.mjs';
import { v3 } from './game.mjs';
import { boxMesh } from './meshes.mjs';

/** Stone that does not ignore small hits, with ten points of health in each cubic metre of the default wall. */
export const MASONRY = Object.freeze({ profile: 'stone', breakage: 'partial', damageThreshold: 1e-6, sound: 'none' });

/** A partial prop of boxes, each as its least and its greatest corner, in one model at `position`. */
export function addStructure(game, boxes, properties = {}, options = {}) {
    const meshes = boxes.map(([min, max]) => meshOf(game.app, min, max));
    return addPrepared(game, { ...MASONRY, pieces: 120, ...properties }, { position: [0, 0, 0], meshes, ...options });
}

/** 8 m long, 3 m high and 0.3 m thick, across the z axis, standing on the origin. */
export function addWall(game, properties, options) {
    return addStructure(game, [[[-4, 0, -0.15], [4, 3, 0.15]]], properties, options);
}

/** Copies share their meshes, and so their fracture. */
const meshesByApp = new WeakMap();
function meshOf(app, min, max) {
    if (!meshesByApp.has(app)) meshesByApp.set(app, new Map());
    const meshes = meshesByApp.get(app), key = `${min} ${max}`;
    if (!meshes.has(key)) meshes.set(key, Object.assign(boxMesh(app, min, max), { _refCount: 1 }));
    return meshes.get(key);
}

export function structureOf(script) {
    return script.sim.runtime.destructionSystem.props.byEntity.get(script.entity).structure;
}

export const piecesOf = part => [...part.clusters].flatMap(cluster => cluster.pieces).sort((a, b) => a - b);

/** Null until the prop has been damaged. */
export function standingPieces(script) {
    const structure = structureOf(script);
    return structure && piecesOf(structure.standing);
}

/** Cubic metres. */
export function volumeOf(script, part) {
    const { transform } = structureOf(script);
    return [...part.clusters].reduce((sum, cluster) => sum + cluster.volume, 0) * transform.volumeFactor;
}

export const islandsOf = script => [...structureOf(script)?.islands ?? []];

/** Takes out every piece that reaches into a sphere. */
export function carve(game, [x, y, z], radius) {
    return game.sim.destruction.applyRadialDamage(v3(x, y, z), radius, 1e9, { falloff: 'none', speed: 0 });
}

/** The entity that the engine's ray meets as it goes along z through a place, or null. */
export function blockerAt({ physics }, x, y) {
    return physics.raycastFirst(v3(x, y, 5), v3(x, y, -5))?.entity ?? null;
}

/** The height of the first thing that the engine's ray meets on its way down. */
export function heightAt({ physics }, x, z) {
    return physics.raycastFirst(v3(x, 50, z), v3(x, -1, z))?.point.y ?? -Infinity;
}
