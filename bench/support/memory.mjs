import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

// Set here, so that a measurement started by hand needs no flag.
setFlagsFromString('--expose-gc');
const gc = runInNewContext('gc');

/** Collects more than once, because array buffers are freed on another thread after a collection. */
export async function collectGarbage() {
    for (let i = 0; i < 3; i++) {
        gc();
        await setTimeout(20);
    }
}

/** Bytes alive on the JavaScript heap and in array buffers. */
export async function liveBytes() {
    await collectGarbage();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return heapUsed + arrayBuffers;
}
