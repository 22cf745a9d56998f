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

    /** Adds a job ahead of all the jobs that were added since `size` equalled `index`. */
    insert(index: number, job: Job): void {
        this.jobs.splice(index, 0, job);
    }

    /**
     * Runs the waiting jobs. A job that is added meanwhile waits for the next flush, so a flush always ends.
     * @param run - If given, is called with each job, and is responsible for running it.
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
