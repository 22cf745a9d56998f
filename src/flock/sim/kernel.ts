import type { KernelMemory } from './kernel-memory';
import { PlainKernel } from './plain-kernel';

/**
 * The work that runs for every agent, in the memory that the kernel was made for. `first` and `end` are indices of
 * rows, and `scratch` is the address of the calling thread's scratch memory.
 */
export interface Kernel {
    /** Puts the box around the next rows in `Param.Box`. */
    measure(): void;
    /** Sorts the next rows by cell into the rows, and fills the cells. */
    sort(): void;
    /** Sums the forces of separation, alignment and cohesion on the agents of a chunk. */
    sense(first: number, end: number, scratch: number): void;
    /** Adds the other forces on the agents of a chunk, and writes their next rows. */
    steer(first: number, end: number, scratch: number): void;
    /** Lists in `Scratch.Flagged` the agents that an obstacle or the bounds may affect, and returns their count. */
    screen(first: number, end: number, scratch: number): number;
}

/** @param module - The SIMD kernel, or null for the plain one. */
export function makeKernel(memory: KernelMemory, module: WebAssembly.Module | null): Kernel {
    if (!module) return new PlainKernel(memory);
    const instance = new WebAssembly.Instance(module, { env: { memory: memory.wasmMemory! } });
    return instance.exports as unknown as Kernel;
}
