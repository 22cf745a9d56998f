import { withRoom } from './arrays';

/**
 * A set of slots packed in `slots[0 .. size)`. Deleting moves the last member into the gap, so a
 * loop that may delete runs from the end.
 */
export class SlotSet {
    size = 0;
    slots = new Int32Array(0);
    /** By slot: its index in `slots` plus one, or 0 if the slot is not in the set. */
    private positions = new Int32Array(0);

    has(slot: number): boolean {
        return slot < this.positions.length && this.positions[slot] !== 0;
    }

    /** -1 if the slot is not a member. */
    indexOf(slot: number): number {
        return slot < this.positions.length ? this.positions[slot] - 1 : -1;
    }

    /** Returns the slot's index. */
    add(slot: number): number {
        if (this.has(slot)) return this.positions[slot] - 1;
        this.positions = withRoom(this.positions, slot + 1);
        this.slots = withRoom(this.slots, this.size + 1);
        this.slots[this.size] = slot;
        this.positions[slot] = ++this.size;
        return this.size - 1;
    }

    /** Returns the index that the slot had, or -1. */
    delete(slot: number): number {
        const index = this.indexOf(slot);
        if (index < 0) return -1;
        const last = this.slots[--this.size];
        this.slots[index] = last;
        this.positions[last] = index + 1;
        this.positions[slot] = 0;
        return index;
    }

    clear(): void {
        while (this.size > 0) this.positions[this.slots[--this.size]] = 0;
    }
}
