// Boots as an Editor export does: wasm modules, configure, preload, the first scene, start.
import { Application, Keyboard, WasmModule, createGraphicsDevice } from 'playcanvas';

const DEVICES = ['webgl2', 'webgpu'];
const query = new URLSearchParams(location.search);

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

function loadAmmo() {
    return finished((done) => {
        const urls = { glueUrl: 'lib/ammo.wasm.js', wasmUrl: 'lib/ammo.wasm.wasm' };
        WasmModule.setConfig('Ammo', { ...urls, errorHandler: done });
        WasmModule.getInstance('Ammo', () => done());
    });
}

async function createApp() {
    const canvas = document.getElementById('application-canvas');
    // The engine falls back to WebGL2 where there is no WebGPU. The stats line says which one runs.
    const graphicsDevice = await createGraphicsDevice(canvas, { deviceTypes: [chosen('device', DEVICES)] });
    const app = new Application(canvas, { graphicsDevice, keyboard: new Keyboard(window) });
    window.addEventListener('resize', () => app.resizeCanvas());
    return app;
}

async function start() {
    const app = await createApp();
    await loadAmmo();
    await finished(done => app.configure('config.json', done));
    await finished(done => app.preload(done));
    const scene = app.scenes.find(chosen('scene', app.scenes.list().map(({ name }) => name)));
    await finished(done => app.scenes.loadScene(scene.url, done));
    app.start();
}

start().catch((error) => {
    document.getElementById('hint').textContent = `The sample could not start. ${error.message}`;
    console.error(error);
});
