import { withRoom } from './arrays';

/** A binary min-heap of slots, in which any slot's key can be changed or removed. */
export class IndexedHeap {
    size = 0;
    private slots = new Int32Array(0);
    private keys = new Float64Array(0);
    /** By slot: its index in `slots` plus one, or 0 if the slot is not in the heap. */
    private positions = new Int32Array(0);

    has(slot: number): boolean {
        return slot < this.positions.length && this.positions[slot] !== 0;
    }

    /** Infinity if the slot is not in the heap. */
    keyOf(slot: number): number {
        return this.has(slot) ? this.keys[this.positions[slot] - 1] : Infinity;
    }

    /** The smallest key; Infinity if the heap is empty. */
    peekKey(): number {
        return this.size > 0 ? this.keys[0] : Infinity;
    }

    /** How many keys are at most `key`. The time taken is proportional to the answer. */
    countUpTo(key: number, index = 0): number {
        if (index >= this.size || this.keys[index] > key) return 0;
        return 1 + this.countUpTo(key, index * 2 + 1) + this.countUpTo(key, index * 2 + 2);
    }

    set(slot: number, key: number): void {
        if (this.has(slot)) {
            this.sift(this.positions[slot] - 1, slot, key);
            return;
        }
        this.positions = withRoom(this.positions, slot + 1);
        this.slots = withRoom(this.slots, this.size + 1);
        this.keys = withRoom(this.keys, this.size + 1);
        this.sift(this.size++, slot, key);
    }

    /** Takes out the slot with the smallest key. The heap must not be empty. */
    pop(): number {
        const slot = this.slots[0];
        this.delete(slot);
        return slot;
    }

    delete(slot: number): void {
        if (!this.has(slot)) return;
        const index = this.positions[slot] - 1;
        this.positions[slot] = 0;
        this.size--;
        if (index < this.size) this.sift(index, this.slots[this.size], this.keys[this.size]);
    }

    /** Moves the hole at `index` up or down to where `key` belongs, and fills it. */
    private sift(index: number, slot: number, key: number): void {
        const { keys, slots, size } = this;
        while (index > 0 && keys[(index - 1) >> 1] > key) {
            const parent = (index - 1) >> 1;
            this.write(index, slots[parent], keys[parent]);
            index = parent;
        }
        for (let child = index * 2 + 1; child < size; child = index * 2 + 1) {
            if (child + 1 < size && keys[child + 1] < keys[child]) child++;
            if (keys[child] >= key) break;
            this.write(index, slots[child], keys[child]);
            index = child;
        }
        this.write(index, slot, key);
    }

    private write(index: number, slot: number, key: number): void {
        this.slots[index] = slot;
        this.keys[index] = key;
        this.positions[slot] = index + 1;
    }
}
