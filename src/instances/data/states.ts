/** `Free` is a row that holds no instance. state/set-state.ts draws the others. */
export const enum State { Free, Pending, Dynamic, Disabled, Frozen, Stored }

export const STATE_NAMES = [null, 'pending', 'dynamic', 'disabled', 'frozen', 'stored'] as const;
export type InstanceState = 'pending' | 'dynamic' | 'disabled' | 'frozen' | 'stored';

/** The kind of body that an instance has in a backend. The static body of a resting instance is a proxy. */
export const enum BodyMode { None, Dynamic, Static, Kinematic }

export const enum Flag {
    /** Physics is on: the instance is dynamic, or will be when it gets a body. */
    Simulates = 1,
    Gravity = 2,
    /** Lying still outside the engine's world, and as solid as a stored instance: pending, or at rest in a solver. */
    Grounded = 4,
    /** Asleep because the game said so, which is no proof that anything holds it up. */
    PutToSleep = 8,
    /** Its `preremove` event is being fired. */
    Removing = 16,
    /** Its `preconvert` or `presimulationchange` event is being fired. */
    Changing = 32,
    /** It is breakable, and something that it rested on has gone. Its landings then hurt it. */
    LostSupport = 64
}
