import { Agent, SLICES } from './layout';

/**
 * The fewest entries in a table, and the fewest cells along X. With fewer, the runs of cells that are searched around
 * an agent could overlap.
 */
const MIN_CELLS = 4096;
const MIN_SIDE = 5;

/**
 * Maps positions to the entries of a table, which has an entry for each slice of a cell. The table covers the agents'
 * bounding box if it can. If not, positions wrap around the table, and distant cells share entries.
 */
export interface Grid {
    /** One over a cell's width, as a float32. */
    inverse: number;
    /** The entries from one cell to the next along Y, and along Z. A flat grid has one layer, and 0 for Y. */
    strideY: number;
    strideZ: number;
    /** One less than the count of entries, which is a power of two. */
    mask: number;
    /** The least corner of the agents' box, and from index 4 the greatest. */
    readonly box: Float32Array;
}

/** A flock at the end of a step. It is plain data, so that it can be posted. */
export interface Snapshot {
    count: number;
    /** The agents' rows, in the order of their cells. */
    rows: Float32Array;
    /** The first row of each entry of the grid, and then `count`. */
    cells: Int32Array;
    readonly grid: Grid;
}

function makeGrid(): Grid {
    return { inverse: 0.5, strideY: 0, strideZ: 0, mask: 0, box: new Float32Array(8) };
}

export function makeSnapshot(capacity: number): Snapshot {
    const cells = new Int32Array(maxCells(capacity) + 1);
    return { count: 0, rows: new Float32Array(capacity * Agent.Words), cells, grid: makeGrid() };
}

export function maxCells(count: number): number {
    return powerOfTwoFrom(Math.max(count * SLICES, MIN_CELLS));
}

export function powerOfTwoFrom(value: number): number {
    return 1 << (32 - Math.clz32(value - 1));
}

/** Sizes the table for the grid's box. The size follows the count of agents, however far apart they are. */
export function fitGrid(grid: Grid, count: number, isFlat: boolean): void {
    const limit = maxCells(count) / SLICES;
    let x = sideOf(grid, 0), y = isFlat ? 1 : sideOf(grid, 1), z = sideOf(grid, 2);
    while (x * y * z > limit) {
        if (z >= x && z >= y) z -= z >> 2;
        else if (y >= x) y -= y >> 2;
        else x -= x >> 2;
    }
    grid.strideY = isFlat ? 0 : x * SLICES;
    grid.strideZ = x * y * SLICES;
    grid.mask = powerOfTwoFrom(Math.max(x * y * z * SLICES, MIN_CELLS)) - 1;
}

/** The count of cells along an axis. One is spare, so that opposite faces of the box are not neighbours. */
function sideOf({ box, inverse }: Grid, axis: number): number {
    const cells = (box[axis + 4] - box[axis]) * inverse + 3;
    return Math.min(Math.max(cells, axis === 0 ? MIN_SIDE : 3), 1e6) | 0;
}

/** Rounds as the kernel does, so that every thread and every query agrees on an agent's cell. */
export function cellOf(grid: Grid, coordinate: number): number {
    const cell = Math.floor(Math.fround(coordinate * grid.inverse));
    return Math.min(Math.max(cell, -0x80000000), 0x7fffffff) | 0;
}

export function sliceOf(grid: Grid, x: number): number {
    return cellOf(grid, x * SLICES);
}

/** The index of a slice's entry in the table. */
export function keyOf(grid: Grid, slice: number, cellY: number, cellZ: number): number {
    return (slice + Math.imul(cellY, grid.strideY) + Math.imul(cellZ, grid.strideZ)) & grid.mask;
}
