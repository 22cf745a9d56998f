import type { EngineWorld } from '../../engine/physics-world';
import type { BodyDescription } from '../../geometry/collider-description';
import type { AmmoModule, NativeBody, NativeDispatcher, NativeWorld } from './types';

/** The engine's physics world, in Ammo's types. */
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
    /** The bodies of the game's entities and triggers that are in the world now. */
    listBodies(): NativeBody[];
    describe(entity: object | undefined): BodyDescription;
}

/** Gives the engine's objects their types in Ammo. */
export function ammoWorldOf(engine: EngineWorld): AmmoWorld {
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
