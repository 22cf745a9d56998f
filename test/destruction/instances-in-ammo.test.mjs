import { expect } from 'chai';
import { DestructibleComponent } from '../../dist/instanced-physics.mjs';
import { addPrepared, addScript } from '../support/destructibles.mjs';
import { useGame, v3 } from '../support/game.mjs';

async function addCrates(game) {
    const actor = game.addActor({ mass: 1 });
    await addScript(actor.entity, DestructibleComponent, { mode: 'none', sound: 'none' }).prepare();
    return actor;
}

describe('breakable instances in the engine\'s world', () => {
    const test = useGame();

    for (const simulation of ['fast', 'shared']) {
        const addRock = game => addPrepared(game, { pieces: 6, burstSpeed: 0, sound: 'none', simulation });

        test(`sink through '${simulation}' debris that is at rest`, async (game) => {
            const rock = await addRock(game), crates = await addCrates(game);
            rock.break();
            game.until(() => rock.debris.every(id => game.state(id) === 'stored'));
            const id = crates.spawn({ position: v3(0, 1.6, 0) });
            game.seconds(1);
            expect(game.at(id).y).to.be.closeTo(0.5, 0.02);
            expect(rock.debris.filter(piece => game.state(piece) !== 'stored')).to.not.be.empty;
        });

        test(`push '${simulation}' debris aside`, async (game) => {
            const rock = await addRock(game), crates = await addCrates(game);
            rock.break();
            game.until(() => rock.debris.every(id => game.state(id) === 'stored'));
            const ahead = rock.debris.filter(piece => Math.abs(game.at(piece).z) < 0.4);
            const before = new Map(ahead.map(piece => [piece, game.at(piece)]));
            crates.spawn({ position: v3(-3, 0.5, 0), linearVelocity: v3(9, 0, 0) });
            game.seconds(1);
            // A piece that is hit hard may break again.
            const whole = ahead.filter(piece => game.at(piece));
            expect(whole).to.not.be.empty;
            for (const piece of whole) expect(game.at(piece).distance(before.get(piece))).to.be.above(0.3);
        });

        test(`are not moved by '${simulation}' debris`, async (game) => {
            const rock = await addRock(game), crates = await addCrates(game);
            const ids = [true, false].map((stored, i) =>
                crates.spawn({ position: v3(2, 0.5, i * 1.1 - 0.55), stored }));
            game.frames(10);
            rock.break();
            for (const piece of rock.debris) game.instances.setLinearVelocity(piece, v3(8, 0, 0));
            game.seconds(0.5);
            for (const id of ids) expect(game.at(id).x).to.be.closeTo(2, 0.002);
            expect(game.state(ids[0])).to.equal('stored');
        });
    }
});
