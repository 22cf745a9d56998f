import { checkNonNegative, integerIn, recordOf } from '../../core/validate';

/** Limits on what instances and breaks may cost. In each, 0 means no limit. */
export interface Budgets {
    /** Instances that get a body in the engine's world in a frame. */
    maxBodyAddsPerFrame: number;
    /** Commands to those bodies (pushes, sleeping, waking) run in a frame. */
    maxTasksPerFrame: number;
    /** Lifetimes expired in a frame. */
    maxExpirationsPerFrame: number;
    /** Bodies in the engine's world at once, static proxies included. */
    maxBodies: number;
    /** Static bodies that stand in for resting instances at once. */
    maxSolidBodies: number;
    /** Milliseconds a frame that instance physics steers toward. */
    frameBudgetMs: number;
    /** Milliseconds that each worker may take for a step of 1/60 s before it simulates more coarsely. */
    workerBudgetMs: number;
    /** Broken props whose fragments are simulating. */
    maxActiveFractures: number;
    /** Breaks that are shown in a frame. */
    maxDestructionEventsPerFrame: number;
    /** Props' sounds started in a frame. */
    maxSoundsPerFrame: number;
    /** Props' particle effects started in a frame, and as many decals. */
    maxEffectsPerFrame: number;
    /** Broken props whose persistent debris, once settled, is kept. The oldest goes first. */
    maxSettledDebris: number;
}

export const DEFAULT_BUDGETS: Readonly<Budgets> = {
    maxBodyAddsPerFrame: 64,
    maxTasksPerFrame: 4096,
    maxExpirationsPerFrame: 4096,
    maxBodies: 16384,
    maxSolidBodies: 4096,
    frameBudgetMs: 0,
    workerBudgetMs: 16,
    maxActiveFractures: 24,
    maxDestructionEventsPerFrame: 32,
    maxSoundsPerFrame: 32,
    maxEffectsPerFrame: 64,
    maxSettledDebris: 60
};

const checkCount = integerIn(0);

export const BUDGET_CHECKS = {
    maxBodyAddsPerFrame: checkCount,
    maxTasksPerFrame: checkCount,
    maxExpirationsPerFrame: checkCount,
    maxBodies: checkCount,
    maxSolidBodies: checkCount,
    frameBudgetMs: checkNonNegative,
    workerBudgetMs: checkNonNegative,
    maxActiveFractures: checkCount,
    maxDestructionEventsPerFrame: checkCount,
    maxSoundsPerFrame: checkCount,
    maxEffectsPerFrame: checkCount,
    maxSettledDebris: checkCount
};

export const checkBudgets = recordOf<Budgets>(BUDGET_CHECKS);

/** What is left of a budget. */
export function remaining(budget: number, used: number): number {
    return budget === 0 ? Infinity : budget - used;
}
