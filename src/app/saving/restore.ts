// Brings a running level to a saved state, for `sim.load`. All waiting comes first, so the change is made at one go.
import { NO_SLOT } from '../../core/handles';
import type { DestructionLoad } from '../../destruction/saving/destruction-load';
import { discardInstance } from '../../instances/actions/remove';
import { discardRows, forgetHandles, restoreRows } from '../../instances/actions/saved-rows';
import { restoreRemovedSupports } from '../../instances/actions/saved-supports';
import type { Pool } from '../../instances/data/pool';
import type { SavedLevel, SavedPool } from '../../save/format';
import { piecesOf } from '../../save/format';
import type { SaveId } from '../../save/ids';
import { matchById } from '../../save/ids';
import { fallenOriginOf } from '../fallen-pools';
import type { Runtime } from '../runtime';
import { capturePool, listFlocks } from './capture';
import { matchPools } from './match-pools';

export interface LoadResult {
    /**
     * What the save has and the level lacks. `id` is a `saveId`, or else an entity's path. Debris is listed if the prop
     * or the actor that it came from was removed, and the level has nothing with that model.
     */
    unmatched: { kind: 'prop' | 'actor' | 'flock' | 'debris'; id: string }[];
}

/** One load, once it has its matches. */
interface Load {
    readonly runtime: Runtime;
    readonly level: SavedLevel;
    /** The level's pool for each of the save's. */
    readonly pools: readonly (Pool | null)[];
    readonly destruction: DestructionLoad | undefined;
}

export async function loadLevel(runtime: Runtime, level: SavedLevel): Promise<LoadResult> {
    while (!runtime.destroyed && awaitsModels(runtime, level)) await nextChange(runtime);
    const destruction = runtime.destructionSystem?.saves.beginLoad(level);
    const match = (): Load => {
        if (runtime.destroyed) throw new Error('The save cannot be loaded: the app has been destroyed.');
        const pools = matchPools(runtime, level.pools ?? []);
        destruction?.match(pools);
        return { runtime, level, pools, destruction };
    };
    try {
        await match().destruction?.prepare();
        // The level may have changed meanwhile.
        return restoreLevel(match());
    } finally {
        destruction?.release();
    }
}

function awaitsModels({ actors, flocks }: Runtime, { pools }: SavedLevel): boolean {
    const owners = [...pools ? actors : [], ...pools?.some(({ fallen }) => fallen) ? flocks.members : []];
    return owners.some(owner => owner.awaitsModel());
}

function restoreLevel(load: Load): LoadResult {
    const { runtime, level, pools, destruction } = load, { world } = runtime;
    destruction?.discardDebris();
    for (const actor of runtime.actors) {
        if (pools.includes(actor.pool)) actor.cancelRegistrations();
    }
    // Agents that have fallen since the save are back in their flocks.
    for (const pool of [...pools, ...level.pools && level.flocks ? world.pools.filter(fallenOriginOf) : []]) {
        if (pool) discardRows(world, pool);
    }
    destruction?.restoreProps();
    if (level.pools || world.table.handles.alive === 0) forgetRemovedSupports(runtime);
    restoreInstances(load);
    restoreRemovedSupports(world, level.goneSupports);
    destruction?.restoreHeldDamage();

    const flocks = matchById(level.flocks ?? [], listFlocks(runtime));
    flocks.forEach((flock, i) => flock?.restoreAgents(level.flocks![i]));
    return {
        unmatched: [
            ...lacking('prop', level.props, destruction?.foundProps),
            ...lacking('actor', level.pools?.map(pool => pool.fallen ?? pool), pools),
            ...lacking('flock', level.flocks, flocks),
            ...lacking('debris', destruction?.lostDebris)
        ]
    };
}

function lacking(
    kind: LoadResult['unmatched'][number]['kind'], saved?: readonly SaveId[] | null, found: readonly unknown[] = []
): LoadResult['unmatched'] {
    return (saved ?? []).flatMap(({ name }, i) => (found[i] ? [] : { kind, id: name }));
}

function restoreInstances(load: Load): void {
    const { runtime, level, pools, destruction } = load, { handles } = runtime.world.table;
    const putBacks = vacateSlots(load);
    pools.forEach((pool, i) => pool && restorePool(load, pool, level.pools![i]));
    // Debris is only looks, so it is what gives way.
    const debris = piecesOf(level.debris).map(({ rows }) => rows);
    if (debris.some(rows => rows.handles.data.some(handle => handles.occupantOf(handle) !== NO_SLOT))) {
        debris.forEach(forgetHandles);
        handles.listFreeSlots();
    }
    destruction?.restoreDebris();
    handles.listFreeSlots();
    for (const putBack of putBacks) putBack();
}

/** The colliders that the load has taken away were already gone in the save, so they must loosen nothing. */
function forgetRemovedSupports({ world, sharedBackend }: Runtime): void {
    sharedBackend?.colliders.beforeStep(0);
    world.supports.removed.clear();
}

/**
 * Frees the slots that the saved pools' handles name. Debris in the way is removed. A pool that is in the way is
 * emptied, and a function is returned for it that gives it its instances back, under new handles.
 */
function vacateSlots(load: Load): (() => void)[] {
    const { runtime: { world }, level, pools } = load, { table } = world, putBacks = [];
    const wanted = level.pools?.filter((_, i) => pools[i]) ?? [];
    for (const { rows: { handles } } of table.handles.alive > 0 ? wanted : []) {
        for (const handle of handles.data) {
            const slot = table.handles.occupantOf(handle), pool = table.pool[slot];
            if (slot === NO_SLOT) continue;
            if (pool.pieces) discardInstance(world, slot);
            else putBacks.push(setAside(load, pool));
        }
    }
    return putBacks;
}

function setAside(load: Load, pool: Pool): () => void {
    const { runtime } = load, { world } = runtime, { userValues } = world.table;
    const saved = capturePool(runtime, { item: pool, name: '', place: null });
    // These need not pass through JSON.
    const values = pool.members.map(slot => userValues.get(slot));
    discardRows(world, pool);
    forgetHandles(saved.rows);
    return () => restorePool(load, pool, saved).forEach((slot, i) => {
        if (values[i] !== undefined) userValues.set(slot, values[i]);
    });
}

function restorePool({ runtime, destruction }: Load, pool: Pool, saved: SavedPool): Int32Array {
    const slots = restoreRows(runtime.world, pool, saved.rows);
    destruction?.restoreBreakables(pool, saved, slots);
    return slots;
}

/** Waits for a frame or an asset. Frames alone would not do, since a game may load a save before it runs any. */
function nextChange({ app }: Runtime): Promise<void> {
    return new Promise((resolve) => {
        const done = (): void => {
            for (const listener of listeners) listener.off();
            resolve();
        };
        const listeners = [
            app.on('update', done), app.on('destroy', done), app.assets.on('load', done), app.assets.on('error', done)
        ];
    });
}
