import type { Quaternion } from '../core/quaternion';
import { composeRotations, quaternion, rotate } from '../core/quaternion';
import type { Vector } from '../core/vector';
import { addScaled, vector } from '../core/vector';
import type { ColliderPart } from './collider-description';
import { Solid } from './solid';

const center = vector();
const turn = quaternion();

/** A collider's parts as solids in world space, for a pose of its body. */
export function placeParts(parts: readonly ColliderPart[], position: Vector, rotation: Quaternion): Solid[] {
    return parts.map((part) => {
        addScaled(center, position, rotate(center, rotation, part.position), 1);
        composeRotations(turn, rotation, part.rotation);
        return new Solid().setShape(part.shape, part.scale).setPose(center, turn);
    });
}
