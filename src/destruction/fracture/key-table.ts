/** A hash table of fixed capacity, from three integers to a number that is not negative. */
export class KeyTable {
    /** Four numbers for each slot: the key, and the value plus one. */
    private readonly slots: Int32Array;

    constructor(capacity: number) {
        this.slots = new Int32Array(4 << (32 - Math.clz32(capacity * 1.5 + 1)));
    }

    /** -1 if the key has no value. */
    get(a: number, b: number, c: number): number {
        return this.slots[this.find(a, b, c) + 3] - 1;
    }

    /** Stores a value, and returns the one that it replaces, or -1. */
    swap(a: number, b: number, c: number, value: number): number {
        const { slots } = this, at = this.find(a, b, c), old = slots[at + 3] - 1;
        slots[at] = a;
        slots[at + 1] = b;
        slots[at + 2] = c;
        slots[at + 3] = value + 1;
        return old;
    }

    /** The value of the key, which becomes `value` if it had none. */
    intern(a: number, b: number, c: number, value: number): number {
        const old = this.get(a, b, c);
        if (old >= 0) return old;
        this.swap(a, b, c, value);
        return value;
    }

    private find(a: number, b: number, c: number): number {
        const { slots } = this, mask = slots.length - 1;
        const hash = Math.imul(Math.imul(Math.imul(a, 0x9e3779b1) ^ b, 0x85ebca77) ^ c, 0x7feb352d);
        let at = (hash >>> Math.clz32(mask)) & ~3;
        while (slots[at + 3] && (slots[at] !== a || slots[at + 1] !== b || slots[at + 2] !== c)) at = (at + 4) & mask;
        return at;
    }
}
