// The game's colliders as plain data, for code that does not import the engine.
import type { Quaternion } from '../core/quaternion';
import type { Vector } from '../core/vector';
import type { Shape, ShapeKind } from './shape';

export interface ScaledShape {
    readonly shape: Shape;
    readonly scale: Vector;
}

/** One convex shape or mesh of a collider, in its body's space. */
export interface ColliderPart extends ScaledShape {
    readonly position: Vector;
    readonly rotation: Quaternion;
}

/** A collider's shapes and surface. */
export interface ColliderDescription {
    readonly parts: ColliderPart[];
    readonly friction: number;
    readonly rollingFriction: number;
    readonly restitution: number;
}

/** What only the engine knows about one of its bodies. */
export interface BodyDescription {
    mass: number;
    /** See `Collider.ploughs`. */
    ploughs: number;
    /** Null for anything but a box, a sphere, a capsule or a cylinder. */
    kind: ShapeKind | null;
    axis: number;
    /** A primitive's half extents, without the margins that Bullet adds. */
    half: Vector | null;
    /** Ammo's shape, if it is a compound. A compound's children come and go while its body stays in the world. */
    compound?: object;
}
