import type { Slot } from '../../core/handles';
import { Displacement } from '../data/backend';
import type { InstanceReason } from '../data/events';
import { Flag, State } from '../data/states';
import type { World } from '../data/world';
import { setState } from '../state/set-state';
import { vacateSupport } from '../state/supports';
import { cancelTimer } from '../state/timers';
import { announce, eventArgumentsOf } from './announce';

export function removeInstance(world: World, slot: Slot, reason: InstanceReason): void {
    const { table, events, removalReasons } = world, pool = table.pool[slot];
    if (table.has(slot, Flag.Removing)) {
        // A listener is finishing the removal that it was told of.
        reason = removalReasons.get(slot)!;
    } else if (events.wants(pool, 'preRemove')) {
        removalReasons.set(slot, reason);
        if (!announce(world, slot, Flag.Removing, 'preRemove', eventArgumentsOf(world, slot, reason))) return;
    }
    removalReasons.delete(slot);
    if (events.wants(pool, 'postRemove')) events.enqueue(pool, 'postRemove', eventArgumentsOf(world, slot, reason));

    vacateSupport(world, slot);
    discardInstance(world, slot);
    world.totals.removed++;
}

/** Removes an instance with no event, and leaves what lies on it where it is. */
export function discardInstance(world: World, slot: Slot): void {
    const { table, groups } = world;
    cancelTimer(world, slot);
    table.pool[slot].sink?.erase(slot);
    for (let i = 0; i < groups.length; i++) groups[i].backend?.displace(slot, Displacement.Gone);
    setState(world, slot, State.Free);
    table.release(slot);
}
