import { sameItems } from '../../core/lists';

/** Keeps a value for each object, for as long as the object lives and the value's inputs stay the same. */
export class Memo<T> {
    private readonly entries = new WeakMap<object, { readonly inputs: readonly unknown[]; readonly value: T }>();

    get(key: object, inputs: readonly unknown[], make: () => T): T {
        let entry = this.entries.get(key);
        if (!entry || !sameItems(entry.inputs, inputs)) this.entries.set(key, entry = { inputs, value: make() });
        return entry.value;
    }
}

/** The same, for each pair of objects. */
export class PairMemo<T> {
    private readonly byFirst = new Memo<Memo<T>>();

    get(first: object, second: object, inputs: readonly unknown[], make: () => T): T {
        return this.byFirst.get(first, [], () => new Memo()).get(second, inputs, make);
    }
}
