// The ways in which a structure comes apart: into loose pieces, and into islands.
import { copy, distance, vector } from '../../core/vector';
import { along } from '../../geometry/shape';
import type { Cluster } from '../assets/cluster-tree';
import { velocityAt } from './mass';
import { assign, clusterAcross, connectedGroups, isolate, open, partOfPiece, piecesBondedTo, uncover } from './parts';
import { localBounds, localCenter, toWorld } from './spaces';
import type { Hit, Structure } from './structure';
import { RigidPart } from './structure';
import { healthOf, piecesOf } from './wear';

/** Metres across. Anything smaller, and any single piece, falls as debris and not as an island. */
const MIN_ISLAND_SIZE = 0.5;

/** Takes pieces out of a part, to become debris. Returns the islands that an island becomes, which may be several. */
export function loosen(structure: Structure, part: RigidPart, pieces: number[], hit: Hit | null): RigidPart[] {
    takeOut(structure, part, pieces, hit);
    if (part === structure.standing) return [];
    return pieces.length > 0 ? separate(structure, part, part.clusters) : [part];
}

/** Makes debris of all of a part. */
export function crumble(structure: Structure, part: RigidPart): void {
    loosen(structure, part, piecesOf(part.clusters), null);
}

/** Lets standing clusters fall. Where they are torn from the rest they crumble, or the jagged break would lock. */
export function release(structure: Structure, clusters: readonly Cluster[]): void {
    const { standing } = structure, falling = new Set(piecesOf(clusters)), seam = seamOf(structure, clusters);
    takeOut(structure, standing, seam.filter(piece => falling.has(piece)), null);
    separate(structure, standing, [...standing.clusters].filter(({ pieces }) => falling.has(pieces[0])));
    for (const piece of seam) uncover(structure, piece);
}

/** Breaks an island in two across its longest side, and each of those again, so many times in all. */
export function crack(structure: Structure, island: RigidPart, times: number): void {
    if (times === 0) return;
    if (island.clusters.size === 1) open(structure, [...island.clusters][0]);
    const half = localBounds(structure, island.clusters).getHalfExtents(vector());
    const axis = [half.x, half.y, half.z].indexOf(Math.max(half.x, half.y, half.z));
    const middle = along(localCenter(structure, island.clusters), axis) / along(structure.transform.scale, axis);
    const beyond = [...island.clusters].filter(({ center }) => along(center, axis) > middle);
    const seam = seamOf(structure, beyond);
    const parts = [...separate(structure, island, beyond), ...separate(structure, island, island.clusters)];
    for (const piece of seam) uncover(structure, piece);
    for (const part of parts) crack(structure, part, times - 1);
}

function takeOut(structure: Structure, part: RigidPart, pieces: number[], hit: Hit | null): void {
    const leaves = pieces.map(piece => isolate(structure, piece));
    for (const leaf of leaves) {
        assign(structure, leaf, null);
        noteDeparture(structure, part, [leaf], false);
        structure.wear[leaf.pieces[0]] = Number(part === structure.standing);
    }
    for (const leaf of leaves) {
        // A piece in the middle of a hole is covered by nothing that does not cover one at the edge too.
        if (piecesBondedTo(leaf).some(piece => partOfPiece(structure, piece))) uncover(structure, leaf.pieces[0]);
    }
    if (pieces.length > 0) structure.fallout.push({ pieces, part, hit });
}

/** Takes clusters out of a part: as an island for each connected group that is large enough. Returns the islands. */
function separate(structure: Structure, part: RigidPart, clusters: Iterable<Cluster>): RigidPart[] {
    const islands: RigidPart[] = [], crumbs: number[] = [];
    for (const group of connectedGroups(structure, clusters)) {
        const { min, max } = localBounds(structure, group), pieces = piecesOf(group);
        if (pieces.length === 1 || distance(min, max) < MIN_ISLAND_SIZE) crumbs.push(...pieces);
        else islands.push(splitOff(structure, part, group));
    }
    takeOut(structure, part, crumbs, null);
    if (part.clusters.size === 0) structure.islands.delete(part);
    return islands;
}

/** The new island moves as the old part does. */
function splitOff(structure: Structure, from: RigidPart, clusters: readonly Cluster[]): RigidPart {
    const island = new RigidPart(structure.nextPartId++);
    Object.assign(island.rotation, from.rotation);
    copy(island.position, from.position);
    copy(island.spin, from.spin);
    toWorld(island.pivot, from, copy(island.center, localCenter(structure, clusters)));
    velocityAt(island.velocity, from, island.pivot);
    for (const cluster of clusters) assign(structure, cluster, island);
    structure.islands.add(island);
    island.isWaiting = from === structure.standing;
    noteDeparture(structure, from, clusters, true);
    return island;
}

function noteDeparture(structure: Structure, from: RigidPart, clusters: readonly Cluster[], isIsland: boolean): void {
    if (from !== structure.standing) return;
    structure.health -= healthOf(structure, clusters);
    structure.isHoled = true;
    structure.departures.push({ clusters, isIsland });
}

/** The pieces at both ends of the bonds between some clusters and the rest of their part. */
function seamOf(structure: Structure, clusters: readonly Cluster[]): number[] {
    const inside = new Set(clusters), seam = new Set<number>();
    for (const cluster of clusters) {
        for (const bond of cluster.rim) {
            const other = clusterAcross(structure, cluster, bond);
            if (other && !inside.has(other)) seam.add(bond.a).add(bond.b);
        }
    }
    return [...seam];
}
