import { DestructionCounts } from '../destruction/breakables/effect-budgets';
import type { FlockStats } from '../flock/flocks';
import type { SimulationGroup } from '../instances/data/group';
import type { InstanceState } from '../instances/data/states';
import { State } from '../instances/data/states';
import type { Totals } from '../instances/data/world';
import { bodyAllowance } from '../instances/passes/time-budget';
import { countProxies } from '../instances/state/bodies';
import { countOverdueTimers } from '../instances/state/timers';
import type { DestructionSystem } from './destruction/system';
import type { FrameTimes } from './frame-timer';
import type { Runtime } from './runtime';
import type { WorkerStats } from './solvers';

export interface DestructionStats {
    props: number;
    /** Broken props that hold one of `maxActiveFractures`. */
    activeFractures: number;
    /** Broken props whose debris is still there, and those of them that count toward `maxSettledDebris`. */
    trackedDebris: number;
    settledDebris: number;
    /** Fractures that are being computed, or wait for their turn. */
    pendingFractures: number;
    /** Counts since the subsystem last ticked, which is after `postUpdate`, and since the last `resetStats()`. */
    frame: DestructionCounts;
    totals: DestructionCounts;
}

/** A snapshot of the subsystem. docs/budgets.md says how to read it. */
export interface Stats {
    instances: number;
    states: Record<InstanceState, number>;
    /** Dynamic instances that are awake, and pending ones that move in the solver while they wait for Ammo. */
    awake: number;
    flying: number;
    /** The bodies of dynamic and disabled instances. */
    bodies: number;
    /** The static bodies that stand in for resting instances in the engine's world. */
    solidBodies: number;
    /** Bodies that are out of the simulation and wait to be freed. */
    retiredBodies: number;
    /** Awake bodies in Ammo that `frameBudgetMs` has time for; Infinity if it is 0. */
    bodyAllowance: number;
    /** The shapes of Ammo and of the solvers, each shared by the bodies of one shape and scale. */
    shapes: number;
    /** What instances and props' colliders are estimated to take of the heap of the game's Ammo. */
    heapBytes: number;
    pools: number;
    /** Each is one draw for each sub-mesh and pass. */
    batches: number;
    /** Lifetimes that are running. */
    timers: number;
    /** Work that is waiting. */
    queues: {
        /** Instances without a body yet, and those of them that were refused for lack of space or heap. */
        admission: number;
        blocked: number;
        tasks: number;
        expirations: number;
        /** Supports that have gone, whose loads have not been looked for yet. */
        supports: number;
        events: number;
    };
    /** Counts since the last `resetStats()`. `heapDenials` are bodies that Ammo's heap had no room for. */
    totals: Totals & { heapDenials: number };
    /** One for each worker group that has been used. */
    workers: WorkerStats[];
    destruction: DestructionStats;
    /** To instance buffers, since the last `resetStats()`. */
    uploadedBytes: number;
    flocks: FlockStats;
    /** Milliseconds of the main thread in the last frame. */
    time: FrameTimes & { flocks: number; total: number };
}

export function collectStats(runtime: Runtime): Stats {
    const { world, renderer, timer, heap, sharedBackend, solvers, destructionSystem, flocks } = runtime;
    const times = { ...timer.last, flocks: flocks.milliseconds };
    const { table: { counts, handles }, groups } = world;
    const sumOf = (count: (group: SimulationGroup) => number): number =>
        groups.reduce((sum, group) => sum + count(group), 0);
    return {
        instances: handles.alive,
        states: {
            pending: counts[State.Pending],
            dynamic: counts[State.Dynamic],
            disabled: counts[State.Disabled],
            frozen: counts[State.Frozen],
            stored: counts[State.Stored]
        },
        awake: world.awake.size,
        flying: world.fastGroup.backend ? world.flyers.size : 0,
        bodies: counts[State.Dynamic] + counts[State.Disabled],
        solidBodies: countProxies(world),
        retiredBodies: sharedBackend?.retiredCount ?? 0,
        bodyAllowance: bodyAllowance(world, world.sharedGroup),
        shapes: sumOf(({ backend }) => backend?.shapeCount ?? 0),
        heapBytes: heap.used,
        pools: world.pools.length,
        batches: renderer.batches.size - renderer.warmingUp.size,
        timers: world.lifetimes.expiries.size,
        queues: {
            admission: counts[State.Pending],
            blocked: world.sharedGroup.blocked.size,
            tasks: sumOf(({ commands }) => commands.size),
            expirations: countOverdueTimers(world),
            supports: world.supports.removed.size,
            events: world.events.queue.size
        },
        totals: { ...world.totals, heapDenials: heap.denials },
        workers: solvers.getWorkerStats(),
        destruction: destructionStats(destructionSystem),
        uploadedBytes: renderer.uploadedBytes,
        flocks: flocks.getStats(),
        time: { ...times, total: Object.values(times).reduce((sum, ms) => sum + ms) }
    };
}

function destructionStats(system: DestructionSystem | null): DestructionStats {
    const { debris, cache, budgets } = system?.breakables ?? {};
    return {
        props: system?.props.byEntity.size ?? 0,
        activeFractures: debris?.active.size ?? 0,
        trackedDebris: debris?.groups.size ?? 0,
        settledDebris: debris?.settled.size ?? 0,
        pendingFractures: cache?.jobs.queued ?? 0,
        frame: { ...budgets?.frame ?? new DestructionCounts() },
        totals: { ...budgets?.totals ?? new DestructionCounts() }
    };
}
