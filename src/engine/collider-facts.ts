import type { Entity } from 'playcanvas';
import { copy, vector } from '../core/vector';
import type { BodyDescription } from '../geometry/collider-description';
import { ShapeKind } from '../geometry/shape';

const ROUND_KINDS: Partial<Record<string, ShapeKind>> = {
    sphere: ShapeKind.Sphere, capsule: ShapeKind.Capsule, cylinder: ShapeKind.Cylinder
};

/** @param entity - Undefined for a body that the game made in Ammo itself, which does not say what it weighs. */
export function describeCollider(entity: Entity | undefined): BodyDescription {
    const unknown: BodyDescription = { mass: entity?.rigidbody?.mass ?? 1, kind: null, axis: 1, half: null };
    if (!entity?.collision) return unknown;
    const { type, halfExtents, radius, height, axis, shape } = entity.collision, kind = ROUND_KINDS[type];
    if (type === 'box') return { ...unknown, kind: ShapeKind.Box, half: copy(vector(), halfExtents) };
    if (type === 'compound') return { ...unknown, compound: shape };
    if (kind === undefined) return unknown;
    const size = (k: number): number => (k === axis && type !== 'sphere' ? height / 2 : radius);
    return { ...unknown, kind, axis, half: vector(size(0), size(1), size(2)) };
}
