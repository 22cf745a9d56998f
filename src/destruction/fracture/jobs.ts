import { logWarning } from '../../core/log';
import { Thread } from '../../threads/thread';
import { Watchdog } from '../../threads/watchdog';
import type { FractureReply, FractureRequest } from './request';
import { requestSteps } from './request';
import type { Steps } from './steps';

/** Milliseconds of each frame that fractures may take when they run on the main thread. */
const SLICE_MS = 2;
/** After this many milliseconds without a frame, as on a loading screen, slices run on a timer. */
const IDLE_MS = 100;
const TIMEOUT_MS = 20_000;

interface FractureJob {
    readonly request: FractureRequest;
    readonly onDone: (reply: FractureReply) => void;
    steps?: Steps<FractureReply>;
}

/** Computes fractures one at a time in a worker. If the worker fails, they run in slices on the main thread. */
export class FractureJobs {
    /** The first job is the one under way. */
    private jobs: FractureJob[] = [];
    private thread: Thread<FractureRequest, FractureReply | null> | null = null;
    private readonly watchdog = new Watchdog(TIMEOUT_MS);
    private isOnMainThread = false;
    private timer: ReturnType<typeof setTimeout> | undefined;
    private lastFrame = -Infinity;

    constructor(private readonly workerSource: string) {}

    get queued(): number {
        return this.jobs.length;
    }

    /** Returns a function that cancels the job, unless the worker has it already. */
    add(request: FractureRequest, onDone: (reply: FractureReply) => void): () => void {
        const job = { request, onDone };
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
        this.setTimer(0);
        if (this.isOnMainThread || this.jobs.length === 0) return;
        this.thread ??= new Thread(this.workerSource, reply => this.receive(reply), reason => this.fallBack(reason));
        this.thread.post(this.jobs[0].request);
    }

    /** Null is a heartbeat. */
    private receive(reply: FractureReply | null): void {
        this.watchdog.reset();
        if (reply !== null) this.complete(reply);
    }

    private complete(reply: FractureReply): void {
        const job = this.jobs.shift()!;
        this.startFirst();
        job.onDone(reply);
    }

    private fallBack(reason: string): void {
        logWarning(`Fractures are computed in slices on the main thread, because their worker failed: ${reason}`);
        this.thread!.stop();
        this.isOnMainThread = true;
        this.startFirst();
    }

    private runSlice(): void {
        const end = performance.now() + SLICE_MS;
        while (this.jobs.length > 0 && performance.now() < end) {
            const [job] = this.jobs;
            job.steps ??= requestSteps(job.request);
            const step = job.steps.next();
            if (step.done) this.complete(step.value);
        }
    }

    /** The timer runs while there are jobs, frames or no frames. It also keeps a Node process alive for them. */
    private setTimer(delay: number): void {
        clearTimeout(this.timer);
        if (this.jobs.length === 0) return;
        this.timer = setTimeout(() => this.onTimer(), delay);
    }

    private onTimer(): void {
        const now = performance.now();
        if (!this.isOnMainThread && this.watchdog.hasTimedOut(now)) this.fallBack('it went silent');
        const runsSlice = this.isOnMainThread && now - this.lastFrame > IDLE_MS;
        if (runsSlice) this.runSlice();
        this.setTimer(runsSlice ? 0 : IDLE_MS);
    }
}
