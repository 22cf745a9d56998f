import { logWarning } from '../../core/log';
import { Thread } from '../../threads/thread';
import type { Order, Outcome } from './order';
import { orderSteps } from './order';

/** Milliseconds of each frame that fractures take where there is no worker. */
const SLICE_MS = 2;
/** After this many milliseconds without a frame, as on a loading screen, slices run on a timer. */
const IDLE_MS = 100;

interface Job {
    readonly order: Order;
    readonly onDone: (outcome: Outcome) => void;
    steps?: Generator<void, Outcome>;
}

/** Carries out orders one at a time, in a worker, or in slices once that has failed. */
export class FractureJobs {
    /** The first is under way. */
    private jobs: Job[] = [];
    private thread: Thread<Order, Outcome> | null = null;
    private sliced = false;
    private timer: ReturnType<typeof setTimeout> | undefined;
    private lastFrame = -Infinity;

    constructor(private readonly workerSource: string) {}

    get queued(): number {
        return this.jobs.length;
    }

    /** Returns a function that cancels the order, unless a worker has it already. */
    add(order: Order, onDone: (outcome: Outcome) => void): () => void {
        const job = { order, onDone };
        if (this.jobs.push(job) === 1) this.startFirst();
        return () => {
            this.jobs = this.jobs.filter((each, i) => each !== job || (i === 0 && !this.sliced));
        };
    }

    /** Call once a frame. */
    update(): void {
        if (!this.sliced || this.jobs.length === 0) return;
        this.lastFrame = performance.now();
        this.slice();
    }

    destroy(): void {
        this.jobs = [];
        this.thread?.stop();
        clearTimeout(this.timer);
    }

    private startFirst(): void {
        if (this.sliced) {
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
        this.sliced = true;
        this.startFirst();
    }

    private slice(): void {
        const end = performance.now() + SLICE_MS;
        while (this.jobs.length > 0 && performance.now() < end) {
            const [job] = this.jobs, step = (job.steps ??= orderSteps(job.order)).next();
            if (step.done) this.complete(step.value);
        }
    }

    private setTimer(delay: number): void {
        clearTimeout(this.timer);
        if (this.jobs.length === 0) return;
        this.timer = setTimeout(() => {
            const idle = performance.now() - this.lastFrame > IDLE_MS;
            if (idle) this.slice();
            this.setTimer(idle ? 0 : IDLE_MS);
        }, delay);
    }
}
