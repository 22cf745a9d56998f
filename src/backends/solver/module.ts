import { compileModule } from '../../core/wasm';
import binary from './assembly/solver?wasm';

let compiled: WebAssembly.Module | null | undefined;

/** The solver, compiled on first use. Null where WebAssembly or its SIMD is refused. */
export function solverModule(): WebAssembly.Module | null {
    if (compiled === undefined) compiled = compileModule(binary);
    return compiled;
}
