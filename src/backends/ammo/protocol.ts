// What passes between the main thread and a physics worker: one request, then one reply, never two at a time.
import type { Quaternion } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import type { Shape } from '../../geometry/shape';
import type { Settings } from '../../instances/data/settings';

/** Where Ammo is, as the engine's `WasmModule.setConfig` takes it. In Node these may be paths. */
export interface AmmoSource {
    glueUrl: string;
    /** Left out for a build that is all JavaScript. */
    wasmUrl?: string;
}

/** The first message. Its reply is that of a request with nothing in it. */
export interface Start {
    readonly ammo: AmmoSource;
    readonly heapMegabytes: number;
}

/** What has happened to a body since the last request. */
export const enum Change {
    Remove = 1, Mode = 2, Pose = 4, Properties = 8, Push = 16, Force = 32, Sleep = 64,
    /** With `Pose`: it is to stand still, unless its task has had its turn and pushes it. */
    Hold = 128
}

/** A row of `Request.commands`: the changes, and the instance's row of the table. */
export const enum Command {
    Slot, Changes, Mode, Pool, Piece, Flags, State, Lead,
    Position = 8, Rotation = 11, Scale = 15, Linear = 18, Angular = 21, Force = 24, Torque = 27, Stride = 30
}

/** A row of `Request.moves`. */
export const enum Move { Id, Moving, Position = 2, Rotation = 5, Velocity = 9, Stride = 12 }

/** A row of `Reply.poses`. */
export const enum Pose { Slot, Awake, Position = 2, Rotation = 5, Linear = 9, Angular = 12, Stride = 15 }

/** A row of `Reply.contacts`. `Collider` is 0 where the other is an instance. */
export const enum Touch { Kind, Slot, Other, Collider, Impulse, Point = 5, Normal = 8, Stride = 11 }
export const enum TouchKind { Asked, Impact, Hit }

/** The settings that a body depends on. */
export const BODY_SETTINGS = [
    'mass', 'density', 'massScale', 'linearDamping', 'angularDamping', 'friction', 'rollingFriction', 'restitution',
    'collisionGroup', 'collisionMask', 'ccd', 'events'
] as const;

export interface PoolUpdate {
    readonly id: number;
    /** Null if the pool has gone. */
    readonly settings: Pick<Settings, typeof BODY_SETTINGS[number]> | null;
    /** In the catalogue. */
    readonly shapes: number;
}

/** One convex shape or mesh of a collider, in its body's space. */
export interface ColliderPart<S = Shape> {
    readonly shape: S;
    readonly scale: Vector;
    readonly position: Vector;
    readonly rotation: Quaternion;
}

export interface ColliderDesign<S = Shape> {
    readonly parts: ColliderPart<S>[];
    readonly friction: number;
    readonly rollingFriction: number;
    readonly restitution: number;
}

export interface ColliderUpdate {
    readonly id: number;
    /** Null if it has gone. A row of `moves` places it. */
    readonly design: (ColliderDesign<number> & { group: number; mask: number; isStatic: boolean }) | null;
}

export interface Request {
    readonly steps: number;
    readonly fixedTimeStep: number;
    readonly gravity: Vector;
    readonly heapMegabytes: number;
    /** Shapes are sent once, and then named by number. Null takes one out. */
    readonly catalogue: [number, Shape | readonly Shape[] | null][];
    readonly pools: PoolUpdate[];
    readonly colliders: ColliderUpdate[];
    readonly moves: Float64Array;
    readonly commands: Float64Array;
    /** The contacts to report: of these slots, the impacts of these pools, and presses on rubble. */
    readonly asked: Int32Array;
    readonly impactPools: number[];
    readonly wantsHits: boolean;
    /** The buffer of an earlier reply's poses, to fill again. */
    readonly spare: ArrayBuffer | null;
}

export interface Reply {
    /** For the bodies that moved. */
    readonly poses: Float32Array;
    readonly contacts: Float64Array;
    readonly heap: { readonly used: number; readonly forBodies: number; readonly forPairs: number };
    readonly retired: number;
    readonly shapeCount: number;
    /** Milliseconds that the steps took. */
    readonly milliseconds: number;
}
