import type { Entity } from 'playcanvas';
import type { BodyDescription } from '../geometry/collider-description';
import { ColliderPrimitive, SHAPE_KINDS, readPrimitive } from './collider-reader';

/** @param entity - Undefined for a body that the game made in Ammo itself, whose mass cannot be read. */
export function describeBody(entity: Entity | undefined): BodyDescription {
    const unknown: BodyDescription = { mass: entity?.rigidbody?.mass ?? 1, kind: null, axis: 1, half: null };
    const collision = entity?.collision;
    if (!collision) return unknown;
    if (collision.type === 'compound') return { ...unknown, compound: collision.shape };
    const kind = SHAPE_KINDS[collision.type];
    if (kind === undefined) return unknown;
    const { axis, halfExtents } = readPrimitive(new ColliderPrimitive(), collision);
    return { ...unknown, kind, axis, half: halfExtents };
}
