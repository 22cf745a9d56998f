// Boots as an Editor export does: wasm modules, configure, preload, the first scene, start.
import { Application, Keyboard, Script, WasmModule, createGraphicsDevice, registerScript } from 'playcanvas';

const DEVICES = ['webgl2', 'webgpu'];
/** A phone's full density costs more than it shows. */
const MAX_PIXEL_RATIO = 2;
/** Ammo's share of the loading bar. */
const AMMO_SHARE = 0.6;

const query = new URLSearchParams(location.search);
const bar = document.querySelector('#loading progress');

/** Turns one of the engine's calls that end in `callback(error)` into a promise. */
function finished(call) {
    return new Promise((resolve, reject) => call(error => (error ? reject(new Error(error)) : resolve())));
}

/** The first choice is the default. */
function chosen(parameter, choices) {
    const value = query.get(parameter) ?? choices[0];
    if (!choices.includes(value)) throw new Error(`?${parameter}= must be one of ${choices.join(', ')}.`);
    return value;
}

/** Returns a URL that has the file under the type that WebAssembly needs, which many hosts do not give it. */
async function downloadWasm(url, onProgress) {
    const response = await fetch(url), chunks = [];
    if (!response.ok) throw new Error(`${url} is missing.`);
    const reader = response.body.getReader(), size = Number(response.headers.get('Content-Length')) || Infinity;
    for (let received = 0, read; !(read = await reader.read()).done;) {
        chunks.push(read.value);
        onProgress(Math.min((received += read.value.length) / size, 1));
    }
    return URL.createObjectURL(new Blob(chunks, { type: 'application/wasm' }));
}

async function loadAmmo() {
    const wasmUrl = await downloadWasm('lib/ammo.wasm.wasm', share => (bar.value = share * AMMO_SHARE));
    await finished((done) => {
        WasmModule.setConfig('Ammo', { glueUrl: 'lib/ammo.wasm.js', wasmUrl, errorHandler: done });
        WasmModule.getInstance('Ammo', () => done());
    });
}

async function createApp() {
    const canvas = document.getElementById('application-canvas');
    // The engine falls back to WebGL2 where there is no WebGPU. The stats line says which one runs.
    const graphicsDevice = await createGraphicsDevice(canvas, { deviceTypes: [chosen('device', DEVICES)] });
    graphicsDevice.maxPixelRatio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const app = new Application(canvas, { graphicsDevice, keyboard: new Keyboard(window) });
    window.addEventListener('resize', () => app.resizeCanvas());
    return app;
}

/** What the engine does for a script asset that it loads by itself. */
function registerBundled(app, modules) {
    for (const [id, module] of Object.entries(modules)) {
        for (const type of Object.values(module).filter(({ prototype }) => prototype instanceof Script)) {
            registerScript(type, type.scriptName, app);
            app.scripts.addSchema(type.scriptName, app.assets.get(id).data.scripts[type.scriptName]);
        }
    }
}

/** The engine's preload passes over an asset that fails. */
function preload(app) {
    app.on('preload:progress', share => (bar.value = AMMO_SHARE + share * (1 - AMMO_SHARE)));
    return finished((done) => {
        app.assets.once('error', (error, asset) => done(`${asset.name} did not load: ${error}`));
        app.preload(done);
    });
}

async function start(modules) {
    const app = await createApp();
    await loadAmmo();
    await finished(done => app.configure('config.json', done));
    const scene = app.scenes.find(chosen('scene', app.scenes.list().map(({ name }) => name)));
    registerBundled(app, modules);
    await preload(app);
    await finished(done => app.scenes.loadScene(scene.url, done));
    app.start();
}

/** `modules` are the script assets that were bundled with this file, by their ids. */
export async function boot(modules = {}) {
    document.getElementById('options').open = matchMedia('(width >= 900px)').matches;
    try {
        await start(modules);
        document.getElementById('loading').hidden = true;
    } catch (error) {
        bar.hidden = true;
        document.getElementById('loading-text').textContent = `The sample could not start. ${error.message}`;
        console.error(error);
    }
}
