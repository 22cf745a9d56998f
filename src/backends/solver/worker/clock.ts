import type { Step } from '../../../instances/data/backend';

/** Steps in one request, unless two frames have more. Longer requests would delay the game's commands. */
const MAX_STEPS = 4;
/** Seconds that a worker may be behind and still catch up. Time beyond that is dropped, as the engine drops it. */
const MAX_OWED = 0.25;

/** Keeps a worker's time: it takes the steps that the engine's world takes, as soon as it is free to. */
export class WorkerClock {
    /** Simulation seconds that have not been asked of the worker yet. */
    owed = 0;
    /** Simulation seconds of the request under way. */
    span = 0;
    /** Simulation seconds since that request went. */
    waited = 0;
    /** Seconds that the worker has never simulated. */
    dropped = 0;
    stepTime = 1 / 60;
    private frameSteps = 0;

    get lag(): number {
        return this.owed + this.span;
    }

    /** Steps that a request made now would have. */
    get steps(): number {
        return Math.min(Math.round(this.owed / this.stepTime), Math.max(MAX_STEPS, 2 * this.frameSteps));
    }

    pass({ dt, simulated, substeps, substepTime }: Step): void {
        const owed = this.owed + simulated;
        this.stepTime = substepTime;
        this.frameSteps = substeps;
        this.owed = Math.min(owed, Math.max(MAX_OWED, simulated));
        this.dropped += owed - this.owed;
        this.waited += dt;
    }

    /** Returns the steps of the request. */
    begin(): number {
        const { steps } = this;
        this.span = steps * this.stepTime;
        this.owed = Math.max(this.owed - this.span, 0);
        this.waited = 0;
        return steps;
    }

    /** Time in which nothing could move is not owed. */
    skip(): void {
        this.owed = 0;
    }
}
