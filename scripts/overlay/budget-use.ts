import type { Budgets } from '../../src/instances/budgets';
import type { Stats } from '../../src/subsystem/stats';

/** What a frame used of a budget, and what the budget holds back. */
export interface BudgetUse {
    used: number;
    /** Work that waits for a later frame, or else a total of what has been turned away for good. */
    refused: number;
    fate: 'waiting' | 'denied';
}

const defers = (used: number, refused: number): BudgetUse => ({ used, refused, fate: 'waiting' });
const denies = (used: number, refused: number): BudgetUse => ({ used, refused, fate: 'denied' });

/** @param before - The statistics of a frame earlier. */
export function budgetUse(stats: Stats, before: Stats, limits: Budgets): Record<keyof Budgets, BudgetUse> {
    const { totals, queues, workers, destruction, time } = stats, breaks = destruction.totals;
    const done = (name: keyof typeof totals): number => totals[name] - before.totals[name];
    const shown = (name: keyof typeof breaks): number => breaks[name] - before.destruction.totals[name];
    // Pending instances wait for whichever of four budgets is spent.
    const ifSpent = (used: number, limit: number, queue = queues.admission): number =>
        limit > 0 && used >= limit ? queue : 0;
    const bodies = stats.bodies + stats.solidBodies;
    const sharedAwake = workers.reduce((awake, worker) => awake - worker.awake, stats.awake);
    const frameMs = time.total - time.flocks;
    return {
        frameBudgetMs: defers(
            frameMs, ifSpent(frameMs, limits.frameBudgetMs) || ifSpent(sharedAwake, stats.bodyAllowance)
        ),
        workerBudgetMs: defers(
            Math.max(0, ...workers.map(({ stepMs }) => stepMs)),
            Math.max(0, ...workers.map(({ awake, bodyAllowance }) => ifSpent(awake, bodyAllowance)))
        ),
        maxBodyAddsPerFrame: defers(done('bodyAdds'), ifSpent(done('bodyAdds'), limits.maxBodyAddsPerFrame)),
        maxTasksPerFrame: defers(done('tasks'), ifSpent(done('tasks'), limits.maxTasksPerFrame, queues.tasks)),
        maxExpirationsPerFrame: defers(done('expirations'), queues.expirations),
        maxBodies: defers(bodies, ifSpent(bodies, limits.maxBodies)),
        maxSolidBodies: denies(stats.solidBodies, totals.solidDenials),
        maxActiveFractures: denies(destruction.activeFractures, breaks.fracturesDenied),
        maxDestructionEventsPerFrame: denies(shown('eventsAdmitted'), breaks.eventsDenied),
        maxSoundsPerFrame: denies(shown('soundsAdmitted'), breaks.soundsDenied),
        maxEffectsPerFrame: denies(
            Math.max(shown('effectsAdmitted'), shown('decalsAdmitted')), breaks.effectsDenied + breaks.decalsDenied
        ),
        maxSettledDebris: denies(destruction.settledDebris, totals.debrisEvictions)
    };
}
