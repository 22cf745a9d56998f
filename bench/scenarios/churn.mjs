import { field, seededRandom } from '../../test/support/scenes.mjs';
import { DT, FRAMES } from '../support/constants.mjs';
import { collectGarbage } from '../support/memory.mjs';
import { readOutcome } from '../support/outcome.mjs';
import { frameFigures, repeat, time } from '../support/timing.mjs';

const COUNT = 20000;
const VIEW_RADIUS = 155;

/** In metres a second: a box near the floor has landed once it rises or falls more slowly than this. */
const LANDED_SPEED = 1;

/** Untimed frames at the end, in which nothing is thrown, so that the boxes can be judged at rest. */
const SETTLING_FRAMES = 5 / DT;

/** A field that never sleeps. The calls that throw count toward the frame; finding who has landed does not. */
export async function measureChurn(createWorld, options) {
    const scene = field(COUNT), world = await createWorld(scene, { ...options, viewRadius: VIEW_RADIUS });
    const random = seededRandom(6), throws = new Uint32Array(COUNT), frames = [];
    const throwUp = (i) => {
        world.throwUp(i, 4 + 4 * random());
        throws[i]++;
    };
    await collectGarbage();

    world.spawn();
    let landed = [], before = scene.positions;
    repeat(FRAMES, () => {
        frames.push(time(() => landed.forEach(throwUp)) + time(world.frame));
        const after = world.readPositions();
        // The plugin's poses trail its step, so a box seems still in the frame of its throw.
        const thrown = new Set(landed);
        landed = findLanded(scene, before, after).filter(i => !thrown.has(i));
        before = after;
    });
    repeat(SETTLING_FRAMES, world.frame);
    return {
        figures: frameFigures(frames),
        outcome: {
            ...readOutcome(world, scene),
            throws: throws.reduce((sum, count) => sum + count),
            neverThrown: throws.filter(count => count === 0).length
        },
        settings: world.settings
    };
}

/** A box on one corner has its centre less than an edge's length up. */
function findLanded({ count, size }, before, after) {
    const landed = [];
    for (let i = 0; i < count; i++) {
        const height = after[3 * i + 1], speed = Math.abs(height - before[3 * i + 1]) / DT;
        if (height < size && speed < LANDED_SPEED) landed.push(i);
    }
    return landed;
}
