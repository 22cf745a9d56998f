import type { AmmoModule, NativeWorld } from './types';

type Method = (...args: never[]) => unknown;

/**
 * Puts `replacement` in front of one object's method, leaving its class alone, and returns a
 * function that undoes that.
 */
export function shadow<T extends object, K extends keyof T>(
    object: T, name: K, replace: (original: T[K]) => T[K]
): () => void {
    const before = Object.getOwnPropertyDescriptor(object, name);
    // Looked up on each call if inherited, so that a later change to the class still shows through.
    const original = before?.value as Method | undefined;
    const call = (...args: never[]): unknown =>
        (original ?? (Object.getPrototypeOf(object)[name] as Method)).apply(object, args);
    object[name] = replace(call as T[K]);
    return () => {
        if (before) Object.defineProperty(object, name, before);
        else delete object[name];
    };
}

/** Calls `listener` after each call of one object's method, and returns a function that undoes that. */
export function after<T extends object, K extends keyof T>(object: T, name: K, listener: () => void): () => void {
    return shadow(object, name, original => ((...args: never[]) => {
        const result = (original as Method)(...args);
        listener();
        return result;
    }) as T[K]);
}

interface TickTable {
    readonly pointer: number;
    readonly callbacks: Map<number, () => void>;
}

/** Ammo never frees a function pointer, so all the worlds of one Ammo share one. */
const tickTables = new WeakMap<AmmoModule, TickTable>();

/** Takes over the callback that ends each of a world's substeps. Returns a function that drops it. */
export function onSubstep(ammo: AmmoModule, world: NativeWorld, callback: () => void): () => void {
    const table = tickTables.get(ammo) ?? makeTickTable(ammo);
    const address = ammo.getPointer(world);
    table.callbacks.set(address, callback);
    world.setInternalTickCallback(table.pointer);
    return () => table.callbacks.delete(address);
}

function makeTickTable(ammo: AmmoModule): TickTable {
    const callbacks = new Map<number, () => void>();
    const table = { callbacks, pointer: ammo.addFunction(address => callbacks.get(address)?.(), 'vif') };
    tickTables.set(ammo, table);
    return table;
}
