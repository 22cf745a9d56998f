// A guest is a pending instance of the shared group that moves in the solver of this thread, until it gets its body.
import type { Slot } from '../../core/handles';
import { logWarning } from '../../core/log';
import type { SolverGroup } from '../data/group';
import { BodyMode, Flag, State } from '../data/states';
import type { World } from '../data/world';
import { countMoving } from '../state/bodies';
import { setGrounded } from '../state/grounding';
import { isSettled } from '../state/predicates';
import { setState } from '../state/set-state';
import { speedOf } from '../state/velocity';

/** Metres a second below which an instance that loses its body is left lying. */
const LYING_SPEED = 0.5;

/**
 * Makes a pending instance a guest, if the solver has room. A grounded one starts asleep.
 * @param lead - Seconds by which its body is to start ahead of the table's pose.
 */
export function becomeGuest(world: World, slot: Slot, lead = 0): void {
    const { guests, flyers, fastGroup } = world;
    if (guests.has(slot) || fastGroup.successor) return;
    if (!hasRoomToMove(world, fastGroup)) {
        fastGroup.arrivals.add(slot);
        return;
    }
    const at = guests.obtain(slot);
    guests.data[at] = lead;
    if (!world.table.has(slot, Flag.Grounded)) flyers.add(slot);
    fastGroup.backend?.setMode(slot, BodyMode.Dynamic);
}

/** Sets a pending instance moving with the table's velocities, as soon as it can. */
export function launch(world: World, slot: Slot): void {
    if (world.guests.has(slot)) {
        setGrounded(world, slot, false);
        world.fastGroup.backend?.push(slot);
    } else if (world.table.has(slot, Flag.Grounded)) {
        setState(world, slot, State.Pending);
    }
}

/** Takes the body of a dynamic instance out of the engine's world. It is a guest until it is admitted again. */
export function evictBody(world: World, slot: Slot): void {
    const isLying = isSettled(world, slot) && speedOf(world.table, slot) < LYING_SPEED;
    setState(world, slot, State.Pending, isLying);
    becomeGuest(world, slot, world.step.lag);
    world.totals.bodiesShed++;
}

/** Says once that a solver is full. */
export function hasRoomToMove(world: World, group: SolverGroup): boolean {
    if (countMoving(world, group) < group.capacity) return true;
    if (!group.hasWarnedFull) {
        logWarning(`${group.capacity.toLocaleString('en')} instances can move at once. More wait for some to rest.`);
    }
    group.hasWarnedFull = true;
    return false;
}
