// The table does not import the kernel's binary itself, so a game that never needs the kernel compiles nothing.
import { compileModule } from '../../../core/wasm';
import type { InstanceTable } from '../table';
import binary from './assembly/kernel?wasm';

let module: WebAssembly.Module | null | undefined;

/**
 * Gives a table the pose kernel, unless it has it. Like growth, this replaces the table's arrays. Returns false where
 * WebAssembly, its SIMD or the memory is refused, and the table then works as before.
 */
export function installPoseKernel(table: InstanceTable): boolean {
    if (module === undefined) module = compileModule(binary);
    if (module && !table.kernel) table.useKernel(module);
    return table.kernel !== null;
}
