import binary from './assembly/kernel?wasm';

/** In hex, the name and the kind of the module's import 'memory'. The next byte is that import's flags. */
const MEMORY_IMPORT = '6d656d6f727902';
const SHARED_FLAG = 2;

const modules = new Map<boolean, WebAssembly.Module | null>();

/** The SIMD kernel, compiled on first use. Null where WebAssembly or its SIMD is refused. */
export function simdModule(shared: boolean): WebAssembly.Module | null {
    if (!modules.has(shared)) modules.set(shared, compile(shared));
    return modules.get(shared)!;
}

function compile(shared: boolean): WebAssembly.Module | null {
    const bytes = Uint8Array.from(binary.match(/../g)!, pair => parseInt(pair, 16));
    // The flag is all that differs between the shared and the unshared build, so the bundle holds only one.
    if (shared) bytes[(binary.indexOf(MEMORY_IMPORT) + MEMORY_IMPORT.length) / 2] |= SHARED_FLAG;
    try {
        return new WebAssembly.Module(bytes);
    } catch {
        return null;
    }
}
