import { expect } from 'chai';
import { Game, STORE_WHEN_SLOW, range, useGame, v3 } from '../../support/game.mjs';
import { pile } from '../../support/scenes.mjs';

describe('the fixed step of \'fast\'', () => {
    const test = useGame({ simulation: 'fast' });

    /** Plays a pile with pushes after every tenth step. Returns the velocities and states then, and the last poses. */
    function play(hz, autoStop) {
        const game = new Game({ simulation: 'fast' }), { instances } = game, { positions, rotations } = pile(400);
        // Steps then end well inside the frames of every rate, where rounding cannot move them to the next.
        game.frames(1, 0.001);
        game.addBox([0, 0.3, 0], [2, 0.3, 2], { angles: [10, 0, 15] });
        const actor = game.addActor({ mass: 1, autoStop }, { size: 0.5 });
        const ids = [...actor.spawnBatch({ positions, rotations })], history = [];
        for (const round of range(24)) {
            game.seconds(1 / 6, hz);
            history.push(ids.map(id => [game.state(id), instances.getLinearVelocity(id).toArray()]));
            if (round % 3 > 0) continue;
            for (const i of range(20)) instances.applyImpulse(ids[(round * 37 + i * 19) % 400], v3(i % 5 - 2, 4, 1));
            instances.remove(ids.pop());
            ids.push(actor.spawn({ position: v3(round / 4, 4, 0), linearVelocity: v3(0, -9, 0) }));
        }
        game.seconds(6, hz);
        expect(game.stats.awake).to.equal(0);
        history.push(ids.map(id => [game.at(id).toArray(), instances.getRotation(id).toArray()]));
        game.destroy();
        return history.map(each => JSON.stringify(each));
    }

    for (const [title, autoStop] of [['auto-stop off', {}], ['auto-stop that stores', STORE_WHEN_SLOW]]) {
        test.withOwnGames(`gives the same result bit for bit at 30, 60 and 144 Hz, with ${title}`, () => {
            const [usual, ...others] = [60, 30, 144].map(hz => play(hz, autoStop));
            const firstDifferences = others.map(history => history.findIndex((each, i) => each !== usual[i]));
            expect(firstDifferences).to.deep.equal([-1, -1]);
        });
    }

    for (const hz of [45, 144]) {
        test(`is interpolated at ${hz} Hz, in step with the game's bodies`, (game) => {
            game.physics.gravity.set(0, 0, 0);
            const ball = game.addBall([0, 9, 5], 0.5);
            const motion = { linearVelocity: v3(6, 0, 0), angularVelocity: v3(0, 2, 0) };
            const id = game.addActor().spawn({ position: v3(0, 9, 0), ...motion });
            Object.assign(ball.rigidbody, motion);
            game.frames(3, 1 / hz);
            for (let frame = 0; frame < hz; frame++) {
                const { x } = game.at(id);
                game.frames(1, 1 / hz);
                expect(game.at(id).x - x).to.be.closeTo(6 / hz, 1e-4);
                expect(game.drawn()[0].getTranslation().x).to.be.closeTo(ball.getPosition().x, 1e-3);
                expect(game.instances.getRotation(id).y).to.be.closeTo(ball.getRotation().y, 1e-3);
            }
        });
    }
});
