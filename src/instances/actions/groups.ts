import type { Slot } from '../../core/handles';
import { SimulationGroup, WORKER_TRAITS } from '../data/group';
import type { Pool } from '../data/pool';
import type { Settings } from '../data/settings';
import { BodyMode, Flag, State } from '../data/states';
import type { World } from '../data/world';
import { setBodyMode } from '../state/bodies';
import { isFlying } from '../state/predicates';
import { setState, stopFlying, stopWaiting } from '../state/set-state';
import { evictBody, launch } from './launch';

/** The group that some settings ask for. A new one gets its backend as the next step begins. */
export function obtainGroup(world: World, settings: Pick<Settings, 'simulation' | 'workerGroup'>): SimulationGroup {
    if (settings.simulation !== 'worker') return world.sharedGroup;
    let group = world.workerGroups.get(settings.workerGroup);
    if (!group) {
        group = new SimulationGroup(WORKER_TRAITS);
        world.workerGroups.set(settings.workerGroup, group);
        world.groups.push(group);
    }
    return group;
}

/**
 * Takes the bodies of a group's instances away, as when its backend has failed. The instances carry on from their
 * poses in the table, in `to`, which may be the same group.
 */
export function evacuateGroup(world: World, from: SimulationGroup, to: SimulationGroup): void {
    for (const pool of world.pools) {
        if (pool.group === from) movePool(world, pool, to);
    }
}

function movePool(world: World, pool: Pool, to: SimulationGroup): void {
    const { table } = world, flyers: Slot[] = [];
    for (const slot of pool.members) {
        if (table.state[slot] === State.Dynamic) evictBody(world, slot);
        if (table.state[slot] === State.Disabled) setState(world, slot, State.Pending);
        if (isFlying(world, slot)) flyers.push(slot);
        pool.group.backend?.forget(slot);
        to.backend?.forget(slot);
        setBodyMode(world, slot, BodyMode.None);
        stopWaiting(world, slot);
        stopFlying(world, slot);
    }
    pool.group = to;
    for (const slot of pool.members) setState(world, slot, table.state[slot], table.has(slot, Flag.Grounded));
    for (const slot of flyers) launch(world, slot);
}
