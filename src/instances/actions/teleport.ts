import type { Slot } from '../../core/handles';
import type { Quaternion } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { Reservation } from '../data/backend';
import { BodyMode, Flag, State } from '../data/states';
import type { World } from '../data/world';
import { setBodyMode } from '../state/bodies';
import { markMoved } from '../state/changes';
import { groupOf, isFlying } from '../state/predicates';
import { noteAwake, noteCarried } from '../state/rest';
import { setState } from '../state/set-state';
import { vacateSupport } from '../state/supports';
import { launch } from './launch';

/** Keeps the velocities and the state, unless the instance has a body for which the new place has no room. */
export function teleportInstance(world: World, slot: Slot, pivot: Vector, rotation: Quaternion): void {
    const { table } = world, state = table.state[slot];
    vacateSupport(world, slot);
    table.setPose(slot, pivot, rotation);
    table.setFlag(slot, Flag.PutToSleep, false);
    table.stillTime[slot] = 0;
    markMoved(world, slot);
    if (state === State.Dynamic || state === State.Disabled) moveBody(world, slot);
    else restartState(world, slot);
}

function moveBody(world: World, slot: Slot): void {
    const { table } = world, { backend, commands } = groupOf(world, slot);
    if (backend!.reserve(slot) !== Reservation.Granted) {
        setState(world, slot, State.Pending);
        return;
    }
    backend!.teleport(slot, 0);
    if (table.state[slot] === State.Dynamic) noteAwake(world, slot);
    else if (table.body[slot] === BodyMode.Kinematic) noteCarried(world, slot, world.time);
    commands.cancelSleep(slot);
}

function restartState(world: World, slot: Slot): void {
    const wasFlying = isFlying(world, slot);
    // A proxy would stay at the old place.
    setBodyMode(world, slot, BodyMode.None);
    setState(world, slot, world.table.state[slot]);
    if (wasFlying) launch(world, slot);
}
