// The functions on the arrows call `setState`, and `removeInstance` ends any state. A spawn can also start as stored,
// and `enableInstance` goes by way of pending if there is no room for a dynamic body.
//
//                               tryAddBody
//  spawnInstance  +---------+ -------------> +---------+
//  -------------> | pending |                | dynamic |
//                 +---------+ <------------- +---------+
//                   ^     |     evictBody      |     ^
//                   |     |    disableInstance |     | enableInstance
//    reviveInstance |     |                    v     |
//                   |     |   tryAddBody,    +----------+
//                   |     +----------------> | disabled |
//                   |         physics off    +----------+
//           +----------------+
//           | stored, frozen | <--- storeInstance, from any state
//           +----------------+
import type { Slot } from '../../core/handles';
import type { Pool } from '../data/pool';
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
    table.setFlag(slot, Flag.Grounded, isGrounded || (to === State.Disabled && liesInSolver(table.pool[slot])));
    if (isGrounded || !table.has(slot, Flag.Simulates)) table.halt(slot);
    if (!table.has(slot, Flag.Simulates)) table.addTo(world.ground.fixed, slot);
    index.refile(slot);
    markUndrawn(world, slot);
    table.pool[slot].observer?.noteChange(slot, from);

    if (to === State.Pending) groupOf(world, slot).arrivals.add(slot);
    matchBodyToState(world, slot, to);
}

function leaveState(world: World, slot: Slot, from: State, to: State): void {
    const { table, groups } = world;
    if (from === State.Pending) {
        stopWaiting(world, slot);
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

/** Takes a pending instance out of the queues for a body, and out of the solver. */
function stopWaiting({ sharedGroup: { waiting, blocked }, guests, flyers }: World, slot: Slot): void {
    waiting.delete(slot);
    blocked.delete(slot);
    guests.delete(slot);
    flyers.delete(slot);
}

function isKinematic({ settings: { kinematic, simulate } }: Pool): boolean {
    return kinematic && !simulate;
}

function liesInSolver(pool: Pool): boolean {
    return !pool.group.traits.holdsGameBodies && !isKinematic(pool);
}

function matchBodyToState(world: World, slot: Slot, state: State): void {
    const { table, groups } = world, pool = table.pool[slot];
    if (state === State.Dynamic) {
        setBodyMode(world, slot, BodyMode.Dynamic);
        markAwake(world, slot);
        // A solver never refuses, but the observer has to count it.
        pool.observer?.mayHaveBodies();
        if (table.has(slot, Flag.PutToSleep)) queueSleep(world, slot);
    } else if (state === State.Disabled) {
        setBodyMode(world, slot, isKinematic(pool) ? BodyMode.Kinematic : BodyMode.Static);
    } else if (!table.isResting(slot) || !pool.group.traits.holdsGameBodies) {
        setBodyMode(world, slot, BodyMode.None);
    }
    if (state !== State.Disabled && !table.isResting(slot)) return;
    for (let i = 0; i < groups.length; i++) groups[i].backend?.addResting(slot);
}
