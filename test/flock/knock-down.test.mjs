import { expect } from 'chai';
import { Color } from 'playcanvas';
import { addFlock } from '../support/flocks.mjs';
import { useGame, v3 } from '../support/game.mjs';

function addBirds(game) {
    const flock = addFlock(game.app, { count: 50, halfExtents: v3(5, 2, 5), size: 0.5, obstacles: [game.floor] });
    flock.entity.setPosition(0, 6, 0);
    game.seconds(4);
    return flock;
}

describe('knocking an agent down', () => {
    const test = useGame();

    test('it leaves the flock, falls as an instance and is stored on the floor', (game) => {
        const flock = addBirds(game), place = flock.getPosition(7);
        const { id: agent } = flock.raycastFirst(v3(place.x, 30, place.z), v3(place.x, 0, place.z));
        const [position, velocity] = [flock.getPosition(agent), flock.getVelocity(agent)];
        const id = flock.knockDown(agent, { userValue: 'supper' });
        expect([flock.isValid(agent), flock.agentCount, flock.knockDown(agent)]).to.deep.equal([false, 49, 0]);
        expect(game.at(id).distance(position)).to.be.below(0.01);
        expect(game.instances.getLinearVelocity(id).distance(velocity)).to.be.below(1e-5);
        expect(game.instances.getRotation(id).transformVector(v3(0, 0, -1)).dot(velocity.normalize()))
            .to.be.above(0.9999);
        game.until(() => game.state(id) === 'stored');
        expect(game.at(id).y).to.be.within(0, 0.3);
        expect(flock.agentCount).to.equal(49);
    });

    test('the fallen share a pool, outlive the flock, and take its mesh with them at the last', (game) => {
        game.drawOnce();
        const buffers = game.app.graphicsDevice.buffers.size, flock = addBirds(game);
        const ids = [1, 2, 3].map(agent => flock.knockDown(agent, { lifetime: 1, lifetimeAction: 'remove' }));
        flock.entity.destroy();
        game.frames();
        expect([game.stats.pools, game.drawn().length, !!game.batches()[0].mesh.vertexBuffer])
            .to.deep.equal([1, 3, true]);
        game.seconds(1.2);
        expect(ids.map(id => game.state(id))).to.deep.equal([null, null, null]);
        expect(game.app.graphicsDevice.buffers.size).to.equal(buffers);
    });

    test('take the built-in material with them too, when they have been drawn with no copy of it', (game) => {
        game.drawOnce();
        const buffers = game.app.graphicsDevice.buffers.size, flock = addBirds(game);
        const id = flock.knockDown(1, { color: Color.WHITE });
        game.frames();
        flock.entity.destroy();
        game.instances.remove(id);
        game.frames(2);
        expect(game.app.graphicsDevice.buffers.size).to.equal(buffers);
    });

    test('settings change only the fields that they give', (game) => {
        const flock = addBirds(game);
        const ids = [{ action: 'freeze' }, undefined]
            .map((autoStop, i) => flock.knockDown(i, { settings: { autoStop } }));
        game.until(() => game.state(ids[0]) === 'frozen' && game.state(ids[1]) === 'stored');
    });

    test('it can fall as an instance of an actor, and stays if that is disabled', (game) => {
        const flock = addBirds(game), pool = game.addActor({}, { size: 0.3 });
        const id = flock.knockDown(0, { pool });
        expect(game.instances.getOwner(id)).to.equal(pool);
        expect(game.instances.getScale(id).x).to.be.closeTo(0.3, 1e-6);
        pool.enabled = false;
        expect([flock.knockDown(1, { pool }), flock.isValid(1)]).to.deep.equal([0, true]);
    });
});
