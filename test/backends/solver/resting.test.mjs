import { expect } from 'chai';
import { STORE_WHEN_SLOW, describeOnSolver, range, useGame, v3 } from '../../support/game.mjs';

const WAYS = ['shared', 'fast', 'worker'];
const RESTS = [['asleep', {}], ['stored', STORE_WHEN_SLOW]];

function settle(game) {
    game.step();
    game.until(() => game.stats.awake + game.stats.states.pending === 0);
}

describeOnSolver('instances and the game\'s bodies', () => {
    const test = useGame();

    for (const [resting, autoStop] of RESTS) {
        function addRestingBox(game, properties) {
            const id = game.addActor({ autoStop, ...properties }).spawn({ position: v3(0, 0.6, 0) });
            settle(game);
            expect(game.state(id)).to.equal(resting === 'stored' ? 'stored' : 'dynamic');
            return id;
        }

        test(`one that is ${resting} carries a body, and drops it when it goes`, (game) => {
            const id = addRestingBox(game), ball = game.addBall([0, 2, 0], 0.3);
            game.seconds(3);
            expect(ball.getPosition().y).to.be.closeTo(1.3, 0.02);
            expect(game.at(id).distance(v3(0, 0.5, 0))).to.be.below(0.01);
            game.instances.remove(id);
            game.seconds(1);
            expect(ball.getPosition().y).to.be.closeTo(0.3, 0.02);
        });

        test(`one that is ${resting} drops a sleeping body when it is pushed away`, (game) => {
            const id = addRestingBox(game), crate = game.addBox([0, 1.5, 0], [0.5, 0.5, 0.5], { type: 'dynamic' });
            game.until(() => !crate.rigidbody.isActive());
            game.seconds(1);
            expect(crate.getPosition().y).to.be.closeTo(1.5, 0.02);
            game.instances.setLinearVelocity(id, v3(30, 0, 0));
            game.seconds(1);
            expect(crate.getPosition().y).to.be.closeTo(0.5, 0.02);
        });

        test(`one that is ${resting} blocks a light body`, (game) => {
            const id = addRestingBox(game, { mass: 100 }), ball = game.addBall([-2, 0.3, 0], 0.3);
            ball.rigidbody.linearVelocity = v3(3, 0, 0);
            game.seconds(1.5);
            expect(ball.getPosition().x).to.be.within(-1.2, -0.78);
            expect(game.at(id).distance(v3(0, 0.5, 0))).to.be.below(0.01);
        });

        test(`one that is ${resting} gives way to a heavy body`, (game) => {
            const id = addRestingBox(game, { mass: 1 }), ball = game.addBall([-2, 0.5, 0], 0.5, { mass: 200 });
            ball.rigidbody.linearVelocity = v3(10, 0, 0);
            game.seconds(0.6);
            expect(ball.getPosition().x).to.be.above(2);
            expect(game.at(id).x).to.be.above(ball.getPosition().x);
        });
    }

    test('those that move are swept aside, and do not slow the body', (game) => {
        game.physics.gravity.set(0, 0, 0);
        const actor = game.addActor({ mass: 1000 }), ball = game.addBall([-3, 5, 0], 0.5);
        const ids = range(5).map(i => actor.spawn({ position: v3(i * 1.5, 5, 0), angularVelocity: v3(3, 0, 0) }));
        ball.rigidbody.linearVelocity = v3(8, 0, 0);
        game.seconds(2);
        expect(ball.rigidbody.linearVelocity.toArray()).to.deep.equal([8, 0, 0]);
        expect(ids.filter((id, i) => game.at(id).distance(v3(i * 1.5, 5, 0)) < 1)).to.deep.equal([]);
    });
});

describeOnSolver('a sleeper', () => {
    const test = useGame();

    test('sleeps after 0.4 s, though a neighbour that it touches is kept awake', (game) => {
        const actor = game.addActor(), ids = range(6).map(x => actor.spawn({ position: v3(x, 0.5, 0) }));
        const seconds = game.until(() => game.instances.wake(ids[0]) && game.instances.isSleeping(ids[5]));
        expect(seconds).to.be.closeTo(0.4, 0.07);
        expect(game.instances.isSleeping(ids[0])).to.equal(false);
    });
});

for (const way of WAYS) {
    describe(`a '${way}' sleeper`, () => {
        const test = useGame();
        const addActor = (game, simulation, mass = 1) => {
            game.sim.configureBudgets({ workerBudgetMs: 0 });
            return game.addActor({ simulation, mass });
        };

        for (const otherWay of WAYS.filter(each => way !== 'shared' || each !== 'shared')) {
            // Only what moves in the same solver passes on a blow, and Ammo's instances are mirrored in that of 'fast'.
            const isMoved = otherWay === way || (way === 'fast' && otherWay === 'shared');
            test(`${isMoved ? 'is set moving' : 'stays put'} when a '${otherWay}' instance hits it`, (game) => {
                const id = addActor(game, way).spawn({ position: v3(0, 0.5, 0) });
                settle(game);
                addActor(game, otherWay, 20).spawn({ position: v3(-3, 0.5, 0), linearVelocity: v3(10, 0, 0) });
                game.seconds(1);
                expect(game.at(id).x).to.be.within(...isMoved ? [1, 30] : [-0.01, 0.01]);
            });

            // To a worker, an instance of Ammo's is solid only once it is stored or frozen.
            if (way === 'worker' && otherWay === 'shared') continue;
            for (const [how, takeAway] of Object.entries({
                'removed': (game, id) => game.instances.remove(id),
                'pushed away': (game, id) => game.instances.setLinearVelocity(id, v3(30, 0, 0))
            })) {
                test(`falls when the '${otherWay}' instance under it is ${how}`, (game) => {
                    const [lower, upper] = [otherWay, way].map((simulation, i) => {
                        const id = addActor(game, simulation).spawn({ position: v3(0, 0.51 + i, 0) });
                        settle(game);
                        return id;
                    });
                    expect(game.at(upper).y).to.be.closeTo(1.5, 0.02);
                    takeAway(game, lower);
                    game.seconds(1);
                    expect(game.at(upper).y).to.be.below(0.8);
                });
            }
        }
    });
}
