// Arithmetic on the table's velocities. Nothing here tells a backend or wakes anything.
import type { Slot } from '../../core/handles';
import { composeRotations, quaternion, rotate } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { addScaled, isZero, length, limit, load, save, scale, set, vector } from '../../core/vector';
import { PrincipalInertia, findPrincipalInertia } from '../../geometry/inertia';
import { inertiaOf } from '../../geometry/shape';
import type { InstanceTable } from '../data/table';
import type { World } from '../data/world';
import { loadBodyPose } from './body-pose';

/** Metres and radians a second. Faster pushes are cut down to these, which keeps single-precision sums finite. */
export const MAX_SPEED = 1e4;
export const MAX_SPIN = 1e3;

const sum = vector();
const size = vector();
const inertia = new PrincipalInertia();
const rotation = quaternion();

export function speedOf({ linearVelocity }: InstanceTable, slot: Slot): number {
    return length(load(sum, linearVelocity, slot * 3));
}

export function addVelocity(table: InstanceTable, slot: Slot, linearChange: Vector, angularChange: Vector): void {
    addLimited(table.linearVelocity, slot, linearChange, MAX_SPEED);
    addLimited(table.angularVelocity, slot, angularChange, MAX_SPIN);
}

/** Turns an impulse and an angular impulse, in place, into the changes of velocity that they cause. */
export function toVelocityChanges(world: World, slot: Slot, linear: Vector, angular: Vector): void {
    const { table } = world, mass = table.massOf(slot);
    scale(linear, linear, 1 / mass);
    if (isZero(angular)) return;
    load(size, table.scale, slot * 3);
    loadBodyPose(world, slot, sum, rotation);
    // The engine's world has an inertia of its own, about the shape's axes.
    if (table.pool[slot].group.traits.holdsGameBodies) inertiaOf(inertia.moments, table.shapeOf(slot), size, 1);
    else composeRotations(rotation, rotation, findPrincipalInertia(inertia, table.shapeOf(slot), size).frame);
    const { x, y, z } = rotate(sum, rotation, angular, -1), { moments } = inertia;
    set(sum, x / moments.x, y / moments.y, z / moments.z);
    scale(angular, rotate(sum, rotation, sum), 1 / mass);
}

function addLimited(column: Float32Array, slot: Slot, change: Vector, max: number): void {
    load(sum, column, slot * 3);
    addScaled(sum, sum, change, 1);
    save(column, slot * 3, limit(sum, max));
}
