import type { Quaternion } from '../../core/quaternion';
import { rotate } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { multiply, set } from '../../core/vector';

/** What takes a direction from a model's baked space to the world. */
interface Orientation {
    readonly rotation: Quaternion;
    readonly scale: Vector;
}

export function scaleAndRotate(direction: Vector, { rotation, scale }: Orientation): Vector {
    return rotate(direction, rotation, multiply(direction, direction, scale));
}

export function unscaleAndUnrotate(direction: Vector, { rotation, scale }: Orientation): Vector {
    const { x, y, z } = rotate(direction, rotation, direction, -1);
    return set(direction, x / scale.x, y / scale.y, z / scale.z);
}
