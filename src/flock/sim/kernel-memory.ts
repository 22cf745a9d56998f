const PAGE_WORDS = 16384;

/** 1 GB, as tools/compile-wasm.mjs declares. */
const MAX_PAGES = 16384;

/** Null on a platform that has no WebAssembly at all, or no room for another memory. */
export function makeWasmMemory(shared: boolean): WebAssembly.Memory | null {
    try {
        return new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared });
    } catch {
        return null;
    }
}

/** The memory that a kernel works in, as layout.ts describes it. Growing the memory replaces `floats` and `ints`. */
export class KernelMemory {
    floats!: Float32Array;
    ints!: Int32Array;

    constructor(readonly wasmMemory: WebAssembly.Memory | null) {
        this.setViews(wasmMemory?.buffer ?? new ArrayBuffer(PAGE_WORDS * 4));
    }

    reserve(words: number): void {
        const { wasmMemory, ints } = this;
        const pages = Math.ceil((words - ints.length) / PAGE_WORDS);
        if (pages <= 0) return;
        wasmMemory?.grow(pages);
        this.setViews(wasmMemory?.buffer ?? new ArrayBuffer(ints.byteLength + pages * PAGE_WORDS * 4));
        if (!wasmMemory) this.ints.set(ints);
    }

    /** Catches up with a shared memory that another thread has grown. */
    refresh(): void {
        // Growing the memory by no pages makes this thread notice its new size at once.
        this.wasmMemory!.grow(0);
        this.setViews(this.wasmMemory!.buffer);
    }

    private setViews(buffer: ArrayBufferLike): void {
        this.floats = new Float32Array(buffer);
        this.ints = new Int32Array(buffer);
    }
}
