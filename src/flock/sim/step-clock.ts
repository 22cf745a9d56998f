/** The most steps that a frame runs. The rest of a longer frame's time is dropped. */
const MAX_STEPS = 8;

/** A fraction of a step, by which rounding cannot put a step into the next frame. */
const TOLERANCE = 1e-6;

/**
 * Turns frames into fixed steps. The simulation keeps up to a step ahead of the game's time, and agents are drawn part
 * of the way through their last move, so that interpolation adds no delay.
 */
export class StepClock {
    stepTime = 1 / 60;
    /** Seconds by which the last step ends after the game's time. Negative while a worker is late. */
    lead = 0;
    /** As `lag`, but negative if this frame has run out of simulated motion to draw. */
    private rawLag = 0;
    /**
     * The playback speed. It is below 1 while a worker cannot keep up, so that the flock slows rather than stutters.
     */
    private speed = 1;
    private sinceLastJob = 0;

    advance(dt: number): void {
        this.lead = Math.max(this.lead - dt, -MAX_STEPS * this.stepTime);
        this.rawLag = this.lag - dt * this.speed;
        this.sinceLastJob += dt;
    }

    /** Seconds before the end of the last step at which agents are drawn. */
    get lag(): number {
        return Math.max(this.rawLag, 0);
    }

    get stepsDue(): number {
        return Math.max(Math.ceil(-this.lead / this.stepTime - TOLERANCE), 0);
    }

    /** The steps to give a worker now, if the next frame is as long as this one. A late worker gets one step more. */
    stepsAhead(dt: number): number {
        const due = Math.ceil((dt - this.lead) / this.stepTime - TOLERANCE);
        return Math.max(Math.min(due, Math.round(dt / this.stepTime) + 1, MAX_STEPS), 1);
    }

    /** Drops the steps that are due, so that the flock does not rush to catch up after a wait. */
    hold(): void {
        this.lead = Math.max(this.lead, 0);
    }

    /** Call when a job has finished, with the seconds that it simulated. */
    finishJob(seconds: number): void {
        this.lead += seconds;
        const late = this.stepsDue > 0;
        this.rawLag = late ? Math.min(this.rawLag + seconds, seconds) : this.lead;
        this.speed = late ? Math.min(seconds / this.sinceLastJob, 1) : 1;
        this.sinceLastJob = 0;
    }
}
