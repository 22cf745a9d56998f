// A pool, from its first instance to its end.
import type { Handle } from '../../core/handles';
import { NO_SLOT } from '../../core/handles';
import { loadQuaternion, quaternion } from '../../core/quaternion';
import { load, vector } from '../../core/vector';
import type { Shape } from '../../geometry/shape';
import type { InstanceReason } from '../data/events';
import type { Pool, PoseSink } from '../data/pool';
import type { Settings } from '../data/settings';
import { Zone } from '../data/spatial-index';
import type { World } from '../data/world';
import { refreshBody } from '../state/bodies';
import { notePoolChanged } from '../state/pool-changes';
import { isAsleep, isInSolver } from '../state/predicates';
import { watchSleeper } from '../state/rest';
import { setState } from '../state/set-state';
import { obtainGroup } from './groups';
import { setInstanceGravity } from './push';
import { removeInstance } from './remove';

const size = vector();
const pivot = vector();
const rotation = quaternion();

/** @param name - What its id is made from. It must be the same in every run of a level, and need not be unique. */
export function addPool(world: World, pool: Pool, name: string): void {
    pool.identity = world.poolIds.claim(name);
    pool.group = obtainGroup(world, pool.settings);
    world.pools.push(pool);
    notePoolChanged(world, pool);
}

/** Gives a pool what its mesh determines, and starts the instances that were waiting for that. */
export function equipPool(world: World, pool: Pool, shape: Shape, sink: PoseSink): void {
    const { table } = world;
    pool.shape = shape;
    pool.sink = sink;
    for (const slot of pool.members) {
        table.setScale(slot, load(size, table.scale, slot * 3));
        // With no shape, the centre of mass was the pivot.
        load(pivot, table.position, slot * 3);
        loadQuaternion(rotation, table.rotation, slot * 4);
        table.setPose(slot, pivot, rotation);
        setState(world, slot, table.state[slot]);
    }
    pool.earlyPushes.flush();
}

/** Applies new settings to the instances that exist. */
export function reconfigurePool(world: World, pool: Pool, settings: Settings): void {
    const gravityChanged = settings.gravity !== pool.settings.gravity;
    pool.settings = settings;
    notePoolChanged(world, pool);
    if (gravityChanged) pool.members.forEach(slot => setInstanceGravity(world, slot, settings.gravity));
    world.index.forEach(Zone.All & ~Zone.Stored, (slot) => {
        if (world.table.pool[slot] !== pool) return;
        refreshBody(world, slot);
        if (isAsleep(world, slot) && !isInSolver(world, slot)) watchSleeper(world, slot);
    });
}

export function handlesOf({ table }: World, pool: Pool): Handle[] {
    return pool.members.map(slot => table.handles.handleOf(slot));
}

/** Removes the instances that the pool has now; those that listeners spawn meanwhile stay. */
export function clearPool(world: World, pool: Pool, reason: InstanceReason = 'explicit'): void {
    for (const handle of handlesOf(world, pool)) {
        const slot = world.table.handles.slotOf(handle);
        if (slot !== NO_SLOT) removeInstance(world, slot, reason);
    }
}

export function destroyPool(world: World, pool: Pool, reason?: InstanceReason): void {
    if (pool.closed) return;
    pool.closed = true;
    clearPool(world, pool, reason);
    world.pools.splice(world.pools.indexOf(pool), 1);
    notePoolChanged(world, pool);
    pool.identity.release();
}
