// What auto-stop remembers of an instance between frames. passes/auto-stop.ts decides from it.
import type { Slot } from '../../core/handles';
import type { AutoStopSettings } from '../data/policies';
import { State } from '../data/states';
import type { World } from '../data/world';
import { markAwake, markNotAwake } from './bodies';
import { setGrounded } from './grounding';
import { isInSolver } from './predicates';
import { watchSupport } from './supports';

export function stopsAtRest({ enabled, action }: AutoStopSettings): boolean {
    return enabled && action !== 'none';
}

export function needsSleep({ condition }: AutoStopSettings): boolean {
    return condition === 'sleep' || condition === 'sleepAndVelocity';
}

/** The instance's body is awake, or will be in the coming step. */
export function noteAwake(world: World, slot: Slot): void {
    if (world.awake.has(slot)) return;
    if (world.table.state[slot] === State.Dynamic) markAwake(world, slot);
    if (isInSolver(world, slot)) {
        setGrounded(world, slot, false);
    } else {
        forgetRest(world, slot);
        watchSupport(world, slot);
    }
}

/** The backend has put the instance's body to sleep. */
export function noteAsleep(world: World, slot: Slot): void {
    markNotAwake(world, slot);
    if (isInSolver(world, slot)) setGrounded(world, slot, true);
    else watchSleeper(world, slot);
}

export function watchSleeper({ table, autoStop }: World, slot: Slot): void {
    if (stopsAtRest(table.pool[slot].settings.autoStop)) autoStop.sleepers.add(slot);
}

/** The instance is a platform that moved at `time`, or rides on one, so nothing may stop on it. */
export function noteCarried({ autoStop: { carried } }: World, slot: Slot, time: number): void {
    const at = carried.obtain(slot);
    carried.data[at] = Math.max(carried.data[at], time);
}

export function forgetRest({ autoStop }: World, slot: Slot): void {
    autoStop.carried.delete(slot);
    autoStop.sleepers.delete(slot);
    autoStop.jittering.delete(slot);
}
