/** Work that pauses often, so that a caller can spread it over frames. */
export type Steps<T = void> = Generator<void, T>;

/** About a tenth of a millisecond, in units of one light pass through a loop. */
const SLICE = 10000;

let spent = 0;

/**
 * Counts work, and says when it is time to yield. The count is shared by all jobs: it moves the pauses, never the
 * result. For the same reason, no other state of a module may live across a yield.
 */
export function due(work: number): boolean {
    spent += work;
    if (spent < SLICE) return false;
    spent = 0;
    return true;
}

export function finish<T>(steps: Steps<T>): T {
    for (;;) {
        const step = steps.next();
        if (step.done) return step.value;
    }
}
