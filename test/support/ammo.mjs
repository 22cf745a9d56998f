import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
let fixedCopies = 0;

/** A new WebAssembly Ammo, whose heap grows. */
export function loadWasmAmmo() {
    return require('ammo.js/wasm')({ wasmBinary: readFileSync(require.resolve('ammo.js/ammo.wasm.wasm')) });
}

/** A new JavaScript Ammo with the fixed 64 MB heap of the build that PlayCanvas ships. */
export async function loadFixedAmmo() {
    // This Ammo's Node start-up code expects to be CommonJS.
    Object.assign(globalThis, { require, __dirname: '.' });
    const url = import.meta.resolve('sync-ammo/dist/ammo.module.js');
    const { default: ammo } = await import(`${url}?copy=${fixedCopies++}`);
    delete globalThis.require;
    delete globalThis.__dirname;
    return ammo;
}
