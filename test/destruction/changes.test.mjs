import { expect } from 'chai';
import * as pc from 'playcanvas';
import { DestructibleComponent } from '../../dist/instanced-physics.mjs';
import { controlOf } from '../support/controls.mjs';
import {
    addEntity, addPrepared, addProp, addScript, boundsOf, drawnVertices, drawsOf
} from '../support/destructibles.mjs';
import { useGame, v3 } from '../support/game.mjs';
import { boxMesh } from '../support/meshes.mjs';

const HIDINGS = {
    mesh: (entity, isShown) => (entity.render.meshInstances[0].visible = isShown),
    component: (entity, isShown) => (entity.render.enabled = isShown),
    entity: (entity, isShown) => (entity.enabled = isShown)
};

const topAt = ({ physics }, x) => physics.raycastFirst(v3(x, 19, 0), v3(x, -1, 0)).point.y;

/** A prop of two cubes, one on the ground and its child 2 m above. */
async function addPair({ app }, arrange = () => {}) {
    const entity = addEntity(app), child = addEntity(app, { parent: entity, position: [0, 2, 0] });
    arrange(child);
    const prop = addScript(entity, DestructibleComponent, { burstSpeed: 0 });
    await prop.prepare();
    return { prop, child };
}

/** Runs frames, and waits for any fracture that they have started. */
async function passTime(game) {
    game.frames(3);
    for (let i = 0; i < 2000 && game.stats.destruction.pendingFractures > 0; i++) {
        await new Promise(resolve => setTimeout(resolve, 2));
        game.frames();
    }
}

/** Breaks a prop into its fracture, and returns the heights of its highest piece and of its highest vertex. */
function breakAndMeasure(game, prop) {
    expect(prop.break()).to.include({ presentation: 'fracture', usedFallback: false });
    const piece = Math.max(...prop.debris.map(id => game.at(id).y));
    game.frames();
    return { piece, vertex: Math.max(...drawnVertices(game).map(({ y }) => y)) };
}

