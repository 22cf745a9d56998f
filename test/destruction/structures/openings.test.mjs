import { expect } from 'chai';
import { ProjectileHitSender } from '../../../dist/instanced-physics.mjs';
import { addEntity, addScript } from '../../support/destructibles.mjs';
import { range, useGame } from '../../support/game.mjs';
import { addStructure, blockerAt, carve } from '../../support/structures.mjs';

/** A wall of 4 m by 4 m, around a window of 2 m by 2 m. */
const frameOf = half => [[-2, 0, 2, 1], [-2, 3, 2, 4], [-2, 1, -1, 3], [1, 1, 2, 3]]
    .map(([left, bottom, right, top]) => [[left, bottom, -half], [right, top, half]]);

describe('a window in a wall of few pieces', () => {
    const test = useGame({ simulation: 'fast' });

    for (const [profile, half] of [['stone', 0.03], ['wood', 0.3]]) {
        test(`stays open to its corners once the wall has a hole, if that is of ${profile}`, async (game) => {
            const wall = await addStructure(game, frameOf(half), { profile, pieces: 9, strength: 100 });
            carve(game, [0, 4, half], 0.01);
            expect(wall.entity.render.enabled).to.equal(false);
            const places = range(100).map(i => [i % 10 * 0.18 - 0.81, Math.floor(i / 10) * 0.18 + 1.19]);
            expect(places.filter(place => blockerAt(game, ...place))).to.eql([]);
            expect([[-1.1, 1.1], [1.1, 1.1], [0, 0.9]].map(place => blockerAt(game, ...place))).to.not.include(null);

            const { health } = wall;
            for (const i of [0, 9, 90, 99]) {
                const bullet = addEntity(game.app, { position: [...places[i], 3], type: null });
                addScript(bullet, ProjectileHitSender, { speed: 100, gravityScale: 0, radius: 0.03, damage: 10 });
            }
            game.frames(5);
            expect(wall.health).to.equal(health);
        });
    }
});
