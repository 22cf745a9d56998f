// Arithmetic on the table's velocities. Nothing here tells a backend or wakes anything.
import type { Slot } from '../../core/handles';
import { loadQuaternion, quaternion, rotate } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { addScaled, copy, isZero, length, limit, load, save, scale, set, vector } from '../../core/vector';
import { inertiaOf } from '../../geometry/shape';
import type { InstanceTable } from '../data/table';

/** Metres and radians a second. Faster pushes are cut down to these, which keeps single-precision sums finite. */
export const MAX_SPEED = 1e4;
export const MAX_SPIN = 1e3;

const sum = vector();
const size = vector();
const inertia = vector();
const rotation = quaternion();

export function speedOf({ linearVelocity }: InstanceTable, slot: Slot): number {
    return length(load(sum, linearVelocity, slot * 3));
}

export function addVelocity(table: InstanceTable, slot: Slot, linearChange: Vector, angularChange: Vector): void {
    addLimited(table.linearVelocity, slot, linearChange, MAX_SPEED);
    addLimited(table.angularVelocity, slot, angularChange, MAX_SPIN);
}

/** Turns an impulse and an angular impulse, in place, into the changes of velocity that they cause. */
export function toVelocityChanges(table: InstanceTable, slot: Slot, linear: Vector, angular: Vector): void {
    const mass = table.massOf(slot);
    scale(linear, linear, 1 / mass);
    if (isZero(angular)) return;
    load(size, table.scale, slot * 3);
    inertiaOf(inertia, table.shapeOf(slot), size, mass);
    loadQuaternion(rotation, table.rotation, slot * 4);
    // The inertia is about the shape's own axes.
    const { x, y, z } = rotate(sum, rotation, angular, -1);
    set(sum, x / inertia.x, y / inertia.y, z / inertia.z);
    copy(angular, rotate(sum, rotation, sum));
}

function addLimited(column: Float32Array, slot: Slot, change: Vector, max: number): void {
    load(sum, column, slot * 3);
    addScaled(sum, sum, change, 1);
    save(column, slot * 3, limit(sum, max));
}