describe('a prop that changes after it has loaded', () => {
    const test = useGame();

    for (const [name, show] of Object.entries(HIDINGS)) {
        test(`breaks at once without a part whose ${name} is hidden, and with it after a reset`, async (game) => {
            const { prop, child } = await addPair(game);
            game.frames();
            show(child, false);
            const { piece, vertex } = breakAndMeasure(game, prop);
            expect(piece).to.be.below(1);
            expect(vertex).to.be.closeTo(1, 0.1);
            show(child, true);
            prop.reset();
            await passTime(game);
            expect(breakAndMeasure(game, prop).vertex).to.be.closeTo(3, 0.1);
        });

        test(`breaks with a part whose ${name} has been shown`, async (game) => {
            const { prop, child } = await addPair(game, each => show(each, false));
            game.frames();
            show(child, true);
            await passTime(game);
            expect(breakAndMeasure(game, prop).vertex).to.be.closeTo(3, 0.1);
        });

        test(`breaks at once with a part whose ${name} is shown, in one piece that falls`, async (game) => {
            const { prop, child } = await addPair(game, each => show(each, false));
            game.frames();
            show(child, true);
            const { piece, vertex } = breakAndMeasure(game, prop);
            expect(piece).to.be.closeTo(2.5, 0.01);
            expect(vertex).to.be.closeTo(3, 0.05);
            const [whole, ...others] = prop.debris.filter(id => game.at(id).y > 1);
            expect(others).to.eql([]);
            expect(game.instances.getMass(whole)).to.be.closeTo(600, 1);
            game.seconds(0.7);
            expect(game.at(whole).y).to.be.below(1.7);
            prop.reset();
            expect(game.instances.getState(whole)).to.equal(null);
        });
    }

    test('does not bring back a hidden part by being hidden as a whole', async (game) => {
        const { prop } = await addPair(game, each => HIDINGS.component(each, false));
        game.frames();
        HIDINGS.component(prop.entity, false);
        expect(breakAndMeasure(game, prop).piece).to.be.below(1);
    });

    test('lets each thing that has been stuck in it come away alone, in its own place and material', async (game) => {
        const prop = await addPrepared(game, {}, { angles: [0, 90, 0], scale: [2, 1, 1] });
        game.frames();
        const added = [['plane', 3], ['cylinder', -3]].map(([type, x]) =>
            addEntity(game.app, { parent: prop.entity, type, position: [x, 1, 0], scale: [0.1, 0.5, 0.1] }));
        added[0].render.meshInstances[0].material = Object.assign(new pc.StandardMaterial(), { gloss: 0.123 });
        prop.break();
        for (const entity of added) {
            expect(prop.debris.filter(id => game.at(id).distance(entity.getPosition()) < 0.01)).to.have.length(1);
        }
        game.frames();
        expect(drawsOf(game).filter(({ material }) => material.gloss === 0.123)).to.have.length(1);
    });

    test('keeps its fracture through a change before its first frame, which its collider follows', async (game) => {
        const { prop, child } = await addPair(game);
        HIDINGS.mesh(child, false);
        game.frames();
        expect(topAt(game, 0)).to.be.closeTo(1, 0.05);
        expect(breakAndMeasure(game, prop).piece).to.be.below(1);
    });

    test('keeps the fracture that it has while the next is computed', async (game) => {
        const { prop, child } = await addPair(game, each => HIDINGS.mesh(each, false));
        game.frames();
        HIDINGS.mesh(child, true);
        game.frames(2);
        expect(prop.break().presentation).to.equal('fracture');
    });

    /** A box of 1 m, which its morph makes 3 m high. */
    function addGrowingBox(game) {
        const mesh = boxMesh(game.app), positions = [];
        mesh.getPositions(positions);
        const deltaPositions = positions.map((value, i) => (i % 3 === 1 && value > 0 ? 2 : 0));
        mesh.morph = new pc.Morph([new pc.MorphTarget({ deltaPositions })], game.app.graphicsDevice);
        const entity = addEntity(game.app, { meshes: [mesh] }), morph = new pc.MorphInstance(mesh.morph);
        entity.render.meshInstances[0].morphInstance = morph;
        return { morph, prop: addScript(entity, DestructibleComponent, { burstSpeed: 0 }) };
    }

    test('breaks in the shape that a morph gave it in the same frame', async (game) => {
        const { prop, morph } = addGrowingBox(game);
        await prop.prepare();
        game.frames();
        morph.setWeight(0, 0.5);
        expect(prop.break().presentation).to.equal('fracture');
        game.app.render();
        const bounds = boundsOf(drawnVertices(game));
        expect(bounds.getMin().distance(new pc.Vec3(-0.5, 0, -0.5))).to.be.below(0.01);
        expect(bounds.getMax().distance(new pc.Vec3(0.5, 2, 0.5))).to.be.below(0.01);
    });

    test('breaks with the morph weights that it has come to, and starts no fracture on the way', async (game) => {
        const { prop, morph } = addGrowingBox(game);
        await prop.prepare();
        game.frames();
        for (let i = 1; i <= 10; i++) {
            morph.setWeight(0, i / 10);
            game.frames();
            expect(game.stats.destruction.pendingFractures).to.equal(0);
        }
        await passTime(game);
        expect(breakAndMeasure(game, prop).vertex).to.be.closeTo(3, 0.1);
    });

    test('takes its collider along, each time that it or its parent is moved', async (game) => {
        const parent = addEntity(game.app, { type: null, position: [0, 0, 0] });
        const prop = await addPrepared(game, {}, { parent });
        game.frames(2);
        const moves = [() => prop.entity.translate(3, 0, 0), () => parent.translate(3, 0, 0)];
        [...moves, ...moves].forEach((move, i) => {
            move();
            game.frames(1 + i % 2);
            expect(topAt(game, i * 3)).to.be.closeTo(0, 0.01);
            expect(topAt(game, i * 3 + 3)).to.be.closeTo(1, 0.05);
        });
        const { movedProps } = controlOf(prop).running.registry;
        expect(movedProps.size).to.equal(0);
    });
});

describe('damage that comes before a JSON profile has loaded', () => {
    const test = useGame();

    function addWaiting(game, profile) {
        const profileAsset = new pc.Asset('profile', 'json', { url: 'profile.json' });
        let finish;
        const handler = { load: (_url, callback) => (finish = callback), open: (_url, data) => data };
        game.app.loader.addHandler('json', handler);
        game.app.assets.add(profileAsset);
        const prop = addProp(game, { profile: 'asset', profileAsset });
        const arrive = () => {
            finish(null, profile);
            game.frames();
        };
        return { prop, arrive };
    }

    test('is dealt by the profile\'s values, where it landed', (game) => {
        const { prop, arrive } = addWaiting(game, { version: 1, maxHealth: 500, multipliers: { fire: 2 } });
        const point = v3(0, 1, 0), events = [];
        prop.on('damage', event => events.push([event.amount, event.point.y]));
        expect(prop.applyDamage(150, { type: 'fire', point }).destroyed).to.equal(false);
        prop.applyDamage(50, { point: point.set(0, 0.25, 0) });
        game.frames(3);
        arrive();
        expect([prop.health, events]).to.deep.equal([150, [[300, 1], [50, 0.25]]]);
    });

    test('breaks the prop once the profile can say what it drops', (game) => {
        const { prop, arrive } = addWaiting(game, { version: 1, loot: ['nail'] }), drops = [];
        prop.on('loot', drop => drops.push(drop));
        prop.break();
        arrive();
        expect([prop.state, drops.length]).to.deep.equal(['destroyed', 1]);
    });

    test('is forgotten at a reset', (game) => {
        const { prop, arrive } = addWaiting(game, { version: 1 });
        prop.break();
        prop.reset();
        arrive();
        expect(prop.state).to.equal('intact');
    });
});
