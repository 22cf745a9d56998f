// A partial prop's holes and islands, to and from a save. They are lists of the clusters of its fracture.
import { loadQuaternion, rotate } from '../../core/quaternion';
import { ZERO, copy, limit, load, subtract } from '../../core/vector';
import { MAX_SPEED, MAX_SPIN } from '../../instances/state/velocity';
import { hashIntegers } from '../../save/bytes';
import type { SavedMotion, SavedStructure } from '../../save/format';
import type { ClusterTree } from '../assets/cluster-tree';
import type { Prop } from '../hosts/entity/prop';
import { isPartial, structureOf } from '../hosts/structure/partial-props';
import { assign } from '../structures/parts';
import { localCenter } from '../structures/spaces';
import type { Structure } from '../structures/structure';
import { MAX_BUILT_LOAD, RigidPart } from '../structures/structure';
import { captureMotion } from './saved-motion';

/** Null if it is as it was built. */
export function captureStructure({ structure }: Prop): SavedStructure | null {
    if (!structure) return null;
    const { tree, isHoled, health, wear, footing, standing, islands } = structure;
    const loads = structure.loads.every(each => each === MAX_BUILT_LOAD) ? null : [...structure.loads];
    if (!isHoled && !footing && health === 1 && !loads) return null;
    const indicesOf = ({ clusters }: RigidPart): number[] => [...clusters].map(({ index }) => index);
    return {
        fingerprint: fingerprintOf(tree),
        isHoled,
        health,
        wear: [...wear].map((share, piece) => ({ piece, share })).filter(({ share }) => share !== 0),
        footing,
        standing: indicesOf(standing),
        islands: [...islands].map(island => ({ clusters: indicesOf(island), motion: motionOf(island) })),
        loads
    };
}

/** For a prop that has no structure, and has its health. It does nothing if the prop has another fracture now. */
export function restoreStructure(prop: Prop, saved: SavedStructure): void {
    const tree = isPartial(prop) && prop.assets.fracture?.set.value.tree;
    if (!tree || !fits(tree, saved)) return;
    const structure = structureOf(prop), { standing, wear } = structure;
    for (const cluster of [...standing.clusters]) assign(structure, cluster, null);
    for (const index of saved.standing) assign(structure, tree.all[index], standing);
    for (const { clusters, motion } of saved.islands) addIsland(structure, clusters, motion);
    wear.fill(0);
    for (const { piece, share } of saved.wear) wear[piece] = share;
    Object.assign(structure, { isHoled: saved.isHoled, health: saved.health, footing: saved.footing });
    if (saved.loads?.length === structure.loads.length) structure.loads.set(saved.loads);
}

/** Call once the islands have their bodies. */
export function putStillIslandsToSleep({ structure, registry }: Prop, saved: SavedStructure): void {
    [...structure?.islands ?? []].forEach(({ body }, i) => {
        if (!body || saved.islands[i].motion.velocities) return;
        body.sleep();
        registry.structures.islands.get(body)!.isMoving = false;
    });
}

function motionOf({ pivot, rotation, velocity, spin, body }: RigidPart): SavedMotion {
    if (body?.isAsleep) return captureMotion(pivot, rotation, ZERO, ZERO);
    // One that has yet to start falling must not be taken for being at rest.
    const motion = captureMotion(pivot, rotation, velocity, spin);
    return { ...motion, velocities: motion.velocities ?? [0, 0, 0, 0, 0, 0] };
}

function fingerprintOf({ all }: ClusterTree): number {
    return hashIntegers(all.flatMap(({ pieces, shape }) => [pieces[0], pieces.length, Number(!!shape)]));
}

/** The save may be another player's, so a matching fingerprint is no proof that its clusters make sense. */
function fits(tree: ClusterTree, { fingerprint, standing, islands, wear, footing, isHoled }: SavedStructure): boolean {
    const clusters = [standing, ...islands.map(island => island.clusters)].flat().map(index => tree.all[index]);
    if (fingerprint !== fingerprintOf(tree) || !clusters.every(cluster => cluster?.shape)) return false;
    const pieces = clusters.flatMap(cluster => cluster.pieces);
    const isWhole = pieces.length === tree.leaves.length && islands.length === 0;
    return new Set(pieces).size === pieces.length && (isHoled || isWhole) &&
        islands.every(island => island.clusters.length > 0) &&
        [...wear.map(({ piece }) => piece), ...footing?.pinned ?? []].every(piece => piece < tree.leaves.length);
}

function addIsland(structure: Structure, indices: readonly number[], motion: SavedMotion): void {
    const island = new RigidPart(structure.nextPartId++), { position, rotation, pivot, center } = island;
    for (const index of indices) assign(structure, structure.tree.all[index], island);
    copy(center, localCenter(structure, [...island.clusters]));
    load(pivot, motion.position, 0);
    loadQuaternion(rotation, motion.rotation, 0);
    subtract(position, pivot, rotate(position, rotation, center));
    if (motion.velocities) {
        limit(load(island.velocity, motion.velocities, 0), MAX_SPEED);
        limit(load(island.spin, motion.velocities, 3), MAX_SPIN);
    }
    structure.islands.add(island);
}
