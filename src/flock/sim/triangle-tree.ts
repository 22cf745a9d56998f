import { Triple } from './triple';

/**
 * A node of a bounding volume hierarchy. A leaf's triangles follow it; so does a branch's first child.
 * Offsets are from the node itself, so that a tree can be copied anywhere.
 */
export const enum Node { Center = 0, Half = 3, SecondChild = 6, Triangles = 7, Size = 8 }

/** Three corners and a unit normal. */
export const enum Triangle { Normal = 9, Size = 12 }

/** Searches a tree of triangles. Inputs and results are fields, so that the recursion boxes no numbers. */
export class TreeSearch {
    readonly origin = new Triple();
    /** After `findNearest`, the way from the nearest point to the origin, and that point's triangle. */
    readonly away = new Triple();
    triangle = 0;
    /** For `countCrossings`, the way from the origin to the segment's end. */
    readonly span = new Triple();
    /** After `countCrossings`, the triangles that the segment leaves from behind, and enters from the front. */
    exits = 0;
    entries = 0;
    private floats!: Float32Array;
    private ints!: Int32Array;
    /** The squares of the distances to the nearest point so far, and to a node's box. */
    private best = 0.5;
    private gap = 0.5;
    private readonly point = new Triple();
    private readonly perSpan = new Triple();

    use(floats: Float32Array, ints: Int32Array): void {
        this.floats = floats;
        this.ints = ints;
    }

    /** @param warm - The last search was of the same tree, so its triangle gives a first bound. */
    findNearest(root: number, warm: boolean): void {
        this.best = Infinity;
        if (warm) this.approach(this.triangle);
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
        const toFirst = this.reach(first).gap, toSecond = this.reach(second).gap;
        if (toSecond < toFirst && toSecond < this.best) this.descend(second);
        if (toFirst < this.best) this.descend(first);
        if (toSecond >= toFirst && toSecond < this.best) this.descend(second);
    }

    /** Sets `gap`. Sums with absolute values stand in for branches. */
    private reach(node: number): this {
        const { floats: f, origin } = this;
        const x = Math.abs(origin.x - f[node]) - f[node + 3], y = Math.abs(origin.y - f[node + 1]) - f[node + 4];
        const z = Math.abs(origin.z - f[node + 2]) - f[node + 5];
        const dx = x + Math.abs(x), dy = y + Math.abs(y), dz = z + Math.abs(z);
        this.gap = (dx * dx + dy * dy + dz * dz) / 4;
        return this;
    }

    private approach(triangle: number): void {
        const { floats: f, origin: { x, y, z } } = this, n = triangle + Triangle.Normal;
        const height = (x - f[triangle]) * f[n] + (y - f[triangle + 1]) * f[n + 1] + (z - f[triangle + 2]) * f[n + 2];
        if (height * height >= this.best) return;
        const edges = this.edgesBeyond(triangle, this.origin);
        if (edges & 1) this.approachEdge(triangle, triangle, triangle + 3);
        if (edges & 2) this.approachEdge(triangle, triangle + 3, triangle + 6);
        if (edges & 4) this.approachEdge(triangle, triangle + 6, triangle);
        if (edges !== 0) return;
        this.best = height * height;
        this.away.x = f[n] * height;
        this.away.y = f[n + 1] * height;
        this.away.z = f[n + 2] * height;
        this.triangle = triangle;
    }

    private approachEdge(triangle: number, from: number, to: number): void {
        const { floats: f, origin } = this;
        const ex = f[to] - f[from], ey = f[to + 1] - f[from + 1], ez = f[to + 2] - f[from + 2];
        const px = origin.x - f[from], py = origin.y - f[from + 1], pz = origin.z - f[from + 2];
        const along = (px * ex + py * ey + pz * ez) / (ex * ex + ey * ey + ez * ez);
        const part = (1 + Math.abs(along) - Math.abs(along - 1)) / 2;
        const dx = px - ex * part, dy = py - ey * part, dz = pz - ez * part, distance2 = dx * dx + dy * dy + dz * dz;
        if (distance2 >= this.best) return;
        this.best = distance2;
        this.away.x = dx;
        this.away.y = dy;
        this.away.z = dz;
        this.triangle = triangle;
    }

    /** A bit for each edge that a point is outside of, seen along the triangle's normal. */
    private edgesBeyond(triangle: number, { x, y, z }: Triple): number {
        const f = this.floats, n = triangle + Triangle.Normal, nx = f[n], ny = f[n + 1], nz = f[n + 2];
        let edges = 0;
        for (let edge = 2, to = triangle; edge >= 0; edge--) {
            const from = triangle + edge * 3, px = x - f[from], py = y - f[from + 1], pz = z - f[from + 2];
            const ex = f[to] - f[from], ey = f[to + 1] - f[from + 1], ez = f[to + 2] - f[from + 2];
            edges |= +((ey * pz - ez * py) * nx + (ez * px - ex * pz) * ny + (ex * py - ey * px) * nz < 0) << edge;
            to = from;
        }
        return edges;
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
        const { floats: f, origin, perSpan } = this;
        const x = (f[node] - origin.x) * perSpan.x, y = (f[node + 1] - origin.y) * perSpan.y;
        const z = (f[node + 2] - origin.z) * perSpan.z, halfX = f[node + 3] * Math.abs(perSpan.x);
        const halfY = f[node + 4] * Math.abs(perSpan.y), halfZ = f[node + 5] * Math.abs(perSpan.z);
        return Math.max(x - halfX, y - halfY, z - halfZ, 0) <= Math.min(x + halfX, y + halfY, z + halfZ, 1);
    }

    private pierce(triangle: number): void {
        const { floats: f, origin, span, point } = this, normal = triangle + Triangle.Normal;
        const rise = span.dotAt(f, normal), fraction = point.load(f, triangle).add(origin, -1).dotAt(f, normal) / rise;
        if (!(fraction >= 0 && fraction <= 1)) return;
        if (this.edgesBeyond(triangle, point.copy(origin).add(span, fraction)) !== 0) return;
        if (rise > 0) this.exits++;
        else this.entries++;
    }
}
