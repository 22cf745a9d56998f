import type { Phase } from './layout';
import { Register } from './layout';

const PAGE_WORDS = 16384;
/** 1 GB, as tools/compile-wasm.mjs declares. */
const MAX_PAGES = 16384;

/** What assembly/kernel.ts exports. */
interface Kernel {
    surveyScenery(): void;
    mergeBoxes(): void;
    runTask(task: number, thread: number): void;
}

/** Null if the platform has no room for another. A browser allows a page about a hundred. */
export function makeMemory(shared: boolean): WebAssembly.Memory | null {
    try {
        return new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared });
    } catch {
        return null;
    }
}

/**
 * One thread's instance of the kernel. Threads that share a memory take the tasks of a phase until none is left. A task
 * writes nothing that another reads, so the result does not depend on which thread took which.
 */
export class KernelThread {
    readonly kernel: Kernel;
    /** Views of the memory, which `reserve` replaces. */
    floats = new Float32Array(0);
    ints = new Int32Array(0);

    constructor(module: WebAssembly.Module, private readonly memory: WebAssembly.Memory, private readonly index = 0) {
        this.kernel = new WebAssembly.Instance(module, { env: { memory } }).exports as unknown as Kernel;
        this.grow(0);
    }

    reserve(words: number): void {
        if (words > this.ints.length) this.grow(Math.ceil((words - this.ints.length) / PAGE_WORDS));
    }

    /** Does a phase, together with any threads that are in `serve`. With no such threads, it never waits. */
    run(phase: Phase, tasks: number): void {
        const { ints } = this;
        ints[Register.Phase] = phase;
        ints[Register.Tasks] = tasks;
        Atomics.store(ints, Register.Unfinished, tasks);
        Atomics.store(ints, Register.Unclaimed, tasks);
        Atomics.notify(ints, Register.Unclaimed);
        this.takeTasks();
        for (let left; (left = Atomics.load(ints, Register.Unfinished)) > 0;) {
            Atomics.wait(ints, Register.Unfinished, left);
        }
    }

    /** Takes tasks whenever another thread is in `run`, until this thread is terminated. */
    serve(): never {
        for (;;) {
            Atomics.wait(this.ints, Register.Unclaimed, 0);
            this.takeTasks();
        }
    }

    private takeTasks(): void {
        const { ints } = this;
        for (let left; (left = Atomics.load(ints, Register.Unclaimed)) > 0;) {
            if (Atomics.compareExchange(ints, Register.Unclaimed, left, left - 1) !== left) continue;
            // Growing a shared memory by no pages makes this thread notice at once that another has grown it.
            if (this.ints.length < ints[Register.End]) this.grow(0);
            this.kernel.runTask(ints[Register.Tasks] - left, this.index);
            if (Atomics.sub(ints, Register.Unfinished, 1) === 1) Atomics.notify(ints, Register.Unfinished);
        }
    }

    private grow(pages: number): void {
        this.memory.grow(pages);
        this.floats = new Float32Array(this.memory.buffer);
        this.ints = new Int32Array(this.memory.buffer);
    }
}
