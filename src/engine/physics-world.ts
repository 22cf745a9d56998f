import type { AppBase, Entity, EventHandler } from 'playcanvas';
import type { BodyDescription } from '../geometry/collider-description';
import { describeBody } from './describe-body';

/** The engine's physics world, whichever version of the engine it is. Ammo's objects have no types here. */
export interface EngineWorld {
    readonly ammo: object;
    readonly world: object;
    /** The wrapper through which the engine walks the manifolds, if it keeps one. */
    readonly dispatcher: object | null;
    /** Fires the engine's collision events for a substep. Null if this engine keeps that out of reach. */
    readonly walkContacts: ((worldAddress: number) => void) | null;
    /** Whether the game listens to every contact there is. */
    hearsAllContacts(): boolean;
    hearsContactsOf(entity: object | undefined): boolean;
    describe(entity: object | undefined): BodyDescription;
}

interface LoadedAmmo {
    readonly btRigidBody?: unknown;
    destroy(object: object): void;
}

/** The parts of the rigid body system that the engine does not promise to keep. */
interface PhysicsSystem extends EventHandler {
    dynamicsWorld?: { stepSimulation?: unknown } | null;
    dispatcher?: object | null;
    timeScale?: number;
    /** Newer engines keep their Ammo code in a back end, which may be another library's. */
    physicsWorld?: { _walkContacts?(): void } | null;
    /** Older engines walk the contacts themselves. */
    _checkForCollisions?(world: number, dt: number): void;
}

const CONTACT_EVENTS = ['contact', 'collisionstart', 'collisionend', 'triggerenter', 'triggerleave'];

function systemOf(app: AppBase): PhysicsSystem | undefined {
    return app.systems.rigidbody as unknown as PhysicsSystem | undefined;
}

export function loadedAmmo(): LoadedAmmo | undefined {
    const ammo = (globalThis as { Ammo?: LoadedAmmo }).Ammo;
    return ammo?.btRigidBody ? ammo : undefined;
}

/** The engine takes anything that is not above 0 for a pause. */
export function physicsTimeScale(app: AppBase): number {
    const scale = systemOf(app)?.timeScale ?? 1;
    return scale > 0 ? scale : 0;
}

/** Null until the app has an Ammo world. */
export function findEngineWorld(app: AppBase): EngineWorld | null {
    const system = systemOf(app), ammo = loadedAmmo(), world = system?.dynamicsWorld;
    if (!system || !ammo || !world?.stepSimulation) return null;
    return {
        ammo,
        world,
        dispatcher: system.dispatcher ?? null,
        walkContacts: contactWalkOf(system),
        hearsAllContacts: () => system.hasEvent('contact'),
        hearsContactsOf: entity =>
            hears((entity as Entity | undefined)?.collision) || hears((entity as Entity | undefined)?.rigidbody),
        describe: entity => describeBody(entity as Entity | undefined)
    };
}

/** What to tell a game whose instances are waiting for `findEngineWorld`. */
export function explainMissingWorld(app: AppBase): string {
    const system = systemOf(app);
    if (!system) {
        return 'the app has no rigid body system. Add RigidBodyComponentSystem and CollisionComponentSystem to it.';
    }
    if (system.physicsWorld) return 'the app runs on a physics back end other than Ammo. Use the Ammo back end.';
    return 'Ammo is not loaded. In the Editor, choose Settings > Physics > Import Ammo. If the game loads Ammo ' +
        'after it has started, call app.systems.rigidbody.onLibraryLoaded() then.';
}

export function nativeBodyOf(entity: object): object | null {
    return (entity as Entity).rigidbody?.body ?? null;
}

/** Has the engine place a dynamic body's entity as it does after a step, offsets and mirroring included. */
export function followMotionState(entity: object): void {
    ((entity as Entity).rigidbody as unknown as { _updateDynamic(): void })._updateDynamic();
}

function contactWalkOf(system: PhysicsSystem): EngineWorld['walkContacts'] {
    const backEnd = system.physicsWorld;
    if (backEnd?._walkContacts) return () => backEnd._walkContacts!();
    return system._checkForCollisions ? world => system._checkForCollisions!(world, 0) : null;
}

function hears(component: EventHandler | undefined): boolean {
    for (let i = 0; component && i < CONTACT_EVENTS.length; i++) {
        if (component.hasEvent(CONTACT_EVENTS[i])) return true;
    }
    return false;
}
