import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { expect } from 'chai';
import * as pc from 'playcanvas';
import { DestructibleComponent, InstancedPhysicsSettings } from '../../dist/instanced-physics.mjs';
import { loadFixedAmmo } from '../support/ammo.mjs';
import { addEntity, addPrepared, addProp, addScript, massOf } from '../support/destructibles.mjs';
import { hotSwap } from '../support/engine.mjs';
import { addFlock } from '../support/flocks.mjs';
import { useGame } from '../support/game.mjs';

let fixedAmmo;
const loadAmmo = () => (fixedAmmo ??= loadFixedAmmo());

describe('a preset', () => {
    const test = useGame({ loadAmmo });

    test('gives way to an attribute that is not at its default', async (game) => {
        const prop = await addPrepared(game, { profile: 'stone', pieces: 100, multipliers: [{ type: 'fire' }] });
        expect(prop.applyDamage(50, { type: 'fire' }).health).to.equal(250);
        prop.break();
        expect(prop.debris).to.have.length(100);
        expect(massOf(game, prop.debris)).to.be.closeTo(2400, 1);
    });

    test('shows in the other attributes, which can then be set to their defaults', (game) => {
        const prop = addProp(game, { profile: 'stone' });
        expect([prop.maxHealth, prop.sound, prop.multipliers.length]).to.deep.equal([300, 'stone', 2]);
        expect(prop.effectColor).to.be.instanceOf(pc.Color).and.include({ g: 0.6, a: 1 });
        prop.maxHealth = 100;
        prop.multipliers[0].multiplier = 3;
        expect(prop.applyDamage(10, { type: 'fire' }).health).to.equal(70);
        expect(addProp(game, { profile: 'stone' }).applyDamage(10, { type: 'fire' }).health).to.equal(300);
    });

    test('is replaced whole by another, in a clone too, and what the game has set stays', (game) => {
        const original = addProp(game, { profile: 'stone', friction: 0.1 }), entity = original.entity.clone();
        game.app.root.addChild(entity);
        for (const prop of [original, entity.script.destructibleComponent]) {
            prop.profile = 'glass';
            expect([prop.health, prop.damageThreshold, prop.multipliers, prop.friction]).to.eql([10, 0, [], 0.1]);
            prop.profile = 'inspector';
            expect([prop.health, prop.pieces]).to.deep.equal([100, 30]);
        }
    });

    test('survives the engine assigning a scene\'s defaults again', ({ app }) => {
        addProp({ app });
        const attributes = { profile: { type: 'string' }, maxHealth: { type: 'number' } };
        app.scripts.addSchema('destructibleComponent', { attributes });
        const entity = addEntity(app);
        if (entity.script) entity.removeComponent('script');
        entity.addComponent('script', {
            order: ['destructibleComponent'],
            scripts: { destructibleComponent: { enabled: true, attributes: { profile: 'stone', maxHealth: 100 } } }
        });
        const prop = entity.script.destructibleComponent;
        expect(prop.health).to.equal(300);
        prop.density = 600;
        app.systems.fire('initialize', app.root);
        expect([prop.maxHealth, prop.health, prop.density]).to.deep.equal([300, 300, 600]);
    });

    test('is made solid by a scene\'s thickness of 0, and left hollow by the Editor\'s default', async (game) => {
        addProp(game);
        const attributes = { profile: { type: 'string' }, thickness: { type: 'number' } };
        game.app.scripts.addSchema('destructibleComponent', { attributes });
        for (const [thickness, mass] of [[0, 600], [-1, 600 * (1 - 0.95 ** 3)]]) {
            const prop = addEntity(game.app).addComponent('script', {
                order: ['destructibleComponent'],
                scripts: { destructibleComponent: { enabled: true, attributes: { profile: 'wood', thickness } } }
            }).destructibleComponent;
            await prop.prepare();
            prop.break();
            expect(massOf(game, prop.debris)).to.be.closeTo(mass, 1);
        }
    });

    test('is in the attributes at once, and keeps what is set to the last preset\'s values', (game) => {
        const prop = addProp(game, { profile: 'stone' });
        prop.profile = 'wood';
        expect(prop.pieces).to.equal(24);
        prop.maxHealth = 300;
        expect(prop.health).to.equal(300);
    });

    test('keeps a value that equals a preset\'s or the default, in a clone and after a hot swap too', async (game) => {
        const { entity } = addProp(game, { profile: 'stone', pieces: 40, maxHealth: 100 }), clone = entity.clone();
        game.app.root.addChild(clone);
        class Reloaded extends DestructibleComponent {
            static scriptName = 'destructibleComponent';
        }
        const check = ({ script: { destructibleComponent: prop } }) => {
            prop.profile = 'glass';
            expect([prop.health, prop.density]).to.deep.equal([100, 2500]);
            prop.profile = 'stone';
            expect([prop.health, prop.density, prop.pieces]).to.deep.equal([100, 2400, 40]);
        };
        [entity, clone].forEach(check);
        hotSwap(game.app, Reloaded);
        await setTimeout(5);
        expect(entity.script.destructibleComponent).to.be.instanceOf(Reloaded);
        check(entity);
    });

    test('takes its own entries out of a list that the game has changed, and leaves a changed colour', (game) => {
        const prop = addProp(game, { profile: 'stone' });
        prop.multipliers.push({ type: 'ice', multiplier: 3 });
        prop.effectColor.r = 0;
        prop.profile = 'wood';
        expect(prop.multipliers).to.deep.equal([{ type: 'ice', multiplier: 3 }, { type: 'fire', multiplier: 2 }]);
        expect(prop.effectColor).to.include({ r: 0, g: 0.6 });
    });

    test('gives way to the fields of a subclass', (game) => {
        class Vase extends DestructibleComponent {
            static scriptName = 'vase';
            profile = 'ceramic';
            pieces = 30;
        }
        const vase = addScript(addEntity(game.app), Vase);
        expect([vase.health, vase.pieces]).to.deep.equal([20, 30]);
        vase.profile = 'glass';
        expect([vase.maxHealth, vase.pieces]).to.deep.equal([10, 30]);
    });

    test('of a flock keeps what is set to the last preset\'s values', (game) => {
        const flock = addFlock(game.app, { preset: 'starlings', count: 1, workers: 0, size: 0.3 });
        flock.preset = 'fish';
        flock.maxSpeed = 14;
        game.frames();
        flock.preset = 'insects';
        expect(flock).to.include({ maxSpeed: 14, minSpeed: 1, size: 0.3 });
    });

    test('of the settings script shows in its attributes, which can be set to their defaults', (game) => {
        const settings = addScript(addEntity(game.app), InstancedPhysicsSettings, { preset: 'mobile' });
        expect(settings).to.include({ maxBodies: 4096, frameBudgetMs: 4 });
        settings.frameBudgetMs = 0;
        settings.preset = 'desktop';
        game.frames();
        expect(game.sim.getBudgets()).to.include({ maxBodies: 16384, frameBudgetMs: 0, maxSettledDebris: 160 });
    });

    test('of a JSON profile gives way too, and the profile\'s own keys do not', (game) => {
        const profileAsset = { preset: 'stone', damageThreshold: 1 };
        const prop = addProp(game, { profile: 'asset', profileAsset, maxHealth: 40, damageThreshold: 20 });
        expect([prop.applyDamage(5).health, prop.density]).to.deep.equal([35, 2400]);
    });

    test('of the settings script gives way to a budget that is not at its default', (game) => {
        addScript(addEntity(game.app), InstancedPhysicsSettings, { preset: 'mobile', maxBodies: 100 });
        expect(game.sim.getBudgets()).to.include({ maxBodies: 100, frameBudgetMs: 4 });
    });
});

