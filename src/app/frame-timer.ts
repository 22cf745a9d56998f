/** Milliseconds that instances took in a frame, by phase. */
export class FrameTimes {
    /** Admission, commands to bodies, static proxies and lost supports. */
    commit = 0;
    /** Their share of Bullet's step, and the solver's step. */
    step = 0;
    /** Reading poses, those of workers too. */
    poses = 0;
    /** The part of the solver's step that is for instances which wait for Ammo. */
    flight = 0;
    /** Auto-stop, safety rules, lifetimes, hit senders, freeing bodies, and the game's listeners. */
    rules = 0;
    /** Writing and uploading instance buffers. */
    draw = 0;
}

/** The solver's phases are reported as parts of others, but are no cost of the shared group's bodies. */
export type TimedPhase = Exclude<keyof FrameTimes, 'flight'> | 'solver' | 'solverPoses';

const NO_TIMES = { commit: 0, step: 0, poses: 0, solver: 0, solverPoses: 0, rules: 0, draw: 0 };

/** Times the phases of a frame. */
export class FrameTimer {
    clock = (): number => performance.now();
    /** The last whole frame. Its `draw` is that of the frame before, since drawing comes after the update. */
    readonly last = new FrameTimes();
    readonly current: Record<TimedPhase, number> = { ...NO_TIMES };
    private lapStart = 0;

    /** Milliseconds since the last call. */
    lap(): number {
        const start = this.lapStart;
        this.lapStart = this.clock();
        return this.lapStart - start;
    }

    /** Ends a lap, and adds its time to a phase unless that is null. */
    charge(phase: TimedPhase | null): void {
        const ms = this.lap();
        if (phase) this.current[phase] += ms;
    }

    /**
     * Makes the current frame the last one.
     * @param guestShare - Of the solver's moving bodies.
     */
    close(guestShare: number): void {
        const { last, current } = this;
        last.commit = current.commit;
        last.step = current.step + current.solver * (1 - guestShare);
        last.poses = current.poses + current.solverPoses;
        last.flight = current.solver * guestShare;
        last.rules = current.rules;
        last.draw = current.draw;
        Object.assign(current, NO_TIMES);
    }
}
