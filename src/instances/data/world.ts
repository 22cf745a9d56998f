import { Bounds } from '../../core/bounds';
import type { Slot } from '../../core/handles';
import { IdRegistry } from '../../core/id-registry';
import { IndexedHeap } from '../../core/indexed-heap';
import { JobQueue } from '../../core/job-queue';
import { SlotQueue } from '../../core/slot-queue';
import { SlotRecords } from '../../core/slot-records';
import { SlotSet } from '../../core/slot-set';
import type { Vector } from '../../core/vector';
import { ZERO, vector } from '../../core/vector';
import type { ScaledShape } from '../../geometry/collider-description';
import type { GuestHost } from './backend';
import { Step } from './backend';
import type { Budgets } from './budgets';
import { DEFAULT_BUDGETS } from './budgets';
import type { GameColliders } from './colliders';
import type { EventSource, InstanceReason, MathTypes } from './events';
import { InstanceEvents } from './events';
import type { SimulationGroup } from './group';
import { SharedGroup, SolverGroup } from './group';
import type { Pool } from './pool';
import { PoseSnapshots } from './pose-snapshots';
import { RemovedSupports } from './removed-supports';
import { SpatialIndex } from './spatial-index';
import { InstanceTable } from './table';

/** Running totals, for statistics. */
export class Totals {
    spawned = 0;
    removed = 0;
    bodyAdds = 0;
    tasks = 0;
    expirations = 0;
    /** Bodies refused to instances that were deep inside others. */
    overlapDenials = 0;
    /** Static proxies that `maxSolidBodies` or `maxBodies` refused. */
    solidDenials = 0;
    /** Bodies taken from moving instances, for `frameBudgetMs`, for Ammo's heap or for lack of proxies. */
    bodiesShed = 0;
    /** Broken props whose debris was removed for `maxSettledDebris`. */
    debrisEvictions = 0;
}

/** The instances of one app, as plain data. The functions in state/, actions/ and passes/ work on it. */
export class World {
    readonly budgets: Budgets = { ...DEFAULT_BUDGETS };
    totals = new Totals();

    /** Simulation seconds. */
    time = 0;
    /** The same in whole substeps, and so alike at any frame rate. Timers go by this. */
    steppedTime = 0;
    readonly gravity = vector(0, -9.81, 0);
    /** Against gravity; Y where there is none. */
    readonly up = vector(0, 1, 0);
    /** Null until the engine has a physics world. */
    colliders: GameColliders | null = null;

    /** The engine's step that is under way, or else its last one. */
    step = new Step();
    /** True inside the engine's step, where only the game's collision callbacks run. */
    isStepping = false;
    /** What has happened since the end of the last frame. */
    readonly frame = {
        /** Simulation seconds. */
        elapsed: 0,
        /** Whether the engine has stepped its world, and whether that simulated any time. */
        hasStepped: false,
        hasSimulated: false,
        expirations: 0,
        /** What the shared group has spent of its budgets. */
        bodyAdds: 0,
        commands: 0
    };

    readonly table = new InstanceTable();
    readonly index = new SpatialIndex(this.table);
    /** Instances whose colour, size or state has changed since they were last drawn. */
    readonly undrawn = new SlotQueue();
    hasWarnedFull = false;

    readonly pools: Pool[] = [];
    /** Those that limit their instances' distance from their entity. */
    readonly tetheredPools = new Set<Pool>();
    readonly poolIds = new IdRegistry();
    /** Hulls that may soon get bodies, such as the pieces of a prop. A solver gets a few ready in each frame. */
    readonly expectedHulls: ScaledShape[] = [];

    readonly sharedGroup = new SharedGroup();
    readonly fastGroup = new SolverGroup<GuestHost>(null);
    /** The fast group, and then the worker groups that have been asked for. */
    readonly solverGroups: SolverGroup[] = [this.fastGroup];
    readonly groups: SimulationGroup[] = [this.sharedGroup, this.fastGroup];
    /** The awake instances of all groups. */
    readonly awake = new SlotSet();
    /** See actions/guests.ts. Each has the seconds by which its first body in the solver leads its pose. */
    readonly guests = new SlotRecords(1);
    /** The guests that are not grounded. */
    readonly flyers = new SlotSet();

    readonly events: InstanceEvents;
    /** Why the instances whose `preremove` is being fired are going. */
    readonly removalReasons = new Map<Slot, InstanceReason>();
    /** Stop actions that a pass has decided on. They run after its loop, since listeners can change what it walks. */
    readonly deferredActions = new JobQueue();

    /** The force and the torque that act on an instance until the end of the coming step. */
    readonly forces = new SlotRecords(6);
    /** Seconds for which each falling instance has fallen. */
    readonly fallTimes = new SlotRecords(1);

    /** See `findLostHeight`. */
    readonly ground = {
        /** Around every place where an instance has stood still with its physics off. */
        fixed: new Bounds(),
        /** Around the origin, and every place where an instance has been spawned. */
        spawns: new Bounds().addSphere(ZERO),
        /** Along `up`. What is falling below this height is lost. */
        lostHeight: -Infinity
    };

    readonly supports = {
        removed: new RemovedSupports(),
        /** Instances that can move while something may be lying on them, with their poses at the time. */
        watched: new PoseSnapshots(this.table),
        /** The direction of the gravity under which what is at rest has settled. Null before the first step. */
        down: null as Vector | null
    };

    /** For the shared group. A solver keeps its own records. */
    readonly autoStop = {
        /** Sleeping instances whose condition may yet be met, with how long they have slept. */
        sleepers: new SlotRecords(1),
        /** The instances that have met their condition in this frame, with what they stand on. */
        ready: new SlotRecords(1),
        /** Platforms and their riders, with when the platform last moved. */
        carried: new SlotRecords(1),
        /** Where instances that are not quite slow enough have been staying. */
        jittering: new PoseSnapshots(this.table)
    };

    readonly lifetimes = {
        expiries: new IndexedHeap(),
        /** By slot, an index into the values of `StopAction`. */
        actions: new Uint8Array(0),
        shrinkStarts: new IndexedHeap(),
        /** The instances that are shrinking away, with how long that takes. */
        shrinking: new SlotRecords(1)
    };

    readonly impacts = {
        /** The pools that want impact events, and whether the subsystem had a listener when that was decided. */
        listeningPools: new Set<Pool>(),
        isSubsystemListening: false,
        /** The impacts that each pool has reported in this step. */
        counts: new Map<EventSource, number>(),
        /** By slot: the handle that last reported an impact, and when it may report the next. */
        reporters: new Uint32Array(0),
        quietUntil: new Float64Array(0)
    };

    constructor(math: MathTypes) {
        this.events = new InstanceEvents(math);
    }
}
