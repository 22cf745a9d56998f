// Changes of state that fire events. Each function returns whether the instance is now as asked.
import type { Slot } from '../../core/handles';
import type { InstanceReason } from '../data/events';
import type { SolverGroup } from '../data/group';
import { Flag, STATE_NAMES, State } from '../data/states';
import type { World } from '../data/world';
import { catchUpWithBody } from '../state/body-pose';
import { groupOf, mayHaveDynamicBody } from '../state/predicates';
import { setState } from '../state/set-state';
import { removeSupport, vacateSupport } from '../state/supports';
import { announce, eventArgumentsOf } from './announce';
import { hasRoomToMove } from './guests';

export function storeInstance(
    world: World, slot: Slot, to: State.Stored | State.Frozen, reason: InstanceReason
): boolean {
    if (world.table.state[slot] === to) return true;
    if (!beginChange(world, slot, false, to, reason)) return false;
    catchUpWithBody(world, slot);
    setState(world, slot, to);
    return true;
}

/** Sends a stored or frozen instance back to wait for a body, and with it whatever lies on it. */
export function reviveInstance(world: World, slot: Slot, reason: InstanceReason): boolean {
    if (!reviveAlone(world, slot, reason)) return false;
    removeSupport(world, slot);
    return true;
}

/** As `reviveInstance`, for a caller that sees to what lies on it. */
export function reviveAlone(world: World, slot: Slot, reason: InstanceReason): boolean {
    const { table } = world, wasSolid = table.isSolid(slot);
    if (!beginChange(world, slot, table.pool[slot].canSimulate, State.Pending, reason)) return false;
    setState(world, slot, State.Pending, wasSolid);
    return true;
}

export function disableInstance(world: World, slot: Slot): boolean {
    const { table } = world;
    if (!table.has(slot, Flag.Simulates)) return true;
    if (!beginChange(world, slot, false, null, 'explicit')) return false;
    catchUpWithBody(world, slot);
    const hasBody = table.state[slot] === State.Dynamic;
    setState(world, slot, hasBody ? State.Disabled : State.Pending, table.has(slot, Flag.Grounded));
    return true;
}

/** Switches physics on for a disabled or pending instance. */
export function enableInstance(world: World, slot: Slot): boolean {
    const { table } = world;
    if (table.has(slot, Flag.Simulates)) return true;
    if (!beginChange(world, slot, true, null, 'explicit')) return false;
    vacateSupport(world, slot);
    const keepsBody = table.state[slot] === State.Disabled && canBecomeDynamic(world, slot);
    setState(world, slot, keepsBody ? State.Dynamic : State.Pending);
    return true;
}

function canBecomeDynamic(world: World, slot: Slot): boolean {
    const { sharedGroup } = world, group = groupOf(world, slot);
    if (group !== sharedGroup) return hasRoomToMove(world, group as SolverGroup);
    return mayHaveDynamicBody(world, slot) && sharedGroup.backend!.reserve(slot);
}

/**
 * Fires the pre-events of a change. If the instance outlives them, sets whether it simulates, queues the post-events
 * and returns true.
 * @param convertTo - Null if only its simulation is switched.
 */
export function beginChange(
    world: World, slot: Slot, simulates: boolean, convertTo: State | null, reason: InstanceReason
): boolean {
    const { table, events } = world;
    if (table.has(slot, Flag.Changing | Flag.Removing)) return false;
    const pool = table.pool[slot], handle = table.handles.handleOf(slot);
    const switches = simulates !== table.has(slot, Flag.Simulates);
    const stateName = convertTo && STATE_NAMES[convertTo];

    if (stateName && events.wants(pool, 'preConvert')) {
        const args = [...eventArgumentsOf(world, slot, reason), stateName];
        if (!announce(world, slot, Flag.Changing, 'preConvert', args)) return false;
    }
    if (switches && events.wants(pool, 'preSimulationChange')) {
        if (!announce(world, slot, Flag.Changing, 'preSimulationChange', [handle, simulates])) return false;
    }

    table.setFlag(slot, Flag.Simulates, simulates);
    if (stateName && events.wants(pool, 'postConvert')) {
        events.enqueue(pool, 'postConvert', [...eventArgumentsOf(world, slot, reason), stateName]);
    }
    if (switches && events.wants(pool, 'postSimulationChange')) {
        events.enqueue(pool, 'postSimulationChange', [handle, simulates]);
    }
    return true;
}
