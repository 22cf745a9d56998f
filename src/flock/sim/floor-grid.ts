// Builds the table in which the kernel looks up the floors of an upright mesh. layout.ts describes it, as `FloorGrid`.
import { Bounds } from '../../core/bounds';
import { enclose } from './build-tree';
import { Floor, FloorGrid, Triangle } from './layout';
import type { Sliced } from './sliced';
import { inSlices } from './sliced';

/** Long slivers reach many cells, so the cells grow until the triangles' boxes cover at most this many each. */
const MAX_MEAN_COVER = 16;
/** Each floor is widened by this share of the mesh's width, so that rounding leaves no crack between two. */
const OVERLAP = 2e-6;

/** @param triangles - As `Triangle` lays them out. All must face up. Null if there are none. */
export function* buildFloorGrid(triangles: Float32Array): Sliced<Int32Array | null> {
    const count = triangles.length / Triangle.Words;
    if (count === 0) return null;
    const box = new Bounds();
    yield* inSlices(count, i => enclose(box, triangles, i * Triangle.Words));
    const grid = new Grid(triangles, box), floors = new Float32Array(count * Floor.Words);
    const cellCount = grid.columns * grid.rows, ends = new Int32Array(cellCount + 1);
    const countIn = (cell: number): number => ends[cell]++;
    yield* inSlices(count, (i) => {
        grid.writeFloor(floors, i);
        grid.visitCells(floors, i, countIn);
    });
    ends[0] += FloorGrid.Cells + ends.length;
    for (let cell = 1; cell <= cellCount; cell++) ends[cell] += ends[cell - 1];
    const firstFloor = ends[cellCount], ints = new Int32Array(firstFloor + floors.length);
    // Filling each cell's list from its end leaves `ends` holding the starts.
    const listIn = (cell: number, i: number): number => (ints[--ends[cell]] = firstFloor + i * Floor.Words);
    yield* inSlices(count, i => grid.visitCells(floors, i, listIn));
    const floats = new Float32Array(ints.buffer);
    floats.set([grid.x, grid.z, 1 / grid.cell, grid.columns, grid.rows]);
    ints.set(ends, FloorGrid.Cells);
    floats.set(floors, firstFloor);
    return ints;
}

/** Square cells over some triangles, about one for each. Points are relative to the least corner, `x` and `z`. */
class Grid {
    readonly x: number;
    readonly z: number;
    readonly cell: number;
    readonly columns: number;
    readonly rows: number;
    private readonly overlap: number;
    /** The first and the last column, and then row, of the box of a triangle. */
    private readonly range = new Int32Array(4);

    constructor(private readonly triangles: Float32Array, { min, max }: Bounds) {
        const count = triangles.length / Triangle.Words;
        this.overlap = (Math.hypot(min.x, min.z) + Math.hypot(max.x, max.z)) * OVERLAP;
        this.x = Math.fround(min.x - this.overlap);
        this.z = Math.fround(min.z - this.overlap);
        const width = max.x + this.overlap - this.x, depth = max.z + this.overlap - this.z;
        this.cell = Math.max(Math.sqrt(width * depth / count), Math.max(width, depth) / count);
        while (this.countCover() > count * MAX_MEAN_COVER) this.cell *= 2;
        this.columns = Math.floor(width / this.cell) + 1;
        this.rows = Math.floor(depth / this.cell) + 1;
    }

    writeFloor(floors: Float32Array, index: number): void {
        const t = this.triangles, at = index * Triangle.Words, out = index * Floor.Words;
        const write = (lane: number, perX: number, perZ: number, corner: number, value: number): void => {
            floors[out + Floor.X + lane] = perX;
            floors[out + Floor.Z + lane] = perZ;
            floors[out + Floor.Constant + lane] = value - perX * (t[corner] - this.x) - perZ * (t[corner + 2] - this.z);
        };
        for (let edge = 0; edge < 3; edge++) {
            const from = at + edge * 3, to = at + (edge + 1) % 3 * 3;
            const dx = t[to] - t[from], dz = t[to + 2] - t[from + 2], length = Math.sqrt(dx * dx + dz * dz);
            write(edge, dz / length, -dx / length, from, this.overlap);
        }
        const normal = at + Triangle.Normal;
        write(3, -t[normal] / t[normal + 1], -t[normal + 2] / t[normal + 1], at, t[at + 1]);
    }

    /** Visits each cell that a floor reaches into. */
    visitCells(floors: Float32Array, index: number, visit: (cell: number, index: number) => void): void {
        const range = this.rangeOf(index);
        for (let row = range[2]; row <= range[3]; row++) {
            for (let column = range[0]; column <= range[1]; column++) {
                if (this.reaches(floors, index * Floor.Words, column, row)) visit(row * this.columns + column, index);
            }
        }
    }

    /** Whether, for each edge of a floor, a cell has a corner on the inner side. */
    private reaches(floors: Float32Array, floor: number, column: number, row: number): boolean {
        for (let at = floor; at < floor + 3; at++) {
            const perX = floors[at + Floor.X], perZ = floors[at + Floor.Z];
            const most = (perX * (column + +(perX > 0)) + perZ * (row + +(perZ > 0))) * this.cell;
            if (most + floors[at + Floor.Constant] < 0) return false;
        }
        return true;
    }

    private countCover(): number {
        let cover = 0;
        for (let i = 0; i < this.triangles.length / Triangle.Words; i++) {
            const range = this.rangeOf(i);
            cover += (range[1] - range[0] + 1) * (range[3] - range[2] + 1);
        }
        return cover;
    }

    private rangeOf(index: number): Int32Array {
        const { triangles: t, range, overlap, cell } = this;
        for (let axis = 0; axis <= 2; axis += 2) {
            const at = index * Triangle.Words + axis, origin = axis === 0 ? this.x : this.z;
            range[axis] = (Math.min(t[at], t[at + 3], t[at + 6]) - origin - overlap / 2) / cell;
            range[axis + 1] = (Math.max(t[at], t[at + 3], t[at + 6]) - origin + overlap / 2) / cell;
        }
        return range;
    }
}
