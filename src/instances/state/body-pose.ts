// The table has drawn poses, which trail their bodies by a share of a step that depends on the frame rate. What is to
// give the same result at any frame rate reads the bodies' own poses.
import type { Slot } from '../../core/handles';
import type { Quaternion } from '../../core/quaternion';
import { loadQuaternion, quaternion, rotate, saveQuaternion } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { load, multiply, save, subtract, vector } from '../../core/vector';
import type { Solid } from '../../geometry/solid';
import type { World } from '../data/world';
import { markMoved } from './changes';

const center = vector();
const size = vector();
const turn = quaternion();

/** Of the centre of mass. Outside this thread's solver it is the drawn pose. */
export function loadBodyPose({ table, fastGroup }: World, slot: Slot, position: Vector, rotation: Quaternion): void {
    load(position, table.position, slot * 3);
    loadQuaternion(rotation, table.rotation, slot * 4);
    fastGroup.backend?.readPose(slot, position, rotation);
}

/** As `table.loadSolid`. */
export function loadBodySolid(world: World, slot: Slot, out: Solid): Solid {
    loadBodyPose(world, slot, out.position, out.rotation);
    return out.setShape(world.table.shapeOf(slot), load(size, world.table.scale, slot * 3));
}

/** As `table.getPivot`. */
export function loadBodyPivot(world: World, slot: Slot, out: Vector): Vector {
    const { table } = world;
    loadBodyPose(world, slot, out, turn);
    multiply(size, table.shapeOf(slot).center, load(size, table.scale, slot * 3));
    return subtract(out, out, rotate(size, turn, size));
}

/** Call before a body stops, since it stays at the table's pose. */
export function catchUpWithBody(world: World, slot: Slot): void {
    const { table, fastGroup } = world;
    if (!fastGroup.backend?.readPose(slot, center, turn)) return;
    save(table.position, slot * 3, center);
    saveQuaternion(table.rotation, slot * 4, turn);
    markMoved(world, slot);
}
