import { KeyTable } from './key-table';
import type { Steps } from './steps';
import { shouldYield } from './steps';
import type { TaggedMesh } from './tagged-mesh';
import { addTriangle, emptyMesh, nextCorner } from './tagged-mesh';
import { dot, minus, norm, plus, pointAt } from './vec';

/** Vertices whose coordinates round to the same multiples of this become one vertex. */
const WELD_GRID = 2 ** -21;
/** The widest gap between open edges that is closed. An open edge is one with a face on only one side. */
const MAX_CRACK = 5e-4;

/** The source with one vertex for each position. Each triangle is tagged with its index in the source. */
export function* weld(source: TaggedMesh): Steps<TaggedMesh> {
    const { points, corners } = source;
    const welded = emptyMesh();
    const table = new KeyTable(Math.min(points.length / 3, corners.length));
    for (let h = 0; h < corners.length; h++) {
        const at = corners[h] * 3;
        const x = points[at], y = points[at + 1], z = points[at + 2];
        const count = welded.points.length / 3;
        const i = Math.round(x / WELD_GRID), j = Math.round(y / WELD_GRID), k = Math.round(z / WELD_GRID);
        const vertex = table.intern(i, j, k, count);
        if (vertex === count) welded.points.push(x, y, z);
        welded.corners.push(vertex);
        if (h % 3 === 0) welded.tags.push(h / 3);
        if (shouldYield(15)) yield;
    }
    return yield* dropDegenerates(welded);
}

/** Merges the ends of open edges that lie close together. `twins` is negative for an open half-edge. */
export function* weldCracks(mesh: TaggedMesh, twins: Int32Array): Steps<TaggedMesh> {
    const { points, corners } = mesh;
    const grid = new KeyTable(points.length / 3);
    const targets = new Map<number, number>();
    for (let h = 0; h < corners.length; h++) {
        if (shouldYield(twins[h] < 0 ? 200 : 1)) yield;
        if (twins[h] >= 0) continue;
        for (const vertex of [corners[h], corners[nextCorner(h)]]) {
            if (!targets.has(vertex)) targets.set(vertex, findOrInsert(grid, points, vertex));
        }
    }
    for (let h = 0; h < corners.length; h++) {
        corners[h] = targets.get(corners[h]) ?? corners[h];
        if (shouldYield(3)) yield;
    }
    return yield* dropDegenerates(mesh);
}

/** The grid's nearest vertex within `MAX_CRACK` of `vertex`. If there is none, `vertex` is added to the grid. */
function findOrInsert(grid: KeyTable, points: number[], vertex: number): number {
    const point = pointAt(points, vertex);
    const [x, y, z] = point.map(value => Math.floor(value / MAX_CRACK));
    let nearest = -1, leastDistance = MAX_CRACK;
    for (let i = 0; i < 27; i++) {
        const other = grid.get(x + i % 3 - 1, y + (i / 3 | 0) % 3 - 1, z + (i / 9 | 0) - 1);
        const distance = other < 0 ? MAX_CRACK : norm(minus(pointAt(points, other), point));
        if (distance < leastDistance) [nearest, leastDistance] = [other, distance];
    }
    return nearest < 0 ? grid.intern(x, y, z, vertex) : nearest;
}

/** A copy of the mesh without the triangles that have collapsed or that repeat another. */
function* dropDegenerates({ points, corners, tags }: TaggedMesh): Steps<TaggedMesh> {
    const kept = emptyMesh(points);
    const seen = new KeyTable(tags.length);
    for (let t = 0; t < tags.length; t++) {
        let a = corners[t * 3], b = corners[t * 3 + 1], c = corners[t * 3 + 2];
        // The lowest index goes first, so that a triangle has only one key.
        while (a > b || a > c) [a, b, c] = [b, c, a];
        const isCollapsed = a === b || b === c || c === a;
        if (!isCollapsed && seen.swap(a, b, c, t) < 0) addTriangle(kept, a, b, c, tags[t]);
        if (shouldYield(20)) yield;
    }
    return kept;
}

