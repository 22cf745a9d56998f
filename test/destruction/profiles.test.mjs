import { expect } from 'chai';
import * as pc from 'playcanvas';
import { addPrepared, addProp, loadedAsset, massOf, recordEvents } from '../support/destructibles.mjs';
import { useGame } from '../support/game.mjs';

describe('a profile', () => {
    const test = useGame();
    const fromJson = (game, data) => ({
        profile: 'asset',
        profileAsset: loadedAsset(game.app, 'crate.json', 'json', data)
    });

    const PRESETS = [['wood', 60, 85.6], ['stone', 300, 2400], ['glass', 10, 74.3], ['ceramic', 20, 117.6]];
    for (const [profile, health, mass] of PRESETS) {
        test(`'${profile}' decides the substance, and leaves the other attributes alone`, async (game) => {
            const prop = await addPrepared(game, { profile, debrisLifetime: 3 });
            expect([prop.health, prop.healthFraction]).to.deep.equal([health, 1]);
            prop.applyDamage(health * 0.75);
            expect(prop.healthFraction).to.equal(0.25);
            prop.break();
            expect(massOf(game, prop.debris)).to.be.closeTo(mass, 1);
            expect(game.instances.getLifetime(prop.debris[0])).to.equal(3);
        });
    }

    test('is read leniently, as people write it', async (game) => {
        loadedAsset(game.app, 'Splinters', 'material', new pc.StandardMaterial());
        const prop = await addPrepared(game, fromJson(game, {
            'version': '1', 'Preset': ' STONE ', 'max_health': ' 2.5e1', 'Mode': 'Scatter', 'maxDebrisPieces': '5',
            'persistent': 'Yes', 'multipliers': { Fire: '2' }, 'effect color': '#f80', 'fallDamage': false,
            'loot': { id: 7, count: '3' }, 'innerMaterial': 'Splinters', 'seed': null
        }));
        const events = recordEvents(prop);
        expect(prop.applyDamage(6, { type: 'fire' }).health).to.equal(13);
        expect(prop.applyDamage(9).health, 'the preset\'s threshold').to.equal(13);
        expect(prop.applyDamage(13).presentation).to.equal('scatter');
        expect(prop.debris.map(id => game.instances.getLifetime(id))).to.eql(Array(5).fill(Infinity));
        expect(events.at(-1)).to.eql(['loot', [{ id: '7', count: 3, entities: [] }]]);
    });

    test('may be text with a byte order mark, or an object from code', (game) => {
        const text = loadedAsset(game.app, 'crate.txt', 'text', '\ufeff{ "maxHealth": 7 }\r\n');
        expect(addProp(game, { profile: 'asset', profileAsset: text }).health).to.equal(7);
        expect(addProp(game, { profile: 'asset', profileAsset: { maxHealth: 9 } }).health).to.equal(9);
    });

    for (const [data, message] of [
        [{ maxHelth: 5 }, /no key 'maxHelth'.*maxHealth/],
        [{ mode: 'explode' }, /mode must be one of 'fracture', 'scatter', 'none', but is 'explode'/],
        [{ pieces: '1,000' }, /pieces must be .* but is '1,000'/],
        [{ density: '' }, /density must be .* but is ''/],
        [{ persistent: 'maybe' }, /persistent must be true or false, but is 'maybe'/],
        [{ fallDamage: { minSped: 1 } }, /no key 'fallDamage.minSped'/],
        [{ loot: [{ id: 'a', weight: 'lots' }] }, /loot\[0\].weight must be .* but is 'lots'/],
        [{ innerMaterial: 'Nothing' }, /innerMaterial must be the name or the id of a material .* 'Nothing'/],
        [{ effectColor: 'red' }, /effectColor must be .* but is 'red'/],
        [{ pieces: 5, PIECES: 6 }, /'PIECES' is given twice/],
        [{ version: 2 }, /version must be .* but is 2/]
    ]) {
        test(`names the fault in ${JSON.stringify(data)} once, and keeps the rest`, (game, logs) => {
            const properties = fromJson(game, { ...data, maxHealth: 42 });
            expect([addProp(game, properties).health, addProp(game, properties).health]).to.eql([42, 42]);
            expect(logs).to.have.length(1);
            expect(logs.pop()).to.include('crate.json').and.match(message);
        });
    }

    test('loses only the bad entries of a list', (game, logs) => {
        const prop = addProp(game, fromJson(game, {
                loot: [{ template: 'Coinn' }, { id: 'a', count: -1 }, { id: 'b', minCount: 5, maxCount: 2 }, 101],
                multipliers: { ice: 'x2', fire: 3, Fire: 9 }
            })), events = recordEvents(prop);
        expect(logs.splice(0).map(line => /loot\[\d\]\.\w+|multipliers\S*/.exec(line)[0])).to.eql(
            ['loot[0].template', 'loot[1].count', 'loot[2].maxCount', 'multipliers[0].multiplier', 'multipliers']);
        expect(prop.applyDamage(10, { type: 'fire' }).health).to.equal(70);
        prop.break();
        expect(events.at(-1)[1][0].id).to.equal('101');
    });

    test('that is no object, or is missing, says so', (game, logs) => {
        expect(addProp(game, fromJson(game, [1])).health).to.equal(100);
        expect(logs.pop()).to.include('must be a JSON object');
        expect(addProp(game, { profile: 'asset' }).health).to.equal(100);
        expect(logs.pop()).to.include('profileAsset must be set');
    });

    test('is waited for while it loads, and followed when it is reloaded', async (game) => {
        const asset = new pc.Asset('late.json', 'json');
        game.app.assets.add(asset);
        asset.loading = true;
        const prop = addProp(game, { profile: 'asset', profileAsset: asset }), prepared = prop.prepare();
        Object.assign(asset, { resource: { maxHealth: 30, pieces: 6 }, loaded: true, loading: false });
        game.app.assets.fire('load', asset);
        expect(await prepared).to.equal(true);
        expect(prop.health).to.equal(30);
        asset.resource = { maxHealth: 50, pieces: 6 };
        expect(prop.health).to.equal(50);
        prop.break();
        expect(prop.debris).to.have.length(6);
    });
});
