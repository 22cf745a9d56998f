import { Bounds } from './bounds';
import type { Vector } from './vector';
import { copy, dot, vector } from './vector';

/** Metres added to a clipped path, against rounding. */
const SLOP = 1e-6;

/** A cube, by its centre and half its side. Its items stick out of it by at most `maxRadius`. */
interface OctreeCell extends Vector {
    readonly half: number;
    readonly maxRadius: number;
}

/**
 * The state of a search along a path: a sphere that moves from `start` by `path`. The numbers are kept in fields, since
 * V8 would box them if a recursive search passed them as arguments.
 */
export class OctreeSweep {
    readonly start = vector();
    readonly path = vector();
    // The numbers start as fractions, so that V8 stores them as doubles.
    radius = 0.5;
    /** The fraction of the path that is still of interest. */
    end = 0.5;
    inverseLength2 = 0.5;
    /** The octant of any cell that the sphere would reach first. */
    firstOctant = 0;
    /** The bounds of the part of the sweep that `clipTo` has kept. */
    readonly box = new Bounds();

    reset(start: Vector, path: Vector, radius: number): this {
        const { x, y, z } = copy(this.path, path);
        copy(this.start, start);
        this.radius = radius;
        this.end = 1;
        this.inverseLength2 = 1 / (dot(this.path, this.path) + 1e-30);
        this.firstOctant = (x < 0 ? 1 : 0) | (y < 0 ? 2 : 0) | (z < 0 ? 4 : 0);
        return this;
    }

    /**
     * Fits `box` to the part of the sweep that is within the heights of `extent`, and returns whether `box` meets
     * `extent`. A falling sphere is among things on the ground only at the end of its path, so this saves much.
     */
    clipTo(extent: Bounds): boolean {
        const { start, path, radius, box } = this;
        const low = (extent.min.y - radius - start.y) / path.y;
        const high = (extent.max.y + radius - start.y) / path.y;
        const from = path.y === 0 ? 0 : Math.max(Math.min(low, high), 0);
        const to = path.y === 0 ? 1 : Math.min(Math.max(low, high), 1);
        if (from > to) return false;
        box.clear().add(start.x + path.x * from, start.y + path.y * from, start.z + path.z * from, radius + SLOP);
        box.add(start.x + path.x * to, start.y + path.y * to, start.z + path.z * to, radius + SLOP);
        return box.intersects(extent);
    }

    /** Whether the sphere can meet an item of a cell, by the separating axis test. */
    crosses(cell: OctreeCell): boolean {
        const { start, path, end } = this;
        const half = cell.half + cell.maxRadius + this.radius;
        const hx = path.x * end / 2, hy = path.y * end / 2, hz = path.z * end / 2;
        const x = start.x + hx - cell.x, y = start.y + hy - cell.y, z = start.z + hz - cell.z;
        const ax = Math.abs(hx), ay = Math.abs(hy), az = Math.abs(hz);
        return Math.abs(x) <= half + ax && Math.abs(y) <= half + ay && Math.abs(z) <= half + az &&
            Math.abs(y * hz - z * hy) <= half * (ay + az) &&
            Math.abs(z * hx - x * hz) <= half * (ax + az) &&
            Math.abs(x * hy - y * hx) <= half * (ax + ay);
    }
}
