/** Frames that must pass in silence before the clock starts. */
const GRACE_FRAMES = 60;

/**
 * Notices a worker that has hung, or that the browser has killed without saying so. It counts frames as well as time,
 * so that a page which was paused or stopped in a debugger does not blame its workers.
 */
export class Watchdog {
    private silentFrames = 0;
    private silentSince = 0;

    constructor(private readonly timeoutMs: number) {}

    /** Call when a request goes to the worker. */
    reset(): void {
        this.silentFrames = 0;
    }

    /** Call in each frame that finds no reply. Returns whether to give the worker up. */
    hasTimedOut(nowMs: number): boolean {
        if (++this.silentFrames <= GRACE_FRAMES) this.silentSince = nowMs;
        return nowMs - this.silentSince > this.timeoutMs;
    }
}
