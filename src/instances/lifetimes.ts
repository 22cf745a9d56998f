import { withRoom } from '../core/arrays';
import type { Slot } from '../core/handles';
import { IndexedHeap } from '../core/indexed-heap';
import { SlotRecords } from '../core/slot-records';
import { remaining } from './data/budgets';
import { StopAction } from './data/choices';
import { FULL_SIZE } from './data/table';
import type { World } from './data/world';

const ACTIONS = Object.values(StopAction);
/** Seconds. Sums of frame times fall just short of round numbers. */
const ROUNDING = 1e-6;

/** Timers of instances. The cost of a frame follows the number that expire or shrink, not the number alive. */
export class Lifetimes {
    private readonly expiries = new IndexedHeap();
    private readonly shrinkStarts = new IndexedHeap();
    /** The instances in their last moments, with how long those take. */
    private readonly shrinking = new SlotRecords(1);
    private actions = new Uint8Array(0);

    constructor(private readonly world: World) {}

    get count(): number {
        return this.expiries.size;
    }

    /** Timers that are due, and waiting for budget. */
    get overdue(): number {
        return this.expiries.countUpTo(this.world.time + ROUNDING);
    }

    /** Replaces any earlier timer of the slot. */
    schedule(slot: Slot, seconds: number, action: StopAction): void {
        const { time, table } = this.world;
        this.cancel(slot);
        this.expiries.set(slot, time + seconds);
        this.actions = withRoom(this.actions, slot + 1);
        this.actions[slot] = ACTIONS.indexOf(action);

        const { shrinkTime } = table.pool[slot].settings.lifetime;
        if (action === 'remove' && shrinkTime > 0) {
            this.shrinkStarts.set(slot, time + Math.max(seconds - shrinkTime, 0));
        }
    }

    cancel(slot: Slot): void {
        this.expiries.delete(slot);
        this.shrinkStarts.delete(slot);
        if (this.shrinking.delete(slot) >= 0) this.resize(slot, 1);
    }

    /** Infinity if the slot has no timer. */
    timeLeft(slot: Slot): number {
        return Math.max(this.expiries.keyOf(slot) - this.world.time, 0);
    }

    actionOf(slot: Slot): StopAction | null {
        return this.expiries.has(slot) ? ACTIONS[this.actions[slot]] : null;
    }

    update(): void {
        const { world, expiries } = this;
        this.shrink();
        // Listeners may set timers that are already due; those wait for the next frame's count.
        const limit = Math.min(remaining(world.budgets.maxExpirationsPerFrame, 0), expiries.size);
        for (let n = 0; n < limit && expiries.peekKey() <= world.time + ROUNDING; n++) {
            const slot = expiries.pop();
            world.totals.expirations++;
            world.transitions.apply(slot, ACTIONS[this.actions[slot]], 'expired');
        }
    }

    private shrink(): void {
        const { shrinkStarts, shrinking, expiries } = this;
        while (shrinkStarts.peekKey() <= this.world.time) {
            const start = shrinkStarts.peekKey(), slot = shrinkStarts.pop();
            const at = shrinking.obtain(slot);
            shrinking.data[at] = Math.max(expiries.keyOf(slot) - start, ROUNDING);
        }
        for (let i = 0; i < shrinking.size; i++) {
            const left = Math.min(this.timeLeft(shrinking.slots[i]) / shrinking.data[i], 1);
            this.resize(shrinking.slots[i], left * left * (3 - 2 * left));
        }
    }

    private resize(slot: Slot, size: number): void {
        // Never quite 0: a matrix with no scale has no normals.
        this.world.table.shrink[slot] = Math.max(Math.round(size * FULL_SIZE), 1);
        this.world.markUndrawn(slot);
    }
}
