import { FRAMES } from '../support/constants.mjs';
import { collectGarbage } from '../support/memory.mjs';
import { readOutcome } from '../support/outcome.mjs';
import { mean, percentile, time } from '../support/timing.mjs';

/** Drops the boxes, each with a body from the first frame. Every frame counts, the first included. */
export async function measureFall(createWorld, { scene: createScene, viewRadius, autoStop }) {
    const scene = createScene();
    const world = await createWorld(scene, { viewRadius, autoStop, budgets: { maxBodyAddsPerFrame: 0 } });
    await collectGarbage();

    const spawnMs = time(world.spawn);
    const frames = [time(world.frame)];
    const bodiesAtOnce = world.countBodies?.() ?? scene.count;
    while (frames.length < FRAMES) {
        frames.push(time(world.frame));
    }
    return {
        figures: {
            meanFrameMs: mean(frames),
            p95FrameMs: percentile(frames, 0.95),
            worstFrameMs: Math.max(...frames),
            spawnMs
        },
        outcome: { ...readOutcome(world, scene), bodiesAtOnce },
        settings: world.settings
    };
}
