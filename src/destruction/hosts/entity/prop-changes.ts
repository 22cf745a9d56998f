// The changes that a prop follows without being used: moves, which its collider must keep up with, and those of a
// model that need another fracture. A prop that stays put, shows all its parts and has no morph targets costs nothing.
import type { Entity } from 'playcanvas';
import { componentsOf, meshInstancesOf } from '../../../engine/model-reader';
import { BreakableAssets } from '../../assets/breakable-assets';
import { isStanding } from '../../breakables/breakable';
import { syncBreakable } from '../../breakables/search';
import { ModelWatch } from './model-watch';
import type { Prop, PropRegistry } from './prop';
import { entitiesOf, isApartFrom, showsStandIn } from './prop';

/** The watched models that are looked at in a frame. */
const TURNS = 8;

export function noteMove(prop: Prop): void {
    prop.registry.breakables.index.noteMove(prop);
    // Only the game moves a static prop, and it knows nothing of the components that were added.
    if (!prop.body.dynamic && (prop.body.hasAddedComponents || prop.structure)) prop.registry.movedProps.add(prop);
}

export function followChanges({ breakables, movedProps, modelWatches }: PropRegistry): void {
    const { length } = modelWatches, { frame } = breakables.app;
    for (let i = 0; i < Math.min(TURNS, length); i++) modelWatches[(frame * TURNS + i) % length].look(frame);
    if (movedProps.size === 0) return;
    for (const prop of movedProps) {
        if (!prop.isRemoved) syncBreakable(breakables, prop);
        movedProps.delete(prop);
    }
}

/** Call when a prop has new assets. */
export function watchModel(prop: Prop): void {
    const { entity, config, registry: { breakables: { app, cache }, modelWatches }, assets: { parts } } = prop;
    const isOwn = (each: Entity): boolean => each === entity ||
        (!isApartFrom(prop, each) && isOwn(each.parent as Entity));
    const components = componentsOf((entity.find(() => true) as Entity[]).filter(isOwn));
    const mayChange = meshInstancesOf(components).length > parts.length || parts.some(part => part.weights.length > 0);
    if (!mayChange || config.mode === 'none') return;
    prop.modelWatch = new ModelWatch(entity, components, () => (isStanding(prop) && !showsStandIn(prop)
        ? new BreakableAssets(app, cache, entitiesOf(prop), config, prop.transform)
        : null));
    modelWatches.push(prop.modelWatch);
}

/** Returns the watch's spare assets, for the caller to release. */
export function stopWatchingModel(prop: Prop): BreakableAssets | null {
    const { modelWatch, registry: { modelWatches } } = prop;
    if (!modelWatch) return null;
    prop.modelWatch = null;
    modelWatches.splice(modelWatches.indexOf(modelWatch), 1);
    return modelWatch.spare;
}
