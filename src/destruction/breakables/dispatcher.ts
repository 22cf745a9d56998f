import type { Job } from '../../core/job-queue';
import { JobQueue } from '../../core/job-queue';
import { logError } from '../../core/log';

/**
 * Runs the game's listeners one after another, never one inside another. A listener that damages a breakable only
 * adds to the queue, so a chain reaction of any length is a loop, and cannot overflow the stack.
 */
export class Dispatcher {
    /** True inside `drain` and `hold`. A public call that finds it true has come from the game's code in there. */
    isBusy = false;
    private readonly queue = new JobQueue();

    add(job: Job): void {
        this.queue.add(job);
    }

    /** Keeps the queue waiting during `work`, which may run the game's code, as enabling an entity does. */
    hold(work: Job): void {
        const wasBusy = this.isBusy;
        this.isBusy = true;
        runSafely(work);
        this.isBusy = wasBusy;
    }

    /** Runs the queued jobs, and those that they add. A nested call does nothing. */
    drain(): void {
        if (this.isBusy) return;
        this.isBusy = true;
        while (this.queue.size > 0) this.queue.flush(runSafely);
        this.isBusy = false;
    }
}

function runSafely(job: Job): void {
    try {
        job();
    } catch (error) {
        logError('The game\'s code threw while a prop was telling it of a change.', error);
    }
}