describe('a JSON profile that fails to load', () => {
    const test = useGame({ loadAmmo });
    const FILES = { '/comma.json': '{ "maxHealth": 5, }', '/comment.json': '{ // Oak\n "maxHealth": 5 }' };
    let server, requests;

    before(async () => {
        server = createServer(({ url }, response) => {
            requests++;
            response.writeHead(url in FILES ? 200 : 404, { connection: 'close' }).end(FILES[url]);
        });
        await once(server.listen(0, '127.0.0.1'), 'listening');
    });
    after(() => server.close());

    /** Adds two props whose profile has failed in the preload. Returns their messages. */
    async function messagesFor(game, logs, path) {
        const url = `http://127.0.0.1:${server.address().port}${path}`;
        const profileAsset = Object.assign(new pc.Asset('Oak', 'json', { url }), { loaded: true });
        game.app.assets.add(profileAsset);
        requests = 0;
        for (let i = 0; i < 2; i++) expect(addProp(game, { profile: 'asset', profileAsset }).health).to.equal(100);
        game.frames(2);
        for (let waits = 0; logs.length < 2 && waits < 500; waits++) await setTimeout(10);
        expect([logs.length, requests]).to.deep.equal([2, 1]);
        return logs.splice(0);
    }

    for (const [path, text] of Object.entries(FILES)) {
        test(`gives the parser's reason for ${path}`, async (game, logs) => {
            const reason = await new Promise(resolve => resolve(JSON.parse(text))).catch(({ message }) => message);
            for (const message of await messagesFor(game, logs, path)) {
                expect(message).to.include(`profileAsset 'Oak' failed to load. ${reason}`);
            }
        });
    }

    test('gives the server\'s answer for a file that is missing', async (game, logs) => {
        expect((await messagesFor(game, logs, '/none.json'))[0]).to.include('404');
    });
});
