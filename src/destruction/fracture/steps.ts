/** A computation that yields often, so that its caller can spread it over frames. */
export type Steps<T = void> = Generator<void, T>;

/** A unit of work is one iteration of a light loop. This many take about 0.1 ms. */
const WORK_PER_STEP = 10000;

let workSinceYield = 0;

/**
 * Counts units of work, and returns whether it is time to yield.
 *
 * Fractures can be interleaved, and they all share this count, which moves the yields but never changes a result. No
 * other module-level state in this folder may live across a yield.
 */
export function shouldYield(work: number): boolean {
    workSinceYield += work;
    if (workSinceYield < WORK_PER_STEP) return false;
    workSinceYield = 0;
    return true;
}

export function runToEnd<T>(steps: Steps<T>): T {
    for (;;) {
        const step = steps.next();
        if (step.done) return step.value;
    }
}
