import { checkNonNegative, integerIn, recordOf } from '../core/validate';

/** Limits on what instances may cost. In each, 0 means no limit. What a budget defers is done later. */
export interface Budgets {
    /** Instances that get a body in a frame. */
    maxBodyAddsPerFrame: number;
    /** Commands to bodies (pushes, sleeping, waking) run in a frame. */
    maxTasksPerFrame: number;
    /** Lifetimes expired in a frame. */
    maxExpirationsPerFrame: number;
    /** Bodies alive at once, temporary ones included. */
    maxBodies: number;
    /** Temporary bodies lent to stored and frozen instances at once. */
    maxSolidBodies: number;
    /** Milliseconds a frame that instance physics steers toward. */
    frameBudgetMs: number;
}

export const DEFAULT_BUDGETS: Readonly<Budgets> = {
    maxBodyAddsPerFrame: 64,
    maxTasksPerFrame: 4096,
    maxExpirationsPerFrame: 4096,
    maxBodies: 16384,
    maxSolidBodies: 4096,
    frameBudgetMs: 0
};

const checkCount = integerIn(0);

export const BUDGET_CHECKS = {
    maxBodyAddsPerFrame: checkCount,
    maxTasksPerFrame: checkCount,
    maxExpirationsPerFrame: checkCount,
    maxBodies: checkCount,
    maxSolidBodies: checkCount,
    frameBudgetMs: checkNonNegative
};

export const checkBudgets = recordOf<Budgets>(BUDGET_CHECKS);

/** What is left of a budget. */
export function remaining(budget: number, used: number): number {
    return budget === 0 ? Infinity : budget - used;
}
