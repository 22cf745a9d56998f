import { clamp } from '../../core/vector';
import type { Flock } from '../sim/flock';
import { makeSnapshot } from '../sim/grid';
import { kernelModule } from '../sim/kernel-module';
import { Agent, Param } from '../sim/layout';
import type { Simulator, StepJob } from '../sim/simulator';
import { makeJob } from '../sim/simulator';
import { makeLocalSimulator } from './local-simulator';
import { WorkerPool, automaticWorkers } from './worker-pool';

/**
 * A game that gets this many steps ahead of a worker without yielding to the event loop is skipping time. The steps
 * then run on the main thread, so that the flock is not left behind.
 */
const FAST_FORWARD_STEPS = 3;

/** What runs a job: a simulator on the main thread, or workers. */
type JobRunner = Simulator | WorkerPool;

/** For each runner, the state of the scheduler that gave it its last job. Flocks may share a simulator. */
const clients = new WeakMap<JobRunner, RunnerState>();

/** The runner that took the last job, and what it has kept from that job. */
class RunnerState {
    runner: JobRunner | null = null;
    meshes: Int32Array | null = null;
    radius2 = 0.5;
    rowWords = 0;
}

/**
 * Runs a flock's steps, on the main thread or in workers. A worker's job is sent a frame before it is due, so that both
 * ways draw the same step at the same time. Until the workers have started, and if they fail, the main thread steps.
 */
export class StepScheduler {
    /** The count of steps since the start. */
    steps = 0;
    /** The time that the last job took for each step, on the thread that ran it. */
    stepMilliseconds = 0;
    /** Whether the next job has had to wait for an obstacle to be indexed. */
    isWaiting = false;
    private local: Simulator | null = null;
    private pool: WorkerPool | null = null;
    /** The count of workers that the pool was made for. */
    private wantedWorkers = 0;
    private workersFailed = false;
    private isRefused = false;
    private readonly localJob = makeJob();
    private poolJob = makeJob();
    private readonly last = new RunnerState();

    /** @param now - Returns the time in milliseconds. */
    constructor(
        private readonly flock: Flock,
        private readonly now: () => number,
        private readonly warn: (message: string) => void
    ) {}

    /** The count of worker threads that are stepping the flock. */
    get workers(): number {
        return this.pool?.busy ? this.pool.size : 0;
    }

    /** @param dt - Simulation seconds. */
    advance(dt: number): void {
        const { flock } = this;
        const { agents, clock } = flock;
        flock.passTime(dt);
        if (this.isRefused) return;
        if (agents.count > 0 && !kernelModule(false)) return this.refuse('WebAssembly SIMD');
        this.resizePool();
        if (dt === 0 || agents.count === 0) return;

        clock.advance(dt);
        if (clock.stepsDue >= FAST_FORWARD_STEPS && this.pool?.isBlocked) this.pool.abandonJob();
        if (clock.stepsDue > 0) {
            if (this.pool?.busy) this.collect(this.pool);
            else if (!this.isWaiting || !this.pool?.ready) this.runLocally();
        }
        if (this.isWaiting) clock.hold();
        if (this.pool?.ready && !this.pool.busy) this.send(this.pool, clock.stepsAhead(dt));
    }

    stop(): void {
        this.pool?.stop();
        this.pool = null;
        this.last.runner = null;
    }

    private refuse(what: string): void {
        this.isRefused = true;
        this.stop();
        this.warn(`its agents stand still: this platform refuses ${what}.`);
    }

    private resizePool(): void {
        const workers = this.chooseWorkerCount();
        if (workers === this.wantedWorkers || this.workersFailed) return;
        this.stop();
        this.wantedWorkers = workers;
        if (workers > 0) this.pool = new WorkerPool(workers, this.fallBack);
    }

    /** An automatic count has hysteresis, so that a flock whose size is near a threshold does not restart workers. */
    private chooseWorkerCount(): number {
        const { agents, settings } = this.flock;
        // An empty flock compiles no kernel, so it starts no workers.
        if (settings.workers >= 0) return agents.count > 0 ? settings.workers : this.wantedWorkers;
        return clamp(this.wantedWorkers, automaticWorkers(agents.count), automaticWorkers(agents.count * 2));
    }

    private readonly fallBack = (why: string): void => {
        this.stop();
        this.workersFailed = true;
        this.warn(`its worker failed (${why}), so it steps on the main thread.`);
    };

    private runLocally(): void {
        const local = this.local ??= makeLocalSimulator(kernelModule(false)!);
        if (!local) return this.refuse('it any WebAssembly memory');
        const job = this.localJob;
        const start = this.now();
        job.snapshot = this.flock.agents.snapshot;
        if (!this.prepare(job, local, this.flock.clock.stepsDue)) return;
        local.run(job);
        job.milliseconds = this.now() - start;
        this.finish(job);
    }

    private send(pool: WorkerPool, steps: number): void {
        const job = this.poolJob;
        this.local = null;
        if (!this.prepare(job, pool, steps)) return;
        const { rows, count } = this.flock.agents.snapshot;
        // The lengths also differ if the last job's buffers never came back, because its worker was replaced.
        if (job.snapshot.rows.length !== rows.length) job.snapshot = makeSnapshot(rows.length / Agent.Words);
        if (job.reload) job.snapshot.rows.set(rows);
        job.snapshot.count = count;
        pool.send(job);
    }

    /** The agents take the job's snapshot, and their old snapshot carries the next job. */
    private collect(pool: WorkerPool): void {
        const job = pool.collect(this.now);
        if (!job) return;
        const spare = this.flock.agents.snapshot;
        this.finish(job);
        job.snapshot = spare;
        this.poolJob = job;
    }

    /** Fills in a job, leaving out what `runner` has kept from the last one. False if it has to wait. */
    private prepare(job: StepJob, runner: JobRunner, steps: number): boolean {
        const { last } = this;
        const { agents, clock } = this.flock;
        const environment = this.flock.updateEnvironment();
        this.isWaiting ||= !environment;
        if (!environment) return false;
        const f = environment.floats;
        const meshes = environment.getMeshes();
        agents.trim();
        const wasEdited = agents.handOver();
        const isNewRunner = runner !== last.runner || clients.get(runner) !== last;
        const rowWords = agents.snapshot.rows.length;

        f[Param.Elapsed] = clock.lead + clock.stepTime;
        job.environment = f;
        job.meshes = isNewRunner || meshes !== last.meshes ? meshes : null;
        job.reload = wasEdited || isNewRunner || f[Param.Radius2] !== last.radius2 || rowWords !== last.rowWords;
        job.firstStep = this.steps;
        job.steps = steps;
        job.seconds = steps * clock.stepTime;

        clients.set(runner, last);
        last.runner = runner;
        last.meshes = meshes;
        last.radius2 = f[Param.Radius2];
        last.rowWords = rowWords;
        return true;
    }

    private finish(job: StepJob): void {
        this.isWaiting = false;
        this.steps += job.steps;
        this.stepMilliseconds = job.milliseconds / job.steps;
        this.flock.clock.finishJob(job.seconds);
        this.flock.agents.adopt(job.snapshot, job.environment[Param.MaxSpeed]);
    }
}
