// The table's velocities always include the commands that wait for a body. These functions keep the two in step.
import type { Slot } from '../../core/handles';
import type { Vector } from '../../core/vector';
import { isZero, load, vector } from '../../core/vector';
import { ALL_AXES, CommandField } from '../data/body-commands';
import type { World } from '../data/world';
import { groupOf } from './predicates';
import { addVelocity, toVelocityChanges } from './velocity';

const linear = vector();
const angular = vector();

/**
 * Call before the table has the new velocity. An asynchronous body is a step ahead of the table, so an axis that is set
 * to what it reads keeps what that step adds. Otherwise steering by velocity in each frame would switch gravity off.
 */
export function queueVelocity(world: World, slot: Slot, velocity: Vector, isAngular: boolean): void {
    const { table } = world, { commands, traits } = groupOf(world, slot);
    let axes = ALL_AXES;
    if (traits.isAsync && !isZero(velocity)) {
        const { x, y, z } = load(linear, isAngular ? table.angularVelocity : table.linearVelocity, slot * 3);
        axes = (velocity.x === x ? 0 : 1) | (velocity.y === y ? 0 : 2) | (velocity.z === z ? 0 : 4);
    }
    commands.setVelocity(slot, velocity, isAngular, axes);
}

export function queueSleep(world: World, slot: Slot): void {
    const { backend, commands } = groupOf(world, slot);
    backend?.holdPose(slot);
    commands.sleep(slot);
}

/** Call when a body goes. Forces are the only commands that the table's velocities lack, so they are added. */
export function cancelCommands(world: World, slot: Slot): void {
    const { records } = groupOf(world, slot).commands, at = records.find(slot);
    if (at < 0) return;
    load(linear, records.data, at + CommandField.Impulse);
    load(angular, records.data, at + CommandField.AngularImpulse);
    toVelocityChanges(world, slot, linear, angular);
    addVelocity(world.table, slot, linear, angular);
    records.delete(slot);
}

/** Puts a body's waiting commands back into the velocities that a step has just overwritten. */
export function reapplyCommands(world: World, slot: Slot): void {
    const { table } = world, { records } = groupOf(world, slot).commands;
    const at = records.find(slot), { data } = records;
    if (at < 0) return;
    for (let k = 0; k < 3; k++) {
        if (data[at + CommandField.ReplacesLinear] & 1 << k) table.linearVelocity[slot * 3 + k] = 0;
        if (data[at + CommandField.ReplacesAngular] & 1 << k) table.angularVelocity[slot * 3 + k] = 0;
    }
    load(linear, data, at + CommandField.Linear);
    load(angular, data, at + CommandField.Angular);
    addVelocity(table, slot, linear, angular);
}
