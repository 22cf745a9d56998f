import type { Grid, Snapshot } from './grid';
import { fitGrid, makeSnapshot, maxCells, powerOfTwoFrom } from './grid';
import type { KernelThread } from './kernel-thread';
import { Agent, Attractor, CHUNK, FIXED_WORDS, Param, Phase, Register, SLICES, Scratch, Summary } from './layout';

/** A request for some steps of a flock, and their result. It is plain data, so that it can be posted to a worker. */
export interface StepJob {
    /** The floats of an `Environment`. */
    environment: Float32Array;
    /** The mesh obstacles' tables. Null if they are as in the last job. */
    meshes: Int32Array | null;
    /** Receives the result. */
    snapshot: Snapshot;
    /** Whether to start from the snapshot's rows, rather than from the last job's result. */
    reload: boolean;
    firstStep: number;
    steps: number;
    /** The time that the steps simulate, more exactly than the parameters' float32 has it. */
    seconds: number;
    /** The time that the steps took, on the thread that ran them. */
    milliseconds: number;
}

/** Wandering repeats after this many changes of direction, which keeps its clock exact as a float32. */
const WANDER_PERIOD = 4096;

/** The relative speeds of the swirl's waves. They have no common period, so the flock never settles into a ring. */
const SWIRL_RATES = [0.613, 0.871, 0.439];

/**
 * The parts in which threads share a sort. They hold unequal counts of agents, so a thread has several, but each part
 * also reads the chunks at its edges, so 32 take twice the work of one.
 */
const BANDS_PER_THREAD = 4;

export function makeJob(): StepJob {
    return {
        environment: new Float32Array(0),
        meshes: null,
        snapshot: makeSnapshot(0),
        reload: true,
        firstStep: 0,
        steps: 0,
        seconds: 0.5,
        milliseconds: 0.5
    };
}

/** Runs jobs, on the main thread or in a worker. It keeps the agents in its memory from one job to the next. */
export class Simulator {
    private meshes: Int32Array = new Int32Array(0);
    private meshesMoved = false;
    /** Views of the rows and the cells in the memory, kept from the last job. */
    private rowsView: Float32Array = new Float32Array(0);
    private cellsView: Int32Array = new Int32Array(0);

    constructor(private readonly thread: KernelThread, private readonly threads = 1) {}

    /** The job must have agents, and must reload if the perception radius or the snapshot's capacity has changed. */
    run(job: StepJob): void {
        const { thread } = this, { snapshot } = job;
        const chunks = Math.ceil(snapshot.count / CHUNK);
        if (job.reload) this.layOut(snapshot.rows.length / Agent.Words);
        this.copyInEnvironment(job);
        const { floats, ints } = thread;
        if (job.reload) {
            ints[Register.Count] = snapshot.count;
            floats.set(snapshot.rows, ints[Register.NextRows]);
            thread.run(Phase.Measure, chunks);
            this.sort(snapshot, chunks);
        }
        for (let step = job.firstStep; step < job.firstStep + job.steps; step++) {
            this.setClocks(step);
            thread.kernel.surveyScenery();
            thread.run(Phase.Steer, chunks);
            this.sort(snapshot, chunks);
            floats[Param.Elapsed] += floats[Param.StepTime];
        }
        this.copyOut(snapshot);
    }

    private layOut(agents: number): void {
        // The kernel works in blocks, which may reach beyond the last agent.
        const { ints } = this.thread;
        const capacity = (agents + 31) & ~15;
        let at = FIXED_WORDS;
        const place = (register: Register, words: number): void => {
            ints[register] = at;
            at += words;
        };
        ints[Register.Capacity] = capacity;
        place(Register.Rows, capacity * Agent.Words);
        place(Register.NextRows, capacity * Agent.Words);
        place(Register.Columns, capacity * 3);
        place(Register.Keys, capacity);
        place(Register.Summaries, Math.ceil(capacity / CHUNK) * Summary.Words);
        place(Register.Cells, maxCells(agents) + 16);
        ints[Register.ScratchWords] = Scratch.Lists + capacity * 5;
        place(Register.Scratch, ints[Register.ScratchWords] * this.threads);
        this.meshesMoved ||= ints[Register.Meshes] !== at;
        place(Register.Meshes, 0);
    }

