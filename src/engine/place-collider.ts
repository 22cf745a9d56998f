import type { Entity } from 'playcanvas';
import { placeParts } from '../geometry/place-parts';
import type { Solid } from '../geometry/solid';
import { readColliderParts } from './describe-collider';

/** An entity's collider, as solids in world space. Empty if it has none, or if that cannot be read. */
export function placeCollider(entity: Entity): Solid[] {
    const { collision } = entity, parts = readColliderParts(entity);
    return parts ? placeParts(parts, collision!.getShapePosition().clone(), collision!.getShapeRotation()) : [];
}
