import type { Clipper } from './clipper';
import { DisjointSets } from './disjoint-sets';
import type { EdgeMesh } from './edge-mesh';
import type { Sites } from './sites';
import type { Steps } from './steps';
import { shouldYield } from './steps';
import type { Measures, TaggedMesh } from './tagged-mesh';
import { emptyMesh, measure } from './tagged-mesh';
import { dot, minus, norm, pointAt } from './vec';

/**
 * A closed, connected surface in one Voronoi cell, with a `points` array of its own. A triangle's tag is the index of
 * the solid's triangle that it lies on. A cut face has the tag `~cell` of the cell on its other side.
 */
export interface Island extends TaggedMesh, Measures {
    cell: number;
}

/** The part of the solid that lies in one cell. Clips by the bisectors with the other sites, nearest site first. */
export function* cutCell(clipper: Clipper, sites: Sites, cell: number): Steps<Island[]> {
    const { points } = sites;
    // A key has a site's squared distance in its high bits and its index in the low 10, so plain numbers are sorted.
    const keys = new Float64Array(points.length);
    for (let other = 0; other < points.length; other++) {
        const step = minus(points[other], points[cell]);
        keys[other] = Math.floor(dot(step, step) * 2 ** 36) * 1024 + other;
    }
    if (shouldYield(10 * points.length)) yield;

    clipper.restart();
    let cellRadius = Infinity, isRadiusStale = true;
    for (const key of keys.sort()) {
        const other = key % 1024;
        if (other === cell) continue;
        // A bisector is half-way to its site, so a site at over twice the distance of the farthest vertex cannot cut.
        if (norm(minus(points[other], points[cell])) > 2 * cellRadius) break;
        const [normal, offset] = sites.bisector(cell, other);
        if (yield* clipper.cut(normal, offset, ~other)) {
            isRadiusStale = true;
        } else if (isRadiusStale) {
            cellRadius = yield* findCellRadius(clipper.remainder, sites, cell);
            isRadiusStale = false;
        }
    }
    const mesh = yield* clipper.toMesh();
    return yield* splitIslands(mesh, cell);
}

/** The distance from a cell's site to the farthest vertex, in the stretched space of the sites. */
function* findCellRadius({ points, pointCount }: EdgeMesh, sites: Sites, cell: number): Steps<number> {
    let most = 0;
    for (let v = 0; v < pointCount; v++) {
        const offset = minus(sites.stretch(pointAt(points, v)), sites.points[cell]);
        most = Math.max(most, dot(offset, offset));
        if (shouldYield(3)) yield;
    }
    return Math.sqrt(most);
}

/** Splits a mesh into its connected surfaces. */
function* splitIslands({ points, corners, tags }: TaggedMesh, cell: number): Steps<Island[]> {
    const surfaces = new DisjointSets(points.length / 3);
    /** Each vertex's index in its island, or -1 until it is copied there. */
    const renumbered = new Int32Array(points.length / 3).fill(-1);
    for (let h = 0; h < corners.length; h += 3) {
        surfaces.join(corners[h + 1], corners[h]);
        surfaces.join(corners[h + 2], corners[h]);
        if (shouldYield(5)) yield;
    }

    const copyVertex = (mesh: TaggedMesh, v: number): number => {
        if (renumbered[v] < 0) {
            renumbered[v] = mesh.points.length / 3;
            mesh.points.push(points[v * 3], points[v * 3 + 1], points[v * 3 + 2]);
        }
        return renumbered[v];
    };
    const meshes = new Map<number, TaggedMesh>();
    for (let h = 0; h < corners.length; h += 3) {
        const root = surfaces.rootOf(corners[h]);
        let mesh = meshes.get(root);
        if (!mesh) {
            mesh = emptyMesh();
            meshes.set(root, mesh);
        }
        for (let k = 0; k < 3; k++) mesh.corners.push(copyVertex(mesh, corners[h + k]));
        mesh.tags.push(tags[h / 3]);
        if (shouldYield(15)) yield;
    }
    const islands: Island[] = [];
    for (const mesh of meshes.values()) {
        const measures = yield* measure(mesh);
        islands.push(Object.assign(mesh, measures, { cell }));
    }
    return islands;
}