    private copyInEnvironment({ environment, meshes }: StepJob): void {
        const { thread } = this;
        this.meshes = meshes ?? this.meshes;
        const first = thread.ints[Register.Meshes] + this.meshes.length;
        const lists = first + environment.length;
        const end = lists + environment[Param.Obstacles] * (1 + this.threads * 3);
        thread.reserve(end);
        const { floats, ints } = thread;
        if (meshes || this.meshesMoved) ints.set(this.meshes, ints[Register.Meshes]);
        this.meshesMoved = false;
        floats.set(environment, first);
        floats.copyWithin(Param.StepTime, first + Param.StepTime, first + Param.Box);
        ints[Register.Attractors] = first + FIXED_WORDS;
        const attractors = floats[Param.Targets] + floats[Param.Threats];
        ints[Register.Obstacles] = first + FIXED_WORDS + attractors * Attractor.Words;
        ints[Register.ObstacleLists] = lists;
        ints[Register.End] = end;
    }

    private setClocks(step: number): void {
        const { floats: f, ints } = this.thread;
        ints[Register.Step] = step;
        f[Param.WanderTime] = step * f[Param.WanderRate] % WANDER_PERIOD;
        for (let axis = 0; axis < 3; axis++) {
            f[Param.SwirlPhase + axis] = (step * f[Param.SwirlRate] + f[Param.Seed]) * SWIRL_RATES[axis] % 1;
        }
    }

    private sort({ grid }: Snapshot, chunks: number): void {
        const { thread, thread: { floats, ints } } = this;
        thread.kernel.mergeBoxes();
        for (let i = 0; i < grid.box.length; i++) grid.box[i] = floats[Param.Box + i];
        grid.inverse = floats[Param.InverseRadius];
        const isFlat = floats[Param.Walks] > 0 || grid.box[1] === grid.box[5];
        fitGrid(grid, ints[Register.Count], isFlat);
        ints[Register.StrideY] = grid.strideY;
        ints[Register.StrideZ] = grid.strideZ;
        ints[Register.Mask] = grid.mask;
        this.listRuns(grid);
        thread.run(Phase.FindKeys, chunks);
        thread.run(Phase.Sort, this.threads > 1 ? powerOfTwoFrom(this.threads * BANDS_PER_THREAD) : 1);
    }

    /** A run is consecutive slices along X. There are nine around an agent, or three in a flat grid. */
    private listRuns({ strideY, strideZ }: Grid): void {
        const { ints } = this.thread;
        let runs = 0;
        for (let z = -strideZ; z <= strideZ; z += strideZ) {
            for (let y = -strideY; y <= strideY; y += strideY || 1) ints[Register.RunOffsets + runs++] = y + z - SLICES;
        }
        ints[Register.RunCount] = runs;
    }

    private copyOut(snapshot: Snapshot): void {
        const { floats, ints } = this.thread;
        snapshot.count = ints[Register.Count];
        this.rowsView = viewOf(floats, ints[Register.Rows], snapshot.count * Agent.Words, this.rowsView);
        this.cellsView = viewOf(ints, ints[Register.Cells], snapshot.grid.mask + 2, this.cellsView);
        snapshot.rows.set(this.rowsView);
        snapshot.cells.set(this.cellsView);
    }
}

/** A view of part of an array. It is `last` if that still fits, so that a steady flock allocates nothing. */
function viewOf<T extends Float32Array | Int32Array>(array: T, at: number, length: number, last: T): T {
    const same = last.buffer === array.buffer && last.byteOffset === at * 4 && last.length === length;
    return same ? last : array.subarray(at, at + length) as T;
}
