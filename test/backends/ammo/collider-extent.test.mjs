import { expect } from 'chai';
import { loadFixedAmmo } from '../../support/ammo.mjs';
import { range, useGame } from '../../support/game.mjs';

describe('the box around the game\'s colliders', () => {
    useGame({ loadAmmo: loadFixedAmmo })('is not fitted again while a lift moves, or an inner one does', (game) => {
        for (const y of [-50, 50]) game.addBox([0, y, 0], [1, 1, 1]);
        const lift = game.addBox([900, 5, 0], [1, 1, 1], { type: 'kinematic' });
        const door = game.addBox([9, 5, 0], [1, 1, 1]);
        game.seconds(1.1);
        const { bounds } = game.sim.runtime.sharedBackend.colliders.extent, { clear } = bounds;
        let fits = 0;
        bounds.clear = () => ++fits && clear.call(bounds);
        for (const i of range(130)) {
            lift.translate(0.1, 0, 0);
            door.rigidbody.teleport(9, 5 + i / 10, 0);
            game.frames();
        }
        expect(fits).to.equal(0);
    });
});
