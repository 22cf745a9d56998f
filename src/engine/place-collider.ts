import type { Entity } from 'playcanvas';
import { Quat, Vec3 } from 'playcanvas';
import { copy } from '../core/vector';
import { Solid } from '../geometry/solid';
import { describeCollider } from './describe-collider';

/** The collider of an entity that has a rigidbody, as solids in world space. Empty if it cannot be read. */
export function placeCollider(entity: Entity): Solid[] {
    return describeCollider(entity)?.parts.map(({ shape, scale, position, rotation: { x, y, z, w } }) => {
        const rotation = entity.collision!.getShapeRotation().clone();
        const center = rotation.transformVector(copy(new Vec3(), position)).add(entity.collision!.getShapePosition());
        return new Solid().setShape(shape, scale).setPose(center, rotation.mul(new Quat(x, y, z, w)));
    }) ?? [];
}
