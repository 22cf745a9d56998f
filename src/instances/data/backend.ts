import type { Slot } from '../../core/handles';
import type { SlotSet } from '../../core/slot-set';
import type { Vector } from '../../core/vector';
import { vector } from '../../core/vector';
import type { ContactList, ImpactList } from './contacts';
import type { BodyMode } from './states';

/** One call of the engine to step its physics world. */
export class Step {
    /** Seconds of simulation time that pass. */
    dt = 0;
    /** Seconds that are simulated: a whole number of substeps, often none. */
    simulated = 0;
    fixedTimeStep = 1 / 60;
    readonly gravity: Vector = vector();
    /** Whether gravity or the fixed time step differs from the step before. */
    worldChanged = false;
}

/** The instances whose poses a step has changed. Their poses and velocities are in the table. */
export class MovedSlots {
    count = 0;
    slots = new Int32Array(0);
    /** 1 for each entry of `slots` that is still awake. */
    awake = new Uint8Array(0);
}

/** Valid until the next step. */
export interface StepResults {
    readonly moved: MovedSlots;
    /** Of the pools that want them. The reader clears it. */
    readonly impacts: ImpactList;
}

/** A backend's answer to a request for a body. */
export const enum Reservation {
    Granted,
    /** The place is taken by a body that may soon leave. */
    InsideMovingBody,
    InsideRestingBody,
    /** The backend has no capacity left. */
    Full
}

/**
 * Simulates the bodies of one group, by slot. Commands take their data from the instance table, and poses come
 * back in the table's arrays, so a backend is free to batch both. A command given during a step takes effect after it.
 */
export interface BodyBackend {
    /** Seconds that a step begun now would simulate. */
    readonly dueTime: number;
    /** Whether it cannot take a step in this frame, since it is still at the last one or none is due. */
    readonly isBusy: boolean;
    /** Whether the last results came from simulating, and not only from interpolating. */
    readonly steppedLast: boolean;
    /** Seconds by which the table's poses trail the bodies. */
    readonly lag: number;
    /** Seconds until a body that is made now first moves in the table. */
    readonly latency: number;
    /** Metres a second. A body that is slower may fall asleep at any moment, with or without a support. */
    readonly sleepSpeed: number;
    /** The time that a sleeping or static body takes, as a share of what an awake one takes. */
    readonly idleBodyCost: number;
    /** The static bodies that stand in for resting instances. */
    readonly proxyCount: number;
    /** Bodies that are out of the simulation but not yet freed. */
    readonly retiredCount: number;
    readonly shapeCount: number;

    /** Sets aside what a body at the slot's pose needs. Call before an instance gets a body or is teleported. */
    reserve(slot: Slot): Reservation;
    /** Makes solid the resting instances that a new dynamic body could touch. False if some cannot be. */
    solidifyAround(slot: Slot): boolean;
    /** An instance of any group has come to rest. If it is this group's, the backend keeps or removes its body. */
    addResting(slot: Slot): void;
    /** An instance of any group is leaving its state. If it is this group's, it keeps the body that it has. */
    forget(slot: Slot): void;

    /** Makes, converts or removes the slot's body, which ends up at the table's pose and velocity. */
    setMode(slot: Slot, mode: BodyMode): void;
    /** Moves the body to where the table's pose and velocity will take it in `lead` seconds. */
    teleport(slot: Slot, lead: number): void;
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

    /** Called when the group has its bodies and commands for a step that is due. */
    prepareStep(): void;
    /** Called when every group is prepared. Starts the step, unless the engine is about to take it. */
    beginStep(step: Step): void;
    /** Writes poses and velocities to the table. An asynchronous backend gives what has come back by now. */
    endStep(step: Step): StepResults;
    /** Called when the results have been applied, to put right what the step got wrong. */
    correctStep(): void;

    /** The contacts of some instances, as of the last step. The list is reused. */
    contactsOf(slots: SlotSet): ContactList;
    /** False while the slot's contacts have been asked for, and have not come back yet. */
    knowsContacts(slot: Slot): boolean;
    /** Frees a frame's share of the retired bodies. */
    freeRetired(): void;
}
