import { expect } from 'chai';
import * as pc from 'playcanvas';
import { loadWasmAmmo } from '../../support/ammo.mjs';
import { IS_OLDEST } from '../../support/engine.mjs';
import { Game, range, useGame, v3 } from '../../support/game.mjs';
import { addBody, addFloor, createHeadlessApp, runFrames } from '../../support/headless-app.mjs';

function addTrigger(app, position) {
    const entity = new pc.Entity('trigger', app);
    entity.setPosition(position);
    entity.addComponent('collision', { type: 'box', halfExtents: v3(1, 0.5, 1) });
    app.root.addChild(entity);
    return entity;
}

/** Drops a ball through a trigger onto the floor, and lists every event that the engine fires about it. */
function eventsOfDrop(app, floor) {
    const events = [];
    const ball = addBody(app, { name: 'ball', position: [50, 4, 0], collision: { type: 'sphere' }, type: 'dynamic' });
    const trigger = addTrigger(app, v3(50, 2.5, 0));
    for (const component of [ball.collision, ball.rigidbody, trigger.collision, floor.collision]) {
        for (const name of ['collisionstart', 'contact', 'collisionend', 'triggerenter', 'triggerleave']) {
            component.on(name, result =>
                events.push(`${component.entity.name} ${name} ${(result.other ?? result).name}`)
            );
        }
    }
    runFrames(app, 60);
    ball.rigidbody.applyImpulse(0, 5, 0);
    runFrames(app, 20);
    return events.filter(event => !event.endsWith('actor'));
}

