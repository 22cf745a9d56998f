/** A hash table of fixed capacity, from three integers to a number that is not negative. */
export class KeyTable {
    /** Four numbers for each bucket: the key, and the value plus one. An empty bucket is all zeros. */
    private readonly buckets: Int32Array;

    constructor(capacity: number) {
        const bucketBits = 32 - Math.clz32(capacity * 1.5 + 1);
        this.buckets = new Int32Array(4 << bucketBits);
    }

    /** -1 if the key has no value. */
    get(a: number, b: number, c: number): number {
        return this.buckets[this.find(a, b, c) + 3] - 1;
    }

    /** Stores a value, and returns the one that it replaces, or -1. */
    swap(a: number, b: number, c: number, value: number): number {
        const { buckets } = this;
        const at = this.find(a, b, c);
        const old = buckets[at + 3] - 1;
        buckets[at] = a;
        buckets[at + 1] = b;
        buckets[at + 2] = c;
        buckets[at + 3] = value + 1;
        return old;
    }

    /** Returns the key's value, after storing `value` if the key had none. */
    intern(a: number, b: number, c: number, value: number): number {
        const old = this.get(a, b, c);
        if (old >= 0) return old;
        this.swap(a, b, c, value);
        return value;
    }

    /** The offset of the key's bucket, or of the empty bucket where the key belongs, by linear probing. */
    private find(a: number, b: number, c: number): number {
        const { buckets } = this;
        const mask = buckets.length - 1;
        const hash = Math.imul(Math.imul(Math.imul(a, 0x9e3779b1) ^ b, 0x85ebca77) ^ c, 0x7feb352d);
        let at = (hash >>> Math.clz32(mask)) & ~3;
        while (buckets[at + 3] && (buckets[at] !== a || buckets[at + 1] !== b || buckets[at + 2] !== c)) {
            at = (at + 4) & mask;
        }
        return at;
    }
}
