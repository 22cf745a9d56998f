import type { Bounds } from '../../core/bounds';
import type { Slot } from '../../core/handles';
import { NO_SLOT } from '../../core/handles';
import type { SlotSet } from '../../core/slot-set';
import type { Vector } from '../../core/vector';
import { vector } from '../../core/vector';
import type { Solid } from '../../geometry/solid';
import type { BodyMode } from './table';

/** Where an instance touches something. The object is reused. */
export interface Contact {
    slot: Slot;
    /** NO_SLOT if it touches one of the game's bodies. */
    other: Slot;
    collider: Collider | null;
    readonly point: Vector;
    /** The direction in which the contact pushes `slot`. */
    readonly normal: Vector;
    /** Newton seconds, over the last substep. */
    impulse: number;
}

export function emptyContact(): Contact {
    return { slot: NO_SLOT, other: NO_SLOT, collider: null, point: vector(), normal: vector(), impulse: 0 };
}

/** Metres a second. Things that were closing more slowly are resting or sliding, whatever their impulse. */
export const IMPACT_SPEED = 0.5;

/** Metres a second below which a body that has weight may fall asleep. */
export const SLEEP_SPEED = 0.4;

/** Hears of contacts during a step, and so may only take notes. */
export interface ContactListener {
    /** False spares the backend from looking for its kind of contact. */
    readonly listening: boolean;
    onContact(contact: Contact): void;
}

export interface ContactListeners {
    /** Each side of a contact whose bodies were closing before the step. */
    readonly impacts: ContactListener;
    /** Each static body of an instance that something touches. */
    readonly hits: ContactListener;
}

/** The slots whose poses a step has changed. */
export interface MovedSlots {
    count: number;
    slots: Int32Array;
    /** 1 for each entry of `slots` that is still awake. */
    awake: Uint8Array;
}

/** Bytes of the physics heap that may still be promised. */
export interface HeapRoom {
    /** Bytes that are taken to be in use. */
    readonly used: number;
    /** To new bodies. */
    readonly forBodies: number;
    /** To the pairs that existing bodies make. Below 0, bodies have to go. */
    readonly forPairs: number;
    /** Counts bytes as used until the next step has measured them. */
    promise(bytes: number): void;
}

/**
 * Simulates bodies, by slot. Commands return nothing and take their data from the instance table,
 * and poses come back in the table's arrays, so an implementation is free to batch both. A command
 * given during a step takes effect after it.
 */
export interface BodyBackend {
    /** Whether the last step was long enough to simulate anything. */
    readonly steppedLast: boolean;
    /** Seconds by which the table's poses trail the bodies. */
    readonly lag: number;
    /** Seconds until a body that is made now first moves in the table. */
    readonly latency: number;
    /** Bodies that are out of the simulation but not yet freed. */
    readonly retired: number;
    readonly shapeCount: number;
    readonly heap: HeapRoom;

    /** Makes, converts or removes the slot's body, which ends up at the table's pose and velocity. */
    setMode(slot: Slot, mode: BodyMode): void;
    /** Moves the body to where the table's pose and velocity will take it in `lead` seconds. */
    teleport(slot: Slot, lead: number): void;
    /** Takes mass, surface, gravity and CCD from the table and the pool again. */
    refresh(slot: Slot): void;
    /** Gives the body the table's velocities and wakes it. */
    push(slot: Slot): void;
    /** Acts throughout the next step. */
    applyForce(slot: Slot, force: Vector, torque: Vector): void;
    sleep(slot: Slot): void;
    /** Keeps a step that is under way from changing the slot's pose in the table. */
    holdPose(slot: Slot): void;

    /** Writes the poses and velocities of moving bodies to the table. */
    readPoses(): MovedSlots;
    /** Visits each contact of the given slots, as of the last step. */
    forEachContact(slots: SlotSet, visit: (contact: Contact) => void): void;
    /** False while the slot's contacts have been asked for, and have not come back yet. */
    knowsContacts(slot: Slot): boolean;
    /** Heap bytes that a new body for the slot would take, without its pairs. */
    bytesFor(slot: Slot): number;
    /** Frees retired bodies: a frame's share of them, or all. */
    reap(all: boolean): void;
}

/** The bodies in the engine's own world, which the game's rays and collision events meet. */
export interface VisibleBodies {
    /** The most seconds by which they are ahead of the table right now, which in a step is more than `lag`. */
    readonly lead: number;
    /** Moves `solid` to where the slot's body is this very moment. */
    locate(slot: Slot, solid: Solid): void;
    /** Visits the instances in the contact that the game is being told of, if any. */
    forEachReported(visit: (slot: Slot) => void): void;
}

/** One of the game's own bodies. */
export interface Collider {
    readonly entity: object | null;
    readonly mode: BodyMode;
    readonly group: number;
    readonly mask: number;
    readonly mass: number;
    /** Its shape if that is a primitive, or else a box around it. For a kinematic body, where it is headed. */
    readonly solid: Solid;
    /** False if `solid` is such a box. */
    readonly isExact: boolean;
    /** As of the start of the step. */
    readonly velocity: Vector;
    readonly spin: Vector;
    readonly moving: boolean;
}

/** The box within which one of the game's large bodies or triggers pairs with others. */
export interface Footprint {
    readonly group: number;
    readonly mask: number;
    readonly bounds: Bounds;
    /** As of the last step; empty if it is new. */
    readonly before: Bounds;
    readonly moved: boolean;
}

/** What has left a place: it decides how sure it is that what lies there was resting on it. */
export const enum Vacancy {
    Exact,
    /** A body that can move, and so may have been passing through what is not solid. */
    Mobile,
    /** Something somewhere inside this box. */
    Inexact
}

export interface SurfaceHit {
    fraction: number;
    readonly normal: Vector;
    collider: Collider | null;
}

export function surfaceHit(): SurfaceHit {
    return { fraction: 0, normal: vector(), collider: null };
}

/** The game's side of the physics world, as instances need to know it. */
export interface Surroundings {
    /** Dynamic bodies that are awake, and all kinematic ones. */
    readonly movers: readonly Collider[];
    readonly footprints: { readonly all: readonly Footprint[] };
    /** Finds the first static or kinematic collider from `start` along `path`. */
    raycast(start: Vector, path: Vector, group: number, mask: number, hit: SurfaceHit): boolean;
    /** Whether any collider that rays can hit is a mesh or a compound. */
    readonly hasMeshes: boolean;
    readonly hasSleepers: boolean;
    /** Wakes the game's sleeping bodies that reach into a box. */
    wake(bounds: Bounds): void;
    /** As `wake`, and also keeps those that are about to fall asleep from doing so. */
    rouse(bounds: Bounds): void;
}