describe('instances among the game\'s own bodies', () => {
    const test = useGame();

    test('push those bodies and are pushed by them', (game) => {
        const actor = game.addActor({ mass: 1, gravity: false });
        const target = game.addBall([3, 5, 0], 0.5), striker = game.addBall([0, 5, 10], 0.5);
        const pushed = actor.spawn({ position: v3(3, 5, 10) });
        actor.spawn({ position: v3(0, 5, 0), linearVelocity: v3(15, 0, 0) });
        striker.rigidbody.linearVelocity = v3(15, 0, 0);
        game.seconds(0.4);
        expect(target.rigidbody.linearVelocity.x).to.be.above(4);
        expect(game.instances.getLinearVelocity(pushed).x).to.be.above(4);
    });

    test('the game\'s rays get the pool\'s entity, and hits turn into handles', (game) => {
        const actor = game.addActor();
        const ids = range(3).map(i => actor.spawn({ position: v3(i * 1.05, 20, 0), linearVelocity: v3(0, -15, 0) }));
        game.frames(3);
        const { y } = game.at(ids[0]);
        const first = game.physics.raycastFirst(v3(1.05, 30, 0), v3(1.05, 0, 0));
        const all = game.physics.raycastAll(v3(-5, y - 0.6, 0), v3(5, y - 0.6, 0), { sort: true });
        expect(first.entity).to.equal(actor.entity);
        expect(game.queries.identify(first.entity, first.point)).to.equal(ids[1]);
        expect(all.map(hit => game.queries.identify(hit.entity, hit.point))).to.deep.equal(ids);
        expect(game.queries.identify(game.floor, v3())).to.equal(0);
    });

    test('collisionstart and triggers get the pool\'s entity, and contact points give handles', (game) => {
        const actor = game.addActor(), seen = [];
        actor.spawn({ position: v3(1.2, 50, 0) });
        const id = actor.spawn({ position: v3(0, 6, 0), linearVelocity: v3(0, -15, 0) });
        addTrigger(game.app, v3(0, 3, 0)).collision.on('triggerenter', entity => seen.push(entity));
        game.floor.collision.on('collisionstart', ({ other, contacts }) => {
            seen.push(other, game.queries.identify(other, contacts[0].pointOther));
        });
        game.seconds(0.6, 20);
        expect(seen.slice(0, 3)).to.deep.equal([actor.entity, actor.entity, id]);
    });

    test('a pool with no actor reports the plugin\'s entity', (game) => {
        const { mesh } = game.addActor().entity.render.meshInstances[0];
        const id = game.instances.spawn({ mesh, position: v3(0, 0.5, 0) });
        game.frames();
        const hit = game.physics.raycastFirst(v3(0, 5, 0), v3(0, 0, 0));
        expect(hit.entity.parent).to.equal(game.app.root);
        expect(game.queries.identify(hit.entity, hit.point)).to.equal(id);
    });

    test.withOwnGames('the game\'s own events are the same with and without the plugin', () => {
        const plain = createHeadlessApp();
        const expected = eventsOfDrop(plain, addFloor(plain));
        plain.destroy();
        const game = new Game();
        game.addActor().spawnBatch({ positions: range(60).flatMap(i => [i % 3, 0.5 + Math.floor(i / 3), 0]) });
        expect(expected.length).to.be.above(20);
        expect(eventsOfDrop(game.app, game.floor)).to.deep.equal(expected);
        game.destroy();
    });

    test('the engine walks no contact that nobody listens to', (game) => {
        const { prototype } = globalThis.Ammo.btPersistentManifold, { getBody1 } = prototype;
        game.addActor().spawnBatch({ positions: range(40).flatMap(i => [i % 4 * 2, 0.5 + Math.floor(i / 4), 0]) });
        game.frames(10);
        let walked = 0;
        prototype.getBody1 = function () {
            walked++;
            return getBody1.call(this);
        };
        game.frames();
        const unheard = walked;
        game.physics.on('contact', () => {});
        game.frames();
        prototype.getBody1 = getBody1;
        expect([unheard, walked]).to.deep.equal([0, 4]);
    });

    test('a frame makes no more calls into Ammo for 500 moving bodies than for 5', (game) => {
        const { Ammo } = globalThis, actor = game.addActor();
        game.sim.configureBudgets({ maxBodyAddsPerFrame: 0 });
        const callsWith = (count) => {
            actor.clear();
            actor.spawnBatch({ positions: range(count).flatMap(i => [i % 25 * 3, 0.5, Math.floor(i / 25) * 3]) });
            game.frames(10);
            let calls = 0;
            const methods = [Ammo.btRigidBody, Ammo.btVector3, Ammo.btTransform, Ammo.btPersistentManifold]
                .flatMap(({ prototype }) =>
                    Object.entries(prototype).map(([name, method]) => ({ prototype, name, method }))
                )
                .filter(
                    ({ name, method }) => typeof method === 'function' && name.length > 3 && name !== 'constructor'
                );
            for (const { prototype, name, method } of methods) {
                prototype[name] = function (...args) {
                    calls++;
                    return method.apply(this, args);
                };
            }
            game.frames();
            for (const { prototype, name, method } of methods) prototype[name] = method;
            expect(game.stats.awake).to.equal(count);
            return calls;
        };
        expect(callsWith(500)).to.equal(callsWith(5));
    });

    test('collision groups and masks filter', (game) => {
        const ghost = game.addActor({ collisionMask: pc.BODYMASK_NOT_STATIC }).spawn({ position: v3(0, 1, 0) });
        const shelf = game.addBox([10, 2, 0], [2, 0.2, 2], { mask: pc.BODYGROUP_USER_1 });
        const [caught, missed] = [pc.BODYGROUP_USER_1, pc.BODYGROUP_USER_2].map(
            (collisionGroup, i) => game.addActor({ collisionGroup }).spawn({ position: v3(9 + i * 2, 3, 0) }));
        game.seconds(1.5);
        expect(game.at(ghost).y).to.be.below(-5);
        expect(game.at(caught).y).to.be.above(shelf.getPosition().y);
        expect(game.at(missed).y).to.be.closeTo(0.5, 0.02);
    });

    // The apps of the oldest engine share Ammo objects, which the first to be destroyed frees.
    (IS_OLDEST ? it.skip : test)('two apps do not interfere', (game) => {
        const other = new Game({ floor: false });
        const [here, there] = [game, other].map(each => each.addActor().spawn({ position: v3(0, 1, 0) }));
        other.sim.configureBudgets({ maxBodies: 7 });
        for (let i = 0; i < 60; i++) [game, other].forEach(each => each.frames());
        expect(other.at(there).y).to.be.below(-3);
        other.destroy();
        game.instances.applyImpulse(here, v3(0, 5000, 0));
        game.seconds(2);
        expect(game.at(here).y).to.be.closeTo(0.5, 0.01);
        expect(game.sim.getBudgets().maxBodies).to.equal(16384);
    });
});

describe('without Ammo', () => {
    const test = useGame({ loadAmmo: () => undefined, floor: false });

    test('instances are drawn and wait, one message says what to do, and Ammo may come late', async (game, logs) => {
        const id = game.addActor({ mass: 1 }).spawn({ position: v3(0, 5, 0) });
        game.instances.applyImpulse(id, v3(2, 0, 0));
        game.seconds(12, 10);
        expect(logs.splice(0)).to.have.length(1).and.satisfy(([line]) => line.includes('Import Ammo'));
        expect([game.state(id), game.drawn().length]).to.deep.equal(['pending', 1]);
        expect(game.queries.findNearest(v3())).to.equal(id);

        globalThis.Ammo = await loadWasmAmmo();
        game.physics.onLibraryLoaded();
        game.seconds(0.5);
        expect(game.state(id)).to.equal('dynamic');
        expect(game.at(id).x).to.be.closeTo(1, 0.1);
    });

    (IS_OLDEST ? it.skip : test)('another physics engine gets one message that names the cause', (game, logs) => {
        game.physics.setPhysicsWorld(new pc.NullPhysicsWorld());
        game.addActor().spawn();
        game.seconds(6, 10);
        expect(logs.splice(0)).to.have.length(1).and.satisfy(([line]) => line.includes('other than Ammo'));
    });
});
