import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { expect } from 'chai';
import { build } from 'esbuild';
import { launchChromium } from '../browser/support/chromium.mjs';
import { Tab } from '../browser/support/tab.mjs';
import { blocksOf } from '../docs/pages.mjs';
import { LATEST, install, tarball } from './support.mjs';

const PACKAGES = [
    '@playcanvas/react@0.11.5', 'dedent@1.7.2', 'react@19.3.1', 'react-dom@19.3.1', 'scheduler@0.28.0',
    'sync-ammo@0.1.2', `playcanvas@${LATEST}`
];

/** Nothing listens here: the page's requests are answered before they leave the browser. */
const SITE = 'http://localhost/';
const PAGE = '<!doctype html><link rel="icon" href="data:,"><script type="module" src="stdin.js"></script><body>';

/** What a test needs to look at a game. React makes apps of its own too, which have no canvas in the page. */
const CONNECT = `
    import { AppBase } from 'playcanvas';
    import { InstancedPhysicsSubsystem } from 'playcanvas-instanced-physics';
    export async function connect() {
        const pause = () => new Promise(resolve => setTimeout(resolve, 5));
        const find = () => Object.values(AppBase._applications).find(app => app?.root.findComponent('script'));
        while (!find()) await pause();
        const app = find();
        const play = async (seconds) => {
            for (let i = 0; i < seconds * 10; i++) await pause(app.update(0.1));
        };
        return { app, play, sim: InstancedPhysicsSubsystem.get(app), named: name => app.root.findByName(name) };
    }`;

describe('a minified game on @playcanvas/react', () => {
    let folder, browser;
    before(async () => {
        folder = install('react', tarball, ...PACKAGES);
        browser = await launchChromium();
    });
    after(() => browser?.close());

    /** Opens a game, and lets Ammo arrive after a second of it, as on a slow network. */
    async function open(source) {
        const { outputFiles } = await build({
            stdin: { contents: source + CONNECT, loader: 'jsx', resolveDir: folder },
            bundle: true, minify: true, splitting: true, format: 'esm', jsx: 'automatic', outdir: folder,
            external: ['fs', 'path', 'node:*'], write: false, logLevel: 'error'
        });
        const tab = await Tab.open(browser, SITE), { page } = tab;
        const ammoRequest = new Promise(resolve => page.route(`${SITE}ammo*`, resolve));
        const serve = route => route.fulfill({
            contentType: 'text/javascript',
            body: outputFiles.find(({ path }) => route.request().url() === SITE + basename(path)).text
        });
        await page.route(SITE, route => route.fulfill({ contentType: 'text/html', body: PAGE }));
        await page.route(/\/(stdin|chunk)[^/]*$/, serve);
        tab.begin('webgl2', 'react');
        await tab.goto('');
        await tab.connect('/stdin.js');
        await tab.run(async ({ app, play }) => {
            await play(1);
            // A frame may come between Ammo's arrival and the render in which React adds the game's bodies.
            const { rigidbody } = app.systems, { onLibraryLoaded } = rigidbody;
            rigidbody.onLibraryLoaded = () => {
                onLibraryLoaded.call(rigidbody);
                app.update(0.1);
            };
        });
        await serve(await ammoRequest);
        await tab.run(async ({ app }) => {
            while (!app.systems.rigidbody.dynamicsWorld) await new Promise(resolve => setTimeout(resolve, 5));
            await new Promise(resolve => setTimeout(resolve, 50));
        });
        return tab;
    }

    it('runs the example in docs/getting-started.md, whose crate falls and shatters on the floor', async () => {
        const { code } = blocksOf('docs/getting-started.md').find(({ language }) => language === 'jsx');
        const tab = await open(`${code}
            import { createRoot } from 'react-dom/client';
            createRoot(document.body).render(<Game />);`);
        const { state, heights } = await tab.run(async ({ app, sim, play }) => {
            const prop = app.root.findComponent('script').destructibleComponent;
            await prop.prepare();
            await play(3);
            return { state: prop.state, heights: prop.debris.map(id => sim.instances.getPosition(id).y) };
        });
        expect([state, heights.length]).to.deep.equal(['destroyed', 30]);
        for (const height of heights) expect(height).to.be.within(0, 1);
        expect(tab.problems).to.deep.equal([]);
    });

    describe('that has every script', () => {
        let tab;
        before(async () => (tab = await open(readFileSync(new URL('react/game.jsx', import.meta.url), 'utf8'))));
        afterEach(() => expect(tab.problems, 'the console').to.deep.equal([]));

        it('gives props and instances their bodies, and keeps the game\'s own', async () => {
            const seen = await tab.run(async ({ sim, play, named }) => {
                await play(6);
                const { instancedPhysicsActor: actor } = named('boxes').script, { rigidbody } = named('barrel');
                const places = [
                    named('crate').getPosition(), named('barrel').getPosition(),
                    ...actor.getHandles().map(id => sim.instances.getPosition(id))
                ];
                return {
                    heights: places.map(({ y }) => Math.round(y * 10) / 10),
                    barrel: [rigidbody.type, rigidbody.mass],
                    vase: [named('vase').script.vase.state, named('vase').tags.list()],
                    isMinified: actor.constructor.name.length < 5
                };
            });
            expect(seen).to.deep.equal({
                heights: [0.5, 1, 0.5, 0.5, 0.5, 0.5], barrel: ['dynamic', 7], vase: ['destroyed', ['fragile']],
                isMinified: true
            });
        });

        it('carries on through a render that gives the scripts their props again', async () => {
            const [before, after] = await tab.run(async ({ play, named }) => {
                const read = () => [
                    named('boxes').script.instancedPhysicsActor.getHandles(),
                    named('birds').script.flockManager.getAgents(),
                    named('barrel').script.destructibleComponent.health,
                    named('vase').script.vase.state
                ];
                named('barrel').script.destructibleComponent.applyDamage(10);
                named('birds').script.flockManager.removeAgent(3);
                const first = read();
                window.show({});
                await play(0.2);
                return [first, read()];
            });
            expect(after).to.deep.equal(before);
        });

        it('destroys each script that is unmounted, and starts it afresh when it is mounted again', async () => {
            const showScripts = hasScripts => tab.run(async ({ app, sim, play }, props) => {
                window.show(props);
                await play(0.2);
                const { destruction, flocks } = sim.getStats();
                return {
                    scripts: app.root.findComponents('script').flatMap(({ scripts }) => scripts).length,
                    props: destruction.props, agents: flocks.agents, hasBudgets: sim.getBudgets().maxBodies === 99
                };
            }, { hasScripts });
            expect(await showScripts(false)).to.deep.equal({ scripts: 0, props: 0, agents: 0, hasBudgets: false });
            expect(await showScripts(true)).to.deep.equal({ scripts: 10, props: 3, agents: 20, hasBudgets: true });
        });

        it('leaves nothing in the page when the app is unmounted', async () => {
            expect(await tab.run(() => window.show(null) ?? document.body.innerHTML)).to.equal('');
        });
    });
});
