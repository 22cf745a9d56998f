import type { Script } from 'playcanvas';
import type { CloneOf } from '../../engine/cloning';
import { whenAssignedFromScene } from '../../engine/scene-attributes';
import { WhileEnabledControl } from '../../engine/scripts/script-control';
import type { Agents } from '../sim/agents';
import type { Flock } from '../flock';
import { NO_AGENT } from '../sim/roster';
import { InstancedPhysicsSubsystem } from '../../app/subsystem';
import type { FlockConfig } from './config';
import { FLOCK_SCHEMA } from './config';
import { RunningFlock } from './running-flock';
import { FlockTuning } from './tuning';

/** Starts and stops a flock. */
export class FlockControl extends WhileEnabledControl<RunningFlock> {
    readonly tuning = new FlockTuning(this.reader);

    constructor(script: Script, scriptName: string) {
        super(script, scriptName, FLOCK_SCHEMA);
    }

    /**
     * Null if the script is disabled. Reading every attribute costs more than most calls do, so only a change of
     * the count or the seed, which would undo an edit of an agent, is noticed before the next tick.
     */
    get flock(): Flock | null {
        const { count, seed } = this.script as Partial<FlockConfig>;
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

    /** The running flock, with the attributes as they are now. */
    upToDate(): RunningFlock | null {
        this.running?.retune();
        return this.start();
    }

    /** Call before a change to the agents. A question needs no report: that there are none is a true answer. */
    override reportIfEarly(): void {
        super.reportIfEarly('it has no agents');
    }

    protected create(): RunningFlock | null {
        const { runtime } = InstancedPhysicsSubsystem.get(this.script.app);
        return runtime.destroyed ? null : new RunningFlock(runtime, this.tuning);
    }

    protected override onClone(original: this, cloneOf: CloneOf): void {
        this.tuning.copy(original.tuning);
        original.running?.appearance.preview.restoreInClone(cloneOf);
    }

    protected override listenTo(script: Script): void {
        super.listenTo(script);
        whenAssignedFromScene(script, this.reader.scriptName, () => this.tuning.reapplyPreset(script));
    }
}
