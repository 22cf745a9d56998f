import { expect } from 'chai';
import * as pc from 'playcanvas';
import * as bundle from '../../dist/instanced-physics.mjs';
import { readAttributes } from '../../tools/attributes.mjs';
import { addEntity, addScript } from '../support/destructibles.mjs';
import { useGame } from '../support/game.mjs';
import { slow } from '../support/slow.mjs';

/** The decimals to which the Editor rounds a slider that has no `@precision`. */
const EDITOR_PRECISION = 2;

/** What each script needs for its sliders to count, at little cost. */
const SETUPS = {
    destructibleComponent: { pieces: 2, physics: 'simulated', fallDamage: { enabled: true } },
    flockManager: { count: 5, workers: 0 },
    instancedPhysicsActor: { spawnMode: 'grid', grid: { rows: 1, columns: 1 }, lifetime: { enabled: true } },
    instancedPhysicsSettings: { preset: 'custom' }
};

/** Both ends of a slider and their neighbours, as the Editor stores them. */
function valuesOf({ min, max, precision = EDITOR_PRECISION }) {
    const notch = 10 ** -precision;
    return [min, min + notch, max - notch, max].map(value => Number(value.toFixed(precision)));
}

/** The properties of a setup, with one attribute, or one field of a group or of a list's entry, changed. */
function withValue(setup, name, value) {
    const [, key, isList, field] = name.match(/^(\w+)(\[\])?\.?(.*)/);
    if (!field) return { ...setup, [key]: value };
    const entry = key === 'loot' ? { template: new pc.Entity() } : {};
    return { ...setup, [key]: isList ? [{ ...entry, [field]: value }] : { ...setup[key], [field]: value } };
}

describe(slow('a slider in the Editor'), () => {
    const test = useGame();
    let attributes;
    before(async () => (attributes = await readAttributes()));

    for (const Type of Object.values(bundle).filter(each => each.scriptName)) {
        const sliders = () => attributes[Type.scriptName].filter(({ max }) => max !== undefined);

        test(`of ${Type.scriptName} gives no value that is rejected`, (game, logs) => {
            const components = Type === bundle.CollisionHitSender ? { collision: {}, rigidbody: {} } : {};
            expect(sliders()).to.not.have.length(0);
            for (const slider of sliders()) {
                for (const value of valuesOf(slider)) {
                    const properties = withValue(SETUPS[Type.scriptName] ?? {}, slider.name, value);
                    const entity = addEntity(game.app, { components }), script = addScript(entity, Type, properties);
                    script.beginSwing?.();
                    entity.destroy();
                }
            }
            expect(logs.splice(0)).to.deep.equal([]);
        });

        it(`of ${Type.scriptName} can show its default and both ends of its range`, () => {
            const isRounded = ({ min, max, default: value, precision = EDITOR_PRECISION }) =>
                [min, max, value].some(each => Number(each.toFixed(precision)) !== each);
            expect(sliders().filter(isRounded).map(({ name }) => name)).to.deep.equal([]);
        });
    }
});
