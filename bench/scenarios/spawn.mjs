import { countUnderFloor } from '../../test/support/scenes.mjs';
import { collectGarbage } from '../support/memory.mjs';
import { time } from '../support/timing.mjs';

/** Times the spawning calls cold, as a game meets them, and then the frame that pays for what they put off. */
export async function measureSpawn(createWorld, { scene: createScene, ...options }) {
    const scene = createScene();
    const world = await createWorld(scene, options);
    await collectGarbage();

    const spawnMs = time(world.spawn);
    const nextFrameMs = time(world.frame);
    const outcome = { boxes: scene.count, underFloor: countUnderFloor(world.readPositions()), ...world.describe() };

    // The third batch of calls shows how much of the first was the compiler warming up.
    world.spawn();
    const warmSpawnMs = time(world.spawn);
    const figures = { spawnMs, nextFrameMs, withNextFrameMs: spawnMs + nextFrameMs, warmSpawnMs };
    return { figures, outcome, settings: world.settings };
}
