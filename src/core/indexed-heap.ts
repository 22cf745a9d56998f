import { withRoom } from './arrays';

/** A binary min-heap of slots, in which any slot's key can be changed or removed. */
export class IndexedHeap {
    size = 0;
    private slots = new Int32Array(0);
    private keys = new Float64Array(0);
    /** Each slot's index plus one; 0 for slots outside the heap. */
    private places = new Int32Array(0);

    has(slot: number): boolean {
        return slot < this.places.length && this.places[slot] !== 0;
    }

    /** Infinity if the slot is not in the heap. */
    keyOf(slot: number): number {
        return this.has(slot) ? this.keys[this.places[slot] - 1] : Infinity;
    }

    /** The smallest key; Infinity if the heap is empty. */
    peekKey(): number {
        return this.size > 0 ? this.keys[0] : Infinity;
    }

    /** How many keys are at most `key`. It costs as many steps. */
    countUpTo(key: number, index = 0): number {
        if (index >= this.size || this.keys[index] > key) return 0;
        return 1 + this.countUpTo(key, index * 2 + 1) + this.countUpTo(key, index * 2 + 2);
    }

    set(slot: number, key: number): void {
        if (this.has(slot)) {
            this.settle(this.places[slot] - 1, slot, key);
            return;
        }
        this.places = withRoom(this.places, slot + 1);
        this.slots = withRoom(this.slots, this.size + 1);
        this.keys = withRoom(this.keys, this.size + 1);
        this.settle(this.size++, slot, key);
    }

    /** Takes out the slot with the smallest key. The heap must not be empty. */
    pop(): number {
        const slot = this.slots[0];
        this.delete(slot);
        return slot;
    }

    delete(slot: number): void {
        if (!this.has(slot)) return;
        const index = this.places[slot] - 1;
        this.places[slot] = 0;
        if (index < --this.size) this.settle(index, this.slots[this.size], this.keys[this.size]);
    }

    /** Moves the hole at `index` up or down to where `key` belongs, and fills it. */
    private settle(index: number, slot: number, key: number): void {
        const { keys, slots, size } = this;
        while (index > 0 && keys[(index - 1) >> 1] > key) {
            const parent = (index - 1) >> 1;
            this.put(index, slots[parent], keys[parent]);
            index = parent;
        }
        for (let child = index * 2 + 1; child < size; child = index * 2 + 1) {
            if (child + 1 < size && keys[child + 1] < keys[child]) child++;
            if (keys[child] >= key) break;
            this.put(index, slots[child], keys[child]);
            index = child;
        }
        this.put(index, slot, key);
    }

    private put(index: number, slot: number, key: number): void {
        this.slots[index] = slot;
        this.keys[index] = key;
        this.places[slot] = index + 1;
    }
}
