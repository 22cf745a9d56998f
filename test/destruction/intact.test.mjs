import { expect } from 'chai';
import * as pc from 'playcanvas';
import * as bundle from '../../dist/instanced-physics.mjs';
import { countLiveObjects } from '../support/ammo-census.mjs';
import { loadWasmAmmo } from '../support/ammo.mjs';
import {
    addEntity, addPrepared, addProp, addScript, drawsOf, momentumOf, recordEvents, tableMeshes
} from '../support/destructibles.mjs';
import { IS_OLDEST, hotSwap } from '../support/engine.mjs';
import { STORE_WHEN_SLOW, range, useGame, v3 } from '../support/game.mjs';
import { pyramidMesh } from '../support/meshes.mjs';

const { DestructibleComponent } = bundle;
const topAt = (game, x, z = 0) => game.physics.raycastFirst(v3(x, 20, z), v3(x, -1, z)).point.y;

describe('an intact prop', () => {
    const test = useGame();

    test('gets its collider after the step, if the first of an app is made in a collision callback', (game) => {
        let prop, colliderInCallback;
        game.addBall([5, 0.6, 0], 0.5).collision.once('collisionstart', () => {
            prop = addProp(game, {});
            prop.applyDamage(1);
            colliderInCallback = !!prop.entity.collision;
        });
        game.until(() => prop);
        game.frames();
        expect(colliderInCallback).to.equal(false);
        expect(topAt(game, 0)).to.be.closeTo(1, 1e-3);
    });

    test('gets a fitting static collider, which leaves its openings open', (game) => {
        const box = addProp(game, {}, { position: [0, 1, 0], scale: [-1, 2, 3], angles: [0, 90, 0] });
        const ball = addProp(game, {}, { type: 'sphere', position: [10, 1, 0], scale: [2, 2, 2] });
        const table = addProp(game, {}, { meshes: tableMeshes(game.app), position: [20, 0, 0], scale: [2, 2, 2] });
        expect([box, ball, table].map(({ entity }) => [entity.collision.type, entity.rigidbody.type].join()))
            .to.eql(['box,static', 'sphere,static', 'mesh,static']);
        for (const [x, height] of [
            [1.4, 2],
            [1.6, 0],
            [10, 2],
            [21.9, 2]
        ]) { expect(topAt(game, x)).to.be.closeTo(height, 0.02); }
        expect(game.physics.raycastFirst(v3(20, 1, 5), v3(20, 1, -5)), 'between the legs').to.equal(null);
    });

    test('that is simulated gets a convex collider about its centre of mass, and a mass from its density', (game) => {
        const meshes = [pyramidMesh(game.app)];
        const { entity } = addProp(game, { physics: 'simulated' }, { meshes, position: [0, 1, 0], scale: [3, 1, 1] });
        expect(entity.rigidbody.mass).to.be.closeTo(600, 1);
        expect(entity.collision.linearOffset.y).to.be.closeTo(0.25, 1e-3);
        game.seconds(2);
        expect(entity.getPosition().y).to.be.closeTo(0, 0.05);
    });

    test('keeps the components that it has, and is given none if it asks for none', (game) => {
        const components = { collision: { type: 'sphere', radius: 2 }, rigidbody: { type: 'dynamic', mass: 3 } };
        const { collision, rigidbody } = addProp(game, {}, { components }).entity;
        expect([collision.radius, rigidbody.type, rigidbody.mass]).to.eql([2, 'dynamic', 3]);
        expect(addProp(game, { physics: 'static' }, { components }).entity.rigidbody.type).to.equal('static');
        expect(addProp(game, { physics: 'none' }).entity.collision).to.equal(undefined);
    });

    test('may be placed and scaled just after it is made', (game) => {
        const { entity } = addProp(game);
        entity.setPosition(30, 2, 0);
        entity.setLocalScale(4, 4, 4);
        game.frames();
        expect(topAt(game, 0)).to.be.closeTo(0, 0.02);
        expect(topAt(game, 31.9)).to.be.closeTo(4, 0.02);
    });

    test('takes a fitted collider along when it is moved later', (game) => {
        const { entity } = addProp(game);
        game.frames(2);
        entity.setPosition(30, 0.5, 0);
        game.sim.destruction.applyRadialDamage(v3(), 1, 1);
        expect([topAt(game, 0) > 0.9, topAt(game, 30) > 0.9]).to.eql([false, true]);
    });

    test('that is part of a moving body gets no body of its own, and its pieces move with that', async (game) => {
        const car = game.addBox([0, 5, 0], [1, 0.5, 2], { type: 'dynamic' });
        const prop = await addPrepared(game, {}, { parent: car, position: [0, 0.7, 0] });
        car.rigidbody.linearVelocity = v3(5, 0, 0);
        prop.break();
        expect(prop.entity.rigidbody).to.equal(undefined);
        expect(momentumOf(game, prop.debris).x).to.be.closeTo(5 * 600, 1);
    });

    test('says so if a child has a body that would leave it behind', (game, logs) => {
        const root = addEntity(game.app, { type: null });
        addEntity(game.app, {
            name: 'lid',
            parent: root,
            components: { collision: {}, rigidbody: { type: 'dynamic' } }
        });
        addScript(root, DestructibleComponent);
        expect(logs.splice(0).join()).to.include('its child \'lid\' has a rigidbody');
    });

    test('keeps clear of debris when it is picked up and dropped', (game) => {
        const { rigidbody } = addProp(game, { physics: 'simulated' }).entity;
        rigidbody.type = 'kinematic';
        rigidbody.type = 'dynamic';
        expect(rigidbody.mask).to.equal(0xffff - 8);
    });

    test('applies on its reset what changed while it was broken', (game) => {
        const prop = addProp(game);
        prop.break();
        Object.assign(prop, { physics: 'simulated', mass: 7 }).reset();
        expect([prop.entity.rigidbody.type, prop.entity.rigidbody.mass]).to.eql(['dynamic', 7]);
    });

    test('is cloned with a collider that fits the clone', (game) => {
        const entity = addProp(game, {}, { meshes: tableMeshes(game.app), position: [0, 0, 0] }).entity.clone();
        entity.setPosition(10, 0, 0);
        entity.setLocalScale(3, 3, 3);
        game.app.root.addChild(entity);
        expect(topAt(game, 12.5)).to.be.closeTo(3, 0.02);
    });

    test('is hidden by a break, and loses its collider at once', (game) => {
        const prop = addProp(game);
        prop.break();
        expect(prop.entity.render.enabled).to.equal(false);
        expect(topAt(game, 0)).to.be.closeTo(0, 0.02);
    });

    for (const mode of ['fracture', 'scatter', 'none']) {
        test(`drops the sleeping entities and the stored instances on it, in mode '${mode}'`, async (game) => {
            const table = await addPrepared(game, { mode }, { meshes: tableMeshes(game.app), position: [0, 0, 0] });
            const box = game.addBox([-0.4, 1.1, 0], [0.1, 0.1, 0.1], { type: 'dynamic' });
            const id = game.addActor({ autoStop: STORE_WHEN_SLOW }, { size: 0.2 }).spawn({ position: v3(0.4, 1.1, 0) });
            game.until(() => !box.rigidbody.isActive() && game.state(id) === 'stored');
            table.break();
            game.seconds(0.5);
            expect(Math.max(box.getPosition().y, game.at(id).y)).to.be.below(0.9);
        });
    }

    test('breaks once for two balls in one step, though its listener destroys the entity', async (game) => {
        const prop = await addPrepared(game, { debrisLifetime: 2 }, { position: [0, 3, 0] });
        const breaks = game.record('break', prop);
        for (const side of [-1, 1]) {
            const ball = game.addBall([side * 2, 3, 0], 0.2);
            ball.rigidbody.linearVelocity = v3(-side * 20, 0, 0);
            ball.collision.on('collisionstart', () => prop.applyDamage(500));
        }
        prop.on('break', () => prop.entity.destroy());
        game.seconds(1.9);
        expect([breaks.length, game.stats.instances]).to.eql([1, 30]);
        game.seconds(0.3);
        expect([game.stats.instances, game.stats.destruction.trackedDebris, drawsOf(game).length]).to.eql([0, 0, 0]);
    });

    test('leaves Bullet\'s world alone until the step has ended', async (game) => {
        const template = Object.assign(game.addBall([0, 50, 0], 0.1), { enabled: false });
        const prop = await addPrepared(game, { loot: [{ template }] }), seen = [];
        game.addBall([0, 1.5, 0], 0.2).collision.once('collisionstart', () => {
            prop.once('loot', ([{ entities: [entity] }]) => seen.push(entity));
            prop.break();
            seen.push(prop.state, prop.entity.rigidbody.enabled, seen[0].parent);
        });
        game.until(() => seen.length > 0);
        expect(seen.slice(1)).to.eql(['destroyed', true, null]);
        expect([prop.entity.rigidbody.enabled, seen[0].parent === game.app.root]).to.eql([false, true]);
    });

    test('that is simulated is reset to where it started, unless the game has moved it', (game) => {
        const prop = addProp(game, { physics: 'simulated' }, { position: [0, 5, 0] }), { entity } = prop;
        game.seconds(0.5);
        prop.break();
        prop.reset();
        expect([entity.getPosition().y, entity.rigidbody.linearVelocity.length()]).to.eql([5, 0]);
        prop.break();
        entity.setPosition(9, 0.5, 0);
        prop.reset();
        game.frames(5);
        expect(entity.getPosition().distance(v3(9, 0.5, 0))).to.be.below(0.05);
    });

    test('gives its entity back as it found it when the script goes', (game) => {
        const prop = addProp(game), { entity } = prop;
        prop.break();
        entity.script.destroy('destructibleComponent');
        expect([entity.render.enabled, entity.collision, entity.rigidbody]).to.eql([true, undefined, undefined]);
        expect(game.stats.destruction).to.include({ props: 0, trackedDebris: 1 });
    });

    test('is cloned whole, even from a broken one', async (game) => {
        const prop = await addPrepared(game, { maxHealth: 7, pieces: 5, loot: [{ id: 'key' }] });
        prop.break();
        const entity = prop.entity.clone();
        entity.setPosition(8, 0.5, 0);
        game.app.root.addChild(entity);
        const clone = entity.script.destructibleComponent, events = recordEvents(clone);
        expect([clone.health, entity.render.enabled]).to.eql([7, true]);
        expect(topAt(game, 8)).to.be.closeTo(1, 0.02);
        clone.break();
        expect([clone.debris.length, events.at(-1)[1][0].id]).to.eql([5, 'key']);
    });

    test('keeps its health and its listeners through a hot swap', async (game) => {
        const prop = await addPrepared(game, { maxHealth: 80 }), breaks = game.record('break', prop);
        prop.applyDamage(30);
        const { DestructibleComponent: Swapped } = await import('../../dist/instanced-physics.mjs?swapped');
        hotSwap(game.app, Swapped);
        await new Promise(resolve => setTimeout(resolve));
        const swapped = prop.entity.script.destructibleComponent;
        expect([swapped instanceof Swapped, swapped.health]).to.eql([true, 50]);
        expect(game.sim.destruction.applyRadialDamage(v3(), 5, 500)[0].prop === swapped).to.equal(true);
        expect(breaks).to.have.length(1);
        prop.entity.destroy();
        expect(game.stats.destruction.props).to.equal(0);
    });

    test('goes with its scene, and so does its debris', async (game) => {
        (await addPrepared(game, { persistent: true })).break();
        game.frames(3);
        for (const child of [...game.app.root.children]) child.destroy();
        game.seconds(1);
        expect(game.stats).to.include({ instances: 0, pools: 0, batches: 0, shapes: 0 });
        expect(game.stats.destruction).to.include({ props: 0, trackedDebris: 0, activeFractures: 0 });
    });

    test('does not keep a script that is added later from its updates', (game) => {
        let updates = 0;
        class Spinner extends pc.Script {
            static scriptName = 'spinner';
            update() {
                updates++;
            }
        }
        const [plain, toggled] = [addProp(game).entity, addProp(game).entity];
        game.frames();
        toggled.enabled = false;
        toggled.enabled = true;
        for (const entity of [plain, toggled]) entity.script.create(Spinner);
        game.frames(3);
        expect(updates).to.equal(6);
    });

    it('has no update of its own, and nor has any sender', () => {
        for (const name of ['DestructibleComponent', 'MeleeHitSender', 'CollisionHitSender', 'ProjectileHitSender']) {
            expect([bundle[name].prototype.update, bundle[name].prototype.postUpdate]).to.eql([undefined, undefined]);
        }
    });
});

