import { expect } from 'chai';
import { Color } from 'playcanvas';
import { DestructibleComponent, FlockManager, InstancedPhysicsActor } from '../../dist/instanced-physics.mjs';
import { addEntity, addScript, drawsOf } from '../support/destructibles.mjs';
import { range, useGame, v3 } from '../support/game.mjs';

const TINT = 'material_diffuse';

const HIDINGS = {
    'an invisible mesh': ({ render }) => (render.meshInstances[0].visible = false),
    'no layers': ({ render }) => (render.layers = []),
    'a scale of 0': entity => entity.setLocalScale(0, 0, 0)
};

const heightOfTop = ({ physics }) => physics.raycastFirst(v3(0, 19, 0), v3(0, -1, 0)).point.y;
const castsShadows = draw => draw.castShadows ?? draw.castShadow;

/** A cube on the ground, whose child is a cube 2 m above it. */
function addPair(app) {
    const entity = addEntity(app);
    return { entity, child: addEntity(app, { parent: entity, position: [0, 2, 0] }) };
}

function addRow(app, count) {
    const parent = addEntity(app, { type: null });
    return { parent, children: range(count).map(i => addEntity(app, { parent, position: [2 + i * 2, 0, 0] })) };
}

describe('the children of a model', () => {
    const test = useGame();

    for (const [name, hide] of Object.entries(HIDINGS)) {
        test(`one with ${name} is no part of an actor's shape`, (game) => {
            const { entity, child } = addPair(game.app);
            hide(child);
            addScript(entity, InstancedPhysicsActor, { includeChildren: true }).spawn();
            game.frames(2);
            expect(heightOfTop(game)).to.be.closeTo(1, 0.05);
        });

        test(`one with ${name} is neither collided nor fractured in a prop`, async (game) => {
            const { entity, child } = addPair(game.app);
            hide(child);
            const prop = addScript(entity, DestructibleComponent);
            await prop.prepare();
            expect(heightOfTop(game)).to.be.closeTo(1, 0.05);
            prop.break();
            expect(Math.max(...prop.debris.map(id => game.at(id).y))).to.be.below(1);
        });

        test(`one with ${name} does not become an instance`, async (game) => {
            const built = addRow(game.app, 3), registered = addRow(game.app, 3);
            hide(built.children[0]);
            hide(registered.children[1]);
            const actor = addScript(built.parent, InstancedPhysicsActor, { spawnMode: 'children' });
            await actor.registerChildren(registered.parent);
            expect(actor.getHandles().map(id => game.at(id).x)).to.have.members([4, 6, 2, 6]);
        });
    }

    test('each keeps its own shadows, in an actor, a flock and an agent that is knocked down', (game) => {
        const [first, second] = range(2).map(() => addPair(game.app));
        first.child.render.castShadows = second.entity.render.castShadows = false;
        addScript(first.entity, InstancedPhysicsActor, { includeChildren: true }).spawn();
        game.frames();
        expect(game.batches().map(castsShadows)).to.deep.equal([true, false]);
        first.entity.destroy();

        const flock = addScript(second.entity, FlockManager, { includeChildren: true, count: 2, workers: 0 });
        game.frames();
        flock.knockDown(0);
        game.frames();
        expect(game.batches().map(castsShadows)).to.deep.equal([false, true, false, true]);
    });

    test('each keeps its own shadows in a break', async (game) => {
        const { entity, child } = addPair(game.app);
        child.render.castShadows = false;
        const prop = addScript(entity, DestructibleComponent);
        await prop.prepare();
        prop.break();
        game.frames();
        const drawn = drawsOf(game).filter(draw => draw.getParameter('piecePoses').data._levels[0].some(Boolean));
        expect(drawn.map(castsShadows).sort()).to.deep.equal([false, false, true, true]);
    });

    test('a blue one stays blue on a red actor, whose own instances stay red', async (game) => {
        const actor = game.addActor(), { parent, children } = addRow(game.app, 2);
        actor.entity.render.meshInstances[0].setParameter(TINT, [1, 0, 0]);
        children[0].render.meshInstances[0].setParameter(TINT, [0, 0, 1]);
        const before = actor.spawn(), [blue, plain] = await actor.registerChildren(parent), after = actor.spawn();
        const [registered] = await actor.register([{ position: v3(0, 9, 0) }]);
        game.frames();
        const tint = game.batches()[0].getParameter(TINT).data;
        const drawn = id => new Color().linear(game.instances.getColor(id)).toArray().slice(0, 3)
            .map((value, k) => value * tint[k]);
        const { r } = new Color().linear(actor.entity.render.meshInstances[0].material.diffuse);
        expect([before, after, registered].map(drawn)).to.deep.equal(range(3).map(() => [1, 0, 0]));
        expect(drawn(blue)).to.deep.equal([0, 0, 1]);
        for (const value of drawn(plain)) expect(value).to.be.closeTo(r, 0.01);
    });
});
