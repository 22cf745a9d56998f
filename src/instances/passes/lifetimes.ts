// The cost of a frame follows the number of timers that expire or shrink, not the number that run.
import { clamp } from '../../core/vector';
import { applyStopAction } from '../actions/stop';
import { remaining } from '../data/budgets';
import type { World } from '../data/world';
import { TIMER_ROUNDING, setDrawnSize, timerActionOf } from '../state/timers';

/** Shrinks the instances that their timers are about to remove, smoothly between steps. */
export function shrinkExpiring(world: World): void {
    const { shrinkStarts, shrinking, expiries } = world.lifetimes, now = world.steppedTime + world.step.leftOver;
    while (shrinkStarts.peekKey() <= now) {
        const start = shrinkStarts.peekKey();
        const slot = shrinkStarts.pop();
        const at = shrinking.obtain(slot);
        shrinking.data[at] = Math.max(expiries.keyOf(slot) - start, TIMER_ROUNDING);
    }
    for (let i = 0; i < shrinking.size; i++) {
        const left = clamp((expiries.keyOf(shrinking.slots[i]) - now) / shrinking.data[i], 0, 1);
        setDrawnSize(world, shrinking.slots[i], left * left * (3 - 2 * left));
    }
}

export function expireLifetimes(world: World): void {
    const { budgets, frame, lifetimes: { expiries } } = world;
    // Counted beforehand, since listeners may set timers that are already due.
    const limit = Math.min(remaining(budgets.maxExpirationsPerFrame, frame.expirations), expiries.size);
    for (let n = 0; n < limit && expiries.peekKey() <= world.steppedTime + TIMER_ROUNDING; n++) {
        const slot = expiries.pop();
        frame.expirations++;
        world.totals.expirations++;
        applyStopAction(world, slot, timerActionOf(world, slot), 'expired');
    }
}
