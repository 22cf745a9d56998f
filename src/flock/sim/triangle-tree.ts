import { FastVector } from './fast-vector';

/**
 * The offsets in a node of a bounding volume hierarchy. A leaf is followed by its triangles, and a branch by its first
 * child. `SecondChild` is relative to the node, so that a tree can be copied anywhere.
 */
export const enum TreeNode { Center = 0, Half = 3, SecondChild = 6, Triangles = 7, Words = 8 }

/** The offsets in a triangle's floats: three corners and a unit normal. */
export const enum Triangle { Normal = 9, Words = 12 }

/** The cosine of the steepest slope that is a floor, and not a wall. */
export const FLOOR_COSINE = 0.7;

/** Searches a tree of triangles. Inputs and results are fields, so that the recursion allocates no numbers. */
export class TreeSearch {
    readonly origin = new FastVector();
    /** After `findNearest`, the vector from the nearest point to the origin, and that point's triangle. */
    readonly away = new FastVector();
    triangle = 0;
    /** For `countCrossings`, the vector from the origin to the segment's end. */
    readonly span = new FastVector();
    /** For `countCrossings`: floors, which face along this, are not counted. Zero counts all. */
    readonly up = new FastVector();
    /** After `countCrossings`, the counts of triangles that the segment crosses from behind, and from the front. */
    exits = 0;
    entries = 0;
    private floats!: Float32Array;
    private ints!: Int32Array;
    /** The squares of the distances to the nearest point so far, and to a node's box. */
    private bestDistance2 = 0.5;
    private boxDistance2 = 0.5;
    private readonly point = new FastVector();
    private readonly inverseSpan = new FastVector();

    use(floats: Float32Array, ints: Int32Array): void {
        this.floats = floats;
        this.ints = ints;
    }

    /** @param warm - The last search was of the same tree, so its triangle gives a first bound. */
    findNearest(root: number, warm: boolean): void {
        this.bestDistance2 = Infinity;
        if (warm) this.testTriangle(this.triangle);
        this.descend(root);
    }

    countCrossings(root: number): void {
        const { x, y, z } = this.span;
        this.inverseSpan.set(1 / (x || 1e-30), 1 / (y || 1e-30), 1 / (z || 1e-30));
        this.exits = this.entries = 0;
        this.crossNode(root);
    }

    private descend(node: number): void {
        const count = this.ints[node + TreeNode.Triangles];
        const first = node + TreeNode.Words;
        for (let i = 0; i < count; i++) this.testTriangle(first + i * Triangle.Words);
        if (count > 0) return;
        const second = node + this.ints[node + TreeNode.SecondChild];
        const toFirst = this.measureBox(first).boxDistance2;
        const toSecond = this.measureBox(second).boxDistance2;
        if (toSecond < toFirst && toSecond < this.bestDistance2) this.descend(second);
        if (toFirst < this.bestDistance2) this.descend(first);
        if (toSecond >= toFirst && toSecond < this.bestDistance2) this.descend(second);
    }

    /** Sets `boxDistance2` for a node. `x + Math.abs(x)` is twice `max(x, 0)`, without a branch. */
    private measureBox(node: number): this {
        const { floats: f, origin } = this;
        const x = Math.abs(origin.x - f[node]) - f[node + 3];
        const y = Math.abs(origin.y - f[node + 1]) - f[node + 4];
        const z = Math.abs(origin.z - f[node + 2]) - f[node + 5];
        const dx = x + Math.abs(x), dy = y + Math.abs(y), dz = z + Math.abs(z);
        this.boxDistance2 = (dx * dx + dy * dy + dz * dz) / 4;
        return this;
    }

