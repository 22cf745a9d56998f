import { expect } from 'chai';
import { loadFixedAmmo } from '../support/ammo.mjs';
import { addEntity, addProp, tableMeshes } from '../support/destructibles.mjs';
import { useGame, v3 } from '../support/game.mjs';
import { addFloor } from '../support/headless-app.mjs';

let fixedAmmo;
const loadAmmo = () => (fixedAmmo ??= loadFixedAmmo());

const isSolidAt = ({ physics }, x) => !!physics.raycastFirst(v3(x, 20, 0), v3(x, 0.01, 0));

/** As @playcanvas/react does it: the components first, and then their properties. */
function addOwnBody(entity, type) {
    const [rigidbody, collision] = ['rigidbody', 'collision'].map(each => entity.addComponent(each));
    Object.assign(rigidbody, { type, mass: 7 });
    Object.assign(collision, { type: 'sphere', radius: 1 });
    return rigidbody;
}

describe('props that come before Ammo', () => {
    const test = useGame({ loadAmmo: () => undefined, floor: false });

    async function startPhysics(game) {
        game.seconds(2, 10);
        globalThis.Ammo = await loadAmmo();
        game.physics.onLibraryLoaded();
        addFloor(game.app);
    }

    test('get their bodies when it comes, with no warning', async (game) => {
        addProp(game);
        addProp(game, {}, { position: [5, 0, 0], meshes: tableMeshes(game.app) });
        const falling = addProp(game, { physics: 'simulated' }, { position: [10, 2, 0] });
        await startPhysics(game);
        game.seconds(1);
        expect([0, 5].map(x => isSolidAt(game, x))).to.deep.equal([true, true]);
        expect(falling.entity.getPosition().y).to.be.closeTo(0.5, 0.02);
    });

    test('stay out of the way if they broke meanwhile, until they are reset', async (game) => {
        const [crate, ball] = [0, 5].map(x => addProp(game, { mode: 'none' }, { position: [x, 0.5, 0] }));
        for (const prop of [crate, ball]) prop.break();
        await startPhysics(game);
        addOwnBody(ball.entity, 'static');
        game.frames(2);
        expect([0, 5].map(x => isSolidAt(game, x))).to.deep.equal([false, false]);
        for (const prop of [crate, ball]) prop.reset();
        game.frames();
        expect([0, 5].map(x => isSolidAt(game, x))).to.deep.equal([true, true]);
    });
});

describe('physics components that the game adds after the prop\'s script', () => {
    const test = useGame({ loadAmmo });

    for (const type of ['static', 'dynamic']) {
        test(`may be a collider alone, for the game's ${type} rigidbody`, (game) => {
            const { entity } = addProp(game, {}, { position: [0, 1, 0], components: { rigidbody: { type } } });
            game.frames();
            entity.addComponent('collision', { type: 'sphere', radius: 1 });
            game.seconds(1);
            expect(game.physics.raycastFirst(v3(0, 20, 0), v3()).point.y).to.be.closeTo(2, 0.02);
        });
    }

    for (const physics of ['auto', 'simulated']) {
        test(`take the place of the added ones, with physics '${physics}'`, (game) => {
            const prop = addProp(game, { physics }, { position: [0, 2, 0] }), { entity } = prop;
            game.frames(2);
            const rigidbody = addOwnBody(entity, 'dynamic');
            game.seconds(1);
            expect([rigidbody.mass, entity.collision.type]).to.deep.equal([7, 'sphere']);
            expect(entity.getPosition().y).to.be.closeTo(1, 0.02);
            entity.script.destroy('destructibleComponent');
            expect(entity.rigidbody === rigidbody).to.equal(true);
        });
    }

    test('get a fitted collider if they are a rigidbody alone', (game) => {
        const { entity } = addProp(game, {}, { position: [0, 2, 0] });
        game.frames(2);
        entity.addComponent('rigidbody', { type: 'dynamic' });
        game.seconds(1);
        expect(entity.getPosition().y).to.be.closeTo(0.5, 0.02);
    });

    test('on an ancestor carry the prop, whose own body would be in their way', (game) => {
        const cart = addEntity(game.app, { type: null, position: [0, 3, 0] });
        const { entity } = addProp(game, {}, { parent: cart, position: [0, -0.4, 0] });
        game.frames(2);
        addOwnBody(cart, 'dynamic');
        game.seconds(1.5);
        expect(!!entity.rigidbody).to.equal(false);
        expect(cart.getPosition().distance(v3(0, 1, 0))).to.be.below(0.02);
    });
});
