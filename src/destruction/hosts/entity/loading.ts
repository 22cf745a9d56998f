// Sees props through from their creation until their assets have loaded and their fractures are ready.
import type { EventHandle, Mat4 } from 'playcanvas';
import { skipIdleUpdates } from '../../../engine/idle-scripts';
import { hashPlace } from '../../../save/ids';
import type { BreakableAssets } from '../../assets/breakable-assets';
import { applyHeldDamage } from '../../breakables/apply-damage';
import { findSuspects } from '../structure/gone-supports';
import { reportIfWhole } from '../structure/partial-props';
import { refitProps } from './late-physics';
import { checkLoads, warnOfFailedDebris } from './load-progress';
import type { Prop, PropRegistry } from './prop';
import { followChanges } from './prop-changes';
import { rebuildProp, refreshConfig, syncMeshes, syncTransform } from './sync-prop';

/** Call when a prop is first enabled. `settleNewProps` looks at the prop again once the game has finished with it. */
export function addNewProp(prop: Prop): void {
    findSuspects(prop.registry);
    prop.registry.newProps.set(prop, prop.entity.getWorldTransform().clone());
    // The prop may have been built somewhere else, as one in a template is.
    if (syncTransform(prop)) rebuildProp(prop);
    noteStart(prop);
}

/** A pass. Takes in the places, models, attributes and physics that the game gave its props after enabling them. */
export function settleNewProps(registry: PropRegistry): void {
    const { newProps } = registry;
    refitProps(registry);
    followChanges(registry);
    if (newProps.size === 0) return;
    for (const [prop, firstMatrix] of newProps) {
        newProps.delete(prop);
        if (prop.health.state === 'destroyed') noteStart(prop);
        else settleProp(prop, firstMatrix);
    }
}

/** A pass. Rebuilds each waiting prop for which another load has finished, and deals the damage that waited. */
export function pollPropLoads({ loading, breakables }: PropRegistry): void {
    if (loading.size === 0 && breakables.heldDamage.length === 0) return;
    for (const [prop, { progress }] of [...loading]) {
        if (prop.isRemoved || checkLoads(prop).join() === progress) continue;
        refreshConfig(prop);
        rebuildProp(prop);
    }
    applyHeldDamage(breakables);
}

/** Polls whenever an asset arrives, too, because a game may await `prepare()` before it runs any frame. */
export function listenForAssets(registry: PropRegistry): EventHandle[] {
    const { assets } = registry.breakables.app;
    // A render asset gets its meshes in another listener, which may come after this one, so the poll is put off.
    const pollSoon = (): void => {
        if (registry.loading.size > 0) queueMicrotask(() => pollPropLoads(registry));
    };
    return [assets.on('load', pollSoon), assets.on('error', pollSoon)];
}

/** Waits for a prop's assets and fracture. Resolves to whether it will break as its mode says, budgets allowing. */
export async function prepareProp(prop: Prop): Promise<boolean> {
    refreshConfig(prop);
    if (!prop.isRemoved) rebuildProp(prop);
    // The prop may be rebuilt during a wait, and then there is a new fracture to wait for.
    let awaited: BreakableAssets | null = null;
    while (awaited !== prop.assets && !prop.isRemoved) {
        const pending = prop.registry.loading.get(prop);
        if (pending) await new Promise<void>(resolve => pending.onDone.push(resolve));
        awaited = prop.assets;
        warnOfFailedDebris(prop);
        await awaited.fracture?.set.value.finished;
    }
    if (prop.isRemoved) return false;
    return prop.config.mode !== 'fracture' || !!prop.assets.fracture?.set.value.pieces;
}

function noteStart(prop: Prop): void {
    prop.body.saveResetPose();
    prop.startPlace = hashPlace(prop.entity.getPosition());
}

function settleProp(prop: Prop, firstMatrix: Mat4): void {
    const { entity, body } = prop;
    refreshConfig(prop);
    if (firstMatrix.equals(entity.getWorldTransform())) {
        syncMeshes(prop);
    } else {
        rebuildProp(prop);
        body.moveToEntity();
    }
    noteStart(prop);
    warnOfFailedDebris(prop);
    reportIfWhole(prop);
    if (prop.isActive) skipIdleUpdates(entity.script!);
}
