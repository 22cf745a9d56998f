// Bodies that the plugin makes of convex parts, with no component. To the game each is its entity's, as rays and
// collision events report it, and to instances it is one more of the game's colliders.
import type { Entity } from 'playcanvas';
import type { Quaternion } from '../core/quaternion';
import type { Vector } from '../core/vector';
import type { ColliderDescription } from '../geometry/collider-description';
import type { Collider } from '../instances/data/colliders';

export interface BodyMotion {
    /** Of the centre of mass. */
    readonly position: Vector;
    readonly rotation: Quaternion;
    readonly velocity: Vector;
    readonly spin: Vector;
}

export interface CompoundDescription extends ColliderDescription {
    readonly entity: Entity;
    /** 0 for a static body. */
    readonly mass: number;
    readonly inertia: Vector;
    readonly group: number;
    readonly mask: number;
    /** See `Collider.ploughs`. */
    readonly ploughs: number;
}

/** Only `isAsleep` and `read` may be used during a physics step. */
export interface CompoundBody {
    readonly isAsleep: boolean;
    read(out: BodyMotion): void;
    setVelocities(velocity: Vector, spin: Vector): void;
    sleep(): void;
    remove(): void;
}

export interface CompoundContact {
    body: CompoundBody;
    other: Collider;
    readonly point: Vector;
    /** It pushes `body`. */
    readonly normal: Vector;
    impulse: number;
}

export interface CompoundBodies {
    /** Null if Ammo's heap has no room. */
    add(description: CompoundDescription, motion: BodyMotion): CompoundBody | null;
    /** The contacts that dynamic compounds had with the game's colliders in the last substep. */
    forEachContact(visit: (contact: CompoundContact) => void): void;
}

/** The key under which an entity counts the compounds that collide for it. */
export const COMPOUNDS = Symbol.for('playcanvas-instanced-physics compounds');

export type CompoundOwner = Entity & { [COMPOUNDS]?: number };

export function hasCompounds(entity: CompoundOwner): boolean {
    return !!entity[COMPOUNDS];
}

/** Whether an entity that a ray or a contact reports has a body: it is no trigger, and no pool of instances. */
export function hasSolidBody(entity: Entity): boolean {
    return hasCompounds(entity) || (!!entity.rigidbody?.enabled && !!entity.collision?.enabled);
}
