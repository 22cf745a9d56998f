import { serve } from '../../threads/serve';
import { Heap, makeMemory } from '../sim/heap';
import type { Job } from '../sim/simulator';
import { Simulator } from '../sim/simulator';
import { Stepper } from '../sim/stepper';

/** A worker's first message. Thread 0 answers it with null, and each job with the same job, done. */
export interface Briefing {
    module: WebAssembly.Module | null;
    /** Null unless threads share it. */
    memory: WebAssembly.Memory | null;
    thread: number;
    threads: number;
}

let simulator: Simulator;

serve<Briefing | Job, Job | null>((request, respond) => {
    if ('thread' in request) {
        const stepper = new Stepper(new Heap(request.memory ?? makeMemory(false)), request.module, request.thread);
        if (request.thread > 0) stepper.help();
        simulator = new Simulator(stepper, request.threads);
        respond(null);
    } else {
        const start = performance.now(), { rows, cells } = request.snapshot;
        simulator.run(request);
        request.meshes = null;
        request.milliseconds = performance.now() - start;
        respond(request, [rows.buffer, cells.buffer]);
    }
});
