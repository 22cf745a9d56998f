import { AWAKE_FRAMES, FRAMES } from '../support/constants.mjs';
import { collectGarbage } from '../support/memory.mjs';
import { readOutcome } from '../support/outcome.mjs';
import { frameFigures, mean, time } from '../support/timing.mjs';

/** Drops the bodies. Every frame counts, the first included. */
export async function measureFall(createWorld, { scene: createScene, ...options }) {
    const scene = createScene();
    const world = await createWorld(scene, options);
    await collectGarbage();

    const spawnMs = time(world.spawn);
    const frames = [], steps = [];
    let bodiesAtOnce;
    while (frames.length < FRAMES) {
        frames.push(time(world.frame));
        bodiesAtOnce ??= world.countBodies?.() ?? scene.count;
        if (world.readStepMs && frames.length <= AWAKE_FRAMES) steps.push(world.readStepMs());
    }
    return {
        figures: { ...frameFigures(frames), ...(world.readStepMs && { awakeStepMs: mean(steps) }), spawnMs },
        outcome: { ...readOutcome(world, scene), bodiesAtOnce },
        settings: world.settings
    };
}
