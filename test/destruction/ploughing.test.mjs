import { expect } from 'chai';
import { CollisionHitSender, DestructibleComponent, ProjectileHitSender } from '../../dist/instanced-physics.mjs';
import { loadFixedAmmo } from '../support/ammo.mjs';
import { addPrepared, addProp, addScript } from '../support/destructibles.mjs';
import { describeOnEachBackend, range, useGame, v3 } from '../support/game.mjs';

let ammo;
const loadAmmo = () => (ammo ??= loadFixedAmmo());

/** The handles of a block's pieces, once they have come to rest at the origin. With a burst they would leave it. */
async function addHeap(game, properties) {
    const block = await addPrepared(game, { pieces: 16, burstSpeed: 0, persistent: true, ...properties });
    block.break();
    game.until(() => block.debris.every(id => game.state(id) === 'stored'));
    return block.debris;
}

describeOnEachBackend('debris in the way of what deals damage', () => {
    const test = useGame({ loadAmmo });

    test('is ploughed by the body of a hit sender, which goes as it does in the clear', async (game) => {
        const drive = () => {
            const car = game.addBox([-4, 0.5, 0], [1, 0.5, 0.9], { type: 'dynamic', mass: 800, friction: 0 });
            car.rigidbody.linearVelocity = v3(14, 0, 0);
            addScript(car, CollisionHitSender);
            game.seconds(0.7);
            const end = car.getPosition().clone();
            car.destroy();
            return end;
        };
        const inTheClear = drive();
        // Pieces this small do not break again, so their handles last.
        const inLane = (await addHeap(game, { pieces: 36 })).filter(id => Math.abs(game.at(id).z) < 0.5);
        const starts = inLane.map(id => game.at(id));
        expect(drive().distance(inTheClear)).to.be.below(1e-5);
        expect(inLane.length).to.be.above(3);
        expect(Math.min(...inLane.map((id, i) => game.at(id).distance(starts[i])))).to.be.above(1);
    });

    test('is pushed from under a simulated prop, which lands as it does on the bare floor', async (game) => {
        const heap = await addHeap(game, { pieces: 24 });
        const isUnder = id => Math.max(Math.abs(game.at(id).x), Math.abs(game.at(id).z)) < 0.4;
        const before = heap.filter(isUnder).length;
        const [crate, twin] = [0, 20].map(z => addProp(game, { physics: 'simulated' }, { position: [0, 2, z] }).entity);
        game.seconds(0.5);
        expect(crate.getPosition().y).to.be.closeTo(twin.getPosition().y, 1e-4);
        game.seconds(1.5);
        expect(crate.getPosition().y).to.be.closeTo(twin.getPosition().y, 1e-3);
        expect(before).to.be.above(3);
        expect(heap.filter(isUnder).length).to.be.at.most(before / 3);
    });

    test('does not wake a simulated prop by going from beside it', async (game) => {
        const heap = await addHeap(game, { pieces: 4 });
        const { rigidbody } = addProp(game, { physics: 'simulated' }).entity;
        game.until(() => !rigidbody.isActive());
        for (const id of heap) game.instances.remove(id);
        game.frames(3);
        expect(rigidbody.isActive()).to.equal(false);
    });

    test('is not flung at the speed of a bullet that has a body', async (game) => {
        const block = await addPrepared(game, { pieces: 16 }, { position: [0, 5, 0] });
        block.break();
        const bullet = game.addBall([0, 5, 10], 0.05);
        addScript(bullet, ProjectileHitSender, { speed: 100 });
        game.seconds(0.25);
        expect(Math.max(...block.debris.map(id => game.instances.getLinearVelocity(id).length()))).to.be.below(10);
    });
}, { isSlowInWorker: true });

describe('debris that a stack of breakable instances comes down on', () => {
    const test = useGame({ simulation: 'fast' });

    test('stays on the floor and comes to rest, and does not rise through the stack', async (game) => {
        const debris = await addHeap(game, { profile: 'wood' }), actor = game.addActor({}, { size: 3 });
        addScript(actor.entity, DestructibleComponent, { mode: 'none' });
        for (const i of range(2)) actor.spawn({ position: v3(0, 2.6 + i * 3, 0) });
        game.seconds(1);
        for (let i = 0; i < 4; i++) {
            game.seconds(1);
            expect(Math.max(...debris.map(id => game.at(id).y))).to.be.below(1.5);
        }
        expect(game.stats.awake).to.equal(0);
    });
});
