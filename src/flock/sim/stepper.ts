import { Avoidance } from './avoidance';
import type { Heap } from './heap';
import type { Kernel } from './kernel';
import { makeKernel } from './kernel';
import { CHUNK, Register, Scratch } from './layout';

/**
 * One thread's share of the steering. Threads that share a heap take chunks of agents until none is left. Each
 * reads only the rows and writes only its chunk's next rows, so the result does not depend on who took which.
 */
export class Stepper {
    readonly kernel: Kernel;
    private readonly avoidance: Avoidance;

    constructor(readonly heap: Heap, module: WebAssembly.Module | null, private readonly thread: number) {
        this.kernel = makeKernel(heap, module);
        this.avoidance = new Avoidance(heap);
    }

    /** Steers every agent, with the help of whichever threads are in `help`. Without them, it never waits. */
    lead(): void {
        const { ints } = this.heap, chunks = Math.ceil(ints[Register.Count] / CHUNK);
        Atomics.store(ints, Register.Unfinished, chunks);
        Atomics.store(ints, Register.Unclaimed, chunks);
        Atomics.notify(ints, Register.Unclaimed);
        this.takeChunks();
        for (let left; (left = Atomics.load(ints, Register.Unfinished)) > 0;) {
            Atomics.wait(ints, Register.Unfinished, left);
        }
    }

    /** Serves the leading thread until this one is ended. */
    help(): never {
        for (;;) {
            Atomics.wait(this.heap.ints, Register.Unclaimed, 0);
            this.takeChunks();
        }
    }

    private takeChunks(): void {
        const { ints } = this.heap;
        for (let left; (left = Atomics.load(ints, Register.Unclaimed)) > 0;) {
            if (Atomics.compareExchange(ints, Register.Unclaimed, left, left - 1) !== left) continue;
            this.steerChunk(left);
            if (Atomics.sub(ints, Register.Unfinished, 1) === 1) Atomics.notify(ints, Register.Unfinished);
        }
    }

    /** @param left - The count of chunks from this one to the last. */
    private steerChunk(left: number): void {
        const { heap, kernel } = this;
        if (heap.ints.length < heap.ints[Register.End]) heap.refresh();
        const count = heap.ints[Register.Count], first = (Math.ceil(count / CHUNK) - left) * CHUNK;
        const end = Math.min(first + CHUNK, count);
        const scratch = heap.ints[Register.Scratch] + this.thread * scratchWords(heap.ints[Register.Capacity]);
        kernel.sense(first, end, scratch);
        kernel.steer(first, end, scratch);
        const suspects = scratch + Scratch.Suspects;
        this.avoidance.run(suspects, suspects + kernel.screen(first, end, scratch));
    }
}

/** There is a block for each four candidates, and a few more at the ends of runs. */
export function scratchWords(capacity: number): number {
    return Scratch.Lists + capacity * 1.25 + 32;
}
