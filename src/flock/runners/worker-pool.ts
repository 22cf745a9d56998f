import { Thread } from '../../threads/thread';
import { Watchdog } from '../../threads/watchdog';
import { kernelModule } from '../sim/kernel-module';
import { makeMemory } from '../sim/kernel-thread';
import type { StepJob } from '../sim/simulator';
import type { InitMessage } from './worker';
import source from './worker?worker';

/** With `workers` at -1, a flock takes a worker from this many agents, and another at each doubling. */
const AGENTS_FOR_A_WORKER = 4096;
const MAX_AUTOMATIC_WORKERS = 6;

const TIMEOUT_MS = 10_000;

type FlockThread = Thread<InitMessage | StepJob, StepJob | null>;

/** The count of workers that is worth having for some agents, and that leaves a core for the game. */
export function automaticWorkers(agents: number): number {
    if (agents < AGENTS_FOR_A_WORKER) return 0;
    const useful = Math.floor(Math.log2(agents / AGENTS_FOR_A_WORKER)) + 1;
    const spareCores = Math.max((globalThis.navigator?.hardwareConcurrency ?? 2) - 1, 1);
    return Math.min(useful, spareCores, MAX_AUTOMATIC_WORKERS);
}

function canShareMemory(): boolean {
    return typeof SharedArrayBuffer !== 'undefined' && globalThis.crossOriginIsolated !== false;
}

/**
 * A flock's workers. Jobs go to the first worker and come back on transferred buffers; any other workers share the
 * first one's memory and help it. The main thread never touches that memory, so it never waits, and a worker's
 * death costs it only a job.
 */
export class WorkerPool {
    /** Whether the first worker has started, and has answered any job that was abandoned. */
    ready = false;
    /** Whether a job has been sent and not collected. */
    busy = false;
    /**
     * Whether the main thread has not yielded to the event loop since it last found the job unfinished. No answer can
     * arrive until it does.
     */
    isBlocked = false;
    private result: StepJob | null = null;
    private readonly threads: FlockThread[];
    private readonly watchdog = new Watchdog(TIMEOUT_MS);

    /**
     * @param wanted - The count of workers. There is only one if memory cannot be shared.
     * @param onFailure - Called at most once, and never from inside this call.
     */
    constructor(wanted: number, private readonly onFailure: (why: string) => void) {
        const memory = wanted > 1 && canShareMemory() ? makeMemory(true) : null;
        const threads = memory ? wanted : 1;
        const module = kernelModule(!!memory)!;
        this.threads = Array.from({ length: threads }, (_, thread) => {
            const worker: FlockThread = new Thread(source, this.receive, this.fail);
            worker.post({ module, memory, thread, threads });
            return worker;
        });
    }

    get size(): number {
        return this.threads.length;
    }

    /** The buffers of the job's snapshot are transferred with it. */
    send(job: StepJob): void {
        this.busy = true;
        this.watchdog.reset();
        this.threads[0].post(job, [job.snapshot.rows.buffer, job.snapshot.cells.buffer]);
    }

    /** The job that was sent, or null if it is not done. `now` returns the time in milliseconds. */
    collect(now: () => number): StepJob | null {
        const { result } = this;
        this.result = null;
        if (result) this.busy = false;
        else this.noteLateness(now());
        return result;
    }

    /** The job's answer will be thrown away when it comes, and only then is the pool ready again. */
    abandonJob(): void {
        this.busy = this.ready = this.isBlocked = false;
    }

    stop(): void {
        for (const thread of this.threads) thread.stop();
    }

    private noteLateness(nowMs: number): void {
        if (!this.isBlocked) queueMicrotask(this.unblock);
        this.isBlocked = true;
        if (this.watchdog.hasTimedOut(nowMs)) this.fail('it went silent');
    }

    private readonly receive = (result: StepJob | null): void => {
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
