import { KeyTable } from './key-table';
import type { Mesh } from './mesh';
import { addTriangle, emptyMesh, nextCorner } from './mesh';
import type { Steps } from './steps';
import { due } from './steps';
import { dot, minus, norm, plus, pointAt } from './vec';

/** Vertices that round to the same multiple of this are one. */
const GRAIN = 2 ** -21;
/** The widest crack that is closed, in the surface's open edges. */
const CRACK = 5e-4;

/** The source with one vertex for each position. Each triangle is tagged with its index in the source. */
export function* weld(source: Mesh): Steps<Mesh> {
    const { points, corners } = source, welded = emptyMesh();
    const table = new KeyTable(Math.min(points.length / 3, corners.length));
    for (let h = 0; h < corners.length; h++) {
        const at = corners[h] * 3, x = points[at], y = points[at + 1], z = points[at + 2];
        const count = welded.points.length / 3;
        const vertex = table.intern(Math.round(x / GRAIN), Math.round(y / GRAIN), Math.round(z / GRAIN), count);
        if (vertex === count) welded.points.push(x, y, z);
        welded.corners.push(vertex);
        if (h % 3 === 0) welded.tags.push(h / 3);
        if (due(15)) yield;
    }
    return yield* tidy(welded);
}

/** Joins the ends of open edges that lie close together. `twins` is negative for those edges. */
export function* weldCracks(mesh: Mesh, twins: Int32Array): Steps<Mesh> {
    const { points, corners } = mesh, grid = new KeyTable(points.length / 3), targets = new Map<number, number>();
    for (let h = 0; h < corners.length; h++) {
        if (due(twins[h] < 0 ? 200 : 1)) yield;
        if (twins[h] >= 0) continue;
        for (const vertex of [corners[h], corners[nextCorner(h)]]) {
            if (!targets.has(vertex)) targets.set(vertex, findOrFile(grid, points, vertex));
        }
    }
    for (let h = 0; h < corners.length; h++) {
        corners[h] = targets.get(corners[h]) ?? corners[h];
        if (due(3)) yield;
    }
    return yield* tidy(mesh);
}

/** A vertex of the grid within a crack's width of this one, or else this one, which then enters the grid. */
function findOrFile(grid: KeyTable, points: number[], vertex: number): number {
    const point = pointAt(points, vertex), [x, y, z] = point.map(value => Math.floor(value / CRACK));
    let nearest = -1, least = CRACK;
    for (let i = 0; i < 27; i++) {
        const other = grid.get(x + i % 3 - 1, y + (i / 3 | 0) % 3 - 1, z + (i / 9 | 0) - 1);
        const distance = other < 0 ? CRACK : norm(minus(pointAt(points, other), point));
        if (distance < least) [nearest, least] = [other, distance];
    }
    return nearest < 0 ? grid.intern(x, y, z, vertex) : nearest;
}

/** Without the triangles that have collapsed or that repeat another. */
function* tidy({ points, corners, tags }: Mesh): Steps<Mesh> {
    const kept = emptyMesh(points), seen = new KeyTable(tags.length);
    for (let t = 0; t < tags.length; t++) {
        let a = corners[t * 3], b = corners[t * 3 + 1], c = corners[t * 3 + 2];
        while (a > b || a > c) [a, b, c] = [b, c, a];
        if (a !== b && b !== c && c !== a && seen.swap(a, b, c, t) < 0) addTriangle(kept, a, b, c, tags[t]);
        if (due(20)) yield;
    }
    return kept;
}

/** Splits the triangles whose open edges run past a vertex of the other side, so that the sides match. */
export function* stitchJunctions(mesh: Mesh, twins: Int32Array): Steps<Mesh> {
    const { points, corners, tags } = mesh, splits = yield* findJunctions(mesh, twins);
    for (let h = 0; splits.size && h < corners.length; h++) {
        const next = nextCorner(h), key = edgeKey(corners[h], corners[next]), middle = splits.get(key);
        if (due(5)) yield;
        if (middle === undefined) continue;
        splits.delete(key);
        addTriangle(mesh, middle, corners[next], corners[nextCorner(next)], tags[h / 3 | 0]);
        corners[next] = middle;
        h--;
    }
    return yield* tidy({ points, corners, tags });
}

function edgeKey(from: number, to: number): number {
    return from * 2 ** 21 + to;
}

/** Closes each seam like a zip, from a vertex where an open edge doubles back. Gives the vertex that splits an edge. */
function* findJunctions({ points, corners }: Mesh, twins: Int32Array): Steps<Map<number, number>> {
    const splits = new Map<number, number>(), ends = new Map<number, [from: Set<number>, to: Set<number>]>();
    const endsAt = (v: number): Set<number>[] => ends.get(v) ?? ends.set(v, [new Set(), new Set()]).get(v)!;
    const open = (from: number, to: number): unknown => endsAt(from)[1].add(to) && endsAt(to)[0].add(from);
    const close = (from: number, to: number): unknown => endsAt(from)[1].delete(to) && endsAt(to)[0].delete(from);
    const queue: number[] = [];
    for (let h = 0; h < corners.length; h++) {
        if (due(twins[h] < 0 ? 100 : 1)) yield;
        if (twins[h] >= 0) continue;
        open(corners[h], corners[nextCorner(h)]);
        queue.push(corners[h]);
    }
    for (const vertex of queue) {
        const [sources, targets] = endsAt(vertex);
        for (const from of sources) {
            if (due(20 * targets.size)) yield;
            for (const to of targets) {
                const splitsFirst = isBetween(points, from, to, vertex);
                if (!splitsFirst && !isBetween(points, vertex, from, to)) continue;
                splits.set(splitsFirst ? edgeKey(from, vertex) : edgeKey(vertex, to), splitsFirst ? to : from);
                close(from, vertex);
                close(vertex, to);
                if (!close(to, from)) open(from, to);
                queue.push(splitsFirst ? to : from);
                break;
            }
        }
    }
    return splits;
}

function isBetween(points: number[], from: number, middle: number, to: number): boolean {
    const start = pointAt(points, from);
    const edge = minus(pointAt(points, to), start), offset = minus(pointAt(points, middle), start);
    const share = dot(offset, edge) / dot(edge, edge);
    return share > 0 && share < 1 && norm(plus(offset, edge, -share)) < Math.min(CRACK, norm(edge) / 100);
}
