import { once } from 'node:events';
import { mkdtemp, readFile, readdir, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { expect } from 'chai';
import { publish } from '../../sample-project/tools/publish.mjs';
import { launchChromium } from './support/chromium.mjs';
import { prepareProps } from './support/sample-steps.mjs';
import { Tab } from './support/tab.mjs';

const SUB_PATH = '/someone/games/demo/';
const TYPES = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript' };

/** The least that a host may do: one folder under a sub-path, three types, and no other header. */
async function serveDumbly(folder) {
    const server = createServer(async (request, response) => {
        const { pathname } = new URL(request.url, 'http://host');
        const name = pathname.slice(SUB_PATH.length) || 'index.html';
        const body = pathname.startsWith(SUB_PATH) && await readFile(join(folder, name)).catch(() => null);
        response.writeHead(body ? 200 : 404, { 'Content-Type': TYPES[extname(name)] ?? 'application/octet-stream' });
        response.end(body || '');
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return server;
}

/** Gives the page `spied`: for each worker, its replies, and the calls that it has made into WebAssembly. */
function spyOnWorkers() {
    function spy() {
        const counts = { replies: 0, wasmCalls: 0 }, { Instance } = WebAssembly, { postMessage } = self;
        const counted = call => (...args) => (counts.wasmCalls++, call(...args));
        WebAssembly.Instance = function (...args) {
            const exported = Object.entries(new Instance(...args).exports);
            this.exports = Object.fromEntries(exported.map(([name, it]) => [name, it.call ? counted(it) : it]));
        };
        self.postMessage = (...args) => {
            counts.replies++;
            postMessage({ counts });
            postMessage(...args);
        };
    }
    const { createObjectURL } = URL;
    URL.createObjectURL = blob => createObjectURL(
        blob.type === 'text/javascript' ? new Blob([`(${spy})();`, blob], { type: blob.type }) : blob
    );
    window.spied = [];
    window.Worker = class extends Worker {
        constructor(url) {
            super(url);
            const counts = { replies: 0, wasmCalls: 0 };
            window.spied.push(counts);
            this.addEventListener('message', (event) => {
                if (!event.data?.counts) return;
                Object.assign(counts, event.data.counts);
                event.stopImmediatePropagation();
            });
        }
    };
}

/** The bundle exports nothing, so the subsystem is taken from where the plugin keeps it. */
async function connect() {
    const app = (await import('playcanvas')).AppBase.getApplication();
    const sim = Object.getOwnPropertySymbols(app).map(key => app[key]).find(value => value?.getStats);
    const playUntil = async (condition) => {
        for (let frame = 0; frame < 2000 && !condition(sim.getStats()); frame++) {
            app.update(1 / 60);
            // Yields to the event loop, which delivers the workers' replies.
            await new Promise(resolve => setTimeout(resolve, 10));
        }
        app.render();
        return { ...sim.getStats(), spied: window.spied };
    };
    return { app, sim, playUntil };
}

async function rainFifty({ app, sim, playUntil }) {
    const { shower, instancedPhysicsActor: actor } = app.root.findByName('Boxes').script;
    shower.count = 50;
    const falling = await playUntil(({ awake }) => awake === 50);
    const landed = await playUntil(({ states }) => states.stored === 50);
    return { falling, landed, heights: Array.from(actor.getHandles(), id => sim.instances.getPosition(id).y) };
}

describe('the sample, bundled again and minified, on a plain static host', () => {
    let folder, server, browser, tab, requests;

    async function open(scene) {
        await tab.goto(scene ? `?scene=${scene}` : '');
        await tab.page.locator('#loading').waitFor({ state: 'hidden' });
        tab.handle = await tab.page.evaluateHandle(connect);
    }

    before(async () => {
        await publish(folder = await mkdtemp(join(tmpdir(), 'instanced-physics-')));
        server = await serveDumbly(folder);
        browser = await launchChromium();
        tab = await Tab.open(browser, `http://127.0.0.1:${server.address().port}${SUB_PATH}`);
        await tab.page.addInitScript(spyOnWorkers);
        tab.page.on('request', request => requests.push(request.url()));
    });

    beforeEach(() => (requests = []));

    afterEach(() => {
        expect(tab.problems.splice(0), 'the console').to.deep.equal([]);
        expect(requests.filter(url => !url.startsWith(tab.siteUrl) && !/^(blob|data):/.test(url))).to.deep.equal([]);
    });

    after(async () => {
        await browser?.close();
        server?.close();
        await rm(folder, { recursive: true });
    });

    it('has one script, with neither the plugin\'s comments nor its names', async () => {
        const files = await readdir(folder, { recursive: true });
        expect(files.filter(name => /\.m?js$/.test(name) && !name.startsWith('lib'))).to.deep.equal(['start.js']);
        expect(await readFile(join(folder, 'start.js'), 'utf8')).to.not.match(/@attribute|class FlockManager/);
    });

    it('shows a bar while it loads, and says so if a file is missing', async () => {
        const held = new Promise(resolve => tab.page.route('**/keg.glb', resolve, { times: 1 }));
        // Every request for the file is refused, since the engine retries a failed load.
        const refuse = route => route.fulfill({ status: 404 });
        await tab.goto('');
        const route = await held;
        expect(await tab.page.getByRole('progressbar').evaluate(({ value }) => value)).to.be.within(0.5, 0.999);
        await tab.page.route('**/keg.glb', refuse);
        await refuse(route);
        await tab.page.getByText('The sample could not start. keg.glb did not load').waitFor();
        await tab.page.unrouteAll();
        expect(tab.problems.splice(0).join()).to.include('404');
    });

    it('fits a phone', async () => {
        const page = await browser.newPage({ viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true });
        await page.addInitScript(() => (window.requestAnimationFrame = () => 0));
        await page.goto(`${tab.siteUrl}?scene=destruction`);
        await page.locator('#loading').waitFor({ state: 'hidden' });
        expect(await page.locator('canvas').boundingBox()).to.deep.equal({ x: 0, y: 0, width: 360, height: 640 });
        for (const button of await page.locator('button:visible').all()) {
            const { x, width } = await button.boundingBox();
            expect(x).to.be.within(0, 360 - width);
        }
        expect(await page.textContent('#hint')).to.match(/tap.*pinch/);
        await page.close();
    });

    it('fractures the room in a worker', async () => {
        await open();
        expect(await tab.run(prepareProps)).to.not.include(false);
        const { destruction, spied } = await tab.run(({ playUntil }) =>
            playUntil(stats => stats.destruction.totals.fracturesAdmitted > 0));
        expect(destruction.totals.fracturesAdmitted).to.be.above(24);
        expect(spied).to.have.length(1);
        expect(spied[0].replies, 'one for each model').to.be.at.least(6);
    });

    for (const [label, thread, workers] of [['Fast', 'on the main thread', 0], ['Worker', 'in a worker', 1]]) {
        it(`runs the solver ${thread}`, async () => {
            await open('rain');
            await tab.page.getByRole('button', { name: label }).click();
            const { falling, landed, heights } = await tab.run(rainFifty);
            expect(falling).to.include({ awake: 50, heapBytes: 0 });
            expect(falling.workers.map(({ bodies }) => bodies)).to.deep.equal(Array(workers).fill(50));
            expect(landed.states.stored).to.equal(50);
            expect(Math.min(...heights)).to.be.closeTo(0.2, 0.01);
            expect(landed.spied.map(({ wasmCalls }) => wasmCalls > 100)).to.deep.equal(Array(workers).fill(true));
        });
    }

    it('steers the flock in a worker, with WebAssembly', async () => {
        await open('flock');
        const { flocks, spied } = await tab.run(({ app, playUntil }) => {
            app.root.findByName('Starlings').script.flockManager.count = 5000;
            return playUntil(() => window.spied.at(-1)?.replies > 10);
        });
        expect(flocks).to.include({ agents: 5001, workers: 1 });
        expect(spied.at(-1).replies).to.be.above(10);
        expect(spied.at(-1).wasmCalls).to.be.above(10);
    });
});
