// Admission gives pending instances their bodies. A solver takes all of its own at once. The engine's world takes as
// many as the budgets allow, and the rest are the solver's guests meanwhile.
import type { Slot } from '../../core/handles';
import { tryAddBody } from '../actions/add-body';
import { becomeGuest, hasRoomToMove } from '../actions/guests';
import { remaining } from '../data/budgets';
import type { SolverGroup } from '../data/group';
import { Flag, State } from '../data/states';
import type { World } from '../data/world';
import { roomForBodies } from '../state/bodies';
import { groupOf } from '../state/predicates';
import { makeWait } from './importance';
import { roomInTimeBudget } from './time-budget';

/** Refusals that a frame spends on waiting instances. */
const MAX_REFUSALS = 256;

/** Queues the shared group's new pending instances, and lets the solver move them while they wait. */
export function queueArrivals(world: World): void {
    const { table, sharedGroup } = world, { arrivals } = sharedGroup;
    while (arrivals.size > 0) {
        const slot = arrivals.shift();
        if (!isAwaitingBody(world, slot) || groupOf(world, slot) !== sharedGroup) continue;
        if (table.has(slot, Flag.Simulates)) becomeGuest(world, slot);
        makeWait(world, slot);
    }
}

export function admitToEngine(world: World): void {
    const { waiting, refused, blocked } = world.sharedGroup;
    queueArrivals(world);
    // Half of the frame's refusals are left for newcomers.
    for (let n = Math.min(refused.size, MAX_REFUSALS / 2); n > 0; n--) {
        const slot = refused.shift();
        if (blocked.has(slot)) makeWait(world, slot);
    }
    for (let refusals = 0; waiting.size > 0 && refusals < MAX_REFUSALS && roomToAdmit(world) > 0;) {
        const slot = waiting.pop();
        if (!isOutOfTurn(world, slot) && tryAddBody(world, slot)) continue;
        refusals++;
        refused.add(slot);
        blocked.add(slot);
    }
}

export function admitToSolvers(world: World): void {
    for (let i = 0; i < world.solverGroups.length; i++) admitToSolver(world, world.solverGroups[i]);
}

/** A paused world is not stepped, but what is placed in it should still be there for the engine's rays to hit. */
export function admitWhilePaused(world: World): void {
    if (world.sharedGroup.backend && world.frame.elapsed === 0) admitToEngine(world);
}

function admitToSolver(world: World, group: SolverGroup): void {
    const { table, sharedGroup } = world, { arrivals } = group;
    while (group.backend && arrivals.size > 0 && hasRoomToMove(world, group)) {
        const slot = arrivals.shift();
        if (!isAwaitingBody(world, slot)) continue;
        if (groupOf(world, slot) === group) tryAddBody(world, slot);
        else if (groupOf(world, slot) === sharedGroup && table.has(slot, Flag.Simulates)) becomeGuest(world, slot);
    }
}

function isAwaitingBody({ table }: World, slot: Slot): boolean {
    return table.state[slot] === State.Pending && !!table.pool[slot].sink;
}

function roomToAdmit(world: World): number {
    const addsLeft = remaining(world.budgets.maxBodyAddsPerFrame, world.frame.bodyAdds);
    return Math.min(addsLeft, roomForBodies(world), roomInTimeBudget(world));
}

/** With its body, it would fall through a guest that is still moving. */
function isOutOfTurn({ guests, fastGroup }: World, slot: Slot): boolean {
    return guests.has(slot) && !!fastGroup.backend?.hasMoverBeneath(slot);
}
