import type { Vector } from '../../core/vector';
import type { ShapeKind } from '../../geometry/shape';
import type { Collider } from '../../instances/data/backend';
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

/** A physics world that instances can be put into. */
export interface HostWorld {
    readonly ammo: AmmoModule;
    readonly world: NativeWorld;
    /** The wrappers through which the engine walks the manifolds. */
    readonly dispatchers: readonly NativeDispatcher[];
    /** Fires the engine's collision events for a substep. Null if this engine keeps that out of reach. */
    readonly reportContacts: (() => void) | null;
    /** Whether the game listens to every contact there is. */
    hearsAllContacts(): boolean;
    hearsContactsOf(entity: object | undefined): boolean;
}

/** The engine's physics world, whichever version of the engine it is. */
export interface EngineWorld extends HostWorld {
    /** The bodies of the game's entities and triggers that are in the world now. */
    listBodies(): NativeBody[];
    describe(entity: object | undefined): BodyFacts;
}

/** The bodies in a world that are not instances': the game's own, or in a worker their mirrors. */
export interface OtherBodies {
    /** Set while the plugin adds a body of its own. */
    ignoring: boolean;
    /** By a body's word in the heap. */
    at(word: number): Collider | null;
    /** `dt` is the time that the step will simulate; above 0. */
    beforeStep(dt: number): void;
    afterStep(): void;
    destroy(): void;
}
