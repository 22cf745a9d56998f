import type { Vector } from '../core/vector';
import type { Flock } from './flock';

/** A running flock script, as the subsystem sees it. */
export interface FlockMember {
    readonly flock: Flock;
    /** @param dt - Simulation seconds. */
    advance(dt: number): void;
    /** Returns the bytes uploaded. */
    draw(): number;
    startle(origin: Vector, radius: number): void;
    stop(): void;
}

/** The part of `Stats` that is about flocks. */
export interface FlockStats {
    count: number;
    agents: number;
    /** Worker threads that are stepping them. */
    workers: number;
    /** Steps that they have taken since they started. */
    steps: number;
    /** Milliseconds for one step of each, wherever it ran. */
    stepMs: number;
}

/** The running flocks of an app. */
export class Flocks {
    /** What they took of the main thread in the last frame. */
    milliseconds = 0;
    private readonly members: FlockMember[] = [];

    constructor(private readonly clock: () => number) {}

    add(member: FlockMember): void {
        this.members.push(member);
    }

    /** Returns whether it was running. */
    delete(member: FlockMember): boolean {
        const index = this.members.indexOf(member);
        if (index >= 0) this.members.splice(index, 1);
        return index >= 0;
    }

    advance(dt: number): void {
        const { members } = this;
        this.milliseconds = 0;
        if (members.length === 0) return;
        const start = this.clock();
        for (let i = 0; i < members.length; i++) members[i].advance(dt);
        this.milliseconds = this.clock() - start;
    }

    /** Returns the bytes uploaded. */
    draw(): number {
        const { members } = this;
        if (members.length === 0) return 0;
        const start = this.clock();
        let bytes = 0;
        for (let i = 0; i < members.length; i++) bytes += members[i].draw();
        this.milliseconds += this.clock() - start;
        return bytes;
    }

    /** Tells each flock of a blast. */
    startle(origin: Vector, radius: number): void {
        for (const member of this.members) member.startle(origin, radius);
    }

    getStats(): FlockStats {
        const sum = (read: (flock: Flock) => number): number =>
            this.members.reduce((total, { flock }) => total + read(flock), 0);
        return {
            count: this.members.length,
            agents: sum(({ agents }) => agents.count),
            workers: sum(({ driver }) => driver.workers),
            steps: sum(({ driver }) => driver.steps),
            stepMs: sum(({ driver }) => driver.stepMilliseconds)
        };
    }

    destroy(): void {
        for (const member of [...this.members]) member.stop();
    }
}
