import { expect } from 'chai';
import { loadFixedAmmo } from '../support/ammo.mjs';
import { describeOnEachBackend, range, useGame, v3 } from '../support/game.mjs';
import { pile } from '../support/scenes.mjs';
import { slow } from '../support/slow.mjs';

let fixedAmmo;
const loadAmmo = () => (fixedAmmo ??= loadFixedAmmo());

describeOnEachBackend('auto-stop that is only switched on', () => {
    const test = useGame({ loadAmmo });
    const autoStop = { enabled: true };

    test('lets boxes fall when their table goes, and fly in a blast', (game) => {
        const table = game.addBox([0, 1, 0], [3, 0.1, 3]), actor = game.addActor({ autoStop }, { size: 0.5 });
        const ids = range(4).map(i => actor.spawn({ position: v3(i - 1.5, 1.36, 0) }));
        const haveStopped = () => game.stats.states.stored === 4, heights = () => ids.map(id => game.at(id).y);
        game.until(haveStopped, 5);
        table.destroy();
        game.frames(10);
        game.until(haveStopped, 5);
        expect(Math.max(...heights())).to.be.closeTo(0.25, 0.02);
        game.instances.applyRadialImpulse(v3(0, -3, 0), 10, 8, { falloff: 'none', velocityChange: true });
        game.seconds(0.4);
        expect(Math.min(...heights())).to.be.above(1.5);
    });

    test(slow('stops a pile of 300'), (game) => {
        const { positions, rotations, size } = pile(300);
        game.addActor({ autoStop }, { size }).spawnBatch({ positions, rotations });
        game.until(() => game.stats.states.stored === 300, 8);
    });
}, { isSlowInWorker: true });

describeOnEachBackend('an instance that falls far below every collider', () => {
    const test = useGame({ loadAmmo, floor: false });
    const DOWN = v3(0, -1, 0);

    /** Throws a box from `depth` along `down`. Returns the depth at which it is lost, or null if it falls 1,500 m. */
    function depthOfLoss(game, depth, { down = DOWN, properties } = {}) {
        const actor = game.addActor(properties), removals = game.record('instance:postremove', actor);
        const at = metres => down.clone().mulScalar(metres);
        const id = actor.spawn({ position: at(depth).add(v3(0, 0, 50)), linearVelocity: at(600) });
        game.until(() => removals.length > 0 || game.at(id).dot(down) > depth + 1500);
        if (removals.length === 0) return null;
        expect(removals[0][1]).to.equal('lost');
        return removals[0][2].dot(down);
    }

    test('is removed as lost, as are 200 that miss the floor', (game) => {
        game.addBox([0, -0.5, 0], [5, 0.5, 5]);
        const actor = game.addActor(), removals = game.record('instance:postremove');
        const landed = actor.spawn({ position: v3(0, 3, 0) });
        actor.spawnBatch({ positions: range(200).flatMap(i => [10 + i * 2, -950, 0]) });
        game.seconds(4, 30);
        expect(actor.getHandles()).to.deep.equal([landed]);
        expect(removals.filter(([, reason, { y }]) => reason === 'lost' && y < -1000 && y > -1010)).to.have.length(200);
    });

    for (const down of [v3(0, 1, 0), v3(-1, 0, 0), v3(0.6, -0.8, 0)]) {
        test(`is lost with gravity along ${down}`, (game) => {
            game.physics.gravity.copy(down).mulScalar(9.81);
            game.addBox(down.clone().mulScalar(300).toArray(), [1, 1, 1]);
            expect(depthOfLoss(game, 900, { down })).to.be.within(1300, 1420);
        });
    }

    test('is lost 1 km below the origin or the lowest spawn, if there is no collider', (game) => {
        expect(depthOfLoss(game, -200)).to.be.within(1000, 1120);
        expect(depthOfLoss(game, 5000)).to.be.within(6000, 6120);
    });

    test('is judged by the colliders that there are now', (game) => {
        game.addBox([0, 0, 0], [1, 1, 1]);
        const deep = game.addBox([0, -3000, 0], [1, 1, 1]);
        expect(depthOfLoss(game, 3700)).to.be.within(4000, 4120);
        deep.rigidbody.teleport(0, -2000, 0);
        game.seconds(1.1);
        expect(depthOfLoss(game, 2700)).to.be.within(3000, 3120);
        deep.destroy();
        game.addBall([0, -5000, 0], 1);
        game.seconds(1.1);
        expect(depthOfLoss(game, 700), 'a body that is falling too is nothing to land on').to.be.within(1000, 1120);
    });

    test('is kept while there is a fixed instance to land on', (game) => {
        game.addBox([0, 0, 0], [1, 1, 1]);
        game.addActor({ simulate: false }).spawn({ position: v3(0, -2000, 0) });
        expect(depthOfLoss(game, 2700)).to.be.within(3000, 3120);
    });

    test('is kept if it has no weight, or is rising', (game) => {
        game.addBox([0, 0, 0], [1, 1, 1]);
        const rising = game.addActor().spawn({ position: v3(0, -3000, 0), linearVelocity: v3(0, 100, 0) });
        expect(depthOfLoss(game, 900, { properties: { gravity: false } })).to.equal(null);
        game.physics.gravity.set(0, 0, 0);
        expect(depthOfLoss(game, 900)).to.equal(null);
        expect(game.instances.isValid(rising)).to.equal(true);
    });
}, { isSlowInWorker: true });
