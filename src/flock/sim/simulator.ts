import type { Snapshot } from './grid';
import { fitGrid, makeSnapshot, maxCells } from './grid';
import { FIXED_WORDS, Field, Lure, Param, Register } from './layout';
import type { Stepper } from './stepper';
import { scratchWords } from './stepper';

/** Some steps of a flock. It is plain data, so that it can be posted. */
export interface Job {
    /** The parameters, at the indices that they have in the heap, and from `FIXED_WORDS` the lures and obstacles. */
    scene: Float32Array;
    /** Null if they are as in the last job. */
    meshes: Int32Array | null;
    /** Takes the result. */
    snapshot: Snapshot;
    /** Whether to start from the snapshot's rows, rather than from the last job's result. */
    reload: boolean;
    firstStep: number;
    steps: number;
    /** The time that they simulate, more exactly than the scene has it. */
    seconds: number;
    /** What the steps took, where they ran. */
    milliseconds: number;
}

/** Wandering repeats after this many changes of direction, which keeps its clock exact as a float32. */
const WANDER_PERIOD = 4096;

/** With no common period, so that the flock never settles into a ring. */
const SWIRL_RATES = [0.613, 0.871, 0.439];

export function makeJob(): Job {
    const scene = new Float32Array(0), snapshot = makeSnapshot(0);
    return { scene, meshes: null, snapshot, reload: true, firstStep: 0, steps: 0, seconds: 0.5, milliseconds: 0.5 };
}

/** Runs jobs, on the main thread or in a worker. It keeps the flock in its heap from one to the next. */
export class Simulator {
    private meshes: Int32Array = new Int32Array(0);
    private meshesMoved = false;
    /** The rows and the cells, as last copied out. */
    private rowsView: Float32Array = new Float32Array(0);
    private cellsView: Int32Array = new Int32Array(0);

    constructor(private readonly stepper: Stepper, private readonly threads: number) {}

    /** A job must reload if the perception radius or the snapshot's capacity has changed, and have agents. */
    run(job: Job): void {
        const { stepper, stepper: { heap } } = this, { snapshot } = job;
        if (job.reload) this.layOut(snapshot.rows.length / Field.Size);
        this.takeScene(job);
        const { floats, ints } = heap;
        if (job.reload) {
            ints[Register.Count] = snapshot.count;
            floats.set(snapshot.rows, ints[Register.NextRows]);
            this.sort(snapshot);
        }
        for (let step = job.firstStep; step < job.firstStep + job.steps; step++) {
            this.setClocks(step);
            stepper.lead();
            this.sort(snapshot);
            floats[Param.Elapsed] += floats[Param.StepTime];
        }
        this.copyOut(snapshot);
    }

    private layOut(agents: number): void {
        // A kernel works in blocks, which may reach beyond the last agent.
        const { ints } = this.stepper.heap, capacity = (agents + 31) & ~15;
        let at = FIXED_WORDS;
        const place = (register: Register, words: number): void => {
            ints[register] = at;
            at += words;
        };
        ints[Register.Capacity] = capacity;
        place(Register.Rows, capacity * Field.Size);
        place(Register.NextRows, capacity * Field.Size);
        place(Register.Columns, capacity * 3);
        place(Register.Keys, capacity);
        place(Register.Cells, maxCells(agents) + 16);
        place(Register.Scratch, scratchWords(capacity) * this.threads);
        this.meshesMoved ||= ints[Register.Meshes] !== at;
        place(Register.Meshes, 0);
    }

    private takeScene({ scene, meshes }: Job): void {
        const { heap } = this.stepper;
        this.meshes = meshes ?? this.meshes;
        const first = heap.ints[Register.Meshes] + this.meshes.length, end = first + scene.length;
        heap.reserve(end);
        const { floats, ints } = heap;
        if (meshes || this.meshesMoved) ints.set(this.meshes, ints[Register.Meshes]);
        this.meshesMoved = false;
        floats.set(scene, first);
        floats.copyWithin(Param.StepTime, first + Param.StepTime, first + Param.Box);
        ints[Register.Lures] = first + FIXED_WORDS;
        ints[Register.Obstacles] = first + FIXED_WORDS + (floats[Param.Targets] + floats[Param.Threats]) * Lure.Size;
        ints[Register.End] = end;
    }

    private setClocks(step: number): void {
        const { floats: f, ints } = this.stepper.heap;
        ints[Register.Step] = step;
        f[Param.WanderTime] = step * f[Param.WanderRate] % WANDER_PERIOD;
        for (let axis = 0; axis < 3; axis++) {
            f[Param.SwirlPhase + axis] = (step * f[Param.SwirlRate] + f[Param.Seed]) * SWIRL_RATES[axis] % 1;
        }
    }

    private sort({ grid }: Snapshot): void {
        const { kernel, heap: { floats, ints } } = this.stepper;
        kernel.measure();
        for (let i = 0; i < grid.box.length; i++) grid.box[i] = floats[Param.Box + i];
        grid.inverse = floats[Param.InverseRadius];
        fitGrid(grid, ints[Register.Count]);
        ints[Register.StrideY] = grid.strideY;
        ints[Register.StrideZ] = grid.strideZ;
        ints[Register.Mask] = grid.mask;
        kernel.sort();
    }

    private copyOut(snapshot: Snapshot): void {
        const { floats, ints } = this.stepper.heap, count = snapshot.count = ints[Register.Count];
        snapshot.rows.set(this.rowsView = viewOf(floats, ints[Register.Rows], count * Field.Size, this.rowsView));
        snapshot.cells.set(this.cellsView = viewOf(ints, ints[Register.Cells], snapshot.grid.mask + 2, this.cellsView));
    }
}

/** `last` again if it is still right, so that a steady flock makes no garbage. */
function viewOf<T extends Float32Array | Int32Array>(array: T, at: number, length: number, last: T): T {
    const same = last.buffer === array.buffer && last.byteOffset === at * 4 && last.length === length;
    return same ? last : array.subarray(at, at + length) as T;
}
