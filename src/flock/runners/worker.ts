// The code of a flock's worker threads. worker-pool.ts is the main thread's side.
import { serve } from '../../threads/serve';
import { KernelThread, makeMemory } from '../sim/kernel-thread';
import type { StepJob } from '../sim/simulator';
import { Simulator } from '../sim/simulator';

/** A worker's first message. Thread 0 answers it with null, and then answers each job with the same job, done. */
export interface InitMessage {
    module: WebAssembly.Module;
    /** Null unless several threads share the memory. */
    memory: WebAssembly.Memory | null;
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
function initialize({ module, memory, thread, threads }: InitMessage): void {
    const kernel = new KernelThread(module, memory ?? makeMemory(false)!, thread);
    if (thread > 0) kernel.serve();
    simulator = new Simulator(kernel, threads);
}

function run(job: StepJob): void {
    const start = performance.now();
    simulator.run(job);
    // The reply need not copy the meshes back.
    job.meshes = null;
    job.milliseconds = performance.now() - start;
}
