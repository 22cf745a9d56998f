import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { assemble } from '../../sample-project/tools/assemble.mjs';
import { slow } from '../support/slow.mjs';

/** The engine passes over an attribute that its schema lacks without a word, so a misspelt one would go unnoticed. */
function expectToFit(values, fields, assets, path) {
    for (const [name, value] of Object.entries(values)) {
        const field = fields.find(each => each.name === name), where = `${path}.${name}`;
        expect(field, where).to.be.an('object');
        for (const item of field.array ? value : [value]) {
            if (field.type === 'json') expectToFit(item, field.schema, assets, where);
            if (field.type === 'asset') expect(assets[item]?.type, where).to.equal(field.assetType);
            if (field.enum) expect(item, where).to.be.oneOf(field.enum.flatMap(Object.values));
        }
    }
}

describe('the sample\'s export', () => {
    let folder;
    const readJson = async path => JSON.parse(await readFile(join(folder, path), 'utf8'));

    before(async () => {
        folder = await mkdtemp(join(tmpdir(), 'instanced-physics-'));
        await assemble(folder);
    });

    after(() => rm(folder, { recursive: true }));

    it(slow('has every actor on \'fast\', and leaves every prop\'s debris to the default'), async () => {
        const { scenes } = await readJson('config.json');
        const entities = (await Promise.all(scenes.map(({ url }) => readJson(url))))
            .flatMap(scene => Object.values(scene.entities));
        const simulationsOf = name => new Set(entities
            .flatMap(({ components }) => components.script?.scripts[name] ?? [])
            .map(({ attributes }) => attributes.simulation));
        expect([...simulationsOf('instancedPhysicsActor')]).to.deep.equal(['fast']);
        expect([...simulationsOf('destructibleComponent')]).to.deep.equal([undefined]);
    });

    it(slow('has scenes whose script attributes fit the parsed schemas'), async () => {
        const { scenes, assets } = await readJson('config.json');
        const schemas = Object.assign({}, ...Object.values(assets).map(({ data }) => data.scripts));
        const used = new Set();
        for (const { url } of scenes) {
            for (const entity of Object.values((await readJson(url)).entities)) {
                for (const [name, { attributes }] of Object.entries(entity.components.script?.scripts ?? {})) {
                    used.add(name);
                    if (name === 'instancedPhysicsActor') {
                        const why = `${url}: ${entity.name} gets a grid unless it has "spawnMode": "manual"`;
                        expect(attributes, why).to.have.property('spawnMode');
                    }
                    const fields = Object.values(schemas[name].attributes);
                    expectToFit(attributes, fields, assets, `${url}: ${entity.name}: ${name}`);
                }
            }
        }
        expect([...used]).to.have.members(Object.keys(schemas));
    });
});
