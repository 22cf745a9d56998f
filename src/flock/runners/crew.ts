import { Thread } from '../../threads/thread';
import { makeMemory } from '../sim/heap';
import { simdModule } from '../sim/simd';
import type { Job } from '../sim/simulator';
import type { Briefing } from './worker';
import source from './worker?worker';

/** With `workers` at -1, a flock takes a worker from this many agents, and another at each doubling. */
const AGENTS_FOR_A_WORKER = 4096;
const MAX_AUTOMATIC = 6;

/** A browser does not say when it kills a worker. One is given up after this long, if frames were passing. */
const PATIENCE_MS = 10000;
const PATIENCE_FRAMES = 60;

/** How many workers are worth having, and leave a core for the game. */
export function automaticWorkers(agents: number): number {
    if (agents < AGENTS_FOR_A_WORKER) return 0;
    const spareCores = Math.max((globalThis.navigator?.hardwareConcurrency ?? 2) - 1, 1);
    return Math.min(Math.floor(Math.log2(agents / AGENTS_FOR_A_WORKER)) + 1, spareCores, MAX_AUTOMATIC);
}

function canShareMemory(): boolean {
    return typeof SharedArrayBuffer !== 'undefined' && globalThis.crossOriginIsolated !== false;
}

/**
 * A flock's workers. Jobs go to the first and come back on transferred buffers; any others share its memory and
 * help it steer. The main thread never touches that memory, so it never waits, and a death costs it only a job.
 */
export class Crew {
    ready = false;
    /** Whether a job has been sent and not collected. */
    busy = false;
    /** Whether the script that last found the job unfinished is still running, so that no answer can have come. */
    isBlocked = false;
    private result: Job | null = null;
    private readonly threads: Thread<Briefing | Job, Job | null>[];
    private framesWaited = 0;
    private waitingSince = 0;

    /** @param onFailure - Called at most once, and never from inside this call. */
    constructor(wanted: number, private readonly onFailure: (why: string) => void) {
        const memory = wanted > 1 && canShareMemory() ? makeMemory(true) : null, threads = memory ? wanted : 1;
        const module = simdModule(!!memory);
        this.threads = Array.from({ length: threads }, (_, thread) => {
            const worker = new Thread<Briefing | Job, Job | null>(source, this.receive, this.fail);
            worker.post({ module, memory, thread, threads });
            return worker;
        });
    }

    get size(): number {
        return this.threads.length;
    }

    /** The job's snapshot goes with it. */
    send(job: Job): void {
        this.busy = true;
        this.framesWaited = 0;
        this.threads[0].post(job, [job.snapshot.rows.buffer, job.snapshot.cells.buffer]);
    }

    /** The job that was sent, if it is done. */
    collect(clock: () => number): Job | null {
        const { result } = this;
        this.result = null;
        if (result) this.busy = false;
        else this.wait(clock());
        return result;
    }

    /** Its answer will be thrown away, and only then will the crew be ready again. */
    abandonJob(): void {
        this.busy = this.ready = this.isBlocked = false;
    }

    stop(): void {
        for (const thread of this.threads) thread.stop();
    }

    private wait(now: number): void {
        if (!this.isBlocked) queueMicrotask(this.unblock);
        this.isBlocked = true;
        if (this.framesWaited++ === 0) this.waitingSince = now;
        if (this.framesWaited > PATIENCE_FRAMES && now - this.waitingSince > PATIENCE_MS) this.fail('it went silent');
    }

    private readonly receive = (result: Job | null): void => {
        this.result = this.ready ? result : null;
        this.ready = true;
    };

    private readonly unblock = (): void => {
        this.isBlocked = false;
    };

    private readonly fail = (why: string): void => {
        this.stop();
        this.onFailure(why);
    };
}
