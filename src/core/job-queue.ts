export type Job = () => unknown;

/** Work that has to wait for a safe moment, such as the end of a physics step or of a loop. It runs in order. */
export class JobQueue {
    private jobs: Job[] = [];

    get size(): number {
        return this.jobs.length;
    }

    add(job: Job): void {
        this.jobs.push(job);
    }

    /** Adds a job ahead of all that have come since `size` was `index`. */
    insert(index: number, job: Job): void {
        this.jobs.splice(index, 0, job);
    }

    /**
     * Runs the jobs that are waiting. Any that they add wait for the next flush, so a flush always ends.
     * @param run - Takes each job in place of calling it.
     */
    flush(run?: (job: Job) => void): void {
        if (this.jobs.length === 0) return;
        const due = this.jobs;
        this.jobs = [];
        for (const job of due) {
            if (run) run(job);
            else job();
        }
    }
}
