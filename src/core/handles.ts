import { withRoom } from './arrays';
import { IntQueue } from './int-queue';

/** Names one instance for as long as it lives, and no other afterwards. A uint32; 0 is invalid. */
export type Handle = 0 | (number & { readonly __brand: 'Handle' });

/** A row of the instance table. Slots are reused; handles are not. */
export type Slot = number;

export const NO_HANDLE: Handle = 0;
export const NO_SLOT: Slot = -1;

const SLOT_BITS = 20;
const SLOT_COUNT = 1 << SLOT_BITS;
const LAST_GENERATION = (1 << (32 - SLOT_BITS)) - 1;
/** Set in a slot's generation while it is free, so that no handle matches it. */
const FREE = 0x8000;

/**
 * Hands out slots, the longest free one first. A handle is a slot with its generation, which counts the slot's uses. A
 * slot whose generations have run out is retired: it is never used again.
 */
export class HandleAllocator {
    /** How many slots are in use. */
    alive = 0;
    /** One past the highest slot ever used. */
    extent = 0;
    private generations = new Uint16Array(0);
    /** By slot, once a claim has set its generation back: the highest that it has had. */
    private peaks = new Uint16Array(0);
    private readonly free = new IntQueue();

    /** NO_SLOT if every slot is in use or retired. */
    allocate(): Slot {
        if (this.free.size === 0 && this.extent === SLOT_COUNT) return NO_SLOT;
        const slot = this.free.size > 0 ? this.free.shift() : this.extent++;
        if (slot >= this.generations.length) this.generations = withRoom(this.generations, slot + 1);
        this.generations[slot] = this.peakOf(slot) + 1;
        this.alive++;
        return slot;
    }

    /** Takes the slot of a handle from a save, which must be free. Call `listFreeSlots` before the next `allocate`. */
    claim(handle: Handle): Slot {
        const slot = handle & (SLOT_COUNT - 1), generation = handle >>> SLOT_BITS;
        if (slot >= this.generations.length) this.generations = withRoom(this.generations, slot + 1);
        while (this.extent <= slot) this.generations[this.extent++] = FREE;
        const peak = this.peakOf(slot);
        if (peak > generation) {
            this.peaks = withRoom(this.peaks, slot + 1);
            this.peaks[slot] = peak;
        }
        this.generations[slot] = generation;
        this.alive++;
        return slot;
    }

    listFreeSlots(): void {
        this.free.clear();
        for (let slot = 0; slot < this.extent; slot++) {
            if (this.generations[slot] & FREE && this.peakOf(slot) < LAST_GENERATION) this.free.push(slot);
        }
    }

    /** The slot that a handle names, if any instance has it now. Otherwise NO_SLOT. */
    occupantOf(handle: number): Slot {
        const slot = handle & (SLOT_COUNT - 1);
        return slot < this.extent && !(this.generations[slot] & FREE) ? slot : NO_SLOT;
    }

    release(slot: Slot): void {
        if (this.peakOf(slot) < LAST_GENERATION) this.free.push(slot);
        this.generations[slot] |= FREE;
        this.alive--;
    }

    handleOf(slot: Slot): Handle {
        return (((this.generations[slot] << SLOT_BITS) | slot) >>> 0) as Handle;
    }

    /** NO_SLOT for a dead handle, and for anything that is not a handle. */
    slotOf(handle: Handle): Slot {
        if (typeof handle !== 'number' || handle >>> 0 !== handle) return NO_SLOT;
        const slot = handle & (SLOT_COUNT - 1);
        return slot < this.extent && this.generations[slot] === handle >>> SLOT_BITS ? slot : NO_SLOT;
    }

    private peakOf(slot: Slot): number {
        const generation = this.generations[slot] & ~FREE;
        return slot < this.peaks.length ? Math.max(generation, this.peaks[slot]) : generation;
    }
}
