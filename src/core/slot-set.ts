import { withRoom } from './arrays';

/**
 * A set of slots packed in `slots[0 .. size)`. Deleting moves the last member into the gap, so a
 * loop that may delete runs from the end.
 */
export class SlotSet {
    size = 0;
    slots = new Int32Array(0);
    /** Each slot's index plus one; 0 for slots outside the set. */
    private places = new Int32Array(0);

    has(slot: number): boolean {
        return slot < this.places.length && this.places[slot] !== 0;
    }

    /** -1 if the slot is not a member. */
    indexOf(slot: number): number {
        return slot < this.places.length ? this.places[slot] - 1 : -1;
    }

    /** Returns the slot's index. */
    add(slot: number): number {
        if (this.has(slot)) return this.places[slot] - 1;
        this.places = withRoom(this.places, slot + 1);
        this.slots = withRoom(this.slots, this.size + 1);
        this.slots[this.size] = slot;
        this.places[slot] = ++this.size;
        return this.size - 1;
    }

    /** Returns the index that the slot had, or -1. */
    delete(slot: number): number {
        const index = this.indexOf(slot);
        if (index < 0) return -1;
        const last = this.slots[--this.size];
        this.slots[index] = last;
        this.places[last] = index + 1;
        this.places[slot] = 0;
        return index;
    }

    clear(): void {
        while (this.size > 0) this.places[this.slots[--this.size]] = 0;
    }
}
