// What cannot be slowed must not fling: a collider or a body of Ammo's gives an instance about its own speed at most.
import { expect } from 'chai';
import { describeOnSolver, range, useGame, v3 } from '../../support/game.mjs';
import { peakOver, topSpeed } from '../../support/tumbling.mjs';

const peakSpeed = (game, id, frames) => peakOver(game, frames, () => topSpeed(game, [id]));

describeOnSolver('what pushes the solver\'s instances', () => {
    const test = useGame();

    test('a shared instance that fell while the solver was empty is not left on its path', (game) => {
        game.addActor().spawn({ position: v3(90, 0.5, 0), stored: true });
        const shared = game.addActor({ simulation: 'shared' }, { size: 0.5 }), actor = game.addActor({}, { size: 0.5 });
        game.frames(2);
        const faller = shared.spawn({ position: v3(0, 50, 0) });
        game.frames(60);
        const id = actor.spawn({ position: v3(0.1, (50 + game.at(faller).y) / 2, 0) });
        expect(peakSpeed(game, id, 4)).to.be.below(1);
    });

    for (const [name, properties] of Object.entries({
        'a shared': { simulation: 'shared' },
        'a disabled shared': { simulation: 'shared', simulate: false },
        'a kinematic': { simulate: false, kinematic: true }
    })) {
        test(`${name} instance that is teleported touches nothing on the way`, (game) => {
            const jumper = game.addActor(properties).spawn({ position: v3(0, 0.5, 0) });
            const id = game.addActor().spawn({ position: v3(1.02, 0.6, 0) });
            game.frames(10);
            game.instances.teleport(jumper, v3(10, 0.5, 0));
            expect(peakSpeed(game, id, 5)).to.be.below(1);
        });
    }

    test('a kinematic entity that is teleported touches nothing on the way', (game) => {
        const id = game.addActor({}, { size: 0.2 }).spawn({ position: v3(0.9, 0.1, 0) });
        const entity = game.addBox([0, 0.5, 0], [0.3, 0.5, 0.3], { type: 'kinematic' });
        game.seconds(1);
        entity.rigidbody.teleport(1.8, 0.5, 0);
        game.seconds(1);
        expect(game.at(id).x).to.be.closeTo(0.9, 0.01);
    });

    test('a kinematic entity that has just stopped is met where it stands', (game) => {
        const actor = game.addActor({ gravity: false }, { size: 0.5 });
        const entity = game.addBox([-2.6, 5, 0], [0.5, 0.5, 0.5], { type: 'kinematic' });
        const id = actor.spawn({ position: v3(0.6, 5, 0), linearVelocity: v3(-1, 0, 0) });
        for (let n = 0; n < 10; n++) {
            entity.translate(0.2, 0, 0);
            game.frames();
        }
        const depth = peakOver(game, 40, () => entity.getPosition().x + 0.75 - game.at(id).x);
        expect(depth).to.be.closeTo(0, 0.02);
    });

    for (const mass of [100, 5000]) {
        test(`a crate of ${mass} kg that lands on a sleeping box at 7 m/s stays on top`, (game) => {
            const id = game.addActor({ mass: 100 }, { size: 0.5 }).spawn({ position: v3(0, 0.25, 0) });
            game.seconds(3);
            const crate = game.addBox([0.1, 3.5, 0], [0.25, 0.25, 0.25], { type: 'dynamic', mass });
            expect(peakSpeed(game, id, 150)).to.equal(0);
            expect(crate.getPosition().y).to.be.closeTo(0.75, 0.05);
        });
    }

    test('one that lands on a box which is still moving squeezes it out, and does not shoot it', (game) => {
        const id = game.addActor({}, { size: 0.5 }).spawn({ position: v3(0, 0.6, 0) });
        game.addBox([0.2, 2.5, 0], [0.25, 0.25, 0.25], { type: 'dynamic', mass: 125 }).rigidbody.linearVelocity =
            v3(0, -4, 0);
        expect(peakSpeed(game, id, 150)).to.be.within(3, 10);
    });

    test('boxes that a collider has swallowed lie on the floor inside it, and do not kick it', (game) => {
        const ids = range(9).map(i => game.addActor({}, { size: 0.2 }).spawn({ position: v3(i * 0.4 - 1.6, 0.4, 0) }));
        const block = game.addBox([0, 4, 0], [2.5, 2.5, 2.5], { type: 'dynamic', mass: 1e5 });
        block.rigidbody.linearVelocity = v3(0, -5, 0);
        game.seconds(1.5);
        expect(peakOver(game, 240, () => block.getPosition().y)).to.be.below(2.51);
        for (const id of ids) expect(game.at(id).y).to.be.closeTo(0.1, 0.005);
    });

    for (const hz of [75, 90, 144]) {
        test(`a platform carries a box without slip at ${hz} frames a second`, (game) => {
            const platform = game.addBox([0, 2, 0], [3, 0.1, 3], { type: 'kinematic' });
            const id = game.addActor({}, { size: 0.3 }).spawn({ position: v3(0, 2.25, 0) });
            const offsetAfter = (seconds) => {
                for (let i = 0; i < seconds * hz; i++) {
                    platform.translate(2 / hz, 0, 0);
                    game.frames(1, 1 / hz);
                }
                return game.at(id).x - platform.getPosition().x;
            };
            expect(offsetAfter(2)).to.be.closeTo(offsetAfter(2), 0.02);
        });
    }
});

describeOnSolver('attributes that change while instances have bodies', () => {
    const test = useGame();

    test('friction takes hold of a box that is sliding', (game) => {
        const actor = game.addActor({ friction: 0 });
        const id = actor.spawn({ position: v3(0, 0.5, 0), linearVelocity: v3(1, 0, 0) });
        game.seconds(0.5);
        actor.friction = 1;
        game.seconds(0.5);
        expect(topSpeed(game, [id])).to.be.below(0.01);
    });

    test('auto-stop takes a box that is asleep', (game) => {
        const actor = game.addActor(), id = actor.spawn({ position: v3(0, 0.5, 0) });
        game.seconds(3);
        actor.autoStop.enabled = true;
        game.seconds(3);
        expect(game.state(id)).to.equal('stored');
    });
});
