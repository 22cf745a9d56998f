import binary from './assembly/kernel?wasm';

/** In the import of the memory: its name, its kind, and then flags, of which this one says that it is shared. */
const MEMORY_IMPORT = 'memory\x02';
const SHARED = 2;

const modules = new Map<boolean, WebAssembly.Module | null>();

/** The SIMD kernel, compiled on first use. Null where WebAssembly or its SIMD is refused. */
export function simdModule(shared: boolean): WebAssembly.Module | null {
    if (!modules.has(shared)) modules.set(shared, compile(shared));
    return modules.get(shared)!;
}

function compile(shared: boolean): WebAssembly.Module | null {
    const text = atob(binary), bytes = Uint8Array.from(text, letter => letter.charCodeAt(0));
    // That flag is all that differs between the two builds, so the bundle holds only one.
    if (shared) bytes[text.indexOf(MEMORY_IMPORT) + MEMORY_IMPORT.length] |= SHARED;
    try {
        return new WebAssembly.Module(bytes);
    } catch {
        return null;
    }
}
