import { allocate, free } from './memory';

export const LIST_BYTES = 16;

/** A growing array of numbers or addresses. Zeroed memory is an empty one. */
@unmanaged
export class List<T> {
    data: usize;
    size: i32;
    capacity: i32;

    at(index: i32): T {
        return load<T>(this.addressAt(index));
    }

    set(index: i32, value: T): void {
        store<T>(this.addressAt(index), value);
    }

    push(value: T): void {
        store<T>(this.extend(1), value);
    }

    pop(): T {
        return this.at(--this.size);
    }

    /** Adds elements that are not cleared, and returns the address of the first. This may move the data. @inline */
    extend(count: i32): usize {
        const start = this.size;
        if (start + count > this.capacity) this.grow(start + count);
        this.size = start + count;
        return this.addressAt(start);
    }

    /** Adds zeros until it has this size at least. */
    padTo(size: i32): void {
        const missing = size - this.size;
        if (missing > 0) memory.fill(this.extend(missing), 0, <usize>missing * sizeof<T>());
    }

    /** Empties it, and gives its memory back. */
    release(): void {
        free(this.data, this.capacity * <i32>sizeof<T>());
        this.data = this.size = this.capacity = 0;
    }

    /** Does not keep the order. */
    remove(value: T): void {
        for (let i = 0; i < this.size; i++) {
            if (this.at(i) !== value) continue;
            this.set(i, this.at(this.size - 1));
            this.size--;
            return;
        }
    }

    addressAt(index: i32): usize {
        return this.data + <usize>index * sizeof<T>();
    }

    private grow(needed: i32): void {
        const capacity = needed + needed / 4 + 16, data = allocate(capacity * <i32>sizeof<T>());
        memory.copy(data, this.data, <usize>this.size * sizeof<T>());
        free(this.data, this.capacity * <i32>sizeof<T>());
        this.data = data;
        this.capacity = capacity;
    }
}
