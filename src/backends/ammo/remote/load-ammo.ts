import { nodeModule } from '../../../threads/thread';
import type { AmmoModule } from '../types';
import type { AmmoSource } from './messages';

/** Old builds return themselves, with a `then` that is no promise's: awaiting one never ends. */
type Factory = (options: object) => { then(ready: (ammo: AmmoModule) => void, fail: (error: unknown) => void): void };

/** Loads Ammo inside a worker, as the engine does on the page. */
export function loadAmmo(source: AmmoSource, ready: (ammo: AmmoModule) => void, fail: (error: unknown) => void): void {
    const { loaded, options } = nodeModule('fs') ? loadInNode(source) : loadInBrowser(source);
    if (typeof loaded === 'function') (loaded as Factory).call({}, { ...options, onAbort: fail }).then(ready, fail);
    else if ((loaded as AmmoModule | undefined)?.btRigidBody) ready(loaded as AmmoModule);
    else fail(new Error(`${source.glueUrl} does not define Ammo`));
}

function loadInBrowser({ glueUrl, wasmUrl }: AmmoSource): { loaded: unknown; options: object } {
    const scope = globalThis as unknown as { importScripts(url: string): void; Ammo?: unknown };
    scope.importScripts(glueUrl);
    return { loaded: scope.Ammo, options: { locateFile: () => wasmUrl } };
}

/** As CommonJS, whatever the package around the file says. */
function loadInNode({ glueUrl, wasmUrl }: AmmoSource): { loaded: unknown; options: object } {
    const { readFileSync } = nodeModule<{ readFileSync(path: string | URL): Uint8Array }>('fs')!;
    const read = (url: string): Uint8Array => readFileSync(url.startsWith('file:') ? new URL(url) : url);
    const module = { exports: {} }, code = new TextDecoder().decode(read(glueUrl));
    const run = new Function('module', 'exports', 'require', '__dirname', code);
    run.call({}, module, module.exports, nodeModule, '.');
    return { loaded: module.exports, options: wasmUrl ? { wasmBinary: read(wasmUrl) } : {} };
}
