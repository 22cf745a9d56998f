import { burst } from '../../test/support/scenes.mjs';
import { DT, FRAMES } from '../support/constants.mjs';
import { collectGarbage } from '../support/memory.mjs';
import { countSimulated, readOutcome } from '../support/outcome.mjs';
import { mean, percentile, time } from '../support/timing.mjs';

/** Takes in the farthest throw, 65 m, and the slide after it. */
const VIEW_RADIUS = 150;

/** Longer than the 20 s allowed, so that a near miss still gives a figure. */
const MAX_FRAMES = 30 / DT;

/** Frame figures cover the usual 600 frames. The run goes on after them until everything has stopped. */
export async function measureBurst(createWorld, options) {
    const scene = burst();
    const budgets = { frameBudgetMs: 6 };
    const world = await createWorld(scene, { ...options, viewRadius: VIEW_RADIUS, budgets });
    await collectGarbage();

    const spawnMs = time(world.spawnBatch);
    const frames = [spawnMs + time(world.frame), time(world.frame)];
    const movingBySecondFrame = countSimulated(world, scene);
    const { busyFrames, mostBodies } = runToRest(world, frames, options);
    const counted = frames.slice(0, FRAMES);
    return {
        figures: {
            meanFrameMs: mean(counted),
            p95FrameMs: percentile(counted, 0.95),
            p95UntilRestMs: percentile(frames.slice(0, busyFrames), 0.95),
            worstFrameMs: Math.max(...frames),
            spawnMs,
            secondsToRest: busyFrames < MAX_FRAMES ? busyFrames * DT : Infinity
        },
        outcome: { ...readOutcome(world, scene), movingBySecondFrame, mostBodies },
        settings: world.settings
    };
}

/** Adds to `frames`. `busyFrames` is the number of them up to the last that began with anything unsettled. */
function runToRest(world, frames, { autoStop }) {
    let busyFrames = frames.length;
    let mostBodies = 0;
    while (frames.length < MAX_FRAMES) {
        const { states, awake, bodies } = world.sim.getStats();
        const busy = states.pending + (autoStop ? states.dynamic : awake) > 0;
        if (!busy && frames.length >= FRAMES) break;
        frames.push(time(world.frame));
        if (busy) busyFrames = frames.length;
        mostBodies = Math.max(mostBodies, bodies);
    }
    return { busyFrames, mostBodies };
}
