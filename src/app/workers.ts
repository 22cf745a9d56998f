import { findAmmoSource } from '../backends/ammo/remote/ammo-source';
import type { AmmoSource } from '../backends/ammo/remote/messages';
import { WorkerBackend } from '../backends/ammo/remote/worker-backend';
import type { SharedBackend } from '../backends/ammo/shared-backend';
import { logWarning } from '../core/log';
import { evacuateGroup } from '../instances/actions/groups';
import type { SimulationGroup } from '../instances/data/group';
import type { World } from '../instances/data/world';
import { bodyAllowance, observeTime } from '../instances/passes/time-budget';

/** One worker group, in `getStats()`. */
export interface WorkerStats {
    group: number;
    /** After 'failed', its instances are in the shared world. */
    state: 'starting' | 'running' | 'failed';
    bodies: number;
    awake: number;
    /** Awake bodies that `workerBudgetMs` has time for; Infinity if it is 0. */
    bodyAllowance: number;
    /** Milliseconds that it takes for each 1/60 s. */
    stepMs: number;
    /** Milliseconds of simulation time by which its instances trail the game. */
    lagMs: number;
    /** Milliseconds that it has had to leave out since the last `resetStats()`. Its instances slow down by as much. */
    droppedMs: number;
    /** Bodies that have commands waiting for its next step. */
    commands: number;
    heapBytes: number;
}

interface PhysicsWorker {
    /** The `workerGroup` of its pools. */
    readonly id: number;
    readonly group: SimulationGroup;
    /** Null until it is started, and after it has failed for good. */
    backend: WorkerBackend | null;
    restarts: number;
    hasFailed: boolean;
}

/** A worker that had been running is replaced this many times, before its instances go to the shared group. */
const MAX_RESTARTS = 1;

/** Gives each worker group of an app a thread, and sees to those that fail. */
export class PhysicsWorkers {
    ammoSource: AmmoSource | null = null;
    private readonly workers: PhysicsWorker[] = [];

    constructor(private readonly world: World) {}

    /** One for each worker group that a pool has asked for. */
    get all(): readonly PhysicsWorker[] {
        const { workers, world: { workerGroups } } = this;
        if (workers.length < workerGroups.size) {
            for (const [id, group] of [...workerGroups].slice(workers.length)) {
                workers.push({ id, group, backend: null, restarts: 0, hasFailed: false });
            }
        }
        return workers;
    }

    /** Afterwards every group of the world has a backend. */
    startAndReplace(shared: SharedBackend): void {
        const { all } = this;
        for (let i = 0; i < all.length; i++) {
            const worker = all[i], failure = worker.backend?.bodies.failure;
            if (failure) this.recover(worker, failure);
            if (!worker.backend && !worker.hasFailed) this.start(worker, shared);
        }
    }

    /** Tells `workerBudgetMs` what the steps that have just come back cost. */
    observeTimes(): void {
        for (let i = 0; i < this.workers.length; i++) {
            const { group, backend } = this.workers[i];
            if (backend?.steppedLast) observeTime(this.world, group, backend.bodies.stepMs, 0);
        }
    }

    getStats(): WorkerStats[] {
        return this.all.map(({ id, group, backend, hasFailed }) => {
            const remote = backend?.bodies;
            return {
                group: id,
                state: hasFailed ? 'failed' : remote?.hasStarted ? 'running' : 'starting',
                bodies: group.bodyCount,
                awake: group.awake.size,
                bodyAllowance: bodyAllowance(this.world, group),
                stepMs: remote?.stepMs ?? 0,
                lagMs: remote ? (remote.clock.lag + remote.lag) * 1000 : 0,
                droppedMs: (remote?.clock.dropped ?? 0) * 1000,
                commands: remote?.queued ?? 0,
                heapBytes: remote?.heap.used ?? 0
            };
        });
    }

    resetStats(): void {
        for (const { backend } of this.workers) {
            if (backend) backend.bodies.clock.dropped = 0;
        }
    }

    destroy(): void {
        for (const { backend } of this.workers.splice(0)) backend?.destroy();
        this.world.workerGroups.clear();
    }

    private start(worker: PhysicsWorker, shared: SharedBackend): void {
        const ammo = findAmmoSource(this.ammoSource);
        if (ammo) worker.group.backend = worker.backend = new WorkerBackend(worker.group, shared, ammo);
        else this.recover(worker, 'the engine has no wasm module config for Ammo, and sim.ammoSource is not set');
    }

    private recover(worker: PhysicsWorker, why: string): void {
        const { world } = this, { id, group, backend } = worker;
        worker.hasFailed = !backend?.bodies.hasStarted || worker.restarts++ >= MAX_RESTARTS;
        logWarning(`The physics worker of group ${id} failed: ${why.replace(/\.$/, '')}. ` +
            `Its instances carry on in ${worker.hasFailed ? 'the shared world' : 'a new one'}.`);
        evacuateGroup(world, group, worker.hasFailed ? world.sharedGroup : group);
        backend?.destroy();
        group.backend = worker.backend = null;
        if (!worker.hasFailed) return;
        world.groups.splice(world.groups.indexOf(group), 1);
        world.workerGroups.set(id, world.sharedGroup);
    }
}
