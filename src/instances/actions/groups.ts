import type { SimulationGroup } from '../data/group';
import { SolverGroup } from '../data/group';
import type { Pool } from '../data/pool';
import type { Settings } from '../data/settings';
import { State } from '../data/states';
import type { World } from '../data/world';
import { setState } from '../state/set-state';

/** The group that some settings ask for. A new one gets its backend as the next step begins. */
export function obtainGroup(world: World, settings: Pick<Settings, 'simulation' | 'workerGroup'>): SimulationGroup {
    if (settings.simulation === 'shared') {
        world.sharedGroup.isWanted = true;
        return world.sharedGroup;
    }
    const group = settings.simulation === 'fast' ? world.fastGroup : obtainWorkerGroup(world, settings.workerGroup);
    group.isWanted = true;
    if (!group.successor) return group;
    return group.successor === world.sharedGroup ? group.successor : obtainGroup(world, FAST);
}

export const FAST = { simulation: 'fast', workerGroup: 0 } as const;

/**
 * Starts a group's instances afresh from their poses in the table, when its backend has gone. They carry on in `to`,
 * which may be the same group.
 */
export function evacuateGroup(world: World, from: SolverGroup, to: SimulationGroup): void {
    const { guests, fastGroup } = world;
    while (from === fastGroup && guests.size > 0) setState(world, guests.slots[0], State.Pending);
    for (const pool of world.pools) {
        if (pool.group === from) movePool(world, pool, to);
    }
}

function obtainWorkerGroup({ solverGroups, groups }: World, number: number): SolverGroup {
    let group = solverGroups.find(({ workerGroup }) => workerGroup === number);
    if (!group) {
        group = new SolverGroup(number);
        solverGroups.push(group);
        groups.push(group);
    }
    return group;
}

function movePool(world: World, pool: Pool, to: SimulationGroup): void {
    const { table } = world;
    for (const slot of pool.members) {
        if (table.state[slot] < State.Frozen) setState(world, slot, State.Pending);
        // What stands in for it there.
        to.backend?.forget(slot);
    }
    pool.group = to;
    for (const slot of pool.members) setState(world, slot, table.state[slot]);
}
