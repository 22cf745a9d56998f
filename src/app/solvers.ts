import type { ColliderSource } from '../backends/collider-source';
import type { SimdBackend } from '../backends/solver/backend';
import { LocalBackend } from '../backends/solver/local-backend';
import { solverModule } from '../backends/solver/module';
import { OUT_OF_MEMORY } from '../backends/solver/solver';
import { WorkerBackend } from '../backends/solver/worker/backend';
import { logWarning } from '../core/log';
import { FAST, evacuateGroup, obtainGroup } from '../instances/actions/groups';
import type { SimulationGroup, SolverGroup } from '../instances/data/group';
import { installPoseKernel } from '../instances/data/kernel/install';
import type { World } from '../instances/data/world';
import { steerDetail } from '../instances/passes/detail';
import { bodyAllowance, observeTime } from '../instances/passes/time-budget';

/** One worker group, in `getStats()`. */
export interface WorkerStats {
    group: number;
    /** After 'failed', its instances are simulated as `'fast'`. */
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
    /** The memory of its solver. */
    heapBytes: number;
}

/** A solver that had been running is replaced this many times. Then 'worker' falls back to 'fast', and that to Ammo. */
const MAX_RESTARTS = 1;
/** The share of its moving bodies that a solver is allowed, once it has been refused memory. */
const SHARE_THAT_FITS = 0.5;

/** Gives each solver group of an app its backend, and sees to those that fail. */
export class Solvers {
    private readonly restarts = new Map<SolverGroup, number>();
    /** Why no solver can start. It is said once a pool wants one: a game with only 'shared' loses little. */
    private refusal: string | null = null;
    private hasWarnedOfRefusal = false;

    constructor(private readonly world: World) {}

    /** The workers that are running. */
    get workers(): WorkerBackend[] {
        return this.world.solverGroups.map(group => this.workerOf(group)).filter(worker => !!worker);
    }

    workerOf({ traits, backend }: SolverGroup): WorkerBackend | null {
        return traits.isAsync ? backend as WorkerBackend | null : null;
    }

    startAndReplace(colliders: ColliderSource): void {
        const { table, solverGroups, fastGroup, sharedGroup, guests } = this.world;
        for (let i = 0; i < solverGroups.length; i++) {
            const group = solverGroups[i], backend = group.backend as SimdBackend | null;
            // The table gives up the pose kernel if it is refused the memory for it.
            const failure = backend && (table.kernel ? backend.failure : OUT_OF_MEMORY);
            if (failure) this.recover(group, failure);
            const isNeeded = group.isWanted || (group === fastGroup && (guests.size > 0 || sharedGroup.expectsDebris));
            if (isNeeded && !group.backend && !group.successor) this.start(group, colliders);
            if (group.isWanted && group.successor && this.refusal) this.warnOfRefusal();
        }
    }

    /** Tells `workerBudgetMs` what the steps that have just come back cost. */
    observeWorkerTimes(): void {
        const { world } = this;
        for (let i = 0; i < world.solverGroups.length; i++) {
            const group = world.solverGroups[i], ms = this.workerOf(group)?.newStepMs ?? null;
            if (ms === null) continue;
            observeTime(world, group, ms, 0);
            steerDetail(world, group, ms);
        }
    }

    getWorkerStats(): WorkerStats[] {
        return this.world.solverGroups.filter(({ traits }) => traits.isAsync).map((group) => {
            const worker = this.workerOf(group);
            return {
                group: group.workerGroup!,
                state: group.successor ? 'failed' : worker?.hasStarted ? 'running' : 'starting',
                bodies: group.bodyCount,
                awake: group.awake.size,
                bodyAllowance: bodyAllowance(this.world, group),
                stepMs: worker?.stepMs ?? 0,
                lagMs: worker ? (worker.clock.lag + worker.lag) * 1000 : 0,
                droppedMs: (worker?.clock.dropped ?? 0) * 1000,
                commands: worker?.queued ?? 0,
                heapBytes: worker?.bytes ?? 0
            };
        });
    }

    resetStats(): void {
        for (const { clock } of this.workers) clock.dropped = 0;
    }

    destroy(): void {
        for (const group of this.world.solverGroups) stop(group);
    }

    private start(group: SolverGroup, colliders: ColliderSource): void {
        const { world } = this, module = solverModule();
        if (!module || !installPoseKernel(world.table)) {
            this.refusal = module ? 'Memory for the solver is refused' : 'WebAssembly SIMD is refused here';
            this.giveUp(group, world.sharedGroup);
        } else if (group.traits.isAsync) {
            group.backend = new WorkerBackend(world, group, colliders, module);
        } else {
            try {
                group.backend = new LocalBackend(world, colliders, module);
            } catch (error) {
                logWarning(`The solver could not start, so 'fast' instances are simulated as 'shared'. ${error}`);
                this.giveUp(group, world.sharedGroup);
            }
        }
    }

    private recover(group: SolverGroup, why: string): void {
        // A browser puts words of its own before the message of a worker's exception.
        if (why.endsWith(OUT_OF_MEMORY)) {
            this.restartSmaller(group);
            return;
        }
        const { world } = this, { isAsync } = group.traits, restarts = this.restarts.get(group) ?? 0;
        const isForGood = this.workerOf(group)?.hasStarted === false || restarts >= MAX_RESTARTS;
        const name = isAsync ? `physics worker of group ${group.workerGroup}` : 'solver of the main thread';
        const where = !isForGood ? 'in a new one' : isAsync ? 'on the main thread' : 'as \'shared\'';
        this.restarts.set(group, restarts + 1);
        logWarning(`The ${name} failed: ${why.replace(/\.$/, '')}. Its instances carry on ${where}.`);
        stop(group);
        if (isForGood) this.giveUp(group, isAsync ? obtainGroup(world, FAST) : world.sharedGroup);
        else evacuateGroup(world, group, group);
    }

    private restartSmaller(group: SolverGroup): void {
        const { movingCount } = (group.backend as SimdBackend).holdings;
        group.capacity = Math.floor(Math.min(movingCount, group.capacity) * SHARE_THAT_FITS);
        if (!group.hasWarnedFull) {
            logWarning('The solver was refused more memory. Fewer instances move at once, and the rest wait for them.');
        }
        group.hasWarnedFull = true;
        stop(group);
        evacuateGroup(this.world, group, group);
    }

    private giveUp(group: SolverGroup, successor: SimulationGroup): void {
        group.successor = successor;
        evacuateGroup(this.world, group, successor);
    }

    private warnOfRefusal(): void {
        if (this.hasWarnedOfRefusal) return;
        this.hasWarnedOfRefusal = true;
        logWarning(`${this.refusal}, so 'fast' and 'worker' instances are simulated as 'shared'.`);
    }
}

function stop(group: SolverGroup): void {
    (group.backend as SimdBackend | null)?.destroy();
    group.backend = null;
}
