import type { Vector } from '../core/vector';
import type { FallenModel } from './animation/baked-clips';
import type { StepScheduler } from './runners/step-scheduler';
import type { SavedAgents } from './saved-agents';
import type { Flock } from './sim/flock';

/** The parts of the subsystem that a flock uses. */
export interface FlockRuntime {
    readonly flocks: Flocks;
    readonly destroyed: boolean;
}

/** How far an agent is through its beat, and how frightened it looks, each from 0 to 1. */
export type AgentPose = readonly [phase: number, fright: number];

/** A running flock, as the subsystem sees it. A game without flocks bundles only this file of the folder. */
export interface FlockMember {
    readonly script: object;
    /** Its entity's path, and a hash of its position, when it started. */
    readonly startPath: string;
    readonly startPlace: number;
    readonly flock: Flock;
    readonly scheduler: StepScheduler;
    /** @param dt - Simulation seconds. */
    advance(dt: number): void;
    /** Returns the bytes uploaded. */
    draw(): number;
    startle(origin: Vector, radius: number, isExplosion: boolean): void;
    awaitsModel(): boolean;
    /** Stiff. Null until the model has loaded. */
    modelIn(pose: AgentPose): FallenModel | null;
    captureAgents(): SavedAgents;
    restoreAgents(saved: SavedAgents): void;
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
    /** The main thread's time on all flocks in the last frame. */
    milliseconds = 0;
    readonly members: FlockMember[] = [];

    /** @param now - Returns the time in milliseconds. */
    constructor(readonly now: () => number) {}

    get scripts(): object[] {
        return this.members.map(member => member.script);
    }

    add(member: FlockMember): void {
        this.members.push(member);
    }

    /** Returns whether the member was in the list. */
    delete(member: FlockMember): boolean {
        const index = this.members.indexOf(member);
        if (index >= 0) this.members.splice(index, 1);
        return index >= 0;
    }

    advance(dt: number): void {
        const { members } = this;
        this.milliseconds = 0;
        if (members.length === 0) return;
        const start = this.now();
        for (let i = 0; i < members.length; i++) members[i].advance(dt);
        this.milliseconds = this.now() - start;
    }

    /** Returns the bytes uploaded. */
    draw(): number {
        const { members } = this;
        if (members.length === 0) return 0;
        const start = this.now();
        let bytes = 0;
        for (let i = 0; i < members.length; i++) bytes += members[i].draw();
        this.milliseconds += this.now() - start;
        return bytes;
    }

    /** Tells each flock of an explosion, or of a radial impulse, which a flock may ignore. */
    startle(origin: Vector, radius: number, isExplosion = false): void {
        for (const member of this.members) member.startle(origin, radius, isExplosion);
    }

    getStats(): FlockStats {
        const sum = (read: (member: FlockMember) => number): number =>
            this.members.reduce((total, member) => total + read(member), 0);
        return {
            count: this.members.length,
            agents: sum(({ flock }) => flock.agents.count),
            workers: sum(({ scheduler }) => scheduler.workers),
            steps: sum(({ scheduler }) => scheduler.steps),
            stepMs: sum(({ scheduler }) => scheduler.stepMilliseconds)
        };
    }

    destroy(): void {
        for (const member of [...this.members]) member.stop();
    }
}
