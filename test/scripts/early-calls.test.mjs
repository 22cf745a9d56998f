import { expect } from 'chai';
import * as pc from 'playcanvas';
import {
    CollisionHitSender, DestructibleComponent, FlockManager, InstancedPhysicsActor, MeleeHitSender, ProjectileHitSender
} from '../../dist/instanced-physics.mjs';
import { addEntity, addScript } from '../support/destructibles.mjs';
import { useGame, v3 } from '../support/game.mjs';

const FLOCK = [FlockManager, { count: 3, workers: 0 }];
const PROP = [DestructibleComponent, { mode: 'none' }];

/** Each entry has a script type, its attributes, and a call that is truthy if it took effect. */
const CALLS = {
    spawn: [InstancedPhysicsActor, {}, actor => actor.spawn()],
    addAgent: [...FLOCK, flock => flock.addAgent()],
    removeAgent: [...FLOCK, flock => flock.removeAgent(0)],
    setPosition: [...FLOCK, flock => flock.setPosition(0, v3())],
    setVelocity: [...FLOCK, flock => flock.setVelocity(0, v3(1))],
    knockDown: [...FLOCK, flock => flock.knockDown(0)],
    scatter: [...FLOCK, flock => flock.scatter(v3(), 1) ?? flock.agentCount],
    applyDamage: [...PROP, prop => prop.applyDamage(1).health === 99],
    break: [...PROP, prop => prop.break().destroyed],
    beginSwing: [MeleeHitSender, {}, sword => sword.beginSwing() ?? sword.isSwinging],
    launch: [ProjectileHitSender, { launchOnStart: false }, shot => shot.launch() ?? shot.isFlying],
    open: [CollisionHitSender, { openOnStart: false }, club => club.open() ?? club.isOpen]
};

/** A script on the child of an entity that is not in the scene. */
function makeOutside({ app }, Type, properties) {
    const parent = new pc.Entity('Level', app);
    const components = Type === CollisionHitSender ? { collision: {}, rigidbody: { type: 'kinematic' } } : {};
    return { parent, script: addScript(addEntity(app, { name: 'Thing', parent, components }), Type, properties) };
}

describe('a call that comes before its script has started', () => {
    const test = useGame();

    for (const [name, [Type, properties, call]] of Object.entries(CALLS)) {
        const takesEffect = script => !!call(script);

        test(`${name} is reported once outside the scene, and not after the script has left it`, (game, logs) => {
            const { parent, script } = makeOutside(game, Type, properties);
            expect([takesEffect(script), takesEffect(script)]).to.deep.equal([false, false]);
            expect(logs.splice(0)).to.have.length(1).and.match(/Thing': it .* until its entity is in the scene/);
            game.app.root.addChild(parent);
            expect(takesEffect(script)).to.equal(true);

            const late = makeOutside(game, Type, properties);
            game.app.root.addChild(late.parent);
            late.parent.remove();
            late.parent.enabled = false;
            expect(takesEffect(late.script)).to.equal(false);
            late.parent.destroy();
            expect(takesEffect(late.script)).to.equal(false);
        });

        test(`${name} works in a parent's initialize`, (game) => {
            const { parent, script } = makeOutside(game, Type, properties), effects = [];
            addScript(parent, class Caller extends pc.Script {
                static scriptName = 'caller';

                initialize() {
                    effects.push(takesEffect(script));
                }
            });
            game.app.root.addChild(parent);
            expect(effects).to.deep.equal([true]);
            game.frames(2);
        });
    }

    function addWithCaller({ app }, parent, call) {
        addScript(parent, class Caller extends pc.Script {
            static scriptName = 'caller';
            initialize = call;
        });
        app.root.addChild(parent);
    }

    test('has an effect that outlasts the start', (game) => {
        const kept = {
            spawn: actor => actor.instanceCount === 1,
            addAgent: flock => flock.agentCount === 4,
            applyDamage: prop => prop.health === 99 && prop.entity.rigidbody.enabled,
            break: ({ entity, state }) => state === 'destroyed' && !entity.render.enabled && !entity.rigidbody.enabled,
            launch: shot => shot.isFlying,
            open: club => club.isOpen
        };
        for (const [name, isKept] of Object.entries(kept)) {
            const [Type, properties, call] = CALLS[name], { parent, script } = makeOutside(game, Type, properties);
            addWithCaller(game, parent, () => call(script));
            game.frames(2);
            expect(isKept(script), name).to.equal(true);
            parent.destroy();
        }
    });

    test('is undone if the parent goes on to switch the entity off', (game) => {
        const { parent, script } = makeOutside(game, InstancedPhysicsActor);
        addWithCaller(game, parent, () => {
            expect(script.spawn()).not.to.equal(0);
            script.entity.enabled = false;
        });
        game.frames();
        expect([script.instanceCount, script.entity.render.enabled]).to.deep.equal([0, true]);
    });

    test('goes by the attributes that the scene has stored', (game) => {
        const { app } = game, parent = new pc.Entity('Level', app), entity = addEntity(app, { parent });
        const name = FlockManager.scriptName, attributes = { count: 7, workers: 0 }, counts = [];
        app.scripts.add(FlockManager);
        app.scripts.addSchema(name, { attributes: { count: { type: 'number' }, workers: { type: 'number' } } });
        app.systems.script.preloading = true;
        entity.addComponent('script', { order: [name], scripts: { [name]: { enabled: true, attributes } } });
        app.systems.script.preloading = false;
        addWithCaller(game, parent, () => counts.push(entity.script[name].agentCount));
        expect(counts).to.deep.equal([7]);
    });

    test('is not reported if the game has switched its entity off', (game) => {
        for (const [Type, properties, call] of Object.values(CALLS)) {
            const { parent, script } = makeOutside(game, Type, properties);
            parent.enabled = false;
            game.app.root.addChild(parent);
            expect(!!call(script)).to.equal(false);
        }
    });

    test('is not reported if it only asks, or is kept for later', async (game) => {
        const flock = makeOutside(game, ...FLOCK), prop = makeOutside(game, ...PROP);
        const obstacle = flock.script.addObstacle({ type: 'sphere', position: v3(), radius: 1 });
        expect([flock.script.agentCount, flock.script.findNearest(v3())]).to.deep.equal([0, null]);
        expect([await prop.script.prepare(), prop.script.health]).to.deep.equal([true, 100]);
        for (const { parent } of [flock, prop]) game.app.root.addChild(parent);
        expect(flock.script.removeObstacle(obstacle)).to.equal(true);
    });
});
