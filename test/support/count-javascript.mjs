// A program: prints how many functions and blocks of the bundle's JavaScript run in some frames of flying boxes.
// Arguments: the way to simulate, then any numbers of boxes. V8 counts only in code that it compiles after being asked.
import { Session } from 'node:inspector/promises';

const session = new Session();
session.connect();
await session.post('Profiler.enable');
await session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
const { loadWasmAmmo } = await import('./ammo.mjs');
const { Game, STORE_WHEN_SLOW, range } = await import('./game.mjs');
globalThis.Ammo = await loadWasmAmmo();

/** The runs of each block since the last call. */
async function takeCounts() {
    const { result } = await session.post('Profiler.takePreciseCoverage');
    const bundle = result.find(({ url }) => url.endsWith('instanced-physics.mjs'));
    return bundle.functions.flatMap(({ ranges }) => ranges.map(({ count }) => count));
}

const [simulation, ...counts] = process.argv.slice(2), totals = [];
for (const count of counts.map(Number)) {
    const game = new Game({ simulation });
    game.sim.configureBudgets({ maxBodyAddsPerFrame: 0 });
    game.record('instance:impact');
    game.addActor({ autoStop: STORE_WHEN_SLOW, safety: { limitHeight: true, limitFallTime: true } }).spawnBatch({
        positions: range(count).flatMap(i => [i % 50 * 2, 100, Math.floor(i / 50) * 2]),
        linearVelocities: range(count).flatMap(() => [5, 5, 0])
    });
    game.frames(5);
    await takeCounts();
    game.frames(20, 1 / 90);
    totals.push((await takeCounts()).reduce((sum, runs) => sum + runs));
    game.destroy();
}
console.log(JSON.stringify(totals));
