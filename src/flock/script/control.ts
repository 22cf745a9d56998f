import type { Script } from 'playcanvas';
import type { CloneOf } from '../../engine/cloning';
import type { Agents } from '../sim/agents';
import type { Flock } from '../flock';
import { NO_AGENT } from '../sim/roster';
import { InstancedPhysicsSubsystem } from '../../app/subsystem';
import { reportEarlyCall } from '../../engine/scripts/early-call';
import type { FlockConfig } from './config';
import { RunningFlock } from './running-flock';
import { FlockTuning } from './tuning';

/** Starts and stops a flock. It outlives the script, which a hot swap replaces. */
export class FlockControl {
    readonly tuning: FlockTuning;
    private running: RunningFlock | null = null;
    private hasRun = false;

    constructor(script: Script, scriptName: string) {
        this.tuning = new FlockTuning(script, scriptName);
    }

    /**
     * Null if the script is disabled. Reading every attribute costs more than most calls do, so only a change of
     * the count or the seed, which would undo an edit of an agent, is noticed before the next tick.
     */
    get flock(): Flock | null {
        const { count, seed } = this.tuning.reader.script as Partial<FlockConfig>;
        const flock = this.running?.flock;
        if (flock && flock.settings.count === count && flock.settings.seed === seed) return flock;
        return this.upToDate()?.flock ?? null;
    }

    /** For use after `slotOf` has found one. */
    get agents(): Agents {
        return this.running!.flock.agents;
    }

    slotOf(id: number): number {
        return this.flock?.agents.roster.slotOf(id) ?? NO_AGENT;
    }

    /** The running flock, with the attributes as they are now. Other scripts may ask before initialize() has run. */
    upToDate(): RunningFlock | null {
        this.running?.retune();
        return (this.running ??= this.start());
    }

    /** Call before a change to the agents. A question needs no report: that there are none is a true answer. */
    reportIfEarly(): void {
        if (!this.hasRun) reportEarlyCall(this.tuning.reader, 'it has no agents');
    }

    imitate(original: FlockControl, cloneOf: CloneOf): void {
        this.tuning.copy(original.tuning);
        original.running?.appearance.preview.restoreInClone(cloneOf);
    }

    stop(): void {
        const { running } = this;
        this.running = null;
        running?.stop();
    }

    private start(): RunningFlock | null {
        const { script } = this.tuning.reader;
        // A destroyed entity has no script component left to ask.
        if (!script.entity.script || !script.enabled) return null;
        this.hasRun = true;
        const { runtime } = InstancedPhysicsSubsystem.get(script.app);
        return runtime.destroyed ? null : new RunningFlock(runtime, this.tuning);
    }
}
