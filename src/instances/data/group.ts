import { IndexedHeap } from '../../core/indexed-heap';
import { SlotQueue } from '../../core/slot-queue';
import { SlotRecords } from '../../core/slot-records';
import { SlotSet } from '../../core/slot-set';
import type { Viewpoint } from '../../core/viewpoint';
import type { BodyBackend } from './backend';
import { BodyCommands } from './body-commands';
import type { Collider } from './colliders';

/** What sets one way to simulate apart from another. These hold even before a group has its backend. */
export interface GroupTraits {
    /** Whether the game's own bodies are in the same physics world, where resting instances can block them. */
    readonly holdsGameBodies: boolean;
    /** Whether the results of a step come in a later frame. */
    readonly isAsync: boolean;
    /** The budget that its time counts against. */
    readonly budget: 'frameBudgetMs' | 'workerBudgetMs';
}

export const SHARED_TRAITS: GroupTraits = { holdsGameBodies: true, isAsync: false, budget: 'frameBudgetMs' };
export const WORKER_TRAITS: GroupTraits = { holdsGameBodies: false, isAsync: true, budget: 'workerBudgetMs' };

/** A group's pending instances, on their way to a body. */
export class AdmissionQueues {
    /** Not sorted into flying and waiting yet. */
    readonly arrivals = new SlotQueue();
    /** Held still until their turn comes, lowest key first. */
    readonly waiting = new IndexedHeap();
    /** Refused a body. They take turns to try again, so that they cannot starve the rest. */
    readonly refused = new SlotQueue();
    /** When each of those was first refused. */
    readonly refusedSince = new SlotRecords(1);
    /** Where in the group's flyers the next admission starts. */
    nextFlyer = 0;
}

/** A model of the time that a group takes in a frame: a fixed cost, and a cost for each awake body. */
export class TimeBudget {
    /** Running means. The bodies' time and their number, counted in awake ones, start from a guess. */
    fixedMs = 0;
    bodyMs = 0.2;
    meanLoad = 16;
    /** 1 when relaxed. Under load auto-stop's speeds are multiplied by it, and its wait is divided by it. */
    stopThresholdScale = 1;
    /** The cameras, which decide what is worth a body. */
    viewpoints: readonly Viewpoint[] = [];
    /** Some of the game's moving bodies, near which an instance is worth far more. */
    readonly pushers: Collider[] = [];
    /** Where in the group's flyers the next ranking starts. */
    nextFlyer = 0;
}

/**
 * The instances that move in one physics world: the engine's, or a worker's. Each pool is in one group. At rest its
 * instances can be solid in others too.
 */
export class SimulationGroup {
    /** Null until the engine has a physics world. */
    backend: BodyBackend | null = null;
    /** Its dynamic instances that are awake. */
    readonly awake = new SlotSet();
    /** Its pending instances that are in ballistic flight. */
    readonly flyers = new SlotSet();
    /** Bodies of every mode, proxies included. */
    bodyCount = 0;
    /** Seconds since auto-stop last looked at its awake instances. */
    uncheckedTime = 0;
    readonly admission = new AdmissionQueues();
    readonly commands = new BodyCommands();
    readonly timeBudget = new TimeBudget();

    constructor(readonly traits: GroupTraits) {}
}
