import { logWarning } from '../../core/log';
import { Thread } from '../../threads/thread';
import type { Order, Outcome } from './order';
import { orderSteps } from './order';

/** Milliseconds of each frame that fractures may take when they run on the main thread. */
const SLICE_MS = 2;
/** After this many milliseconds without a frame, as on a loading screen, slices run on a timer. */
const IDLE_MS = 100;

interface FractureJob {
    readonly order: Order;
    readonly onDone: (outcome: Outcome) => void;
    steps?: Generator<void, Outcome>;
}

/** Computes fractures one at a time in a worker. If the worker fails, they run in slices on the main thread. */
export class FractureJobs {
    /** The first job is the one under way. */
    private jobs: FractureJob[] = [];
    private thread: Thread<Order, Outcome> | null = null;
    private isOnMainThread = false;
    private timer: ReturnType<typeof setTimeout> | undefined;
    private lastFrame = -Infinity;

    constructor(private readonly workerSource: string) {}

    get queued(): number {
        return this.jobs.length;
    }

    /** Returns a function that cancels the job, unless the worker has it already. */
    add(order: Order, onDone: (outcome: Outcome) => void): () => void {
        const job = { order, onDone };
        this.jobs.push(job);
        if (this.jobs.length === 1) this.startFirst();
        return () => {
            const isInWorker = job === this.jobs[0] && !this.isOnMainThread;
            if (!isInWorker) this.jobs = this.jobs.filter(each => each !== job);
        };
    }

    /** Call once a frame. */
    update(): void {
        if (!this.isOnMainThread || this.jobs.length === 0) return;
        this.lastFrame = performance.now();
        this.runSlice();
    }

    destroy(): void {
        this.jobs = [];
        this.thread?.stop();
        clearTimeout(this.timer);
    }

    private startFirst(): void {
        if (this.isOnMainThread) {
            this.setTimer(0);
            return;
        }
        this.thread ??= new Thread(this.workerSource, outcome => this.complete(outcome), why => this.fallBack(why));
        this.thread.hold(this.jobs.length > 0);
        if (this.jobs.length > 0) this.thread.post(this.jobs[0].order);
    }

    private complete(outcome: Outcome): void {
        const job = this.jobs.shift()!;
        this.startFirst();
        job.onDone(outcome);
    }

    private fallBack(why: string): void {
        logWarning(`Fractures are computed in slices on the main thread, because their worker failed: ${why}`);
        this.isOnMainThread = true;
        this.startFirst();
    }

    private runSlice(): void {
        const end = performance.now() + SLICE_MS;
        while (this.jobs.length > 0 && performance.now() < end) {
            const [job] = this.jobs;
            job.steps ??= orderSteps(job.order);
            const step = job.steps.next();
            if (step.done) this.complete(step.value);
        }
    }

    private setTimer(delay: number): void {
        clearTimeout(this.timer);
        if (this.jobs.length === 0) return;
        this.timer = setTimeout(() => {
            const isIdle = performance.now() - this.lastFrame > IDLE_MS;
            if (isIdle) this.runSlice();
            this.setTimer(isIdle ? 0 : IDLE_MS);
        }, delay);
    }
}
