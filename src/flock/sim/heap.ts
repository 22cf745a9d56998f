const PAGE_WORDS = 16384;

/** As tools/compile-wasm.mjs declares it: 1 GB. */
const MAX_PAGES = 16384;

/** Null on a platform that has no WebAssembly at all, or no room for another memory. */
export function makeMemory(shared: boolean): WebAssembly.Memory | null {
    try {
        return new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared });
    } catch {
        return null;
    }
}

/** The memory that a kernel works in, as layout.ts describes it. Growing it replaces the views. */
export class Heap {
    floats!: Float32Array;
    ints!: Int32Array;

    constructor(readonly memory: WebAssembly.Memory | null) {
        this.view(memory?.buffer ?? new ArrayBuffer(PAGE_WORDS * 4));
    }

    reserve(words: number): void {
        const { memory, ints } = this, pages = Math.ceil((words - ints.length) / PAGE_WORDS);
        if (pages <= 0) return;
        memory?.grow(pages);
        this.view(memory?.buffer ?? new ArrayBuffer(ints.byteLength + pages * PAGE_WORDS * 4));
        if (!memory) this.ints.set(ints);
    }

    /** Catches up with a shared memory that another thread has grown. */
    refresh(): void {
        // Growing it by nothing makes this thread notice at once.
        this.memory!.grow(0);
        this.view(this.memory!.buffer);
    }

    private view(buffer: ArrayBufferLike): void {
        this.floats = new Float32Array(buffer);
        this.ints = new Int32Array(buffer);
    }
}
