/** The most milliseconds that count between two checks. A longer gap means that the page itself stood still. */
const MAX_GAP_MS = 100;

/**
 * Notices a worker that has hung, or that the browser has killed without saying so. It counts only the time in which
 * the page runs, so that one which was in the background or stopped in a debugger does not blame its workers.
 */
export class Watchdog {
    private silentMs = 0;
    private lastCheckMs = 0;

    constructor(private readonly timeoutMs: number) {}

    /** Call when a request goes to the worker, or the worker shows that it is alive. */
    reset(): void {
        this.silentMs = 0;
    }

    /** Call often while there is no reply. Returns whether to give the worker up. */
    hasTimedOut(nowMs: number): boolean {
        this.silentMs += Math.min(Math.max(nowMs - this.lastCheckMs, 0), MAX_GAP_MS);
        this.lastCheckMs = nowMs;
        return this.silentMs > this.timeoutMs;
    }
}
