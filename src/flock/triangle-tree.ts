import { Triple } from './triple';

/**
 * A node of a bounding volume hierarchy. A leaf's triangles follow it; so does a branch's first child.
 * Offsets are from the node itself, so that a tree can be copied anywhere.
 */
export const enum Node { Min = 0, Max = 3, SecondChild = 6, Triangles = 7, Size = 8 }

/** Three corners and a unit normal. */
export const enum Triangle { Normal = 9, Size = 12 }

const onEdge = new Triple(), edge = new Triple(), toPoint = new Triple();

/** Searches a tree of triangles. Inputs and results are fields, so that the recursion boxes no numbers. */
export class TreeSearch {
    readonly origin = new Triple();
    /** After `findNearest`, the nearest point and its triangle. */
    readonly nearest = new Triple();
    triangle = 0;
    /** For `countCrossings`, the way from the origin to the segment's end. */
    readonly span = new Triple();
    /** After `countCrossings`, the triangles that the segment leaves from behind, and enters from the front. */
    exits = 0;
    entries = 0;
    private floats!: Float32Array;
    private ints!: Int32Array;
    private best = 0.5;
    private readonly point = new Triple();
    private readonly perSpan = new Triple();

    use(floats: Float32Array, ints: Int32Array): void {
        this.floats = floats;
        this.ints = ints;
    }

    findNearest(root: number): void {
        this.best = Infinity;
        this.descend(root);
    }

    countCrossings(root: number): void {
        const { x, y, z } = this.span;
        this.perSpan.set(1 / (x || 1e-30), 1 / (y || 1e-30), 1 / (z || 1e-30));
        this.exits = this.entries = 0;
        this.cross(root);
    }

    private descend(node: number): void {
        const count = this.ints[node + Node.Triangles], first = node + Node.Size;
        for (let i = 0; i < count; i++) this.approach(first + i * Triangle.Size);
        if (count > 0) return;
        const second = node + this.ints[node + Node.SecondChild];
        const toFirst = this.gapTo(first), toSecond = this.gapTo(second);
        if (Math.min(toFirst, toSecond) < this.best) this.descend(toFirst < toSecond ? first : second);
        if (Math.max(toFirst, toSecond) < this.best) this.descend(toFirst < toSecond ? second : first);
    }

    /** Squared. */
    private gapTo(node: number): number {
        const { floats: f, origin: { x, y, z } } = this;
        const dx = Math.max(f[node] - x, x - f[node + 3], 0), dy = Math.max(f[node + 1] - y, y - f[node + 4], 0);
        const dz = Math.max(f[node + 2] - z, z - f[node + 5], 0);
        return dx * dx + dy * dy + dz * dz;
    }

    private approach(triangle: number): void {
        const { floats: f, origin, point } = this, normal = triangle + Triangle.Normal;
        const height = point.copy(origin).addAt(f, triangle, -1).dotAt(f, normal);
        if (height * height >= this.best) return;
        point.copy(origin).addAt(f, normal, -height);
        let inside = true;
        for (let corner = 0; corner < 9; corner += 3) {
            if (!this.isBeyondEdge(triangle, corner)) continue;
            inside = false;
            this.approachEdge(triangle, corner);
        }
        if (inside) this.offer(point, triangle);
    }

    private approachEdge(triangle: number, corner: number): void {
        const along = Math.min(Math.max(toPoint.dot(edge) / edge.dot(edge), 0), 1);
        this.offer(onEdge.load(this.floats, triangle + corner).add(edge, along), triangle);
    }

    private offer(point: Triple, triangle: number): void {
        const x = point.x - this.origin.x, y = point.y - this.origin.y, z = point.z - this.origin.z;
        if (x * x + y * y + z * z >= this.best) return;
        this.best = x * x + y * y + z * z;
        this.nearest.copy(point);
        this.triangle = triangle;
    }

    /** Whether `point`, in the triangle's plane, is outside the edge from a corner. Leaves `edge` and `toPoint` set. */
    private isBeyondEdge(triangle: number, corner: number): boolean {
        const f = this.floats, from = triangle + corner, n = triangle + Triangle.Normal;
        const { x, y, z } = edge.load(f, triangle + (corner + 3) % 9).addAt(f, from, -1);
        const p = toPoint.copy(this.point).addAt(f, from, -1);
        return (y * p.z - z * p.y) * f[n] + (z * p.x - x * p.z) * f[n + 1] + (x * p.y - y * p.x) * f[n + 2] < 0;
    }

    private cross(node: number): void {
        if (!this.meetsBox(node)) return;
        const count = this.ints[node + Node.Triangles], first = node + Node.Size;
        for (let i = 0; i < count; i++) this.pierce(first + i * Triangle.Size);
        if (count > 0) return;
        this.cross(first);
        this.cross(node + this.ints[node + Node.SecondChild]);
    }

    private meetsBox(node: number): boolean {
        const { floats: f, origin: { x, y, z }, perSpan } = this;
        const x0 = (f[node] - x) * perSpan.x, x1 = (f[node + 3] - x) * perSpan.x;
        const y0 = (f[node + 1] - y) * perSpan.y, y1 = (f[node + 4] - y) * perSpan.y;
        const z0 = (f[node + 2] - z) * perSpan.z, z1 = (f[node + 5] - z) * perSpan.z;
        return Math.max(Math.min(x0, x1), Math.min(y0, y1), Math.min(z0, z1), 0) <=
            Math.min(Math.max(x0, x1), Math.max(y0, y1), Math.max(z0, z1), 1);
    }

    private pierce(triangle: number): void {
        const { floats: f, origin, span, point } = this, normal = triangle + Triangle.Normal;
        const rise = span.dotAt(f, normal), fraction = point.load(f, triangle).add(origin, -1).dotAt(f, normal) / rise;
        if (!(fraction >= 0 && fraction <= 1)) return;
        point.copy(origin).add(span, fraction);
        for (let corner = 0; corner < 9; corner += 3) {
            if (this.isBeyondEdge(triangle, corner)) return;
        }
        if (rise > 0) this.exits++;
        else this.entries++;
    }
}
