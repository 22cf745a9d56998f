// What passes between the main thread and a physics worker: one request, then one reply, never two at a time.
import type { Vector } from '../../core/vector';
import type { Shape } from '../../geometry/shape';
import type { Settings } from '../../instances/data/settings';
import type { ColliderUpdate } from '../mirror/updates';

/** What has happened to a body since the last request. */
export const enum Change {
    Remove = 1, Mode = 2, Pose = 4, Properties = 8, Push = 16, Force = 32, Sleep = 64,
    /** With `Pose`: the body is to stand still, unless `Push` is set too. */
    Hold = 128
}

/** A row of `Request.commands`: the changes, and the instance's row of the table. */
export const enum Command {
    Slot, Changes, Mode, Pool, Piece, Flags, State, Lead,
    Position = 8, Rotation = 11, Scale = 15, Linear = 18, Angular = 21, Force = 24, Torque = 27, Stride = 30
}

/** A row of `Reply.poses`. */
export const enum Pose { Slot, Awake, Position = 2, Rotation = 5, Linear = 9, Angular = 12, Stride = 15 }

/** A row of `Reply.contacts`. `Collider` is 0 where the other is an instance. */
export const enum ContactRow { Kind, Slot, Other, Collider, Impulse, Point = 5, Normal = 8, Stride = 11 }
export const enum ContactKind { Asked, Impact, Hit }

/** The settings that a body depends on. */
export const BODY_SETTINGS = [
    'mass', 'density', 'massScale', 'linearDamping', 'angularDamping', 'friction', 'rollingFriction', 'restitution',
    'collisionGroup', 'collisionMask', 'ccd', 'events'
] as const;

export interface PoolUpdate {
    readonly id: number;
    /** Null if the pool has gone. */
    readonly settings: Pick<Settings, typeof BODY_SETTINGS[number]> | null;
    /** The number of its shape or pieces. */
    readonly shapes: number;
}

/** A shape or a fracture's pieces, and the number by which later messages name it. Null takes the number back. */
export type ShapeUpdate = readonly [id: number, shapes: Shape | readonly Shape[] | null];

export interface Request {
    readonly steps: number;
    readonly fixedTimeStep: number;
    readonly gravity: Vector;
    readonly shapes: ShapeUpdate[];
    readonly pools: PoolUpdate[];
    readonly colliders: ColliderUpdate[];
    readonly moves: Float64Array;
    readonly commands: Float64Array;
    /** The contacts to report: those of these slots, and the impacts of these pools. */
    readonly asked: Int32Array;
    readonly impactPools: number[];
    /** The buffer of an earlier reply's poses, to fill again. */
    readonly spare: ArrayBuffer | null;
}

export interface Reply {
    /** For the bodies that moved. */
    readonly poses: Float32Array;
    readonly contacts: Float64Array;
    /** Milliseconds that the steps took. */
    readonly milliseconds: number;
}
