// Finds a structure's pieces by place.
import { IndexedHeap } from '../../core/indexed-heap';
import { rotate } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { addScaled, copy, distance, vector } from '../../core/vector';
import { gapBetween, sweep } from '../../geometry/collide';
import { Solid } from '../../geometry/solid';
import type { Cluster } from '../assets/cluster-tree';
import { allParts, partOfPiece } from './parts';
import { localSolid, toLocal, worldSolid } from './spaces';
import type { RigidPart, Structure } from './structure';

/** The place on a part that is nearest to some point, in world space. */
export interface Nearest {
    readonly part: RigidPart;
    readonly point: Vector;
    readonly distance: number;
}

/** Of pieces that are equally near, as those that meet at a point are, the one whose middle is nearest comes first. */
const TIE_BREAK = 0.05;

const probe = new Solid();
const hull = new Solid();
const local = vector();
const normal = vector();

/** The pieces of a part that come within `range` of a point in world space, nearest first. */
export function* piecesNear(structure: Structure, part: RigidPart, point: Vector, range: number): Generator<number> {
    const queue = new IndexedHeap(), from = toLocal(vector(), part, point);
    const enqueue = (cluster: Cluster): void => {
        const isPiece = cluster.halves.length === 0;
        const gap = isPiece ? gapToHull(structure, cluster, from) : gapToBox(structure, cluster, from);
        if (gap <= range) queue.set(cluster.index, isPiece ? gap + distance(hull.position, from) * TIE_BREAK : gap);
    };
    part.clusters.forEach(enqueue);
    while (queue.size > 0) {
        const { halves, pieces } = structure.tree.all[queue.pop()];
        if (halves.length === 0) yield pieces[0];
        else halves.forEach(enqueue);
    }
}

/** Its distance is Infinity if the part has no pieces. */
export function nearestOnPart(structure: Structure, part: RigidPart, point: Vector): Nearest {
    const away = vector();
    let least = Infinity;
    toLocal(local, part, point);
    for (const cluster of part.clusters) {
        const gap = gapToBox(structure, cluster, local) < least ? gapToHull(structure, cluster, local) : Infinity;
        if (gap >= least) continue;
        least = gap;
        rotate(away, part.rotation, normal);
    }
    return { part, point: addScaled(away, point, away, -least), distance: least };
}

export function nearestOnStructure(structure: Structure, point: Vector): Nearest {
    return allParts(structure)
        .map(part => nearestOnPart(structure, part, point))
        .reduce((best, each) => (each.distance < best.distance ? each : best));
}

/** As `sweep`, against all of a structure's parts. */
export function sweepStructure(solid: Solid, path: Vector, structure: Structure, outNormal: Vector): number {
    let first = Infinity;
    for (const part of allParts(structure)) {
        for (const block of [...part.clusters].flatMap(({ blocks }) => blocks)) {
            const fraction = sweep(solid, path, worldSolid(structure, part, block, hull), normal);
            if (fraction >= first) continue;
            first = fraction;
            copy(outNormal, normal);
        }
    }
    return first;
}

/** Whether every piece that was built within `range` of a point in world space still stands. */
export function standsAround(structure: Structure, point: Vector, range: number): boolean {
    const hasGap = (cluster: Cluster): boolean => {
        if (gapToBox(structure, cluster, local) > range) return false;
        if (cluster.halves.length > 0) return cluster.halves.some(hasGap);
        const hasGone = partOfPiece(structure, cluster.pieces[0]) !== structure.standing;
        return hasGone && gapToHull(structure, cluster, local) <= range;
    };
    toLocal(local, structure.standing, point);
    return !structure.tree.roots.some(hasGap);
}

/** From a point in local space. It sets `hull` and `normal`. */
function gapToHull(structure: Structure, cluster: Cluster, point: Vector): number {
    return Math.max(gapBetween(probe.setSphere(point, 0), localSolid(structure, cluster, hull), normal), 0);
}

function gapToBox({ transform: { scale } }: Structure, { bounds: { min, max } }: Cluster, point: Vector): number {
    const x = gapToSpan(point.x, min.x * scale.x, max.x * scale.x);
    const y = gapToSpan(point.y, min.y * scale.y, max.y * scale.y);
    const z = gapToSpan(point.z, min.z * scale.z, max.z * scale.z);
    return Math.sqrt(x * x + y * y + z * z);
}

/** The ends of the span may come in either order. */
function gapToSpan(value: number, from: number, to: number): number {
    return Math.max(Math.abs(value - (from + to) / 2) - Math.abs(to - from) / 2, 0);
}
