// The bodies of a holed structure: a static compound for each root of what stands, and a dynamic one for each island.
import type { RigidBodyComponent } from 'playcanvas';
import { BODYGROUP_DYNAMIC, BODYGROUP_STATIC, BODYMASK_ALL, BODYMASK_NOT_STATIC } from 'playcanvas';
import { IDENTITY } from '../../../core/quaternion';
import type { Vector } from '../../../core/vector';
import { ZERO, distance, multiply, scale, subtract, vector } from '../../../core/vector';
import type { CompoundBody } from '../../../engine/compound-bodies';
import type { ColliderPart } from '../../../geometry/collider-description';
import { outerRadius } from '../../../geometry/shape';
import type { Cluster } from '../../assets/cluster-tree';
import { DEBRIS_GROUP } from '../../profiles/profile';
import { massOfClusters, unitInertiaOf } from '../../structures/mass';
import { localBounds, localCenter, toWorld } from '../../structures/spaces';
import { crumble } from '../../structures/split';
import type { RigidPart, Structure } from '../../structures/structure';
import type { Prop } from '../entity/prop';
import { entitiesOf } from '../entity/prop';

/** Metres by which an island's collider is drawn in, so that it slides from between what it was built against. */
const INSET = 0.012;
/** It shrinks evenly, so that its hulls keep their shapes, and by at most this share. */
const MAX_INSET_SHARE = 0.02;

/** Makes the bodies agree with the structure, wherever that has changed. Do not call during a physics step. */
export function syncBodies(prop: Prop, structure: Structure): void {
    const { changedRoots, changedIslands } = structure;
    if (!structure.isHoled) return;
    const isPresent = prop.structure === structure && prop.entity.enabled;
    const isSolid = isPresent && (prop.config.physics !== 'none' || !!rigidbodyOf(prop));
    for (const root of changedRoots) replaceRootBody(prop, structure, root, isSolid);
    changedRoots.clear();
    for (const island of changedIslands) {
        removeIslandBody(prop, island);
        if (isPresent && structure.islands.has(island) && !island.isWaiting) {
            island.body = isSolid ? addIslandBody(prop, structure, island) : null;
            if (!island.body) crumble(structure, island);
        }
        changedIslands.delete(island);
    }
}

/** Has the next `syncBodies` make or remove them all. */
export function markAllBodies({ tree, islands, changedRoots, changedIslands }: Structure): void {
    for (const root of tree.roots) changedRoots.add(root);
    for (const island of islands) changedIslands.add(island);
}

/** The old body goes last, so that the shapes which the two share are not made again. */
function replaceRootBody(prop: Prop, structure: Structure, root: Cluster, isSolid: boolean): void {
    const { bodies, standing } = structure, old = bodies.get(root);
    const clusters = isSolid ? [...standing.clusters].filter(cluster => cluster.root === root) : [];
    const body = clusters.length > 0 ? addRootBody(prop, structure, clusters) : null;
    if (body) bodies.set(root, body);
    else bodies.delete(root);
    old?.remove();
}

function addRootBody(prop: Prop, structure: Structure, clusters: readonly Cluster[]): CompoundBody | null {
    const { breakables: { heap }, structures: { compounds } } = prop.registry, { standing } = structure;
    const own = rigidbodyOf(prop), { friction, restitution } = own ?? prop.config;
    const center = localCenter(structure, clusters);
    const body = compounds()?.add({
        entity: prop.entity,
        parts: partsOf(structure, clusters, center, 1),
        friction,
        restitution,
        rollingFriction: 0,
        mass: 0,
        inertia: ZERO,
        group: own?.group ?? BODYGROUP_STATIC,
        mask: own?.mask ?? BODYMASK_NOT_STATIC,
        ploughs: 0
    }, { ...standing, position: toWorld(vector(), standing, center) });
    if (body !== null) return body ?? null;
    heap.reportFull();
    heap.whenRoom(() => {
        structure.changedRoots.add(clusters[0].root);
        syncBodies(prop, structure);
    });
    return null;
}

function addIslandBody(prop: Prop, structure: Structure, island: RigidPart): CompoundBody | null {
    const { config: { friction, restitution }, registry: { structures } } = prop, { center, pivot, clusters } = island;
    const mass = massOfClusters(structure, clusters);
    const parts = partsOf(structure, [...clusters], center, insetOf(structure, island));
    island.radius = Math.max(...parts.map(part => distance(part.position, ZERO) + outerRadius(part.shape, part.scale)));
    const body = structures.compounds()?.add({
        entity: prop.entity,
        parts,
        friction,
        restitution,
        rollingFriction: 0,
        mass,
        inertia: scale(vector(), unitInertiaOf(structure, island), mass),
        group: BODYGROUP_DYNAMIC,
        // Debris that cushioned its fall would let the budgets change the damage done.
        mask: BODYMASK_ALL & ~DEBRIS_GROUP,
        ploughs: DEBRIS_GROUP
    }, { ...island, position: pivot }) ?? null;
    if (body) structures.islands.set(body, { prop, island, isMoving: true, landing: null });
    return body;
}

function removeIslandBody({ registry }: Prop, island: RigidPart): void {
    if (!island.body) return;
    registry.structures.islands.delete(island.body);
    island.body.remove();
    island.body = null;
}

/** Its settings hold for what stands. */
function rigidbodyOf(prop: Prop): RigidBodyComponent | undefined {
    return entitiesOf(prop).find(({ rigidbody }) => rigidbody)?.rigidbody;
}

/** The factor that draws in its two longest sides. */
function insetOf(structure: Structure, { clusters }: RigidPart): number {
    const { x, y, z } = localBounds(structure, clusters).getHalfExtents(vector());
    const [, middle] = [x, y, z].sort((a, b) => a - b);
    return 1 - Math.min(INSET / middle, MAX_INSET_SHARE);
}

/** The clusters' hulls about a point in local space, all scaled together. */
function partsOf(
    { transform }: Structure, clusters: readonly Cluster[], origin: Vector, factor: number
): ColliderPart[] {
    const size = scale(vector(), transform.scale, factor);
    return clusters.flatMap(({ blocks }) => blocks).map(({ shape, center }) => {
        const position = subtract(vector(), multiply(vector(), center, transform.scale), origin);
        return { shape: shape!, scale: size, position: scale(position, position, factor), rotation: IDENTITY };
    });
}
