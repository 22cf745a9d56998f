// Debris, to and from a save. A group is saved with the prop or the actor that it came from, whose model it needs.
import type { MeshInstance } from 'playcanvas';
import { load, toArray, vector } from '../../core/vector';
import type { SavedDebris } from '../../save/format';
import { keyOf } from '../../save/ids';
import { BreakableAssets } from '../assets/breakable-assets';
import { allMeshInstances } from '../assets/model-parts';
import type { BreakableWorld } from '../breakables/breakable-world';
import type { DebrisGroup } from '../breakables/debris';
import { obtainFalloutGroup } from '../breakables/spawn-fallout';
import type { Prop } from '../hosts/entity/prop';
import { entitiesOf, isHoled } from '../hosts/entity/prop';
import type { BreakablePool } from '../hosts/instances/breakable-pool';
import type { Remains } from './remains';
import { capturePieces, fits, restoreGroup, restorePieces } from './saved-pieces';

type Ownership = Omit<SavedDebris, 'pieces' | 'unbroken'>;

/** Oldest group first. `props` and `kinds` are in the order of the save, and null if it leaves them out. */
export function captureDebris(
    { debris }: BreakableWorld, { orphans }: Remains, props: readonly (Prop | null)[] | null,
    kinds: readonly (BreakablePool | null)[] | null
): SavedDebris[] {
    const propIndices = new Map(props?.map((prop, i) => [prop?.debris, i]));
    const ownershipOf = (group: DebrisGroup): Ownership | null => {
        const orphan = orphans.get(group), index = propIndices.get(group);
        if (orphan) return (orphan.scale ? kinds : props) && { owner: null, ...orphan };
        if (index !== undefined) {
            return { owner: index, formerOwner: null, scale: null, parts: props![index]!.partsAtBreak };
        }
        const owner = kinds?.findIndex(kind => kind?.debrisScales.has(group)) ?? -1;
        if (owner < 0) return null;
        return { owner, formerOwner: null, scale: toArray(kinds![owner]!.debrisScales.get(group)!), parts: null };
    };
    return [...debris.groups].flatMap((group) => {
        const ownership = group.pool.members.length > 0 && ownershipOf(group), { extras } = group;
        if (!ownership) return [];
        const unbroken = extras?.pool.members.length ? capturePieces(extras) : null;
        return { ...ownership, pieces: capturePieces(group), unbroken };
    });
}

/** A prop's model with the parts that it had when it broke. Null if it has them anyway. The caller releases it. */
export function leaseBrokenModel(prop: Prop, { parts }: SavedDebris): BreakableAssets | null {
    if (!parts) return null;
    const { app, cache } = prop.registry.breakables, fractured = meshInstancesAt(prop, parts.fractured);
    const assets = new BreakableAssets(app, cache, entitiesOf(prop), prop.config, prop.transform, fractured);
    const hidden = meshInstancesAt(prop, parts.hidden);
    assets.showOnly(fractured.filter(each => !hidden.includes(each)));
    return assets;
}

/** Null if the prop has other pieces now. Unless the debris has a former owner, it becomes the prop's. */
export function restorePropDebris(prop: Prop, saved: SavedDebris, assets = prop.assets): DebrisGroup | null {
    const { breakables } = prop.registry, { pieces, formerOwner } = saved, view = prop.structureView!;
    if (!formerOwner && isHoled(prop)) {
        if (!fits(view.set.value.pieces?.shapes, pieces)) return null;
        restorePieces(obtainFalloutGroup(breakables, prop, view), pieces);
        return prop.debris;
    }
    if (!formerOwner && prop.health.state !== 'destroyed') return null;
    const group = restoreGroup(breakables, prop, pieces.isFracture ? assets.fracture : assets.scatter, pieces);
    if (group) group.extras = restoreExtras(prop, saved, assets);
    if (!formerOwner) Object.assign(prop, { debris: group, partsAtBreak: saved.parts });
    return group;
}

export function restorePoolDebris(kind: BreakablePool, { scale, pieces }: SavedDebris): DebrisGroup | null {
    const size = load(vector(), scale!, 0), assets = kind.assets?.classOf(size).assets;
    const source = (pieces.isFracture ? assets?.fracture : assets?.scatter) ?? null;
    const group = restoreGroup(kind.registry.props.breakables, kind, source, pieces);
    if (group) kind.debrisScales.set(group, size);
    return group;
}

/** Pairs each saved group whose owner is gone with the same group of the level. Nothing else may have its model. */
export function findOrphans(
    { debris }: BreakableWorld, { orphans }: Remains, saved: readonly SavedDebris[]
): Map<SavedDebris, DebrisGroup> {
    const found = new Map<SavedDebris, DebrisGroup>(), spare = [...debris.groups].filter(group => orphans.has(group));
    for (const each of saved.filter(({ formerOwner }) => formerOwner)) {
        const index = spare.findIndex(group => keyOf(orphans.get(group)!.formerOwner) === keyOf(each.formerOwner!) &&
            group.pool.settings.density === each.pieces.density && fits(group.pool.pieces, each.pieces));
        if (index >= 0) found.set(each, spare.splice(index, 1)[0]);
    }
    return found;
}

/** Refills an emptied group that `findOrphans` has given. It becomes the newest, as a group that is made anew does. */
export function refillOrphan(group: DebrisGroup, { pieces, unbroken }: SavedDebris): DebrisGroup {
    const { extras, tracker: { groups } } = group;
    groups.delete(group);
    groups.add(group);
    restorePieces(group, pieces);
    if (unbroken && extras && groups.has(extras) && fits(extras.pool.pieces, unbroken)) restorePieces(extras, unbroken);
    return group;
}

function restoreExtras(prop: Prop, { parts, unbroken }: SavedDebris, assets: BreakableAssets): DebrisGroup | null {
    const extras = parts && unbroken && assets.leaseExtras(meshInstancesAt(prop, parts.unbroken));
    if (!extras) return null;
    const group = restoreGroup(prop.registry.breakables, prop, extras, unbroken);
    extras.set.release();
    extras.model.release();
    return group;
}

function meshInstancesAt(prop: Prop, indices: readonly number[]): MeshInstance[] {
    const all = allMeshInstances(prop.entity);
    return [...new Set(indices)].flatMap(index => all[index] ?? []);
}
