// A stop action is what becomes of an instance that has come to rest, has been lost, or has run out of time.
import type { Slot } from '../../core/handles';
import { NO_SLOT } from '../../core/handles';
import type { StopAction } from '../data/choices';
import type { InstanceReason } from '../data/events';
import { Flag, State } from '../data/states';
import type { World } from '../data/world';
import { catchUpWithBody } from '../state/body-pose';
import { disableInstance, storeInstance } from './convert';
import { removeInstance } from './remove';

export function applyStopAction(world: World, slot: Slot, action: StopAction, reason: InstanceReason): void {
    if (action === 'remove') removeInstance(world, slot, reason);
    else if (action === 'store') storeInstance(world, slot, State.Stored, reason);
    else if (action === 'freeze') storeInstance(world, slot, State.Frozen, reason);
    else if (action === 'disable') disableInstance(world, slot);
}

/** Applies the action when `world.deferredActions` is flushed, if the instance still simulates then. */
export function deferStopAction(world: World, slot: Slot, action: StopAction, reason: InstanceReason): void {
    if (action === 'none') return;
    const { table } = world, handle = table.handles.handleOf(slot);
    world.deferredActions.add(() => {
        const isAlive = table.handles.slotOf(handle) !== NO_SLOT;
        if (!isAlive || !table.has(slot, Flag.Simulates)) return;
        // Listeners are to find it past its limit, where the drawn pose may not be yet.
        catchUpWithBody(world, slot);
        applyStopAction(world, slot, action, reason);
    });
}
