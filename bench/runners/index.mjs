/**
 * A runner's module exports `createWorld(scene, options)`, which resolves to a world with a floor and
 * no boxes yet. The options are `viewRadius` and, for the plugin, `simulation`, `budgets` and `autoStop`.
 * The plugin and Havok also take a scene's `hulls` and `terrain`.
 *
 * @typedef {object} World
 * @property {() => void} spawn - Adds the scene's boxes.
 * @property {() => void} frame - Does one frame's work.
 * @property {() => Float32Array} readPositions - A copy of the boxes' centres, in the scene's order.
 * @property {() => Float32Array} readRotations - Their quaternions.
 * @property {object} settings - Whatever is not a default.
 * @property {() => number} [countBodies] - Bodies in the physics world, where a box may lack one.
 * @property {() => number} [readStepMs] - The physics step's part of the last frame.
 * @property {(index: number, speed: number) => void} [throwUp] - Sets a box's velocity.
 * @property {() => object} [describe] - Further counts for the outcome. May run a frame.
 */

export const RUNNERS = ['plugin', 'stock', 'bare', 'havok'];

/** Loads on demand, so that a process holds the code of one runner only. */
export async function loadRunner(name) {
    return (await import(`./${name}.mjs`)).createWorld;
}
