// The small steps by which clusters are opened, and moved from part to part.
import { setQuaternion } from '../../core/quaternion';
import { copy } from '../../core/vector';
import { overlaps } from '../../geometry/collide';
import { Solid } from '../../geometry/solid';
import type { Cluster } from '../assets/cluster-tree';
import type { Bond } from '../fracture/bonds';
import { localSolid } from './spaces';
import type { RigidPart, Structure } from './structure';

/** A cluster that reaches only into the outermost tenth of a piece does not cover that piece's place. */
const CORE = 0.9;

const core = new Solid();
const hull = new Solid();

export function allParts({ standing, islands }: Structure): RigidPart[] {
    return [standing, ...islands];
}

/** Makes a new structure stand, at its transform. */
export function raise(structure: Structure): void {
    for (const root of structure.tree.roots) assign(structure, root, structure.standing);
    followTransform(structure);
}

export function followTransform(structure: Structure): void {
    const { standing, transform: { position, rotation }, tree, changedRoots } = structure;
    structure.revision++;
    copy(standing.position, position);
    setQuaternion(standing.rotation, rotation.x, rotation.y, rotation.z, rotation.w);
    for (const root of tree.roots) changedRoots.add(root);
}

/** The cluster that now stands for a piece. Null if the piece is loose. */
export function clusterOf({ tree, partOf }: Structure, piece: number): Cluster | null {
    let cluster: Cluster | null = tree.leaves[piece];
    while (cluster && !partOf[cluster.index]) cluster = cluster.parent;
    return cluster;
}

export function partOfPiece(structure: Structure, piece: number): RigidPart | null {
    const cluster = clusterOf(structure, piece);
    return cluster && structure.partOf[cluster.index];
}

/** The cluster at the far end of a bond in a cluster's rim, if the two are in one part. */
export function clusterAcross(structure: Structure, cluster: Cluster, { a, b }: Bond): Cluster | null {
    const first = clusterOf(structure, a), other = first === cluster ? clusterOf(structure, b) : first;
    return other && structure.partOf[other.index] === structure.partOf[cluster.index] ? other : null;
}

export function piecesBondedTo({ rim, pieces: [piece] }: Cluster): number[] {
    return rim.map(({ a, b }) => (a === piece ? b : a));
}

/** Sorts some clusters of one part into groups that are bonded together. */
export function connectedGroups(structure: Structure, clusters: Iterable<Cluster>): Cluster[][] {
    const unvisited = new Set(clusters), groups: Cluster[][] = [];
    for (const first of unvisited) {
        const group = [first];
        unvisited.delete(first);
        for (const cluster of group) {
            for (const bond of cluster.rim) {
                const other = clusterAcross(structure, cluster, bond);
                if (other && unvisited.delete(other)) group.push(other);
            }
        }
        groups.push(group);
    }
    return groups;
}

/** Gives a cluster to a part, or to none. One that has no hull is given as its halves. */
export function assign(structure: Structure, cluster: Cluster, part: RigidPart | null): void {
    if (!cluster.shape) {
        for (const half of cluster.halves) assign(structure, half, part);
        return;
    }
    const { partOf, standing, changedRoots, changedIslands } = structure, before = partOf[cluster.index];
    before?.clusters.delete(cluster);
    part?.clusters.add(cluster);
    partOf[cluster.index] = part;
    if (before === standing || part === standing) structure.revision++;
    for (const changed of [before, part]) {
        if (changed === standing) changedRoots.add(cluster.root);
        else if (changed) changedIslands.add(changed);
    }
}

/** Replaces a cluster with its halves. */
export function open(structure: Structure, cluster: Cluster): void {
    const part = structure.partOf[cluster.index];
    assign(structure, cluster, null);
    for (const half of cluster.halves) assign(structure, half, part);
}

/** Opens clusters until a piece is one by itself, and returns that. The piece must not be loose. */
export function isolate(structure: Structure, piece: number): Cluster {
    const leaf = structure.tree.leaves[piece];
    while (!structure.partOf[leaf.index]) open(structure, clusterOf(structure, piece)!);
    return leaf;
}

/** Opens the clusters whose hulls cover a piece's place, but for those of the piece's own part. */
export function uncover(structure: Structure, piece: number): void {
    const leaf = structure.tree.leaves[piece], own = partOfPiece(structure, piece);
    localSolid(structure, leaf, core).shrink(CORE);
    const visit = (cluster: Cluster): void => {
        if (cluster.halves.length === 0 || !cluster.bounds.intersects(leaf.bounds)) return;
        const part = structure.partOf[cluster.index];
        if (part) {
            if (part === own || !overlaps(core, localSolid(structure, cluster, hull))) return;
            open(structure, cluster);
        }
        cluster.halves.forEach(visit);
    };
    structure.tree.roots.forEach(visit);
}

/** Unlike whether it has any now, this does not depend on how they have fallen. */
export function hasDroppedIsland(structure: Structure): boolean {
    return structure.wear.some((wear, piece) => wear < 1 && partOfPiece(structure, piece) !== structure.standing);
}

export function loadOf({ loads, tree }: Structure, { root }: Cluster): number {
    return loads[tree.roots.indexOf(root)];
}

export function departedClusters({ departures }: Structure): Cluster[] {
    return departures.flatMap(({ clusters }) => clusters);
}

export function volumeOfClusters(clusters: Iterable<Cluster>): number {
    let volume = 0;
    for (const cluster of clusters) volume += cluster.volume;
    return volume;
}
