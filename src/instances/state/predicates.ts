// Questions about an instance that more than one pass asks. None changes anything.
import type { Slot } from '../../core/handles';
import type { Vector } from '../../core/vector';
import { dot, length } from '../../core/vector';
import type { SimulationGroup } from '../data/group';
import { collides } from '../data/pool';
import { Flag, State } from '../data/states';
import type { World } from '../data/world';

/** A contact bears weight if its normal has this much of an upward part. */
const UPWARD = 0.15;
/** Seconds of low speed after which an awake instance is taken to lie on something. */
const SETTLED_TIME = 0.1;

export function groupOf({ table }: World, slot: Slot): SimulationGroup {
    return table.pool[slot].group;
}

/** Whether what moves in a group can touch an instance. At rest it is solid everywhere, except between workers. */
export function isVisibleTo({ table }: World, group: SimulationGroup, slot: Slot): boolean {
    const own = table.pool[slot].group;
    return own === group || (!(group.traits.isAsync && own.traits.isAsync) && table.isResting(slot));
}

/** Whether an instance, when it moves, can touch another. */
export function canTouch(world: World, mover: Slot, other: Slot): boolean {
    const { settings, group } = world.table.pool[mover];
    const { collisionGroup, collisionMask } = world.table.pool[other].settings;
    return collides(settings, collisionGroup, collisionMask) && isVisibleTo(world, group, other);
}

/** Whether an instance pushes another aside without feeling it. Budgets decide how much debris there is. */
export function ploughs({ table }: World, slot: Slot, other: Slot): boolean {
    return table.pool[slot].isBreakable && !!table.pool[other].pieces;
}

export function hasWeight({ table, gravity }: World, slot: Slot): boolean {
    return table.has(slot, Flag.Gravity) && length(gravity) > 0;
}

export function bearsWeight({ up }: World, normal: Vector): boolean {
    return dot(normal, up) > UPWARD;
}

export function heightOf({ up, table: { position } }: World, slot: Slot): number {
    return position[slot * 3] * up.x + position[slot * 3 + 1] * up.y + position[slot * 3 + 2] * up.z;
}

export function isAsleep({ table, awake }: World, slot: Slot): boolean {
    return table.state[slot] === State.Dynamic && !awake.has(slot);
}

/** Whether the instance is staying where it is, for now. */
export function isSettled({ table, awake }: World, slot: Slot): boolean {
    if (table.state[slot] === State.Pending) return table.has(slot, Flag.Grounded);
    return !awake.has(slot) || table.stillTime[slot] >= SETTLED_TIME;
}

/** Whether a solver has the instance as a dynamic body. */
export function isInSolver({ table, guests }: World, slot: Slot): boolean {
    return table.state[slot] === State.Dynamic ? !table.pool[slot].group.traits.holdsGameBodies : guests.has(slot);
}

/** Milliseconds; 0 for none. */
export function budgetMsOf({ budgets }: World, { traits }: SimulationGroup): number {
    return budgets[traits.budget];
}

export function hasTimeBudget(world: World, group: SimulationGroup): boolean {
    return budgetMsOf(world, group) > 0;
}

/** Whether the pool's observer lets the instance have a dynamic body. Asking can take one of its budgets. */
export function mayHaveDynamicBody({ table }: World, slot: Slot): boolean {
    return table.pool[slot].observer?.mayHaveBodies() ?? true;
}

/** Whether the instance wants a dynamic body, and may not have one. */
export function isDeniedBody(world: World, slot: Slot): boolean {
    return world.table.has(slot, Flag.Simulates) && !mayHaveDynamicBody(world, slot);
}
