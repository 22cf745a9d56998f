import type { Quat, Vec3 } from 'playcanvas';
import type { Check } from '../core/validate';
import { checkPosition, checkRotation, integerIn, oneOf, recordOf, reject } from '../core/validate';
import { isZero } from '../core/vector';
import { checkHalfExtents, checkLength } from './sim/settings';

/**
 * An obstacle made in code, in world space. Its sizes mean what a collision component's do, and have the same
 * defaults. The flock reads it on every step, so change it to move it.
 */
export interface FlockObstacle {
    type: 'sphere' | 'box' | 'capsule' | 'cylinder' | 'plane';
    /** Its centre, or any point of a plane. */
    position: Vec3;
    rotation?: Quat;
    radius?: number;
    halfExtents?: Vec3;
    /** From end to end, along the axis. */
    height?: number;
    /** 0, 1 or 2, for X, Y or Z. */
    axis?: number;
    /** Of a plane, before its rotation: up by default. Everything behind a plane is solid. */
    normal?: Vec3;
}

const checkType = oneOf(['sphere', 'box', 'capsule', 'cylinder', 'plane']);

const checkNormal: Check = (name, value) => {
    checkPosition(name, value);
    if (isZero(value as Vec3)) reject(name, value, 'a direction');
};

const checkFields = recordOf<FlockObstacle>({
    type: checkType, position: checkPosition, rotation: checkRotation, radius: checkLength,
    halfExtents: checkHalfExtents, height: checkLength, axis: integerIn(0, 2), normal: checkNormal
});

export function checkObstacle(value: FlockObstacle): void {
    checkFields('obstacle', value);
    checkType('obstacle.type', value.type);
    checkPosition('obstacle.position', value.position);
}