/** A T-junction is a vertex that lies on another face's open edge. Splits that face, so that the edges match. */
export function* fixTJunctions(mesh: TaggedMesh, twins: Int32Array): Steps<TaggedMesh> {
    const { points, corners, tags } = mesh;
    const splits = yield* findTJunctions(mesh, twins);
    for (let h = 0; splits.size && h < corners.length; h++) {
        const next = nextCorner(h);
        const key = edgeKey(corners[h], corners[next]);
        const middle = splits.get(key);
        if (shouldYield(5)) yield;
        if (middle === undefined) continue;
        splits.delete(key);
        addTriangle(mesh, middle, corners[next], corners[nextCorner(next)], tags[h / 3 | 0]);
        corners[next] = middle;
        // The shortened edge may need another split.
        h--;
    }
    return yield* dropDegenerates({ points, corners, tags });
}

function edgeKey(from: number, to: number): number {
    return from * 2 ** 21 + to;
}

/** The open edges of a mesh, as a directed graph of its vertices. */
class OpenEdges {
    private readonly byVertex = new Map<number, { sources: Set<number>; targets: Set<number> }>();

    /** The far ends of the edges that arrive at a vertex, and of those that leave it. */
    at(vertex: number): { sources: Set<number>; targets: Set<number> } {
        if (!this.byVertex.has(vertex)) this.byVertex.set(vertex, { sources: new Set(), targets: new Set() });
        return this.byVertex.get(vertex)!;
    }

    add(from: number, to: number): void {
        this.at(from).targets.add(to);
        this.at(to).sources.add(from);
    }

    /** Returns whether there was such an edge. */
    delete(from: number, to: number): boolean {
        return this.at(from).targets.delete(to) && this.at(to).sources.delete(from);
    }
}

/**
 * Returns the vertex at which to split each edge, by `edgeKey`. Where two open edges double back at a vertex, the far
 * end of the shorter one splits the longer one, and the search goes on along the seam from that end.
 */
function* findTJunctions({ points, corners }: TaggedMesh, twins: Int32Array): Steps<Map<number, number>> {
    const splits = new Map<number, number>();
    const openEdges = new OpenEdges();
    const queue: number[] = [];
    for (let h = 0; h < corners.length; h++) {
        if (shouldYield(twins[h] < 0 ? 100 : 1)) yield;
        if (twins[h] >= 0) continue;
        openEdges.add(corners[h], corners[nextCorner(h)]);
        queue.push(corners[h]);
    }
    for (const vertex of queue) {
        const { sources, targets } = openEdges.at(vertex);
        for (const from of sources) {
            if (shouldYield(20 * targets.size)) yield;
            for (const to of targets) {
                const splitsArriving = isBetween(points, from, to, vertex);
                if (!splitsArriving && !isBetween(points, vertex, from, to)) continue;
                const junction = splitsArriving ? to : from;
                splits.set(splitsArriving ? edgeKey(from, vertex) : edgeKey(vertex, to), junction);
                openEdges.delete(from, vertex);
                openEdges.delete(vertex, to);
                // The rest of the longer edge stays open, unless an open edge runs back along it.
                if (!openEdges.delete(to, from)) openEdges.add(from, to);
                queue.push(junction);
                break;
            }
        }
    }
    return splits;
}

/** Whether vertex `middle` lies on the edge between the other two, or very near it. */
function isBetween(points: number[], from: number, middle: number, to: number): boolean {
    const start = pointAt(points, from);
    const edge = minus(pointAt(points, to), start);
    const offset = minus(pointAt(points, middle), start);
    const fraction = dot(offset, edge) / dot(edge, edge);
    return fraction > 0 && fraction < 1 && norm(plus(offset, edge, -fraction)) < Math.min(MAX_CRACK, norm(edge) / 100);
}
