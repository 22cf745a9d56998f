/**
 * A runner's module exports `createWorld(scene, options)`, which resolves to a world with a floor and
 * no boxes yet. The options are `viewRadius` and, for the plugin, `budgets` and `autoStop`.
 *
 * @typedef {object} World
 * @property {() => void} spawn - Adds the scene's boxes.
 * @property {() => void} frame - Does one frame's work.
 * @property {() => Float32Array} readPositions - A copy of the boxes' centres, in the scene's order.
 * @property {object} settings - Whatever is not a default.
 * @property {() => number} [countBodies] - Bodies in the physics world, where a box may lack one.
 * @property {() => object} [describe] - Further counts for the outcome. May run a frame.
 */

export const RUNNERS = ['plugin', 'stock', 'bare', 'havok'];

/** Loads on demand, so that a process holds the code of one runner only. */
export async function loadRunner(name) {
    return (await import(`./${name}.mjs`)).createWorld;
}
