import type { Vector } from '../core/vector';
import type { ShapeKind } from '../geometry/shape';
import type { AmmoModule, NativeBody, NativeDispatcher, NativeWorld } from './types';

/** What only the engine knows about one of its bodies. */
export interface BodyFacts {
    mass: number;
    /** Null for anything but a box, a sphere, a capsule or a cylinder. */
    kind: ShapeKind | null;
    axis: number;
    /** A primitive's half extents. Bullet's own box has margins added. */
    half: Vector | null;
    /** The shape, if it is a compound: its children come and go without the body doing so. */
    compound?: object;
}

/** The engine's physics world, whichever version of the engine it is. */
export interface EngineWorld {
    readonly ammo: AmmoModule;
    readonly world: NativeWorld;
    /** The wrappers through which the engine walks the manifolds. */
    readonly dispatchers: readonly NativeDispatcher[];
    /** Fires the engine's collision events for a substep. Null if this engine keeps that out of reach. */
    readonly reportContacts: (() => void) | null;
    /** Whether the game listens to every contact there is. */
    hearsAllContacts(): boolean;
    hearsContactsOf(entity: object | undefined): boolean;
    /** The bodies of the game's entities that are in the world now. */
    listBodies(): NativeBody[];
    describe(entity: object | undefined): BodyFacts;
}
