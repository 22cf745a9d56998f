/** Milliseconds that instances took in a frame, by phase. */
export class FrameTimes {
    /** Admission, commands to bodies, temporary bodies and lost supports. */
    commit = 0;
    /** Their share of Bullet's step. */
    step = 0;
    /** Reading poses, those of workers too. */
    poses = 0;
    /** Ballistic flight. */
    flight = 0;
    /** Auto-stop, safety rules, lifetimes, hit senders, freeing bodies, and the game's listeners. */
    rules = 0;
    /** Writing and uploading instance buffers. */
    draw = 0;
}

/** `workerPoses` is reported as part of `poses`, but is no cost of the shared group's bodies. */
export type TimedPhase = keyof FrameTimes | 'workerPoses';

/** Times the phases of a frame. */
export class FrameTimer {
    clock = (): number => performance.now();
    /** The last whole frame. Its `draw` is that of the frame before, since drawing comes after the update. */
    readonly last = new FrameTimes();
    readonly current: Record<TimedPhase, number> = { ...new FrameTimes(), workerPoses: 0 };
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

    /** Makes the current frame the last one. */
    close(): void {
        const { last, current } = this;
        last.commit = current.commit;
        last.step = current.step;
        last.poses = current.poses + current.workerPoses;
        last.flight = current.flight;
        last.rules = current.rules;
        last.draw = current.draw;
        current.commit = current.step = current.poses = current.workerPoses = 0;
        current.flight = current.rules = current.draw = 0;
    }
}
