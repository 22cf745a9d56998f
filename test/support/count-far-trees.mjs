// A program: prints how many blocks of the bundle's JavaScript run in some frames of ten flocks of 10, with more and
// more tagged static trees 500 m away. The arguments are the numbers of trees.
import { countBlocks } from './count-blocks.mjs';

const { addFlock } = await import('./flocks.mjs');
const { Game, range } = await import('./game.mjs');

const totals = [];
for (const count of process.argv.slice(2).map(Number)) {
    const game = new Game({ floor: false });
    for (const i of range(count)) {
        game.addBox([500 + i % 50 * 4, 0, Math.floor(i / 50) * 4], [1, 5, 1]).tags.add('tree');
    }
    for (const seed of range(10)) addFlock(game.app, { count: 10, seed, obstacleTag: 'tree' });
    game.frames(2);
    totals.push(await countBlocks(() => game.frames(10)));
    game.destroy();
}
console.log(JSON.stringify(totals));
