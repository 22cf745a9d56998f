import { Bounds } from './bounds';
import type { Vector } from './vector';
import { copy, dot, vector } from './vector';

/** Metres added to a clipped path, against rounding. */
const SLOP = 1e-6;

/** A cell of a tree: a cube, and how far its items may stick out of it. */
interface Cell extends Vector {
    readonly half: number;
    readonly reach: number;
}

/** A sphere on its way through an octree. It is fields, since V8 boxes the numbers that a recursion passes. */
export class Sweep {
    readonly start = vector();
    readonly path = vector();
    /** The sphere's radius. */
    width = 0.5;
    /** The fraction of the path that is still of interest. */
    end = 0.5;
    perLength2 = 0.5;
    /** The child of a cell that it would meet first. */
    firstOctant = 0;
    /** As `clipTo` left it. */
    readonly box = new Bounds();

    aim(start: Vector, path: Vector, width: number): this {
        const { x, y, z } = copy(this.path, path);
        copy(this.start, start);
        this.width = width;
        this.end = 1;
        this.perLength2 = 1 / (dot(this.path, this.path) + 1e-30);
        this.firstOctant = (x < 0 ? 1 : 0) | (y < 0 ? 2 : 0) | (z < 0 ? 4 : 0);
        return this;
    }

    /**
     * Puts `box` around the part of the way that is level with `extent`, and returns whether it meets that. A
     * falling path has only its last stretch among things that lie on the ground.
     */
    clipTo(extent: Bounds): boolean {
        const { start, path, width, box } = this;
        const low = (extent.min.y - width - start.y) / path.y, high = (extent.max.y + width - start.y) / path.y;
        const from = path.y === 0 ? 0 : Math.max(Math.min(low, high), 0);
        const to = path.y === 0 ? 1 : Math.min(Math.max(low, high), 1);
        if (from > to) return false;
        box.clear().add(start.x + path.x * from, start.y + path.y * from, start.z + path.z * from, width + SLOP);
        box.add(start.x + path.x * to, start.y + path.y * to, start.z + path.z * to, width + SLOP);
        return box.intersects(extent);
    }

    /** Whether it can meet an item of a cell, by separating axes. */
    crosses(cell: Cell): boolean {
        const { start, path, end } = this, half = cell.half + cell.reach + this.width;
        const hx = path.x * end / 2, hy = path.y * end / 2, hz = path.z * end / 2;
        const x = start.x + hx - cell.x, y = start.y + hy - cell.y, z = start.z + hz - cell.z;
        const ax = Math.abs(hx), ay = Math.abs(hy), az = Math.abs(hz);
        return Math.abs(x) <= half + ax && Math.abs(y) <= half + ay && Math.abs(z) <= half + az &&
            Math.abs(y * hz - z * hy) <= half * (ay + az) &&
            Math.abs(z * hx - x * hz) <= half * (ax + az) &&
            Math.abs(x * hy - y * hx) <= half * (ax + ay);
    }
}
