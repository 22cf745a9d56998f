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

        test(`${name} is reported in a parent's initialize, and works in its postInitialize`, (game, logs) => {
            const { parent, script } = makeOutside(game, Type, properties), effects = [];
            addScript(parent, class Caller extends pc.Script {
                static scriptName = 'caller';

                initialize() {
                    effects.push(takesEffect(script));
                }

                postInitialize() {
                    effects.push(takesEffect(script));
                }
            });
            game.app.root.addChild(parent);
            expect(effects).to.deep.equal([false, true]);
            expect(logs.splice(0)).to.have.length(1).and.match(/Thing': it .* Use postInitialize/);
        });
    }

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
