import { expect } from 'chai';
import { loadFixedAmmo } from '../../support/ammo.mjs';
import { useGame, v3 } from '../../support/game.mjs';

let oldAmmo;

/** As the builds from before March 2023 are. */
async function loadWithoutFlags() {
    const ammo = await loadFixedAmmo(), { prototype } = ammo.btRigidBody;
    delete prototype.setFlags;
    delete prototype.getFlags;
    return ammo;
}

describe('an Ammo that has no setFlags', () => {
    const test = useGame({ loadAmmo: () => (oldAmmo ??= loadWithoutFlags()) });

    test('drops instances, and leaves the weightless where they are, even when gravity changes', (game) => {
        const heavy = game.addActor().spawn({ position: v3(0, 2, 0) });
        const weightless = game.addActor({ gravity: false }).spawn({ position: v3(5, 2, 0) });
        game.seconds(1);
        expect([game.state(heavy), game.state(weightless)]).to.deep.equal(['dynamic', 'dynamic']);
        expect(game.at(heavy).y).to.be.closeTo(0.5, 0.02);
        game.physics.gravity.set(0, 8, 0);
        game.seconds(0.5);
        expect(game.at(heavy).y).to.be.above(1.2);
        expect(game.at(weightless).y).to.be.closeTo(2, 1e-3);
    });
});
