import { WasmModule } from 'playcanvas';
import type { AmmoSource } from './messages';

/**
 * Where a worker can load Ammo from: where the game says, or where the engine loaded the page's. The URLs are made
 * absolute, since a worker that starts from inlined source has no address of its own. Null if nothing says.
 */
export function findAmmoSource(given: AmmoSource | null): AmmoSource | null {
    const config = WasmModule.getConfig('Ammo') as
        { glueUrl?: string; wasmUrl?: string; fallbackUrl?: string } | undefined;
    const usesWasm = !!config?.glueUrl && !!config.wasmUrl && typeof WebAssembly === 'object';
    const { glueUrl, wasmUrl } = given ?? (usesWasm ? config : { glueUrl: config?.fallbackUrl, wasmUrl: undefined });
    const base = globalThis.document?.baseURI;
    const absolute = (url: string): string => (base ? new URL(url, base).href : url);
    return glueUrl ? { glueUrl: absolute(glueUrl), wasmUrl: wasmUrl && absolute(wasmUrl) } : null;
}
