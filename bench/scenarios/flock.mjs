import { meanNeighbours } from '../../test/support/flocks.mjs';
import { hillHeight } from '../../test/support/hills.mjs';
import { median, repeat, time } from '../support/timing.mjs';
import { clumped, herd, isInSphere, oneCell, uniform, untuned } from './flock-scenes.mjs';

/** A flock soon stops being what its scene is named for, so it is timed for a few steps, and then put back. */
const STEPS = 10;
const SECONDS = 2;
const WORKER_STEPS = 40;

async function loadRunner(name) {
    return (await import(`../runners/flock/${name}.mjs`)).createFlock;
}

function outcomeOf(scene, { positions }) {
    const offsets = Array.from({ length: positions.length / 3 }, (_, i) => i * 3);
    const isWithin = at => [0, 1, 2].every(axis => Math.abs(positions[at + axis]) <= scene.half);
    const isAloft = at => Math.abs(positions[at + 1] - hillHeight(positions[at], positions[at + 2])) > 0.3;
    return {
        agents: offsets.length,
        neighboursAtStart: meanNeighbours(scene.start.positions, 1),
        neighboursAtEnd: meanNeighbours(positions, 1),
        outOfBounds: offsets.filter(at => !isWithin(at)).length,
        offGround: scene.land ? offsets.filter(isAloft).length : 0,
        inObstacles: offsets.filter(at => isInSphere(scene, positions, at)).length
    };
}

/** The first step after a start is left out, since it has to sort the agents from a random order. */
function timeSteps(flock, scene, steps) {
    flock.write?.(scene.start);
    flock.step();
    return Array.from({ length: steps }, () => time(flock.step));
}

function measureSteps(createFlock, { scene: createScene, count, steps = STEPS }) {
    const scene = createScene(count), flock = createFlock(scene), times = [];
    // Yuka cannot be put back, and is slow enough to be warm after one step.
    if (flock.write) repeat(2, () => timeSteps(flock, scene, steps));
    const end = performance.now() + SECONDS * 1000;
    do times.push(...timeSteps(flock, scene, flock.write ? steps : 3));
    while (flock.write && performance.now() < end);
    return { figures: { stepMs: median(times) }, outcome: outcomeOf(scene, flock.read()), settings: flock.settings };
}

/** Each frame waits for the workers, as one of a game that they keep up with would. */
async function flyWith(workers, createFlock, scene) {
    const flock = createFlock(scene, { workers }), frames = [], steps = [];
    for (let frame = 0; frame < WORKER_STEPS; frame++) {
        frames.push(time(flock.step));
        steps.push(flock.stats().stepMs);
        await flock.idle();
    }
    const agents = flock.read(), stats = flock.stats();
    flock.destroy();
    return { agents, stats, settings: flock.settings, frameMs: median(frames), stepMs: median(steps) };
}

async function measureThreads(createFlock, { count }) {
    const scene = uniform(count), runs = [];
    for (const workers of [0, 1, 2]) runs.push(await flyWith(workers, createFlock, scene));
    const [none, one, two] = runs;
    const differing = ({ agents }) => ['positions', 'velocities'].reduce(
        (sum, key) => sum + agents[key].filter((value, i) => value !== none.agents[key][i]).length, 0
    );
    return {
        figures: {
            noWorkerFrameMs: none.frameMs,
            oneWorkerFrameMs: one.frameMs,
            oneThreadStepMs: Math.min(none.stepMs, one.stepMs),
            twoThreadsStepMs: two.stepMs
        },
        outcome: {
            ...outcomeOf(scene, two.agents),
            workersMissing: 3 - one.stats.workers - two.stats.workers,
            stepsMissing: WORKER_STEPS * 2 - one.stats.steps - two.stats.steps,
            numbersThatDiffer: differing(one) + differing(two)
        },
        settings: { ...none.settings, workers: [0, 1, 2] }
    };
}

function scenario(runners, options, measure = measureSteps) {
    return { runners, loadRunner, measure, options };
}

export const FLOCK_SCENARIOS = {
    'flock-uniform': scenario(['plugin', 'plain', 'yuka'], { scene: uniform, count: 20000 }),
    'flock-defaults': scenario(['plugin', 'yuka'], { scene: untuned, count: 20000 }),
    'flock-clumped': scenario(['plugin', 'plain'], { scene: clumped, count: 20000 }),
    'flock-one-cell': scenario(['plugin'], { scene: oneCell, count: 20000, steps: 2 }),
    'flock-large': scenario(['plugin'], { scene: uniform, count: 200000 }),
    'flock-herd': scenario(['plugin'], { scene: herd, count: 20000 }),
    'flock-threads': scenario(['plugin'], { count: 100000 }, measureThreads)
};
