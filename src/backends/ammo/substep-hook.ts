import type { AmmoModule, NativeWorld } from './types';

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
