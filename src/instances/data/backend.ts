import type { Handle, Slot } from '../../core/handles';
import { IntQueue } from '../../core/int-queue';
import type { Quaternion } from '../../core/quaternion';
import type { SlotSet } from '../../core/slot-set';
import type { Vector } from '../../core/vector';
import { vector } from '../../core/vector';
import type { ContactList, ImpactList } from './contacts';
import type { Fate } from './fate';
import type { Settings } from './settings';
import type { BodyMode } from './states';

export const enum Displacement {
    /** A kinematic instance has been moved a short way, and pushes what is in between. */
    Slid,
    Jumped,
    /** It is about to be removed. */
    Gone
}

/** One call of the engine to step its physics world. */
export class Step {
    /** Seconds of simulation time that pass. */
    dt = 0;
    /** Seconds that are simulated: a whole number of substeps, often none. */
    simulated = 0;
    substeps = 0;
    substepTime = 1 / 60;
    /** The substeps that the engine has yet to take. */
    substepsLeft = 0;
    /** Seconds that have passed, and are left for a later step to simulate. */
    leftOver = 0;
    /** Seconds by which drawn poses trail their bodies. It changes as the step ends. */
    lag = 0;
    readonly gravity: Vector = vector();
    /** Whether gravity or the time of a substep differs from the step before. */
    worldChanged = false;

    /** Seconds that the engine has yet to simulate. */
    get timeLeft(): number {
        return this.substepsLeft * this.substepTime;
    }
}

/** The instances whose poses a step has changed. Their poses and velocities are in the table. */
export class MovedSlots {
    count = 0;
    slots = new Int32Array(0);
    /** 1 for each entry of `slots` that is still awake. */
    awake = new Uint8Array(0);
}

/** What has become of some instances, in order. By handle, since one fate may fire an event that removes another's. */
export class FateList {
    private readonly queue = new IntQueue();

    get size(): number {
        return this.queue.size / 2;
    }

    add(fate: Fate, handle: Handle): void {
        this.queue.push(fate);
        this.queue.push(handle);
    }

    /** Empties the list. */
    drain<Context>(visit: (context: Context, fate: Fate, handle: Handle) => void, context: Context): void {
        const { queue } = this;
        while (queue.size > 0) visit(context, queue.shift(), queue.shift() >>> 0 as Handle);
    }
}

/** Valid until the next step. The reader clears `impacts`, which are those of the pools that want them. */
export interface EngineResults {
    readonly moved: MovedSlots;
    readonly impacts: ImpactList;
}

/** A solver says nothing of a body that merely moves: its pose is in the table, and its sink has been told. */
export interface SolverResults {
    readonly fates: FateList;
    readonly impacts: ImpactList;
}

/**
 * Simulates the bodies of one group, by slot. Commands take their data from the instance table, and poses come
 * back in the table's arrays, so a backend is free to batch both. A command given during a step takes effect after it.
 */
export interface BodyBackend {
    /** Seconds that are yet to be simulated in this frame, or by a request made now. Forces act for so long. */
    readonly dueTime: number;
    readonly shapeCount: number;

    /** An instance of any group has come to rest. If it is this group's, the backend keeps or removes its body. */
    addResting(slot: Slot): void;
    /** An instance of any group is leaving its state, or its rest. If it is this group's, it keeps its body. */
    forget(slot: Slot): void;
    /** For an instance of any group. */
    displace(slot: Slot, how: Displacement): void;

    /** Makes, converts or removes the slot's body, which ends up at the table's pose and velocity. */
    setMode(slot: Slot, mode: BodyMode): void;
    /** Takes mass, surface and gravity from the table and the pool again. */
    refresh(slot: Slot): void;
    /** Gives the body the table's velocities and wakes it. */
    push(slot: Slot): void;
    /** Acts throughout the next step. */
    applyForce(slot: Slot, force: Vector, torque: Vector): void;
    /** Puts the body to sleep at the table's pose. Unlike one that falls asleep by itself, it may not be at rest. */
    sleep(slot: Slot): void;
    /** Keeps a step that is under way from changing the slot's pose in the table. */
    holdPose(slot: Slot): void;
}

/** The engine's own physics world. It only moves bodies: the passes apply every rule to them. */
export interface EngineBackend extends BodyBackend {
    /** The time that a sleeping or static body takes, as a share of what an awake one takes. */
    readonly idleBodyCost: number;
    /** The static bodies that stand in for resting instances. */
    readonly proxyCount: number;

    /** Sets aside what a body at the slot's pose needs. False if the place is taken, or memory is short. */
    reserve(slot: Slot): boolean;
    /** Makes solid the resting instances that a new dynamic body could touch. False if some cannot be. */
    solidifyAround(slot: Slot): boolean;
    /** Moves the body to where the table's pose and velocity will take it in `lead` seconds. */
    teleport(slot: Slot, lead: number): void;

    /** Called when every group has its bodies and commands, just before each of the engine's substeps. */
    prepareStep(): void;
    /** Writes poses and velocities to the table. */
    endStep(): EngineResults;
    /** The contacts of some instances, as of the last step. The list is reused. */
    contactsOf(slots: SlotSet): ContactList;
    /** Frees a frame's share of the retired bodies. */
    freeRetired(): void;
}

/**
 * A world of the plugin's own solver. It applies auto-stop and the safety rules itself, and reports the outcome. So no
 * JavaScript runs for each moving body, and since the rules act within a step, the frame rate changes no result.
 */
export interface SolverBackend extends BodyBackend {
    /** Takes a pool's settings again, and whether it wants impacts. */
    refreshPool(pool: { readonly settings: Settings }): void;
    /** Takes the substep that the engine has just taken, or after the last starts them all on another thread. */
    beginStep(step: Step): void;
    /** Writes poses and velocities to the table. An asynchronous backend gives what has come back by now. */
    endStep(step: Step): SolverResults;
}

/** The solver of this thread, which also moves the instances that wait for a body in the engine's world. */
export interface GuestHost extends SolverBackend {
    /** Whether the guest's pose in the table is one that a step has written, and so trails its body. */
    hasMoved(guest: Slot): boolean;
    /** Metres by which any drawn pose trails its body at most. */
    readonly farthestLead: number;
    /** Reads where the last step has left an awake body. False, reading nothing, if the table is as recent. */
    readPose(slot: Slot, position: Vector, rotation: Quaternion): boolean;
    /** Whether the guest may be about to lie on another moving body, which the engine's world does not have. */
    hasMoverBeneath(guest: Slot): boolean;
}
