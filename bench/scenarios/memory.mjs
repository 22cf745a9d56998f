import { field, pile, rest } from '../../test/support/scenes.mjs';
import { DT } from '../support/constants.mjs';
import { liveBytes } from '../support/memory.mjs';
import { repeat } from '../support/timing.mjs';

const VIEW_RADIUS = 340;

/** By which every box has landed. WebAssembly memory never shrinks, so a figure is that of the busiest step. */
const FRAMES_TO_LAND = 5 / DT;

/** The bytes that a box adds to an app, with its row, its instance buffer, its body and its contacts. */
export async function measureMemory(createWorld, options) {
    const fill = async (scene, spawnOptions) => {
        const world = await createWorld(scene, { ...options, viewRadius: VIEW_RADIUS }), before = await liveBytes();
        world.spawnBatch(spawnOptions);
        repeat(FRAMES_TO_LAND, world.frame);
        return { world, bytesPerBox: (await liveBytes() - before) / scene.count };
    };
    // Compiles the code first, so that it is not counted.
    const warmUp = await fill(pile());
    const inPile = await fill(pile(10000)), inField = await fill(field());
    const stored = await fill(rest(), { stored: true });
    return {
        figures: {
            bytesPerBoxInPile: inPile.bytesPerBox,
            bytesPerBoxInField: inField.bytesPerBox,
            bytesPerStoredBox: stored.bytesPerBox
        },
        outcome: {
            bodiesInPile: inPile.world.countBodies(),
            bodiesInField: inField.world.countBodies(),
            stored: stored.world.describe().stored
        },
        settings: warmUp.world.settings
    };
}
