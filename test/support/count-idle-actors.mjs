// A program: prints how many blocks of the bundle's JavaScript one more idle actor adds to a frame, for each argument.
// An argument is a way to simulate, and 'stored' or 'asleep', such as 'fast:asleep'.
import { countBlocks } from './count-blocks.mjs';

const { loadFixedAmmo } = await import('./ammo.mjs');
const { Game, range, v3 } = await import('./game.mjs');
globalThis.Ammo = await loadFixedAmmo();

const ACTORS = 40, FRAMES = 20;

/** Adds some idle actors in a row, and counts a frame's blocks. */
async function addAndCount(game, z, stored) {
    for (const i of range(ACTORS)) {
        const actor = game.addActor();
        actor.on('instance:impact', () => {});
        actor.spawn({ position: v3(i * 3, 0.5, z), stored });
    }
    game.seconds(1);
    return await countBlocks(() => game.frames(FRAMES)) / FRAMES;
}

const costs = [];
for (const [simulation, state] of process.argv.slice(2).map(each => each.split(':'))) {
    const game = new Game({ simulation });
    // Something moves, as in a game.
    game.addActor({ gravity: false }).spawn({ position: v3(0, 500, 0), linearVelocity: v3(1, 0, 0) });
    const few = await addAndCount(game, 0, state === 'stored'), many = await addAndCount(game, 3, state === 'stored');
    costs.push((many - few) / ACTORS);
    game.destroy();
}
console.log(JSON.stringify(costs));
