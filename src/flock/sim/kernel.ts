import type { Heap } from './heap';
import { PlainKernel } from './plain-kernel';

/** The work that runs for every agent, on the heap that it was made for. `scratch` is the calling thread's. */
export interface Kernel {
    /** Puts the box around the next rows in `Param.Box`. */
    measure(): void;
    /** Sorts the next rows by cell into the rows, and fills the cells. */
    sort(): void;
    /** Finds what separation, alignment and cohesion ask of the agents of a chunk. */
    sense(first: number, end: number, scratch: number): void;
    /** Adds their other urges, and writes their next rows. */
    steer(first: number, end: number, scratch: number): void;
    /** Lists the agents that an obstacle or the bounds may yet affect, and returns their count. */
    screen(first: number, end: number, scratch: number): number;
}

/** @param module - The SIMD kernel, or null for the plain one. */
export function makeKernel(heap: Heap, module: WebAssembly.Module | null): Kernel {
    if (!module) return new PlainKernel(heap);
    return new WebAssembly.Instance(module, { env: { memory: heap.memory! } }).exports as unknown as Kernel;
}
