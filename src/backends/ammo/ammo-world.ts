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
    /** The rigid bodies that are in the world now: those of entities and triggers, and those made directly in Ammo. */
    listBodies(): NativeBody[];
    describe(entity: object | undefined): BodyDescription;
}

/** In words. Ammo has no binding for a world's array of objects, which in Bullet 2 is its first member. */
const OBJECT_COUNT = 2;
const OBJECT_ARRAY = 4;

/** Ammo keeps the wrapper of each body that JavaScript has made. Other objects, such as ghosts, have none there. */
function listBodies(ammo: AmmoModule, worldAddress: number): NativeBody[] {
    const { HEAP32: heap } = ammo, wrappers = ammo.getCache(ammo.btRigidBody), word = worldAddress >> 2;
    const first = heap[word + OBJECT_ARRAY] >> 2, addresses = heap.subarray(first, first + heap[word + OBJECT_COUNT]);
    return Array.from(addresses, address => wrappers[address] as NativeBody | undefined).filter(body => !!body);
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
        listBodies: () => listBodies(ammo, address)
    };
}
