import type { Clipper } from './clipper';
import type { Measures, Mesh } from './mesh';
import { emptyMesh, measure } from './mesh';
import type { Sites } from './sites';
import type { Steps } from './steps';
import { due } from './steps';
import { dot, minus, norm, pointAt } from './vec';
import type { Wireframe } from './wireframe';

/**
 * A closed, connected surface in one cell, with points of its own. A triangle's tag is the index of the solid's
 * triangle that it lies on, or `~cell` if it is cut against that other cell.
 */
export interface Island extends Mesh, Measures {
    cell: number;
}

/** The solid's share of one cell. */
export function* cutCell(clipper: Clipper, sites: Sites, cell: number): Steps<Island[]> {
    const { points } = sites;
    // Each key holds a squared distance above the index of its site, so that plain numbers can be sorted.
    const order = new Float64Array(points.length);
    for (let other = 0; other < points.length; other++) {
        const step = minus(points[other], points[cell]);
        order[other] = Math.floor(dot(step, step) * 2 ** 36) * 1024 + other;
    }
    if (due(10 * points.length)) yield;

    clipper.restart();
    let reach = Infinity, isStale = true;
    for (const key of order.sort()) {
        const other = key % 1024;
        if (other === cell) continue;
        // No wall of a site that is twice as far away as the farthest vertex can cut.
        if (norm(minus(points[other], points[cell])) > 2 * reach) break;
        if (yield* clipper.cut(...sites.wall(cell, other), ~other)) {
            isStale = true;
        } else if (isStale) {
            reach = yield* findReach(clipper.frame, sites, cell);
            isStale = false;
        }
    }
    return yield* splitIslands(yield* clipper.toMesh(), cell);
}

function* findReach({ points, pointCount }: Wireframe, sites: Sites, cell: number): Steps<number> {
    let most = 0;
    for (let v = 0; v < pointCount; v++) {
        const offset = minus(sites.stretch(pointAt(points, v)), sites.points[cell]);
        most = Math.max(most, dot(offset, offset));
        if (due(3)) yield;
    }
    return Math.sqrt(most);
}

function* splitIslands({ points, corners, tags }: Mesh, cell: number): Steps<Island[]> {
    const parents: number[] = [], renumbered: number[] = [], meshes = new Map<number, Mesh>();
    const rootOf = (v: number): number => {
        while (parents[v] !== v) v = parents[v] = parents[parents[v]];
        return v;
    };
    for (let v = 0; v < points.length / 3; v++) {
        parents.push(v);
        renumbered.push(-1);
        if (due(3)) yield;
    }
    for (let h = 0; h < corners.length; h += 3) {
        const root = rootOf(corners[h]);
        parents[rootOf(corners[h + 1])] = parents[rootOf(corners[h + 2])] = root;
        if (due(5)) yield;
    }
    const carry = (mesh: Mesh, v: number): number => {
        if (renumbered[v] < 0) {
            renumbered[v] = mesh.points.length / 3;
            mesh.points.push(points[v * 3], points[v * 3 + 1], points[v * 3 + 2]);
        }
        return renumbered[v];
    };
    for (let h = 0; h < corners.length; h += 3) {
        const root = rootOf(corners[h]), mesh = meshes.get(root) ?? meshes.set(root, emptyMesh()).get(root)!;
        for (let k = 0; k < 3; k++) mesh.corners.push(carry(mesh, corners[h + k]));
        mesh.tags.push(tags[h / 3]);
        if (due(15)) yield;
    }
    const islands: Island[] = [];
    for (const mesh of meshes.values()) islands.push(Object.assign(mesh, yield* measure(mesh), { cell }));
    return islands;
}
