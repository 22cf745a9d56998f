/** One reference to a cached value. */
export interface Lease<Value, Key = string> {
    readonly key: Key;
    readonly value: Value;
    /** Call once. */
    release(): void;
}

/** Reference-counted values, each made for its first user and destroyed with its last. */
export class RefCache<Key, Value> {
    private readonly entries = new Map<Key, { readonly value: Value; users: number }>();

    constructor(private readonly destroy: (value: Value) => void) {}

    get size(): number {
        return this.entries.size;
    }

    has(key: Key): boolean {
        return this.entries.has(key);
    }

    /** Adds a reference. `create` is called only if the key is new. */
    acquire(key: Key, create: () => Value): Value {
        const entry = this.entries.get(key) ?? { value: create(), users: 0 };
        if (entry.users++ === 0) this.entries.set(key, entry);
        return entry.value;
    }

    /** Drops a reference. A key that is not in the cache is ignored. */
    release(key: Key): void {
        const entry = this.entries.get(key);
        if (!entry || --entry.users > 0) return;
        this.entries.delete(key);
        this.destroy(entry.value);
    }

    /** As `acquire`, for a user that should not have to know the cache. */
    lease(key: Key, create: () => Value): Lease<Value, Key> {
        return { key, value: this.acquire(key, create), release: () => this.release(key) };
    }
}
