import { compileModule } from '../../core/wasm';
import binary from './assembly/kernel?wasm';

/** In hex, the name, the kind and the flags of the module's import 'memory', for each kind of memory. */
const UNSHARED_IMPORT = '6d656d6f72790201';
const SHARED_IMPORT = '6d656d6f72790203';

const modules = new Map<boolean, WebAssembly.Module | null>();

/** The SIMD kernel, compiled on first use. Null where WebAssembly or its SIMD is refused. */
export function simdModule(shared: boolean): WebAssembly.Module | null {
    if (!modules.has(shared)) {
        // One flag is all that differs between the shared and the unshared build, so the bundle holds only one.
        modules.set(shared, compileModule(shared ? binary.replace(UNSHARED_IMPORT, SHARED_IMPORT) : binary));
    }
    return modules.get(shared)!;
}
