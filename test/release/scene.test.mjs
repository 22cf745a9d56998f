import { expect } from 'chai';
import * as pc from 'playcanvas';
import { EditorProject } from '../support/editor-project.mjs';
import { useGame } from '../support/game.mjs';
import { addAssets, readFixture } from './fixtures.mjs';

// Under 'Every attribute', each script has every attribute set to a value other than its default. The entities under
// 'Other choices' have the remaining values of each drop-down.
const SCENE = 'scene-0.1.0.json';
/** Attributes that have since been removed. A scene that still has them must load with nothing logged. */
const REMOVED = ['ammoGlueUrl', 'ammoWasmUrl'];

/** The value of an attribute as a scene stores it. Of a group, only the fields that `saved` has. */
function asSaved(value, saved) {
    if (value instanceof pc.Asset) return value.id;
    if (value instanceof pc.Entity) return value.getGuid();
    if (value instanceof pc.Vec3) return [value.x, value.y, value.z];
    if (value instanceof pc.Color) return [value.r, value.g, value.b, value.a];
    if (Array.isArray(value)) return value.map((entry, i) => asSaved(entry, saved?.[i]));
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.keys(saved ?? value).map(key => [key, asSaved(value[key], saved?.[key])]));
}

/** Each script of the scene file, with its entity's data and its saved attributes. */
function savedScripts() {
    return Object.values(readFixture(SCENE).entities).flatMap(entity => (
        Object.entries(entity.components.script?.scripts ?? {})
            .map(([scriptName, { attributes }]) => ({ entity, scriptName, attributes }))
    ));
}

const savedAttributesOf = name => savedScripts().find(({ entity }) => entity.name === name).attributes;

// A script logs each value that it does not accept, and `useGame` fails a test that leaves anything in the console.
describe('a scene saved with release 0.1.0', () => {
    const test = useGame({ floor: false });
    let project;
    before(async () => (project = await EditorProject.open()));

    /** Returns the scene's root, and a function that finds a script under 'Every attribute'. */
    function open(game) {
        addAssets(game.app);
        const root = project.load(game.app, readFixture(SCENE));
        game.frames(3);
        return { root, scriptOf: name => root.findByName(name).script[name] };
    }

    test('gives each script every value that was saved', (game) => {
        const { root } = open(game);
        for (const { entity, scriptName, attributes } of savedScripts()) {
            const script = root.findByGuid(entity.resource_id).script[scriptName];
            const kept = Object.fromEntries(Object.entries(attributes).filter(([name]) => !REMOVED.includes(name)));
            expect(asSaved(script, kept), entity.name).to.deep.equal(kept);
        }
    });

    test('loads in silence with the attributes that have been removed', (game, logs) => {
        open(game);
        expect(savedAttributesOf('instancedPhysicsSettings')).to.include.keys(REMOVED);
        expect(logs).to.deep.equal([]);
    });

    test('keeps a destructible\'s saved simulation, and gives \'fast\' to one that has none', (game) => {
        const { root } = open(game);
        const props = savedScripts().filter(({ scriptName }) => scriptName === 'destructibleComponent');
        for (const { entity, attributes: { simulation = 'fast' } } of props) {
            expect(root.findByGuid(entity.resource_id).script.destructibleComponent.simulation).to.equal(simulation);
        }
    });

    test('applies its budgets', (game) => {
        open(game);
        const saved = savedAttributesOf('instancedPhysicsSettings');
        const budgets = Object.entries(saved).filter(([name]) => /^max|BudgetMs$/.test(name));
        expect(game.sim.getBudgets()).to.include(Object.fromEntries(budgets));
        expect(game.sim.ammoHeapMegabytes).to.equal(saved.ammoHeapMegabytes);
    });

    test('plays with nothing logged', async (game) => {
        const { root, scriptOf } = open(game);
        const actor = scriptOf('instancedPhysicsActor');
        actor.build();
        scriptOf('meleeHitSender').beginSwing();
        scriptOf('collisionHitSender').open();
        scriptOf('projectileHitSender').launch();
        for (const prop of root.findScripts('destructibleComponent')) {
            await prop.prepare();
            expect(prop.break().destroyed).to.equal(true);
        }
        game.seconds(0.5);
        expect(actor.instanceCount).to.equal(2 * 3 * 4);
        expect(scriptOf('flockManager').agentCount).to.equal(50);
        expect(scriptOf('destructibleComponent').debris).to.have.length(5);
    });
});
