// The world's account of its bodies: their modes, their number, and which are awake.
import type { Slot } from '../../core/handles';
import { remaining } from '../data/budgets';
import type { SimulationGroup } from '../data/group';
import { BodyMode } from '../data/states';
import type { World } from '../data/world';
import { groupOf } from './predicates';

/** Makes, converts or removes the body that an instance has in its own group. */
export function setBodyMode(world: World, slot: Slot, mode: BodyMode): void {
    const { table } = world, before = table.body[slot];
    table.body[slot] = mode;
    changeBody(world, groupOf(world, slot), slot, before, mode);
}

/** As `setBodyMode`, in any group. The table has no record of the bodies that an instance has in other groups. */
export function changeBody(world: World, group: SimulationGroup, slot: Slot, from: BodyMode, to: BodyMode): void {
    if (from === to) return;
    const added = (to === BodyMode.None ? 0 : 1) - (from === BodyMode.None ? 0 : 1);
    world.bodyCount += added;
    group.bodyCount += added;
    group.backend!.setMode(slot, to);
}

/** How many more bodies `maxBodies` allows. */
export function roomForBodies({ budgets, bodyCount }: World): number {
    return remaining(budgets.maxBodies, bodyCount);
}

/** The static bodies that stand in for resting instances, in all groups. */
export function countProxies({ groups }: World): number {
    let count = 0;
    for (let i = 0; i < groups.length; i++) count += groups[i].backend?.proxyCount ?? 0;
    return count;
}

export function markAwake(world: World, slot: Slot): void {
    world.awake.add(slot);
    groupOf(world, slot).awake.add(slot);
}

export function markNotAwake(world: World, slot: Slot): void {
    world.awake.delete(slot);
    groupOf(world, slot).awake.delete(slot);
}
