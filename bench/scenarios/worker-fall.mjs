import { setTimeout as sleep } from 'node:timers/promises';
import { DT, FRAMES } from '../support/constants.mjs';
import { collectGarbage } from '../support/memory.mjs';
import { readOutcome } from '../support/outcome.mjs';
import { frameFigures, mean, time } from '../support/timing.mjs';

/** The fall in a worker, with a frame every 1/60 s of real time. Only the main thread's work is timed. */
export async function measureWorkerFall(createWorld, { scene: createScene, ...options }) {
    const scene = createScene();
    const world = await createWorld(scene, options);
    const readWorker = () => world.sim.getStats().workers[0];
    while (readWorker().state === 'starting') await sleep(10).then(world.frame);
    await collectGarbage();

    world.spawn();
    const frames = [], lags = [];
    let bodiesAtOnce = 0;
    for (let due = performance.now(); frames.length < FRAMES; await sleep(Math.max(due - performance.now(), 0))) {
        frames.push(time(world.frame));
        lags.push(readWorker().lagMs);
        bodiesAtOnce ||= readWorker().bodies;
        due = Math.max(due + DT * 1000, performance.now());
    }
    return {
        figures: {
            ...frameFigures(frames),
            meanLagMs: mean(lags),
            worstLagMs: Math.max(...lags),
            droppedMs: readWorker().droppedMs
        },
        outcome: { ...readOutcome(world, scene), bodiesAtOnce },
        settings: world.settings
    };
}
