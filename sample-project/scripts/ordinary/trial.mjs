/** Seconds of the scene that are measured, after those in which shaders are compiled. */
export const TRIAL_TIME = 8;
const WARM_UP = 0.5;

/** What the frames cost in the first seconds of one run of a scene. */
export class Trial {
    time = 0;
    frames = [];

    get isDone() {
        return this.time >= TRIAL_TIME;
    }

    /** `frame` has `work` and `interval` in milliseconds, `drawCalls` and `objects`. */
    record(dt, frame) {
        if (this.isDone) return;
        if (this.time > WARM_UP) this.frames.push({ time: this.time, ...frame });
        this.time += dt;
    }

    /** The figures for the scene's first `seconds`, or null if there are none yet. */
    summarize(seconds) {
        const frames = this.frames.filter(({ time }) => time <= seconds);
        if (frames.length === 0) return null;
        const mean = name => frames.reduce((sum, frame) => sum + frame[name], 0) / frames.length;
        const most = name => frames.reduce((best, frame) => Math.max(best, frame[name]), 0);
        return {
            objects: most('objects'), work: mean('work'), rate: 1000 / mean('interval'), drawCalls: most('drawCalls')
        };
    }
}
