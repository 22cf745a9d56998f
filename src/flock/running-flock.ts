import { logWarning } from '../core/log';
import type { Vector } from '../core/vector';
import { hashPlace } from '../save/ids';
import type { FallenModel } from './animation/baked-clips';
import { Appearance } from './appearance';
import type { FlockAttributes } from './attributes';
import type { FlockConfig } from './config';
import { EnvironmentReader } from './environment-reader';
import type { AgentPose, FlockMember, FlockRuntime } from './flocks';
import { StepScheduler } from './runners/step-scheduler';
import type { SavedAgents } from './saved-agents';
import { captureAgents, restoreAgents } from './saved-agents';
import { Flock } from './sim/flock';

/** Seconds for which an explosion or a radial impulse frightens a flock. */
const STARTLE_TIME = 0.6;

/** A flock from when its script is enabled until it is disabled: its simulation, joined to the game. */
export class RunningFlock implements FlockMember {
    readonly startPath: string;
    readonly startPlace: number;
    readonly flock: Flock;
    readonly scheduler: StepScheduler;
    readonly appearance: Appearance;
    private readonly environment: EnvironmentReader;
    private config: FlockConfig;

    constructor(private readonly runtime: FlockRuntime, private readonly attributes: FlockAttributes) {
        const { reader } = attributes;
        const { entity } = reader.script;
        const warn = (message: string): void => logWarning(`The flock of '${entity.name}' goes on, but ${message}`);
        this.startPath = entity.path || entity.name;
        this.startPlace = hashPlace(entity.getPosition());
        this.config = attributes.read();
        this.environment = new EnvironmentReader(reader, attributes.addedObstacles);
        this.flock = new Flock(this.config, this.environment);
        this.scheduler = new StepScheduler(this.flock, runtime.flocks.now, warn);
        this.appearance = new Appearance(this.flock, reader);
        this.applyConfig();
        runtime.flocks.add(this);
    }

    get script(): object {
        return this.attributes.reader.script;
    }

    /** Takes in attributes that have changed since they were last read. */
    retune(): void {
        if (!this.attributes.changed()) return;
        this.config = this.attributes.read();
        this.flock.configure(this.config);
        this.applyConfig();
    }

    advance(dt: number): void {
        this.retune();
        this.appearance.update();
        this.scheduler.advance(dt);
    }

    draw(): number {
        // Until their first step, agents may be in the air or underground.
        const { isWaiting, steps } = this.scheduler;
        return isWaiting && steps === 0 ? 0 : this.appearance.view?.draw() ?? 0;
    }

    startle(origin: Vector, radius: number, isExplosion: boolean): void {
        this.retune();
        const isHeard = isExplosion || this.config.startledByImpulses;
        if (isHeard && radius > 0) this.flock.scatter(origin, radius, STARTLE_TIME);
    }

    awaitsModel(): boolean {
        this.retune();
        return this.appearance.update();
    }

    modelIn([phase, fright]: AgentPose): FallenModel | null {
        return this.appearance.view?.modelIn(phase, fright) ?? null;
    }

    captureAgents(): SavedAgents {
        this.retune();
        return captureAgents(this.flock.agents);
    }

    restoreAgents(saved: SavedAgents): void {
        this.retune();
        restoreAgents(this.flock.agents, saved);
    }

    stop(): void {
        if (!this.runtime.flocks.delete(this)) return;
        this.scheduler.stop();
        this.environment.destroy();
        this.appearance.destroy();
        if (!this.runtime.destroyed) this.appearance.preview.restore();
    }

    private applyConfig(): void {
        this.environment.configure(this.config);
        this.appearance.configure(this.config);
    }
}
