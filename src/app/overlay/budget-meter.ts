import { DestructionCounts } from '../../destruction/breakables/effect-budgets';
import type { Budgets } from '../../instances/data/budgets';
import { State } from '../../instances/data/states';
import { Totals } from '../../instances/data/world';
import { roomInTimeBudget } from '../../instances/passes/time-budget';
import { countProxies } from '../../instances/state/bodies';
import { countOverdueTimers } from '../../instances/state/timers';
import type { Runtime } from '../runtime';

/** The most that a frame has used of a budget, and the most that the budget has held back. */
export class BudgetUse {
    used = 0;
    /** As `fate` says: the work that waits, the total that has been denied, or the bodies that may be made coarse. */
    refused = 0;

    constructor(readonly fate: 'waiting' | 'denied' | 'coarsened') {}

    note(used: number, refused: number): void {
        if (used > this.used) this.used = used;
        if (refused > this.refused) this.refused = refused;
    }
}

const defers = (): BudgetUse => new BudgetUse('waiting');
const denies = (): BudgetUse => new BudgetUse('denied');

/** The length of a queue if the budget is what holds it back, and otherwise 0. */
const ifSpent = (used: number, limit: number, queue: number): number => (limit > 0 && used >= limit ? queue : 0);

/** Samples the use of each budget. It runs in every frame, so it reads the runtime directly: `getStats()` allocates. */
export class BudgetMeter {
    /** The peaks since `clear`. A mean would hide a blast, which spends its budgets in one frame. */
    readonly peaks: Record<keyof Budgets, BudgetUse> = {
        frameBudgetMs: defers(),
        workerBudgetMs: new BudgetUse('coarsened'),
        maxBodyAddsPerFrame: defers(),
        maxTasksPerFrame: defers(),
        maxExpirationsPerFrame: defers(),
        maxBodies: defers(),
        maxSolidBodies: denies(),
        maxActiveFractures: denies(),
        maxDestructionEventsPerFrame: denies(),
        maxSoundsPerFrame: denies(),
        maxEffectsPerFrame: denies(),
        maxSettledDebris: denies()
    };

    /** The totals at the last sample. */
    private readonly before = { ...new Totals(), ...new DestructionCounts() };

    constructor(private readonly runtime: Runtime) {
        this.sample();
        this.clear();
    }

    sample(): void {
        this.sampleTime();
        this.sampleInstances();
        this.sampleProps();
    }

    clear(): void {
        for (const use of Object.values(this.peaks)) use.used = use.refused = 0;
    }

    /** The count of instances that are waiting for a body, because a budget on time or on bodies is spent. */
    private get pending(): number {
        return this.runtime.world.table.counts[State.Pending];
    }

    private sampleTime(): void {
        const { peaks, pending } = this;
        const { world, timer, solvers } = this.runtime;
        const { commit, step, poses, flight, rules, draw } = timer.last;
        const frameMs = commit + step + poses + flight + rules + draw;
        peaks.frameBudgetMs.note(frameMs, ifSpent(frameMs, world.budgets.frameBudgetMs, pending));
        peaks.frameBudgetMs.note(0, roomInTimeBudget(world) > 0 ? 0 : pending);
        for (let i = 0; i < world.solverGroups.length; i++) {
            const group = world.solverGroups[i], worker = solvers.workerOf(group);
            if (worker) peaks.workerBudgetMs.note(worker.stepMs, group.leastSize > 0 ? group.awake.size : 0);
        }
    }

    private sampleInstances(): void {
        const { peaks, pending } = this;
        const { world } = this.runtime;
        const { budgets, totals, sharedGroup: { bodyCount, commands } } = world;
        const adds = this.growth(totals, 'bodyAdds');
        const tasks = this.growth(totals, 'tasks');
        peaks.maxBodyAddsPerFrame.note(adds, ifSpent(adds, budgets.maxBodyAddsPerFrame, pending));
        peaks.maxTasksPerFrame.note(tasks, ifSpent(tasks, budgets.maxTasksPerFrame, commands.size));
        peaks.maxExpirationsPerFrame.note(this.growth(totals, 'expirations'), countOverdueTimers(world));
        peaks.maxBodies.note(bodyCount, ifSpent(bodyCount, budgets.maxBodies, pending));
        peaks.maxSolidBodies.note(countProxies(world), totals.solidDenials);
    }

    private sampleProps(): void {
        const { peaks } = this;
        const { destructionSystem, world } = this.runtime;
        if (!destructionSystem) return;
        const { debris, budgets: { totals } } = destructionSystem.breakables;
        const effects = Math.max(this.growth(totals, 'effectsAdmitted'), this.growth(totals, 'decalsAdmitted'));
        peaks.maxActiveFractures.note(debris.active.size, totals.fracturesDenied);
        peaks.maxDestructionEventsPerFrame.note(this.growth(totals, 'eventsAdmitted'), totals.eventsDenied);
        peaks.maxSoundsPerFrame.note(this.growth(totals, 'soundsAdmitted'), totals.soundsDenied);
        peaks.maxEffectsPerFrame.note(effects, totals.effectsDenied + totals.decalsDenied);
        peaks.maxSettledDebris.note(debris.settled.size, world.totals.debrisEvictions);
    }

    /** How much a total has grown since the last sample. It is negative after `resetStats()`, and sets no peak then. */
    private growth<Name extends keyof BudgetMeter['before']>(totals: Record<Name, number>, name: Name): number {
        const growth = totals[name] - this.before[name];
        this.before[name] = totals[name];
        return growth;
    }
}
