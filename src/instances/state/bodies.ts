// The world's account of its bodies: their modes, their number, and which are awake.
import type { Slot } from '../../core/handles';
import { remaining } from '../data/budgets';
import type { SimulationGroup, SolverGroup } from '../data/group';
import { BodyMode } from '../data/states';
import type { World } from '../data/world';
import { groupOf } from './predicates';

/** Makes, converts or removes the body that an instance has in its own group. */
export function setBodyMode(world: World, slot: Slot, mode: BodyMode): void {
    const { table } = world, before = table.body[slot];
    table.body[slot] = mode;
    changeBody(groupOf(world, slot), slot, before, mode);
}

/** As `setBodyMode`, in any group. The table has no record of the bodies that an instance has in other groups. */
export function changeBody(group: SimulationGroup, slot: Slot, from: BodyMode, to: BodyMode): void {
    if (from === to) return;
    group.bodyCount += (to === BodyMode.None ? 0 : 1) - (from === BodyMode.None ? 0 : 1);
    group.backend?.setMode(slot, to);
}

/** Has the instance's body take its mass, surface and gravity again. */
export function refreshBody(world: World, slot: Slot): void {
    if (world.table.body[slot] !== BodyMode.None) groupOf(world, slot).backend!.refresh(slot);
    if (world.guests.has(slot)) world.fastGroup.backend?.refresh(slot);
}

/** How many more bodies `maxBodies` allows. */
export function roomForBodies({ budgets, sharedGroup }: World): number {
    return remaining(budgets.maxBodies, sharedGroup.bodyCount);
}

/** The static bodies that stand in for resting instances in the engine's world. */
export function countProxies({ sharedGroup }: World): number {
    return sharedGroup.backend?.proxyCount ?? 0;
}

/** The bodies that move in a solver: its own, and its guests. */
export function countMoving({ fastGroup, flyers }: World, group: SolverGroup): number {
    return group.awake.size + (group === fastGroup ? flyers.size : 0);
}

export function markAwake(world: World, slot: Slot): void {
    world.awake.add(slot);
    groupOf(world, slot).awake.add(slot);
}

export function markNotAwake(world: World, slot: Slot): void {
    world.awake.delete(slot);
    groupOf(world, slot).awake.delete(slot);
}
