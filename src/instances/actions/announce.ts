// What removals and conversions share. A pre-event's listener can do anything, even remove the instance.
import type { Slot } from '../../core/handles';
import { loadQuaternion } from '../../core/quaternion';
import type { EventKind, InstanceReason } from '../data/events';
import type { Flag } from '../data/states';
import type { World } from '../data/world';

/** The leading arguments of removal and conversion events. */
export function eventArgumentsOf({ table, events: { math } }: World, slot: Slot, reason: InstanceReason): unknown[] {
    return [
        table.handles.handleOf(slot),
        reason,
        table.getPivot(slot, math.vector()),
        loadQuaternion(math.quaternion(), table.rotation, slot * 4)
    ];
}

/** Fires a pre-event under a flag that keeps listeners from starting it again. False if they removed the instance. */
export function announce({ table, events }: World, slot: Slot, flag: Flag, kind: EventKind, args: unknown[]): boolean {
    const handle = table.handles.handleOf(slot);
    const isAlive = (): boolean => table.handles.slotOf(handle) === slot;
    table.setFlag(slot, flag, true);
    events.fire(table.pool[slot], kind, args, isAlive);
    if (isAlive()) table.setFlag(slot, flag, false);
    return isAlive();
}
