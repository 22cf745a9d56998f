import { clamp } from '../../core/vector';
import type { Agents } from '../sim/agents';
import { Crew, automaticWorkers } from './crew';
import { makeSnapshot } from '../sim/grid';
import { Heap, makeMemory } from '../sim/heap';
import { Field, Param } from '../sim/layout';
import type { Pace } from './pace';
import type { Scene } from '../sim/scene';
import { simdModule } from '../sim/simd';
import type { Job } from '../sim/simulator';
import { Simulator, makeJob } from '../sim/simulator';
import { Stepper } from '../sim/stepper';

/** What a flock needs from its owner. */
export interface Host {
    /** Milliseconds. */
    readonly clock: () => number;
    warn(message: string): void;
}

/** A game that runs this far ahead in one loop is skipping time, and must not leave its flock behind. */
const FAST_FORWARD_STEPS = 3;

/**
 * Runs a flock's steps, here or in workers. A worker's job is sent a frame before it is due, so that both ways show
 * the same step at the same time. Until the workers have started, and if they fail, steps run here.
 */
export class Driver {
    /** Since the start. */
    steps = 0;
    /** What the last job took for each step, where it ran. */
    stepMilliseconds = 0;
    private local: Simulator | null = null;
    private crew: Crew | null = null;
    /** The workers that were last asked for. */
    private wanted = 0;
    private workersFailed = false;
    private readonly localJob = makeJob();
    private crewJob = makeJob();
    /** The simulator or crew that took the last job, and what it still has from it. */
    private readonly last = { runner: null as object | null, meshes: null as Int32Array | null, radius: 0.5, words: 0 };

    /** @param describe - Brings the scene up to date. */
    constructor(
        private readonly agents: Agents, private readonly pace: Pace, private readonly host: Host,
        private readonly describe: () => Scene
    ) {}

    get workers(): number {
        return this.crew?.busy ? this.crew.size : 0;
    }

    /** @param workers - As the setting. */
    advance(dt: number, workers: number): void {
        const { agents, pace } = this;
        this.hire(workers);
        if (dt === 0 || agents.count === 0) return;
        pace.pass(dt);
        if (pace.stepsDue >= FAST_FORWARD_STEPS && this.crew?.isBlocked) this.crew.abandonJob();
        if (pace.stepsDue > 0) {
            if (this.crew?.busy) this.collect(this.crew);
            else this.runHere();
        }
        if (this.crew?.ready && !this.crew.busy) this.send(this.crew, pace.stepsAhead(dt));
    }

    stop(): void {
        this.crew?.stop();
        this.crew = this.last.runner = null;
    }

    /** An automatic count follows the flock down only loosely, so that a count near a threshold starts no churn. */
    private hire(workers: number): void {
        const { count } = this.agents;
        if (workers < 0) workers = clamp(this.wanted, automaticWorkers(count), automaticWorkers(count * 2));
        if (workers === this.wanted || this.workersFailed) return;
        this.stop();
        this.wanted = workers;
        if (workers > 0) this.crew = new Crew(workers, this.fallBack);
    }

    private readonly fallBack = (why: string): void => {
        this.stop();
        this.workersFailed = true;
        this.host.warn(`its worker failed (${why}), so it steps on the main thread.`);
    };

    private runHere(): void {
        const { localJob: job, agents, host } = this, start = host.clock();
        this.local ??= makeSimulator();
        job.snapshot = agents.snapshot;
        this.prepare(job, this.local, this.pace.stepsDue);
        this.local.run(job);
        job.milliseconds = host.clock() - start;
        this.finish(job);
    }

    private send(crew: Crew, steps: number): void {
        const job = this.crewJob;
        this.local = null;
        this.prepare(job, crew, steps);
        const { rows, count } = this.agents.snapshot;
        // The last job's buffers are still away if its worker was replaced.
        if (job.snapshot.rows.length !== rows.length) job.snapshot = makeSnapshot(rows.length / Field.Size);
        if (job.reload) job.snapshot.rows.set(rows);
        job.snapshot.count = count;
        crew.send(job);
    }

    private collect(crew: Crew): void {
        const job = crew.collect(this.host.clock), spare = this.agents.snapshot;
        if (!job) return;
        this.finish(job);
        job.snapshot = spare;
        this.crewJob = job;
    }

    private prepare(job: Job, runner: object, steps: number): void {
        const { last, agents, pace } = this, scene = this.describe(), f = scene.floats, meshes = scene.getMeshes();
        agents.trim();
        const isNew = runner !== last.runner, words = agents.snapshot.rows.length;
        f[Param.Elapsed] = pace.lead + pace.stepTime;
        job.scene = f;
        job.meshes = isNew || meshes !== last.meshes ? meshes : null;
        job.reload = agents.handOver() || isNew || f[Param.Radius2] !== last.radius || words !== last.words;
        job.firstStep = this.steps;
        job.steps = steps;
        job.seconds = steps * pace.stepTime;
        last.runner = runner;
        last.meshes = meshes;
        last.radius = f[Param.Radius2];
        last.words = words;
    }

    private finish(job: Job): void {
        this.steps += job.steps;
        this.stepMilliseconds = job.milliseconds / job.steps;
        this.pace.stepped(job.seconds);
        this.agents.adopt(job.snapshot, job.scene[Param.MaxSpeed]);
    }
}

function makeSimulator(): Simulator {
    const module = simdModule(false), memory = module && makeMemory(false);
    return new Simulator(new Stepper(new Heap(memory), memory && module, 0), 1);
}
