import { expect } from 'chai';
import { useGame, v3 } from '../support/game.mjs';

describe('a worker group that a listener asks for just before the step', () => {
    const test = useGame();

    /** `revive` has to cause a `preconvert` event in one of the passes that come before the step. */
    function expectGroupToStart(game, revive) {
        const id = game.addActor().spawn({ position: v3(0, 1.5, 0), stored: true });
        let late = 0;
        game.frames(2);
        game.instances.once('instance:preconvert', () => {
            late = game.addActor({ simulation: 'worker' }).spawn({ position: v3(9, 5, 0) });
        });
        revive();
        game.until(() => game.state(late) === 'dynamic');
        expect(game.state(id)).to.not.equal('stored');
    }

    test('starts, when the listener hears of a hit', (game) => {
        expectGroupToStart(game, () => {
            game.addBall([-3, 1.5, 0], 0.4, { mass: 5000 }).rigidbody.linearVelocity = v3(20, 0, 0);
        });
    });

    test('starts, when the listener hears of a lost support', (game) => {
        const table = game.addBox([0, 0.5, 0], [1, 0.5, 1]);
        expectGroupToStart(game, () => table.destroy());
    });
});
