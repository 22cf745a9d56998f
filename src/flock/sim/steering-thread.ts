import { Avoidance } from './avoidance';
import type { Kernel } from './kernel';
import { makeKernel } from './kernel';
import type { KernelMemory } from './kernel-memory';
import { CHUNK, Register, Scratch } from './layout';

/**
 * One thread's share of a step's steering. Threads that share a memory take chunks of agents until none is left. Each
 * reads only the rows and writes only its chunk's next rows, so the result does not depend on which thread took which
 * chunk.
 */
export class SteeringThread {
    readonly kernel: Kernel;
    private readonly avoidance: Avoidance;

    constructor(readonly memory: KernelMemory, module: WebAssembly.Module | null, private readonly thread: number) {
        this.kernel = makeKernel(memory, module);
        this.avoidance = new Avoidance(memory);
    }

    /** Steers every agent, together with any threads that are in `serve`. With no such threads, it never waits. */
    steerAll(): void {
        const { ints } = this.memory;
        const chunks = Math.ceil(ints[Register.Count] / CHUNK);
        Atomics.store(ints, Register.Unfinished, chunks);
        Atomics.store(ints, Register.Unclaimed, chunks);
        Atomics.notify(ints, Register.Unclaimed);
        this.takeChunks();
        for (;;) {
            const left = Atomics.load(ints, Register.Unfinished);
            if (left <= 0) return;
            Atomics.wait(ints, Register.Unfinished, left);
        }
    }

    /** Takes chunks whenever another thread is in `steerAll`, until this thread is terminated. */
    serve(): never {
        for (;;) {
            Atomics.wait(this.memory.ints, Register.Unclaimed, 0);
            this.takeChunks();
        }
    }

    private takeChunks(): void {
        const { ints } = this.memory;
        for (;;) {
            const left = Atomics.load(ints, Register.Unclaimed);
            if (left <= 0) return;
            if (Atomics.compareExchange(ints, Register.Unclaimed, left, left - 1) !== left) continue;
            this.steerChunk(left);
            if (Atomics.sub(ints, Register.Unfinished, 1) === 1) Atomics.notify(ints, Register.Unfinished);
        }
    }

    /** @param left - The count of chunks from this one to the last. */
    private steerChunk(left: number): void {
        const { memory, kernel } = this;
        if (memory.ints.length < memory.ints[Register.End]) memory.refresh();
        const count = memory.ints[Register.Count];
        const first = (Math.ceil(count / CHUNK) - left) * CHUNK;
        const end = Math.min(first + CHUNK, count);
        const scratch = memory.ints[Register.Scratch] + this.thread * scratchWords(memory.ints[Register.Capacity]);
        kernel.sense(first, end, scratch);
        kernel.steer(first, end, scratch);
        const flagged = scratch + Scratch.Flagged;
        const flaggedCount = kernel.screen(first, end, scratch);
        this.avoidance.run(flagged, flagged + flaggedCount);
    }
}

/**
 * The size of a thread's scratch memory. Its lists have a word for each candidate, a word for each block of four
 * candidates, and a few more blocks for the ends of runs.
 */
export function scratchWords(capacity: number): number {
    return Scratch.Lists + capacity * 1.25 + 32;
}
