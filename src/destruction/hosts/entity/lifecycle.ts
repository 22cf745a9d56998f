import type { CloneOf } from '../../../engine/cloning';
import type { CompoundBodies } from '../../../engine/compound-bodies';
import { isBeingDestroyed } from '../../../engine/entities';
import { watchMoves } from '../../../engine/watch-moves';
import type { Emitter } from '../../../instances/data/events';
import type { BreakableWorld } from '../../breakables/breakable-world';
import { runOutsideStep } from '../../breakables/deferred';
import { addBreakable, removeBreakable } from '../../breakables/lifecycle';
import { profileDataOf } from '../../profiles/apply-profile';
import { dropStructure } from '../structure/show-structure';
import { ENTITY_HOST } from './entity-host';
import { listenForComponents } from './late-physics';
import { stopTrackingLoads } from './load-progress';
import { addNewProp, listenForAssets } from './loading';
import type { PropOwner } from './prop';
import { Prop, PropRegistry, StructureRecords } from './prop';
import { noteMove, stopWatchingModel } from './prop-changes';
import { clearDecals } from './prop-decals';
import { readConfig, rebuildProp, syncStanding } from './sync-prop';

export function createPropRegistry(
    breakables: BreakableWorld, emitter: Emitter, compounds: () => CompoundBodies | null
): PropRegistry {
    const registry = new PropRegistry(breakables, emitter, new StructureRecords(compounds));
    registry.listeners.push(...listenForAssets(registry), ...listenForComponents(registry));
    return registry;
}

export function destroyPropRegistry(registry: PropRegistry): void {
    for (const prop of [...registry.byEntity.values()]) removeProp(prop);
    for (const listener of registry.listeners) listener.off();
}

/** Makes a script's entity a prop, and starts its loads and its fracture. The prop is inactive at first. */
export function createProp(registry: PropRegistry, owner: PropOwner): Prop {
    const { breakables } = registry;
    const prop = new Prop(registry, owner, ENTITY_HOST, readConfig(breakables.app, owner));
    prop.profileData = profileDataOf(prop.config);
    rebuildProp(prop);
    prop.body.saveResetPose();
    prop.stopWatchingMoves = watchMoves(prop.entity, () => noteMove(prop));
    addBreakable(breakables, prop);
    registry.byEntity.set(prop.entity, prop);
    return prop;
}

/** Follows whether the prop's script is enabled. */
export function setPropActive(prop: Prop, isActive: boolean): void {
    if (prop.isActive === isActive || prop.isRemoved) return;
    prop.isActive = isActive;
    prop.decals?.setShown(isActive);
    if (isActive && !prop.hasBeenActive) addNewProp(prop);
    prop.hasBeenActive ||= isActive;
    syncStanding(prop);
}

/** For a script that has been destroyed. If the entity stays, it is left as it was found. The debris lives on. */
export function removeProp(prop: Prop): void {
    if (prop.isRemoved) return;
    const { registry, entity } = prop;
    const { breakables } = registry;
    setPropActive(prop, false);
    removeBreakable(breakables, prop);
    clearDecals(prop);
    dropStructure(prop);
    if (registry.byEntity.get(entity) === prop) registry.byEntity.delete(entity);
    registry.newProps.delete(prop);
    stopTrackingLoads(prop);
    prop.stopWatchingMoves();
    const spare = stopWatchingModel(prop);

    const { assets } = prop;
    runOutsideStep(breakables, () => {
        const entityStays = !isBeingDestroyed(entity) && !breakables.isDestroyed && !!entity.parent;
        if (entityStays) {
            prop.view.restore();
            prop.body.restore();
        }
        assets.release();
        spare?.release();
        prop.formerAssets?.release();
    });
}

/** Undoes, in a clone of a prop's entity, what the prop has hidden or added. The clone then starts intact. */
export function restoreInClone(original: Prop, cloneOf: CloneOf): void {
    original.view.restoreInClone(cloneOf);
    original.body.restoreInClone(cloneOf);
}
