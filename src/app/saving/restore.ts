// Brings a running level to a saved state, for `sim.load`. All waiting comes first, so the change is made at one go.
import { NO_SLOT } from '../../core/handles';
import type { Matches } from '../../destruction/saving/destruction-saves';
import { discardInstance } from '../../instances/actions/remove';
import { discardRows, restoreRows } from '../../instances/actions/saved-rows';
import type { Pool } from '../../instances/data/pool';
import type { SavedLevel, SavedPool } from '../../save/format';
import type { SaveId } from '../../save/ids';
import { matchById } from '../../save/ids';
import type { Runtime } from '../runtime';
import { capturePool, listFlocks, listPools } from './capture';

export interface LoadResult {
    /** What the save has and the level lacks. `id` is a `saveId`, or else an entity's path. */
    unmatched: { kind: 'prop' | 'actor' | 'flock'; id: string }[];
}

export async function loadLevel(runtime: Runtime, level: SavedLevel): Promise<LoadResult> {
    while (!runtime.destroyed && level.pools && [...runtime.actors].some(actor => actor.awaitsModel())) {
        await nextChange(runtime);
    }
    await runtime.destructionSystem?.saves.prepare(level, matchLevel(runtime, level));
    if (runtime.destroyed) throw new Error('The save cannot be loaded: the app has been destroyed.');

    const matches = matchLevel(runtime, level), flocks = matchById(level.flocks ?? [], listFlocks(runtime));
    restoreLevel(runtime, level, matches);
    flocks.forEach((flock, i) => flock?.restoreAgents(level.flocks![i]));
    return {
        unmatched: [
            ...lacking('prop', level.props, matches.props),
            ...lacking('actor', level.pools, matches.pools),
            ...lacking('flock', level.flocks, flocks)
        ]
    };
}

function lacking(
    kind: LoadResult['unmatched'][number]['kind'], saved: readonly SaveId[] | null, found: readonly unknown[]
): LoadResult['unmatched'] {
    return (saved ?? []).flatMap(({ name }, i) => (found[i] ? [] : { kind, id: name }));
}

function matchLevel(runtime: Runtime, { props, pools }: SavedLevel): Matches {
    return {
        props: runtime.destructionSystem?.saves.matchProps(props ?? []) ?? [],
        pools: matchById(pools ?? [], listPools(runtime))
    };
}

function restoreLevel(runtime: Runtime, level: SavedLevel, matches: Matches): void {
    const { world } = runtime, saves = runtime.destructionSystem?.saves;
    saves?.discardDebris(matches, !!level.debris);
    for (const actor of runtime.actors) {
        if (matches.pools.includes(actor.pool)) actor.cancelRegistrations();
    }
    for (const pool of matches.pools) {
        if (pool) discardRows(world, pool);
    }
    if (level.props) saves?.restoreProps(level.props, matches.props);
    if (level.pools || level.debris) forgetRemovedSupports(runtime);

    const putBacks = vacateSlots(runtime, level, matches);
    matches.pools.forEach((pool, i) => pool && restorePool(runtime, pool, level.pools![i], true));
    saves?.restoreDebris(level.debris ?? [], matches);
    world.table.handles.listFreeSlots();
    for (const putBack of putBacks) putBack();
}

/** The instances of the save lie as they did without the colliders that the load has taken away. */
function forgetRemovedSupports({ world, sharedBackend }: Runtime): void {
    sharedBackend?.colliders.beforeStep(0);
    world.supports.removed.clear();
}

/**
 * Frees the slots that the save's handles name. Debris that is in the way is removed. A pool that is in the way is
 * emptied, and a function is returned for it that gives it its instances back, under new handles.
 */
function vacateSlots(runtime: Runtime, level: SavedLevel, matches: Matches): (() => void)[] {
    const { world } = runtime, { table } = world, putBacks = [];
    const wanted = [...level.pools?.filter((_, i) => matches.pools[i]) ?? [], ...level.debris ?? []];
    for (const { rows: { handles } } of table.handles.alive > 0 ? wanted : []) {
        for (const handle of handles.data) {
            const slot = table.handles.occupantOf(handle), pool = table.pool[slot];
            if (slot === NO_SLOT) continue;
            if (pool.pieces) discardInstance(world, slot);
            else putBacks.push(setAside(runtime, pool));
        }
    }
    return putBacks;
}

function setAside(runtime: Runtime, pool: Pool): () => void {
    const { world } = runtime, { userValues } = world.table;
    const saved = capturePool(runtime, { item: pool, name: '', place: null });
    // These need not pass through JSON.
    const values = pool.members.map(slot => userValues.get(slot));
    discardRows(world, pool);
    return () => restorePool(runtime, pool, saved, false).forEach((slot, i) => {
        if (values[i] !== undefined) userValues.set(slot, values[i]);
    });
}

function restorePool(runtime: Runtime, pool: Pool, saved: SavedPool, keepsHandles: boolean): Int32Array {
    const slots = restoreRows(runtime.world, pool, saved.rows, keepsHandles);
    runtime.destructionSystem?.saves.restoreDamage(pool, saved, slots);
    return slots;
}

/** A game may load a save before it runs any frame. */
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
