import { expect } from 'chai';
import { EditorProject } from '../support/editor-project.mjs';

const ACTOR = 'instancedPhysicsActor', PROP = 'destructibleComponent', FLOCK = 'flockManager';

describe('the inspector', () => {
    let project;
    before(async () => (project = await EditorProject.open()));

    /** The attributes that it shows, from the top, once some have been changed. */
    function shown(name, changes) {
        const values = project.script(name, changes).scripts[name].attributes;
        const holds = condition => new Function(`{ ${Object.keys(values)} }`, `return ${condition}`)(values);
        const { attributes, attributesOrder } = project.schemas[name];
        return attributesOrder.filter(key => holds(attributes[key].visibleif ?? true));
    }

    it('starts each script with what most games set', () => {
        expect(shown(ACTOR).slice(0, 6)).to.eql(
            ['meshSource', 'includeChildren', 'simulation', 'spawnMode', 'grid', 'shape']);
        expect(shown(PROP).slice(0, 6)).to.eql(['profile', 'maxHealth', 'physics', 'mode', 'breakage', 'pieces']);
        expect(['meleeHitSender', 'projectileHitSender', 'collisionHitSender'].map(name => shown(name)[0])).to.eql(
            ['damage', 'damage', 'damagePerUnit']);
    });

    /** A script, some changes, and the attributes that those show and hide. */
    const CASES = [
        [ACTOR, {}, ['grid', 'ccd'], ['transforms', 'workerGroup', 'kinematic']],
        [ACTOR, { transforms: [{}] }, ['transforms'], ['grid']],
        [ACTOR, { spawnMode: 'manual' }, ['transforms'], ['grid']],
        [ACTOR, { spawnMode: 'grid', transforms: [{}] }, ['grid'], ['transforms']],
        [ACTOR, { simulation: 'worker' }, ['workerGroup'], ['ccd']],
        [PROP, {}, ['sound', 'effectColor'], ['strength', 'anchors', 'lootRolls', 'lootSeed']],
        [PROP, { loot: [{}] }, ['lootRolls', 'lootSeed'], []],
        [PROP, { breakage: 'partial' }, ['strength', 'anchors'], []],
        // Such a prop logs that it breaks whole, so the attribute to blame must be within reach.
        [PROP, { breakage: 'partial', mode: 'scatter' }, ['breakage'], ['strength', 'anchors', 'pieces']],
        [PROP, { volume: 0, damagedBelow: 0 }, [], ['sound', 'hitSound', 'damagedMaterial', 'damagedEntity']],
        [PROP, { hitEffect: 1, breakEffect: 2 }, [], ['effectColor']],
        [FLOCK, {}, ['beatAngle', 'beatRate'], ['targetWeight', 'predatorRadius', 'predatorWeight']],
        [FLOCK, { targets: [1], predators: [2] }, ['targetWeight', 'predatorRadius', 'predatorWeight'], []],
        [FLOCK, { renderAsset: 1 }, ['forwardAxis'], ['creature', 'beatAngle', 'beatRate']],
        [FLOCK, { renderAsset: 1, beatStyle: 'wings' }, ['beatAngle', 'beatRate'], []]
    ];
    for (const [name, changes, visible, hidden] of CASES) {
        it(`shows what applies to ${name} with ${JSON.stringify(changes)}`, () => {
            const names = shown(name, changes);
            expect([...visible, ...hidden].filter(key => names.includes(key))).to.eql(visible);
        });
    }
});
