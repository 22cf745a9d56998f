import type { Slot } from '../../core/handles';
import { BodyMode, Flag, State } from '../data/states';
import type { World } from '../data/world';
import { markAwake, markNotAwake, setBodyMode } from './bodies';
import { markUndrawn } from './changes';
import { cancelCommands, queueSleep } from './commands';
import { groupOf } from './predicates';
import { forgetRest } from './rest';

/**
 * The one function that changes an instance's state. Entering the same state again starts it afresh. It fires no
 * event: actions/convert.ts and actions/remove.ts do that.
 */
export function setState(world: World, slot: Slot, to: State, isGrounded = false): void {
    const { table, index } = world, from = table.state[slot];
    if (from !== State.Free) leaveState(world, slot, from, to);

    table.state[slot] = to;
    table.counts[to]++;
    table.counts[from]--;
    table.stillTime[slot] = 0;
    table.setFlag(slot, Flag.Grounded, isGrounded);
    if (isGrounded || !table.has(slot, Flag.Simulates)) table.halt(slot);
    index.refile(slot);
    markUndrawn(world, slot);
    table.pool[slot].observer?.noteChange();

    if (to === State.Pending) groupOf(world, slot).admission.arrivals.add(slot);
    matchBodyToState(world, slot, to);
}

/** Takes a pending instance out of its group's queues for a body. */
export function stopWaiting(world: World, slot: Slot): void {
    const { waiting, refusedSince } = groupOf(world, slot).admission;
    waiting.delete(slot);
    refusedSince.delete(slot);
}

export function stopFlying(world: World, slot: Slot): void {
    world.flight.flyers.delete(slot);
    world.flight.drifters.delete(slot);
    groupOf(world, slot).flyers.delete(slot);
}

function leaveState(world: World, slot: Slot, from: State, to: State): void {
    const { table, groups } = world;
    if (from === State.Pending) {
        stopWaiting(world, slot);
        stopFlying(world, slot);
    } else if (from === State.Dynamic) {
        cancelCommands(world, slot);
        markNotAwake(world, slot);
    }
    for (let i = 0; i < groups.length; i++) groups[i].backend?.forget(slot);
    forgetRest(world, slot);

    // An instance that only gains or loses its body carries on with its motion.
    if (to === State.Pending || to === State.Dynamic) return;
    table.setFlag(slot, Flag.PutToSleep, false);
    world.forces.delete(slot);
    world.fallTimes.delete(slot);
    world.supports.watched.delete(slot);
}

function matchBodyToState(world: World, slot: Slot, state: State): void {
    const { table, groups } = world;
    if (state === State.Dynamic) {
        setBodyMode(world, slot, BodyMode.Dynamic);
        markAwake(world, slot);
        if (table.has(slot, Flag.PutToSleep)) queueSleep(world, slot);
    } else if (state === State.Disabled) {
        const { kinematic, simulate } = table.pool[slot].settings;
        setBodyMode(world, slot, kinematic && !simulate ? BodyMode.Kinematic : BodyMode.Static);
    } else if (table.isResting(slot)) {
        for (let i = 0; i < groups.length; i++) groups[i].backend?.addResting(slot);
    } else {
        setBodyMode(world, slot, BodyMode.None);
    }
}
