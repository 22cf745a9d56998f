import { IndexedHeap } from '../../core/indexed-heap';
import { SlotQueue } from '../../core/slot-queue';
import { SlotSet } from '../../core/slot-set';
import type { Viewpoint } from '../../core/viewpoint';
import type { BodyBackend, EngineBackend, SolverBackend } from './backend';
import { BodyCommands } from './body-commands';
import type { Collider } from './colliders';

/** What sets one way to simulate apart from another. These hold even before a group has its backend. */
interface GroupTraits {
    /** Whether the game's own bodies are in the same physics world. The budgets for bodies count only that world's. */
    readonly holdsGameBodies: boolean;
    /** Whether the results of a step come in a later frame. */
    readonly isAsync: boolean;
    /** The budget that its time counts against. */
    readonly budget: 'frameBudgetMs' | 'workerBudgetMs';
}

const SHARED_TRAITS: GroupTraits = { holdsGameBodies: true, isAsync: false, budget: 'frameBudgetMs' };
const FAST_TRAITS: GroupTraits = { holdsGameBodies: false, isAsync: false, budget: 'frameBudgetMs' };
const WORKER_TRAITS: GroupTraits = { holdsGameBodies: false, isAsync: true, budget: 'workerBudgetMs' };

/** The bodies that may move at once in one solver. */
const MAX_MOVING_BODIES = 250_000;

/** A model of the time that a group takes in a frame: a fixed cost, and a cost for each awake body. */
class TimeBudget {
    /** Running means. The bodies' time and their number, counted in awake ones, start from a guess. */
    fixedMs = 0;
    bodyMs = 0.2;
    meanLoad = 16;
    /** The cameras, which decide what is worth the time. */
    viewpoints: readonly Viewpoint[] = [];
}

/** The instances that move in one physics world. Each pool is in one group. At rest they are solid in others too. */
export abstract class SimulationGroup<Backend extends BodyBackend = BodyBackend> {
    /** Null until the engine has a physics world, and the group is needed. */
    backend: Backend | null = null;
    /** Whether a pool or a breakable has asked for it. */
    isWanted = false;
    /** Its dynamic instances that are awake. */
    readonly awake = new SlotSet();
    /** Its new pending instances. */
    readonly arrivals = new SlotQueue();
    /** Bodies of every mode, proxies included. */
    bodyCount = 0;
    readonly commands = new BodyCommands();
    readonly timeBudget = new TimeBudget();

    constructor(readonly traits: GroupTraits) {}
}

/** The group of `simulation: 'shared'`, in the engine's own world. */
export class SharedGroup extends SimulationGroup<EngineBackend> {
    /** Its pending instances, in the order in which they get their bodies: lowest key first. */
    readonly waiting = new IndexedHeap();
    /** Refused a body. They take turns to try again, so that they cannot starve the rest. */
    readonly refused = new SlotQueue();
    /** All that have been refused since they began to wait. */
    readonly blocked = new SlotSet();
    /** Whether debris is to move here. A blast has more pieces than a frame admits, so most start as guests. */
    expectsDebris = false;
    /** Where in the guests the next ranking starts. */
    nextGuest = 0;
    /** Some of the game's moving bodies, near which an instance is worth far more. */
    readonly pushers: Collider[] = [];
    /** 1 when relaxed. Under load auto-stop's speeds are multiplied by it, and its wait is divided by it. */
    stopThresholdScale = 1;

    constructor() {
        super(SHARED_TRAITS);
    }
}

/** The group of `simulation: 'fast'`, or one of `'worker'`. */
export class SolverGroup<Backend extends SolverBackend = SolverBackend> extends SimulationGroup<Backend> {
    /** Its number in the table's `follows`. */
    readonly id: number;
    /** Where its instances have gone, if it has failed for good. */
    successor: SimulationGroup | null = null;
    /** The bodies that may move at once. It is lowered when memory is refused. */
    capacity = MAX_MOVING_BODIES;
    hasWarnedFull = false;
    /** Under its time budget: the apparent size, from 0 to 1, below which a body is simulated coarsely. */
    leastSize = 0;

    /** @param workerGroup - Null for the solver of this thread. */
    constructor(readonly workerGroup: number | null) {
        super(workerGroup === null ? FAST_TRAITS : WORKER_TRAITS);
        this.id = workerGroup === null ? 1 : workerGroup + 2;
    }
}
