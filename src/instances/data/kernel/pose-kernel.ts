import type { NumberArray } from '../../../core/arrays';
import type { Bounds } from '../../../core/bounds';
import type { Slot } from '../../../core/handles';
import type { Vector } from '../../../core/vector';
import { PoseRow } from '../pose-row';
import { Area, CHUNK_ROWS, InstanceRow, PiecePose } from './layout';

const PAGE_BYTES = 65536;

/** The columns that the kernel uses, in the order of `Column`. */
const COLUMNS = [
    'position', 'rotation', 'scale', 'linearVelocity', 'angularVelocity', 'stillTime', 'color', 'shrink', 'piece',
    'state', 'follows'
] as const;

/** The functions in assembly/, which says what each does. */
interface KernelExports {
    clearBox(): void;
    takePoses(count: number, capacity: number, source: number, share: number, isNew: boolean): void;
    writeInstanceRows(count: number, cx: number, cy: number, cz: number, radius: number, showsStates: boolean): void;
    writePiecePoses(count: number, copy: number, copies: number, pieces: number, showsStates: boolean): void;
}

/** A mesh's centre of mass, and the radius of its bounding sphere about that. */
export interface MeshSphere {
    readonly center: Vector;
    readonly radius: number;
}

/** One broken copy of a model: the slots of its pieces, and the box about them. */
export interface PieceCopy {
    readonly slots: readonly Slot[];
    readonly bounds: Bounds;
    /** Whether its poses need writing. */
    dirty: boolean;
}

/** A colour for each `State`, to draw in place of the instances' own. */
type StateColors = readonly number[] | null;

/**
 * An instance of the pose kernel, with the memory that holds the table's columns. The memory never grows, so views of
 * it stay valid. Other data passes through its fixed areas, a chunk at a time.
 */
export class PoseKernel {
    private readonly words: Uint32Array;
    private readonly floats: Float32Array;
    private readonly chunkOfRows: Uint32Array;
    private capacity = 0;

    /** A kernel with room for `columnBytes` from `Area.Columns` on. Null if the platform refuses the memory. */
    static create(module: WebAssembly.Module, columnBytes: number): PoseKernel | null {
        const pages = Math.ceil((Area.Columns * 4 + columnBytes) / PAGE_BYTES);
        try {
            const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
            const { exports } = new WebAssembly.Instance(module, { env: { memory } });
            return new PoseKernel(exports as unknown as KernelExports, memory.buffer);
        } catch {
            return null;
        }
    }

    private constructor(private readonly wasm: KernelExports, readonly buffer: ArrayBuffer) {
        this.words = new Uint32Array(buffer);
        this.floats = new Float32Array(buffer);
        this.chunkOfRows = this.words.subarray(Area.Rows, Area.Columns);
    }

    /** Tells the kernel where in `buffer` the columns are. */
    bind(columns: Record<typeof COLUMNS[number], NumberArray>): void {
        this.words.set(COLUMNS.map(name => columns[name].byteOffset));
        this.capacity = columns.follows.length;
    }

    /** See `InstanceTable.takePoses`. */
    takePoses(rows: Float32Array, source: number, share: number, isNew: boolean): void {
        const total = Math.floor(rows.length / PoseRow.Words);
        for (let first = 0; first < total; first += CHUNK_ROWS) {
            const count = Math.min(total - first, CHUNK_ROWS);
            this.floats.set(partOf(rows, first * PoseRow.Words, count * PoseRow.Words), Area.Rows);
            this.wasm.takePoses(count, this.capacity, source, share, isNew);
        }
    }

    /** Writes an `InstanceRow` in `out` for each of the first `total` slots, and fits `bounds` to them. */
    writeInstanceRows(
        out: Uint32Array, bounds: Bounds, slots: Int32Array, total: number, mesh: MeshSphere, stateColors: StateColors
    ): void {
        const { center: { x, y, z }, radius } = mesh, showsStates = this.setStateColors(stateColors);
        this.wasm.clearBox();
        for (let first = 0; first < total; first += CHUNK_ROWS) {
            const count = Math.min(total - first, CHUNK_ROWS);
            this.words.set(partOf(slots, first, count), Area.Slots);
            this.wasm.writeInstanceRows(count, x, y, z, radius, showsStates);
            out.set(partOf(this.chunkOfRows, 0, count * InstanceRow.Words), first * InstanceRow.Words);
        }
        this.readBox(bounds);
    }

    /**
     * Writes the poses and the bounds of the copies that are dirty, and marks them clean.
     * @param page - A row for each piece, with a `PiecePose` for each copy: at most `PAGE_POSES` poses in all.
     * @param radii - Of each piece, at a scale of 1.
     */
    writePiecePoses(
        page: Float32Array, copies: readonly PieceCopy[], radii: Float32Array, stateColors: StateColors
    ): void {
        const copiesPerPage = page.length / radii.length / PiecePose.Words;
        const showsStates = this.setStateColors(stateColors);
        // A copy's poses are spread over all the rows, so the whole page goes in and comes back.
        this.floats.set(page, Area.Rows);
        this.floats.set(radii, Area.Radii);
        for (let i = 0; i < copies.length; i++) {
            const copy = copies[i];
            if (!copy.dirty) continue;
            copy.dirty = false;
            this.words.set(copy.slots, Area.Slots);
            this.wasm.writePiecePoses(copy.slots.length, i, copiesPerPage, radii.length, showsStates);
            this.readBox(copy.bounds);
        }
        page.set(partOf(this.floats, Area.Rows, page.length));
    }

    /** Returns whether there are any. */
    private setStateColors(stateColors: StateColors): boolean {
        if (stateColors) this.words.set(stateColors, Area.StateColors);
        return stateColors !== null;
    }

    /** This runs for every broken copy, and `load` would allocate: it sees too many types to keep doubles unboxed. */
    private readBox({ min, max }: Bounds): void {
        const { floats } = this;
        min.x = floats[Area.BoxMin];
        min.y = floats[Area.BoxMin + 1];
        min.z = floats[Area.BoxMin + 2];
        max.x = floats[Area.BoxMax];
        max.y = floats[Area.BoxMax + 1];
        max.z = floats[Area.BoxMax + 2];
    }
}

/** As `subarray`, which allocates a view even of the whole array. */
function partOf<T extends NumberArray>(array: T, start: number, length: number): T {
    return length === array.length ? array : array.subarray(start, start + length) as T;
}
