import { countMoved, countUnderFloor, rest } from '../../test/support/scenes.mjs';
import { FRAMES } from '../support/constants.mjs';
import { liveBytes } from '../support/memory.mjs';
import { repeat, timeInTurns } from '../support/timing.mjs';
import { countUploadedBytes } from '../support/uploads.mjs';
import { bindQueries, checkQueries, createProbes, PROBES } from './queries.mjs';

/** The same at every count, and takes in all of the largest. */
const VIEW_RADIUS = 340;

/**
 * What 100,000 stored boxes cost in a frame, in a query and in memory. The small scenes that they are
 * compared with run in the same process: between processes, equal frames differ by more than the target.
 */
export async function measureRest(createWorld) {
    const large = await createEmpty(createWorld, 100000);
    const bytesPerBox = await measureFilling(large) / large.scene.count;
    const thousand = fill(await createEmpty(createWorld, 1000));
    const hundred = fill(await createEmpty(createWorld, 100));

    const { world, scene, probes } = large;
    const [frameUs, frameWith100Us] = timeInTurns([world.frame, hundred.world.frame], 100, 150);
    return {
        figures: { frameUs, frameWith100Us, ...timeQueries(large, thousand), bytesPerBox },
        outcome: {
            ...readPlacement(world, scene),
            ...measureUploads(world),
            ...checkQueries(world, probes),
            ...world.describe(),
            drawsWith100: hundred.world.describe().draws
        },
        settings: world.settings
    };
}

async function createEmpty(createWorld, count) {
    const scene = rest(count);
    return { scene, probes: createProbes(scene), world: await createWorld(scene, { viewRadius: VIEW_RADIUS }) };
}

function fill(setUp) {
    setUp.world.spawnBatch({ stored: true });
    repeat(FRAMES, setUp.world.frame);
    return setUp;
}

/** Bytes that the boxes add, with whatever their first frames and queries build. */
async function measureFilling(setUp) {
    // Compiles the engine's own frame first, so that its code is not counted.
    repeat(5000, setUp.world.frame);
    const before = await liveBytes();
    fill(setUp);
    checkQueries(setUp.world, setUp.probes);
    return await liveBytes() - before;
}

function timeQueries(...setUps) {
    const queries = setUps.map(({ world, probes }) => bindQueries(world, probes));
    const [rayUs, rayAmong1000Us] = timeInTurns(queries.map(({ ray }) => ray), PROBES, 15);
    const [overlapUs, overlapAmong1000Us] = timeInTurns(queries.map(({ overlap }) => overlap), PROBES, 15);
    return { rayUs, rayAmong1000Us, overlapUs, overlapAmong1000Us };
}

function measureUploads({ sim, frame }) {
    sim.resetStats();
    const uploadedBytes = countUploadedBytes(() => repeat(1000, frame));
    return { uploadedBytes, reportedUploadedBytes: sim.getStats().uploadedBytes };
}

function readPlacement(world, scene) {
    const positions = world.readPositions();
    return {
        boxes: scene.count,
        moved: countMoved(scene.positions, positions, 0.001),
        underFloor: countUnderFloor(positions)
    };
}
