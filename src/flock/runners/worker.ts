// The code of a flock's worker threads. worker-pool.ts is the main thread's side.
import { serve } from '../../threads/serve';
import { KernelMemory, makeWasmMemory } from '../sim/kernel-memory';
import type { StepJob } from '../sim/simulator';
import { Simulator } from '../sim/simulator';
import { SteeringThread } from '../sim/steering-thread';

/** A worker's first message. Thread 0 answers it with null, and then answers each job with the same job, done. */
export interface InitMessage {
    /** The SIMD kernel, or null for the plain one. */
    module: WebAssembly.Module | null;
    /** Null unless several threads share the memory. */
    wasmMemory: WebAssembly.Memory | null;
    thread: number;
    threads: number;
}

let simulator: Simulator;

serve<InitMessage | StepJob, StepJob | null>((request, respond) => {
    if ('thread' in request) {
        initialize(request);
        respond(null);
    } else {
        const { rows, cells } = request.snapshot;
        run(request);
        respond(request, [rows.buffer, cells.buffer]);
    }
});

/** Returns only in thread 0. The other threads stay in `serve`, and take their work from the shared memory. */
function initialize({ module, wasmMemory, thread, threads }: InitMessage): void {
    const memory = new KernelMemory(wasmMemory ?? makeWasmMemory(false));
    const steering = new SteeringThread(memory, module, thread);
    if (thread > 0) steering.serve();
    simulator = new Simulator(steering, threads);
}

function run(job: StepJob): void {
    const start = performance.now();
    simulator.run(job);
    // The reply need not copy the trees back.
    job.meshes = null;
    job.milliseconds = performance.now() - start;
}
