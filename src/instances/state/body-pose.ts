// The table has drawn poses, which trail their bodies by a share of a step that depends on the frame rate. What is to
// give the same result at any frame rate reads the bodies' own poses.
import type { Slot } from '../../core/handles';
import type { Quaternion } from '../../core/quaternion';
import { loadQuaternion } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { load } from '../../core/vector';
import type { World } from '../data/world';

/** Of the centre of mass. Outside this thread's solver it is the drawn pose. */
export function loadBodyPose({ table, fastGroup }: World, slot: Slot, position: Vector, rotation: Quaternion): void {
    load(position, table.position, slot * 3);
    loadQuaternion(rotation, table.rotation, slot * 4);
    fastGroup.backend?.readPose(slot, position, rotation);
}
