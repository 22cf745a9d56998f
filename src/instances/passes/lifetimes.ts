// The cost of a frame follows the number of timers that expire or shrink, not the number that run.
import { applyStopAction } from '../actions/stop';
import { remaining } from '../data/budgets';
import type { World } from '../data/world';
import { TIMER_ROUNDING, setDrawnSize, timeLeft, timerActionOf } from '../state/timers';

/** Shrinks the instances that their timers are about to remove. */
export function shrinkExpiring(world: World): void {
    const { shrinkStarts, shrinking, expiries } = world.lifetimes;
    while (shrinkStarts.peekKey() <= world.time) {
        const start = shrinkStarts.peekKey();
        const slot = shrinkStarts.pop();
        const at = shrinking.obtain(slot);
        shrinking.data[at] = Math.max(expiries.keyOf(slot) - start, TIMER_ROUNDING);
    }
    for (let i = 0; i < shrinking.size; i++) {
        const left = Math.min(timeLeft(world, shrinking.slots[i]) / shrinking.data[i], 1);
        setDrawnSize(world, shrinking.slots[i], left * left * (3 - 2 * left));
    }
}

export function expireLifetimes(world: World): void {
    const { expiries } = world.lifetimes;
    // Counted beforehand, since listeners may set timers that are already due.
    const limit = Math.min(remaining(world.budgets.maxExpirationsPerFrame, 0), expiries.size);
    for (let n = 0; n < limit && expiries.peekKey() <= world.time + TIMER_ROUNDING; n++) {
        const slot = expiries.pop();
        world.totals.expirations++;
        applyStopAction(world, slot, timerActionOf(world, slot), 'expired');
    }
}
