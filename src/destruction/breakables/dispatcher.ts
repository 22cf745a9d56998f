import { logError } from '../../core/log';

/**
 * Runs the game's listeners one after another, never one inside another. A listener that damages a
 * prop only adds to the queue, so a chain reaction of any length is a loop.
 */
export class Dispatcher {
    /** Whether the call under way comes from a listener. */
    draining = false;
    private queue: (() => void)[] = [];

    add(job: () => void): void {
        this.queue.push(job);
    }

    /** Keeps the queue waiting through work that can run the game's code, as enabling an entity does. */
    hold(work: () => void): void {
        const { draining } = this;
        this.draining = true;
        runSafely(work);
        this.draining = draining;
    }

    /** Call at the end of each public call. Only the outermost one does anything. */
    drain(): void {
        if (this.draining) return;
        this.draining = true;
        while (this.queue.length > 0) {
            const due = this.queue;
            this.queue = [];
            for (const job of due) runSafely(job);
        }
        this.draining = false;
    }
}

function runSafely(job: () => void): void {
    try {
        job();
    } catch (error) {
        logError('The game\'s code threw while a prop was telling it of a change.', error);
    }
}
