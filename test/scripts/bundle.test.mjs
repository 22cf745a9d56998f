import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import * as pc from 'playcanvas';
import * as bundle from '../../dist/instanced-physics.mjs';
import { ActorConfig, InstanceTransform } from '../../src/app/actor/config.ts';
import { FlockConfig } from '../../src/flock/config.ts';
import { DamageMultiplier } from '../../src/destruction/profiles/profile.ts';
import { LootEntry, PropConfig } from '../../src/destruction/profiles/config.ts';
import { FlockLod } from '../../src/flock/config.ts';
import { parseBundle } from '../../tools/parse-bundle.mjs';
import { useGame } from '../support/game.mjs';

const PATH = fileURLToPath(new URL('../../dist/instanced-physics.mjs', import.meta.url));
const SCRIPTS = Object.values(bundle).filter(each => each.scriptName);
const ENTRIES = { transforms: InstanceTransform, multipliers: DamageMultiplier, loot: LootEntry, lods: FlockLod };
/** Its default of -1 leaves it to the preset, whose value it then reads as. A slider would offer the gap up to 0. */
const LEFT_TO_PRESET = 'destructibleComponent.thickness';
const UNITS =
    /metres|seconds|degrees|kilograms|pascals|count|fraction|factor|coefficient|bits|bytes|impacts|points|seed|number/;

/** Every attribute and every field of a group, with the value that a new script has for it. */
function fieldsOf(attributes, values) {
    return attributes.flatMap((attribute) => {
        const value = values[attribute.name], self = { attribute, value, siblings: attributes };
        if (!attribute.schema) return [self];
        return [self, ...fieldsOf(attribute.schema, attribute.array ? new ENTRIES[attribute.name]() : value)];
    });
}

describe('the bundle', () => {
    const test = useGame();
    let parsed;
    before(async () => (parsed = await parseBundle()));

    function forEachField(game, check) {
        for (const Type of SCRIPTS) {
            const entity = new pc.Entity('host', game.app);
            const script = entity.addComponent('script').create(Type);
            const fields = fieldsOf(Object.values(parsed.scripts[Type.scriptName].attributes), script);
            expect(fields.length).to.be.above(5);
            for (const field of fields) check(field, `${Type.scriptName}.${field.attribute.name}`, Type);
        }
    }

    it('imports only playcanvas, and exports only what games use', () => {
        const source = readFileSync(PATH, 'utf8');
        expect([...source.matchAll(/^import .* from ['"](.*)['"]/gm)].map(match => match[1])).to.deep.equal([
            'playcanvas'
        ]);
        expect(source).to.not.match(/import\.meta|\brequire\(/);
        expect(Object.keys(bundle)).to.have.members([
            'CollisionHitSender',
            'DestructibleComponent',
            'FlockManager',
            'InstancedPhysicsActor',
            'InstancedPhysicsOverlay',
            'InstancedPhysicsSettings',
            'InstancedPhysicsSubsystem',
            'MeleeHitSender',
            'ProjectileHitSender',
            'fractureGeometry'
        ]);
    });

    it('parses in the Editor with no errors', () => {
        expect(parsed.errors).to.deep.equal([]);
        expect(Object.keys(parsed.scripts)).to.have.members(SCRIPTS.map(({ scriptName }) => scriptName));
        expect(parsed.scripts.destructibleComponent.attributesOrder).to.have.members(Object.keys(new PropConfig()));
        expect(Object.keys(parsed.scripts.flockManager.attributes)).to.have.members(Object.keys(new FlockConfig()));
        expect(Object.keys(parsed.scripts.instancedPhysicsActor.attributes)).to.have.members(
            Object.keys(new ActorConfig())
        );
    });

    test('has the same defaults in the Editor as at run time', (game) => {
        forEachField(game, ({ attribute, value }, name) => {
            if (attribute.array) expect([value, attribute.default ?? []], name).to.deep.equal([[], []]);
            else if (name === LEFT_TO_PRESET) expect([attribute.default, value], name).to.deep.equal([-1, 0]);
            else if (!attribute.schema) {
                expect(attribute.default ?? null, name).to.deep.equal(value?.toArray?.() ?? value);
            }
        });
        // A wrong attribute, and a pool with no actor, fall back on this second list of defaults.
        const actor = game.addActor(), defaults = new ActorConfig();
        const own = Object.fromEntries(Object.keys(defaults).map(key => [key, actor[key]]));
        expect(JSON.stringify(own)).to.equal(JSON.stringify(defaults));
        const prop = new pc.Entity('prop', game.app).addComponent('script').create(bundle.DestructibleComponent);
        for (const [key, value] of Object.entries(new PropConfig())) {
            expect({ value: prop[key] }, key).to.containSubset({ value });
        }
    });

    test('offers in each drop-down exactly the values that the runtime accepts', (game, logs) => {
        for (const Type of SCRIPTS) {
            for (const outer of Object.values(parsed.scripts[Type.scriptName].attributes)) {
                for (const field of (outer.schema ?? [outer]).filter(each => each.enum)) {
                    const entity = new pc.Entity('host', game.app);
                    game.app.root.addChild(entity);
                    const properties = { [outer.name]: outer.schema ? { [field.name]: '?' } : '?' };
                    entity.addComponent('script').create(Type, { properties });
                    const offered = field.enum.map(entry => `'${Object.values(entry)[0]}'`).join(', ');
                    expect(logs.splice(0).join()).to.include(`${field.name} must be one of ${offered}, but`);
                }
            }
        }
    });

    test('gives every attribute a tooltip, every number a unit and a range, and sound conditions', (game) => {
        forEachField(game, ({ attribute, siblings }, name) => {
            expect(attribute.description, name).to.match(/^[A-Z].*\.$/s);
            if (attribute.type === 'number' || attribute.type === 'vec3') {
                expect(attribute.description, name).to.match(UNITS);
            }
            if (attribute.type === 'number' && name !== LEFT_TO_PRESET) {
                expect(attribute.default, name).to.be.within(attribute.min, attribute.max);
            }
            const mentioned = attribute.visibleif?.replace(/['"].*?['"]|\.length/g, '').match(/[a-z]\w*/gi) ?? [];
            expect(
                siblings.map(each => each.name),
                name
            ).to.include.members(mentioned);
        });
    });
});