describe('fall damage', () => {
    const test = useGame();
    const drop = (game, height, fallDamage = { enabled: true }) =>
        addProp(
            game,
            { physics: 'simulated', maxHealth: 200, fallDamage },
            { position: [height * 3, height + 0.5, 0] }
        );

    test('is off by default, and grows with the speed of the landing', (game) => {
        const props = [drop(game, 12, {}), drop(game, 0.5), drop(game, 2), drop(game, 8)];
        const hits = game.record('damage', props[2]);
        game.seconds(3);
        expect(props.map(prop => prop.state)).to.eql(['intact', 'intact', 'damaged', 'destroyed']);
        expect(hits.map(([{ type }]) => type)).to.eql(['fall']);
        expect(hits[0][0].amount).to.be.closeTo((Math.sqrt(2 * 9.81 * 2) - 4) * 40, 8);
    });

    test('is the same at any frame rate', (game) => {
        const losses = [10, 60, 144].map((hz) => {
            const prop = drop(game, 3);
            game.seconds(1.5, hz);
            prop.entity.destroy();
            return 200 - prop.health;
        });
        expect(Math.max(...losses) - Math.min(...losses)).to.be.below(0.1);
    });

    test('counts a landing on a corner once', (game) => {
        const properties = { physics: 'simulated', maxHealth: 1e4, fallDamage: { enabled: true } };
        const hits = game.record('damage', addProp(game, properties, { position: [0, 8, 0], angles: [30, 0, 25] }));
        game.seconds(4);
        expect(hits).to.have.length(1);
    });

    test('is not caused by a game that stops the prop in mid-air', (game) => {
        const prop = drop(game, 50);
        game.seconds(1.5);
        prop.entity.rigidbody.linearVelocity = v3();
        game.frames(5);
        expect(prop.state).to.equal('intact');
    });

    test('follows only props that have it, until they break, and again after a reset', (game) => {
        const prop = drop(game, 8), { tracked } = game.sim.runtime.destructionSystem.props.falls;
        drop(game, 3, {});
        expect(tracked.size).to.equal(1);
        game.until(() => prop.state === 'destroyed');
        expect(tracked.size).to.equal(0);
        prop.reset();
        expect(game.until(() => prop.state === 'destroyed')).to.be.closeTo(1.3, 0.1);
    });
});

