import type { Entity, RigidBodyComponent } from 'playcanvas';
import type { BodyDescription } from '../geometry/collider-description';
import { ColliderPrimitive, SHAPE_KINDS, readPrimitive } from './collider-reader';

/** The key under which a rigidbody has the groups that it ploughs. It is read when the body enters the world. */
export const PLOUGHS = Symbol.for('playcanvas-instanced-physics ploughs');

export type PloughingBody = RigidBodyComponent & { [PLOUGHS]?: number };

/** @param entity - Undefined for a body that the game made in Ammo itself, whose mass cannot be read. */
export function describeBody(entity: Entity | undefined): BodyDescription {
    const body: PloughingBody | undefined = entity?.rigidbody;
    const unknown: BodyDescription = {
        mass: body?.mass ?? 1, ploughs: body?.[PLOUGHS] ?? 0, kind: null, axis: 1, half: null
    };
    const collision = entity?.collision;
    if (!collision) return unknown;
    if (collision.type === 'compound') return { ...unknown, compound: collision.shape };
    const kind = SHAPE_KINDS[collision.type];
    if (kind === undefined) return unknown;
    const { axis, halfExtents } = readPrimitive(new ColliderPrimitive(), collision);
    return { ...unknown, kind, axis, half: halfExtents };
}