    private testTriangle(triangle: number): void {
        const { floats: f, origin: { x, y, z } } = this;
        const n = triangle + Triangle.Normal;
        const height = (x - f[triangle]) * f[n] + (y - f[triangle + 1]) * f[n + 1] + (z - f[triangle + 2]) * f[n + 2];
        if (height * height >= this.bestDistance2) return;
        const edges = this.edgesBeyond(triangle, this.origin);
        if (edges & 1) this.testEdge(triangle, triangle, triangle + 3);
        if (edges & 2) this.testEdge(triangle, triangle + 3, triangle + 6);
        if (edges & 4) this.testEdge(triangle, triangle + 6, triangle);
        if (edges !== 0) return;
        this.bestDistance2 = height * height;
        this.away.x = f[n] * height;
        this.away.y = f[n + 1] * height;
        this.away.z = f[n + 2] * height;
        this.triangle = triangle;
    }

    private testEdge(triangle: number, from: number, to: number): void {
        const { floats: f, origin } = this;
        const ex = f[to] - f[from], ey = f[to + 1] - f[from + 1], ez = f[to + 2] - f[from + 2];
        const px = origin.x - f[from], py = origin.y - f[from + 1], pz = origin.z - f[from + 2];
        const along = (px * ex + py * ey + pz * ez) / (ex * ex + ey * ey + ez * ez);
        // `along`, clamped to the range from 0 to 1 without a branch.
        const part = (1 + Math.abs(along) - Math.abs(along - 1)) / 2;
        const dx = px - ex * part, dy = py - ey * part, dz = pz - ez * part;
        const distance2 = dx * dx + dy * dy + dz * dz;
        if (distance2 >= this.bestDistance2) return;
        this.bestDistance2 = distance2;
        this.away.x = dx;
        this.away.y = dy;
        this.away.z = dz;
        this.triangle = triangle;
    }

    /** A bit for each edge that a point is outside of, seen along the triangle's normal. */
    private edgesBeyond(triangle: number, { x, y, z }: FastVector): number {
        const f = this.floats;
        const n = triangle + Triangle.Normal;
        const nx = f[n], ny = f[n + 1], nz = f[n + 2];
        let edges = 0;
        for (let edge = 2, to = triangle; edge >= 0; edge--) {
            const from = triangle + edge * 3;
            const px = x - f[from], py = y - f[from + 1], pz = z - f[from + 2];
            const ex = f[to] - f[from], ey = f[to + 1] - f[from + 1], ez = f[to + 2] - f[from + 2];
            const side = (ey * pz - ez * py) * nx + (ez * px - ex * pz) * ny + (ex * py - ey * px) * nz;
            edges |= +(side < 0) << edge;
            to = from;
        }
        return edges;
    }

    private crossNode(node: number): void {
        if (!this.meetsBox(node)) return;
        const count = this.ints[node + TreeNode.Triangles];
        const first = node + TreeNode.Words;
        for (let i = 0; i < count; i++) this.crossTriangle(first + i * Triangle.Words);
        if (count > 0) return;
        this.crossNode(first);
        this.crossNode(node + this.ints[node + TreeNode.SecondChild]);
    }

    private meetsBox(node: number): boolean {
        const { floats: f, origin, inverseSpan } = this;
        const x = (f[node] - origin.x) * inverseSpan.x;
        const y = (f[node + 1] - origin.y) * inverseSpan.y;
        const z = (f[node + 2] - origin.z) * inverseSpan.z;
        const halfX = f[node + 3] * Math.abs(inverseSpan.x);
        const halfY = f[node + 4] * Math.abs(inverseSpan.y);
        const halfZ = f[node + 5] * Math.abs(inverseSpan.z);
        return Math.max(x - halfX, y - halfY, z - halfZ, 0) <= Math.min(x + halfX, y + halfY, z + halfZ, 1);
    }

    private crossTriangle(triangle: number): void {
        const { floats: f, origin, span, point } = this;
        const normal = triangle + Triangle.Normal;
        const rise = span.dotAt(f, normal);
        point.load(f, triangle).add(origin, -1);
        const fraction = point.dotAt(f, normal) / rise;
        if (!(fraction >= 0 && fraction <= 1) || Math.abs(this.up.dotAt(f, normal)) >= FLOOR_COSINE) return;
        point.copy(origin).add(span, fraction);
        if (this.edgesBeyond(triangle, point) !== 0) return;
        if (rise > 0) this.exits++;
        else this.entries++;
    }
}
