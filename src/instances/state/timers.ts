// The timers of instances. passes/lifetimes.ts runs them out.
import { withRoom } from '../../core/arrays';
import type { Slot } from '../../core/handles';
import { StopAction } from '../data/choices';
import { FULL_SIZE } from '../data/table';
import type { World } from '../data/world';
import { markUndrawn } from './changes';

/** Seconds. Sums of steps fall just short of round numbers. */
export const TIMER_ROUNDING = 1e-6;

const ACTIONS = Object.values(StopAction);

/** Replaces any earlier timer of the slot. */
export function startTimer(world: World, slot: Slot, seconds: number, action: StopAction): void {
    const { steppedTime: time, table, lifetimes } = world;
    cancelTimer(world, slot);
    lifetimes.expiries.set(slot, time + seconds);
    lifetimes.actions = withRoom(lifetimes.actions, slot + 1);
    lifetimes.actions[slot] = ACTIONS.indexOf(action);

    const { shrinkTime } = table.pool[slot].settings.lifetime;
    if (action === 'remove' && shrinkTime > 0) {
        lifetimes.shrinkStarts.set(slot, time + Math.max(seconds - shrinkTime, 0));
    }
}

export function cancelTimer(world: World, slot: Slot): void {
    const { expiries, shrinkStarts, shrinking } = world.lifetimes;
    expiries.delete(slot);
    shrinkStarts.delete(slot);
    if (shrinking.delete(slot) >= 0) setDrawnSize(world, slot, 1);
}

/** Infinity if the slot has no timer. */
export function timeLeft({ lifetimes, steppedTime }: World, slot: Slot): number {
    return Math.max(lifetimes.expiries.keyOf(slot) - steppedTime, 0);
}

/** The action of the timer that the slot has, or last had. */
export function timerActionOf({ lifetimes }: World, slot: Slot): StopAction {
    return ACTIONS[lifetimes.actions[slot]];
}

/** Timers that are due, and wait for budget. */
export function countOverdueTimers({ lifetimes, steppedTime }: World): number {
    return lifetimes.expiries.countUpTo(steppedTime + TIMER_ROUNDING);
}

/** @param size - From 0 to 1. */
export function setDrawnSize(world: World, slot: Slot, size: number): void {
    // Never quite 0: a matrix with no scale has no normals.
    world.table.shrink[slot] = Math.max(Math.round(size * FULL_SIZE), 1);
    markUndrawn(world, slot);
}
