import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

// Set here, so that a measurement started by hand needs no flag.
setFlagsFromString('--expose-gc');
const gc = runInNewContext('gc');

/** Node's `arrayBuffers` leaves WebAssembly memory out, so each memory is noted as it is made. */
const wasmMemories = [];
WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
    construct(Memory, args) {
        const memory = new Memory(...args);
        wasmMemories.push(new WeakRef(memory));
        return memory;
    }
});

/** Collects more than once, because array buffers are freed on another thread after a collection. */
export async function collectGarbage() {
    for (let i = 0; i < 3; i++) {
        gc();
        await setTimeout(20);
    }
}

/** Bytes alive on the JavaScript heap, in array buffers and in WebAssembly memories, room to grow included. */
export async function liveBytes() {
    await collectGarbage();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    const wasmBytes = wasmMemories.reduce((sum, memory) => sum + (memory.deref()?.buffer.byteLength ?? 0), 0);
    return heapUsed + arrayBuffers + wasmBytes;
}
