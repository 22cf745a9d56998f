import { setTimeout } from 'node:timers/promises';
import { expect } from 'chai';
import * as pc from 'playcanvas';
import * as bundle from '../../dist/instanced-physics.mjs';
import { loadFixedAmmo } from '../support/ammo.mjs';
import { addEntity, addPrepared, addScript } from '../support/destructibles.mjs';
import { hotSwap } from '../support/engine.mjs';
import { useGame, v3 } from '../support/game.mjs';

const SCRIPTS = Object.values(bundle).filter(each => each.scriptName);

/** For each script: its entity's components, its properties, what sets it to work, and whether it is at work. */
const USES = {
    collisionHitSender: { components: { collision: {}, rigidbody: {} }, works: script => script.isOpen },
    destructibleComponent: { works: (script, game) => game.stats.destruction.props === 1 },
    flockManager: { properties: { count: 9, workers: 0 }, works: (script, game) => game.batches().length === 1 },
    instancedPhysicsActor: {
        properties: { spawnMode: 'grid', grid: { rows: 2, columns: 2 } },
        works: (script, game) => game.stats.instances === 4
    },
    instancedPhysicsOverlay: { properties: { colorByState: true }, works: (script, game) => game.sim.colorByState },
    instancedPhysicsSettings: {
        properties: { preset: 'custom', maxBodies: 7 },
        works: (script, game) => game.sim.getBudgets().maxBodies === 7
    },
    meleeHitSender: { start: script => script.beginSwing(), works: script => script.isSwinging },
    projectileHitSender: { properties: { speed: 1 }, works: script => script.isFlying }
};

/** A subclass as a game writes one, with lifecycle methods of its own. */
function subclassOf(Type, { callsSuper = false } = {}) {
    return class Mine extends Type {
        static scriptName = `my-${Type.scriptName}`;
        calls = [];

        initialize() {
            this.calls.push('initialize');
            if (callsSuper) super.initialize?.();
        }

        update(dt) {
            this.calls.push('update');
            if (callsSuper) super.update?.(dt);
        }

        swap(old) {
            if (callsSuper) super.swap(old);
        }
    };
}

let fixedAmmo;

describe('every script', () => {
    const test = useGame({ loadAmmo: () => (fixedAmmo ??= loadFixedAmmo()) });

    function add(game, Type, { components, properties, start }) {
        const script = addScript(addEntity(game.app, { position: [0, 5, 0], components }), Type, properties);
        start?.(script);
        game.frames(2);
        return script;
    }

    test('has the subsystem as `sim`, even before it is in the scene', (game) => {
        for (const Type of SCRIPTS) {
            expect(addScript(new pc.Entity('host', game.app), Type).sim, Type.scriptName).to.equal(game.sim);
        }
    });

    for (const Type of SCRIPTS) {
        const use = USES[Type.scriptName];

        for (const callsSuper of [false, true]) {
            test(`${Type.name} works as a subclass that ${callsSuper ? 'calls' : 'omits'} super`, (game) => {
                const script = add(game, subclassOf(Type, { callsSuper }), use);
                expect(use.works(script, game), 'at first').to.equal(true);
                script.enabled = false;
                script.enabled = true;
                use.start?.(script);
                game.frames();
                expect(use.works(script, game), 'enabled again').to.equal(true);
                expect(script.calls).to.deep.equal(['initialize', 'update', 'update', 'update']);
            });
        }

        test(`${Type.name} is destroyed by the name of its class, as React does it`, (game) => {
            const script = add(game, subclassOf(Type), use);
            expect(script.entity.script.destroy('other')).to.equal(false);
            expect(script.entity.script.destroy('mine')).to.equal(true);
            game.frames();
            expect([use.works(script, game), script.entity.script.scripts]).to.deep.equal([false, []]);
        });
    }

    test('follows its attributes in a subclass that has its own update', (game) => {
        const settings = add(game, subclassOf(bundle.InstancedPhysicsSettings), USES.instancedPhysicsSettings);
        settings.maxBodies = 9;
        game.frames();
        expect(game.sim.getBudgets().maxBodies).to.equal(9);
    });

    for (const callsSuper of [false, true]) {
        test(`survives a hot swap of a subclass that ${callsSuper ? 'calls' : 'omits'} super`, async (game) => {
            const [Old, New] = [0, 1].map(() => subclassOf(bundle.DestructibleComponent, { callsSuper }));
            pc.registerScript(Old, Old.scriptName, game.app);
            const old = addScript(addEntity(game.app), Old), damages = game.record('damage', old);
            old.applyDamage(30);
            hotSwap(game.app, New);
            await setTimeout(1);
            const prop = old.entity.script[New.scriptName];
            prop.applyDamage(30);
            expect([prop instanceof New, prop.health, damages.length]).to.deep.equal([true, 40, 2]);
        });
    }

    describe('as a subclass of a prop', () => {
        class Vase extends bundle.DestructibleComponent {
            static scriptName = 'vase';
        }

        test('breaks in a blast, and so does its clone', async (game) => {
            const vase = addScript(addEntity(game.app), Vase, { pieces: 5 });
            await vase.prepare();
            const clone = vase.entity.clone();
            clone.translate(2, 0, 0);
            game.app.root.addChild(clone);
            game.frames();
            vase.sim.destruction.applyRadialDamage(v3(1, 0, 0), 9, 900);
            expect([vase.debris.length, clone.script.scripts[0].debris.length]).to.deep.equal([5, 5]);
        });

        test('is no part of the prop that it stands on', async (game) => {
            const table = await addPrepared(game);
            const vase = addScript(addEntity(game.app, { parent: table.entity, position: [0, 1, 0] }), Vase);
            game.frames();
            table.break();
            expect([vase.state, vase.entity.render.enabled]).to.deep.equal(['intact', true]);
        });

        test('is refused on an entity that is a prop already', (game, logs) => {
            pc.registerScript(Vase, Vase.scriptName, game.app);
            const entity = addEntity(game.app);
            addScript(entity, bundle.DestructibleComponent);
            addScript(entity, Vase);
            expect(game.stats.destruction.props).to.equal(1);
            expect(logs.splice(0).join()).to.include('vase on \'prop\': another script has made its entity a prop.');
        });
    });
});
