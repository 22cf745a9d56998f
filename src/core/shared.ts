/** A hold on something that is shared. */
export interface Lease<T> {
    readonly key: string;
    readonly value: T;
    /** Call once. */
    release(): void;
}

/** Things that are made for their first user, found by key, and destroyed with their last. */
export class Shared<T extends object & { destroy?(): void }> {
    private readonly entries = new Map<string, { readonly value: T; users: number }>();

    get size(): number {
        return this.entries.size;
    }

    acquire(key: string, make: () => T): Lease<T> {
        const entry = this.entries.get(key) ?? { value: make(), users: 0 };
        if (entry.users++ === 0) this.entries.set(key, entry);
        const release = (): void => {
            if (--entry.users > 0) return;
            this.entries.delete(key);
            entry.value.destroy?.();
        };
        return { key, value: entry.value, release };
    }
}
