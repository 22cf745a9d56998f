/** After a longer frame, the rest of its time is dropped. */
const MAX_STEPS = 8;

/** Of a step. Rounding must not put a step into the next frame. */
const TOLERANCE = 1e-6;

/**
 * Turns frames into fixed steps. The simulation keeps up to a step ahead of the game's time, and agents are shown
 * part of the way through their last move, so that interpolation adds no delay.
 */
export class Pace {
    stepTime = 1 / 60;
    /** Seconds by which the last step ends after the game's time. Negative while a worker is late. */
    lead = 0;
    /** As `lag`, but negative if this frame has run out of simulated motion to show. */
    private unshown = 0;
    /** Below 1 while a worker cannot keep up, so that the flock slows down rather than stutters. */
    private speed = 1;
    private sinceStep = 0;

    pass(dt: number): void {
        this.lead = Math.max(this.lead - dt, -MAX_STEPS * this.stepTime);
        this.unshown = this.lag - dt * this.speed;
        this.sinceStep += dt;
    }

    /** Seconds before the end of the last step at which agents are shown. */
    get lag(): number {
        return Math.max(this.unshown, 0);
    }

    get stepsDue(): number {
        return Math.max(Math.ceil(-this.lead / this.stepTime - TOLERANCE), 0);
    }

    /** What to give a worker now, for a next frame as long as this one. It catches up a step at a time. */
    stepsAhead(dt: number): number {
        const due = Math.ceil((dt - this.lead) / this.stepTime - TOLERANCE);
        return Math.max(Math.min(due, Math.round(dt / this.stepTime) + 1, MAX_STEPS), 1);
    }

    /** @param span - The seconds that a job has simulated. */
    stepped(span: number): void {
        this.lead += span;
        const late = this.stepsDue > 0;
        this.unshown = late ? Math.min(this.unshown + span, span) : this.lead;
        this.speed = late ? Math.min(span / this.sinceStep, 1) : 1;
        this.sinceStep = 0;
    }
}
