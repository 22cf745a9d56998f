import type { Quaternion } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { isZero, toArray } from '../../core/vector';
import type { SavedMotion } from '../../save/format';

/** The pose and the velocities of a prop or an island. What is still is saved with no velocities. */
export function captureMotion(
    position: Vector, { x, y, z, w }: Quaternion, velocity: Vector, spin: Vector
): SavedMotion {
    const velocities = isZero(velocity) && isZero(spin) ? null : [velocity, spin].flatMap(toArray);
    return { position: toArray(position), rotation: [x, y, z, w], velocities };
}
