import type { EngineWorld } from '../../engine/physics-world';
import type { BodyDescription } from '../../geometry/collider-description';
import type { Collider } from '../../instances/data/colliders';
import type { AmmoModule, NativeBody, NativeDispatcher, NativeWorld } from './types';

/** A world of Bullet's that instances can be put into: the engine's, or a worker's. */
export interface AmmoWorld {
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

/** An Ammo world that holds the game's bodies. */
export interface GameWorld extends AmmoWorld {
    /** The bodies of the game's entities and triggers that are in the world now. */
    listBodies(): NativeBody[];
    describe(entity: object | undefined): BodyDescription;
}

/** The bodies in an Ammo world that are not instances': the game's own, or in a worker their copies. */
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

/** Gives the engine's objects their types in Ammo. */
export function gameWorldOf(engine: EngineWorld): GameWorld {
    const ammo = engine.ammo as AmmoModule, world = engine.world as NativeWorld, { walkContacts } = engine;
    const dispatcher = world.getDispatcher(), address = ammo.getPointer(world);
    const canReport = walkContacts && world.setInternalTickCallback !== undefined;
    return {
        ...engine,
        ammo,
        world,
        dispatchers: [...new Set([engine.dispatcher as NativeDispatcher | null ?? dispatcher, dispatcher])],
        reportContacts: canReport ? () => walkContacts(address) : null,
        listBodies: () => engine.listBodies() as NativeBody[]
    };
}
