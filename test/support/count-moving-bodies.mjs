// A program: prints how many blocks of the bundle's JavaScript run in some frames of a flock, with 500 bodies moving
// far away, when it ignores them and when it avoids them.
import { countBlocks } from './count-blocks.mjs';

const { addFlock } = await import('./flocks.mjs');
const { Game, range } = await import('./game.mjs');

const totals = {};
for (const [name, obstacleTag] of Object.entries({ ignored: '', avoided: 'cart' })) {
    const game = new Game({ floor: false });
    const carts = range(500).map(i => game.addBox([500 + i * 4, 0, 0], [1, 1, 1], { type: 'kinematic' }));
    for (const cart of carts) cart.tags.add('cart');
    addFlock(game.app, { count: 1, obstacleTag });
    const run = (frames) => {
        for (let i = 0; i < frames; i++) {
            for (const cart of carts) cart.translate(0, 0, 0.1);
            game.frames();
        }
    };
    run(2);
    totals[name] = await countBlocks(() => run(10));
    game.destroy();
}
console.log(JSON.stringify(totals));
