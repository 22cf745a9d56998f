import type { Slot } from '../../core/handles';
import type { Quaternion } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { BodyMode, Flag, State } from '../data/states';
import type { World } from '../data/world';
import { setBodyMode } from '../state/bodies';
import { markMoved, markUndrawn } from '../state/changes';
import { groupOf } from '../state/predicates';
import { noteAwake, noteCarried } from '../state/rest';
import { setState } from '../state/set-state';
import { vacateSupport } from '../state/supports';

/** Keeps the velocities and the state, unless the instance has a body for which the new place has no room. */
export function teleportInstance(world: World, slot: Slot, pivot: Vector, rotation: Quaternion): void {
    const { table, groups } = world, state = table.state[slot];
    vacateSupport(world, slot);
    table.setPose(slot, pivot, rotation);
    table.setFlag(slot, Flag.PutToSleep, false);
    table.stillTime[slot] = 0;
    markMoved(world, slot);
    for (let i = 0; i < groups.length; i++) groups[i].backend?.displace(slot, false);
    if (state === State.Dynamic || state === State.Disabled) moveBody(world, slot);
    else restartState(world, slot);
}

function moveBody(world: World, slot: Slot): void {
    const { table, sharedGroup } = world, group = groupOf(world, slot);
    if (group === sharedGroup) {
        if (!sharedGroup.backend!.reserve(slot)) {
            setState(world, slot, State.Pending);
            return;
        }
        sharedGroup.backend!.teleport(slot, 0);
        if (table.body[slot] === BodyMode.Kinematic) noteCarried(world, slot, world.time);
    }
    if (table.state[slot] === State.Dynamic) noteAwake(world, slot);
    // It may have left its region's batch.
    else markUndrawn(world, slot);
    group.commands.cancelSleep(slot);
}

function restartState(world: World, slot: Slot): void {
    // A proxy would stay at the old place.
    setBodyMode(world, slot, BodyMode.None);
    setState(world, slot, world.table.state[slot]);
}
