import { compileModule, decodeBinary } from '../../core/wasm';
import binary from './assembly/kernel?wasm';

/** The name and the kind of the module's import of its memory. The memory's flags come next. */
const MEMORY_IMPORT = 'memory\x02';
const SHARED_FLAG = 2;

const modules = new Map<boolean, WebAssembly.Module | null>();

/** The kernel, compiled on first use. Null where WebAssembly or its SIMD is refused. */
export function kernelModule(shared: boolean): WebAssembly.Module | null {
    if (!modules.has(shared)) modules.set(shared, compileModule(shared ? withSharedMemory() : binary));
    return modules.get(shared)!;
}

/** One flag is all that differs between the shared and the unshared build, so the bundle holds only one. */
function withSharedMemory(): Uint8Array<ArrayBuffer> {
    const bytes = decodeBinary(binary);
    bytes[new TextDecoder('latin1').decode(bytes).indexOf(MEMORY_IMPORT) + MEMORY_IMPORT.length] |= SHARED_FLAG;
    return bytes;
}