describe('breaking and resetting', () => {
    let census;
    const test = useGame({
        loadAmmo: async () => {
            const ammo = await loadWasmAmmo();
            census = countLiveObjects(ammo);
            return ammo;
        }
    });

    /** The null device keeps a list of its buffers, but not of its textures, as the oldest one does. */
    function deviceOf({ app: { graphicsDevice: device } }) {
        if (IS_OLDEST) return device;
        const { createTextureImpl } = device;
        device.createTextureImpl = texture => device.textures.add(texture) && createTextureImpl.call(device, texture);
        return device;
    }

    const countResources = ({ buffers, textures }) => [[...buffers].length, [...textures].length];

    function countListeners({ app, sim }, { entity }) {
        const emitters = [
            app,
            app.assets,
            app.scene,
            app.scene.layers,
            app.systems,
            app.graphicsDevice,
            sim.instances,
            entity
        ];
        return emitters.flatMap(each => [...each._callbacks.values()].flat()).length;
    }

    test('200 times leaves Ammo objects, GPU buffers and listeners as they were', async (game) => {
        const device = deviceOf(game), prop = await addPrepared(game);
        const count = () => [census.live, ...countResources(device), countListeners(game, prop)];
        game.frames(2);
        const baseline = count();
        for (const n of range(200)) {
            prop.applyDamage(10, { point: v3(0.5, 0.5, 0) });
            prop.break({ impulse: v3(n, 0, 0) });
            game.frames(n % 3);
            prop.reset();
        }
        game.frames(5);
        expect(count()).to.eql(baseline);
    });

    test('leaves nothing behind once the props have gone', async (game) => {
        const device = deviceOf(game), count = () => [census.live, ...countResources(device)];
        const cycle = async (seed) => {
            const prop = addScript(addEntity(game.app), DestructibleComponent, {
                seed,
                debrisLifetime: 0.2,
                physics: 'none'
            });
            prop.entity.render.material = new pc.StandardMaterial();
            await prop.prepare();
            prop.break();
            prop.entity.destroy();
            game.seconds(1);
            return count();
        };
        const baseline = await cycle(1);
        expect([await cycle(2), await cycle(3)]).to.eql([baseline, baseline]);
    });
});
