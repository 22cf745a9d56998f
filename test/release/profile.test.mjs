import { expect } from 'chai';
import * as pc from 'playcanvas';
import { controlOf } from '../support/controls.mjs';
import { addPrepared, addProp, massOf, recordEvents } from '../support/destructibles.mjs';
import { useGame } from '../support/game.mjs';
import { addAssets, readFixture } from './fixtures.mjs';

/** Every value that version 1 allows for each key that is a choice. */
const CHOICES = {
    preset: ['wood', 'stone', 'glass', 'ceramic'],
    physics: ['auto', 'static', 'simulated', 'none'],
    mode: ['fracture', 'scatter', 'none'],
    pieceDensity: ['low', 'medium', 'high'],
    pattern: ['uniform', 'splinter', 'pane'],
    simulation: ['shared', 'worker'],
    sound: ['none', 'wood', 'stone', 'glass', 'ceramic']
};

/** The settings that a prop runs with. A profile leaves the script's attributes alone, so no public call has them. */
const configOf = prop => controlOf(prop).running.config;

/** A setting as a profile writes it: an asset by name or by id, and of a record only the fields that `written` has. */
function asWritten(value, written) {
    if (value instanceof pc.Asset) return typeof written === 'number' ? value.id : value.name;
    if (Array.isArray(value)) return value.map((entry, i) => asWritten(entry, written?.[i]));
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.keys(written ?? value).map(key => [key, asWritten(value[key], written?.[key])]));
}

// A prop logs each key that it does not accept, and `useGame` fails a test that leaves anything in the console.
describe('a version 1 profile that sets every key', () => {
    const test = useGame();

    function useProfile({ app }) {
        addAssets(app);
        return { profile: 'asset', profileAsset: app.assets.find('Profile') };
    }

    test('gives the prop every value that was written', (game) => {
        const { version, preset, ...written } = readFixture('profile-1.json');
        expect([version, preset]).to.deep.equal([1, 'glass']);
        const expected = {
            ...written,
            // The profile writes these two in short forms.
            effectColor: { r: 0.2, g: 0.4, b: 0.8 },
            loot: [written.loot[0], { id: 'nail', minCount: 6, maxCount: 6 }]
        };
        expect(asWritten(configOf(addProp(game, useProfile(game))), expected)).to.deep.equal(expected);
    });

    test('decides how the prop takes damage and breaks', async (game) => {
        const prop = await addPrepared(game, useProfile(game));
        const events = recordEvents(prop);
        expect(prop.applyDamage(7).health, 'below the threshold').to.equal(400);
        expect(prop.applyDamage(70, { type: 'ice' }).health).to.equal(190);
        expect(prop.state).to.equal('damaged');
        expect(prop.applyDamage(190).presentation).to.equal('scatter');
        game.frames(3);
        expect(prop.debris.map(id => game.instances.getLifetime(id))).to.deep.equal(Array(5).fill(Infinity));
        expect(massOf(game, prop.debris)).to.be.closeTo(40, 1e-3);
        expect(events.at(-1)[0]).to.equal('loot');
    });

    test('may have any other value of each choice', (game) => {
        for (const [key, values] of Object.entries(CHOICES)) {
            for (const value of values) {
                const prop = addProp(game, { profile: 'asset', profileAsset: { version: 1, [key]: value } });
                expect(configOf(prop)[key === 'preset' ? 'sound' : key], key).to.equal(value);
                prop.entity.destroy();
            }
        }
    });
});
