// A program: prints how many functions and blocks of the bundle's JavaScript run in some frames of flying boxes.
// Arguments: the way to simulate, then any numbers of boxes.
import { countBlocks } from './count-blocks.mjs';

const { loadWasmAmmo } = await import('./ammo.mjs');
const { Game, STORE_WHEN_SLOW, range } = await import('./game.mjs');
globalThis.Ammo = await loadWasmAmmo();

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
    totals.push(await countBlocks(() => game.frames(20, 1 / 90)));
    game.destroy();
}
console.log(JSON.stringify(totals));
