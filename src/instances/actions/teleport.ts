import type { Slot } from '../../core/handles';
import type { Quaternion } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { distance, load, vector } from '../../core/vector';
import { Displacement } from '../data/backend';
import { BodyMode, Flag, State } from '../data/states';
import type { World } from '../data/world';
import { setBodyMode } from '../state/bodies';
import { markMoved, markUndrawn } from '../state/changes';
import { groupOf } from '../state/predicates';
import { noteAwake, noteCarried } from '../state/rest';
import { setState } from '../state/set-state';
import { vacateSupport } from '../state/supports';

/** Metres that a kinematic instance may slide at once, however small it is. */
const LEAST_SLIDE = 0.25;

const from = vector();
const to = vector();

/** Keeps the velocities and the state, unless the instance has a body for which the new place has no room. */
export function teleportInstance(world: World, slot: Slot, pivot: Vector, rotation: Quaternion): void {
    const { table, groups } = world, state = table.state[slot];
    vacateSupport(world, slot);
    load(from, table.position, slot * 3);
    table.setPose(slot, pivot, rotation);
    const how = displacementOf(world, slot);
    table.setFlag(slot, Flag.PutToSleep, false);
    table.stillTime[slot] = 0;
    if (state === State.Disabled) table.addTo(world.ground.fixed, slot);
    markMoved(world, slot);
    for (let i = 0; i < groups.length; i++) groups[i].backend?.displace(slot, how);
    if (state === State.Dynamic || state === State.Disabled) moveBody(world, slot);
    else restartState(world, slot);
}

/** Teleporting is how a game drives a kinematic instance. Only one that lands clear of its old place has jumped. */
function displacementOf({ table }: World, slot: Slot): Displacement {
    const isNear = distance(from, load(to, table.position, slot * 3)) <= Math.max(2 * table.radius[slot], LEAST_SLIDE);
    return isNear && table.body[slot] === BodyMode.Kinematic ? Displacement.Slid : Displacement.Jumped;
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
