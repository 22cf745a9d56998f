import { expect } from 'chai';
import { loadFixedAmmo } from '../support/ammo.mjs';
import { addProp } from '../support/destructibles.mjs';
import { Game, range, useGame } from '../support/game.mjs';

let ammo;
const add = (game, properties, position, scale) => addProp(game, { mode: 'none', ...properties }, { position, scale });

/** In each, the first prop is broken, and the rest fall. */
const SCENES = {
    'a slab that falls through four panes': game => [
        add(game, {}, [1.2, 2.5, 0], [0.2, 5, 0.2]),
        add(game, { profile: 'stone', maxHealth: 900 }, [0.5, 5.2, 0], [2, 0.4, 1]),
        ...range(4).map(i => add(game, { profile: 'glass' }, [0, 1 + i * 0.3, 0], [1.5, 0.02, 1.5]))
    ],
    'small bottles that fall from a table': game => [
        add(game, {}, [0, 0.45, 0], [2, 0.9, 1]),
        ...range(3).map(i => add(game, { profile: 'glass' }, [i * 0.3, 1, 0], [-0.08, 0.2, 0.08]))
    ],
    'simulated crates that land on each other': game => [
        add(game, {}, [9, 0.5, 0]),
        ...range(4).map(i => add(game, {
            profile: 'wood', physics: 'simulated', fallDamage: { enabled: true, minSpeed: 3, damagePerSpeed: 15 }
        }, [i * 0.1, 1.3 + i * 1.3, 0], [0.6, 0.6, 0.6]))
    ],
    'a shelf of more jars than fall in one wave': game => [
        add(game, {}, [0, 0.5, 0], [20, 1, 1]),
        ...range(36).map(i => add(game, { profile: 'ceramic' }, [i * 0.5 - 9, 1.15, 0], [0.3, 0.3, 0.3]))
    ]
};

/** Each damage in order: the prop, the amount, and the height of the hit. */
function play(build, hz) {
    const game = new Game(), props = build(game), hits = [];
    props.forEach((prop, i) => prop.on('damage', ({ amount, point }) => hits.push([i, amount, point.y])));
    props[0].break();
    game.seconds(1.5, hz);
    game.destroy();
    return hits.flat();
}

describe('falls at 20, 60 and 144 Hz', () => {
    const test = useGame({ loadAmmo: () => (ammo ??= loadFixedAmmo()) });

    for (const [name, build] of Object.entries(SCENES)) {
        test.withOwnGames(`deal the same damage in the same places, for ${name}`, () => {
            const [expected, ...others] = [60, 20, 144].map(hz => play(build, hz));
            expect(expected.length).to.be.at.least(12);
            for (const hits of others) {
                expect(hits).to.have.length(expected.length);
                hits.forEach((value, i) => expect(value, `value ${i}`).to.be.closeTo(expected[i], 0.002));
            }
        });
    }
});
