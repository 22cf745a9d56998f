import type { Script } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import { checkNonNegative, checkPosition, checkVector, numberIn, recordOf } from '../core/validate';
import type { CloneOf } from '../engine/cloning';
import { Presets } from '../engine/scripts/presets';
import { WhileEnabledControl } from '../engine/scripts/script-control';
import { FlockAttributes } from './attributes';
import type { FlockConfig } from './config';
import { FLOCK_SCHEMA } from './config';
import type { FlockRuntime } from './flocks';
import type { FlockObstacle } from './obstacle-options';
import { checkObstacle } from './obstacle-options';
import { FLOCK_PRESETS } from './presets';
import { RunningFlock } from './running-flock';
import { NO_AGENT } from './sim/agent-ids';
import type { Agents } from './sim/agents';
import type { Flock } from './sim/flock';
import { MAX_AGENTS, checkLength } from './sim/settings';
import type { DrawnAgent } from './view/flock-view';

export interface AgentHit {
    id: number;
    /** On the agent's sphere. */
    point: Vec3;
    normal: Vec3;
    /** How far along the way from start to end, from 0 to 1. */
    hitFraction: number;
}

const checkNearestOptions = recordOf<{ maxDistance?: number }>({ maxDistance: numberIn(0, Infinity) });

/** Starts and stops a flock, and checks and carries out the calls of `FlockManager`, which documents them. */
export class FlockControl extends WhileEnabledControl<RunningFlock> {
    private readonly attributes = new FlockAttributes(this.reader);

    constructor(script: Script, private readonly getRuntime: () => FlockRuntime) {
        super(script, FLOCK_SCHEMA);
        new Presets(script, this.reader.scriptName, FLOCK_PRESETS);
    }

    /** The running flock, with the attributes as they are now. Null if the script is disabled. */
    upToDate(): RunningFlock | null {
        this.running?.retune();
        return this.start();
    }

    get agentCount(): number {
        return this.flock?.agents.count ?? 0;
    }

    getAgents(): number[] {
        return this.flock?.agents.ids.list() ?? [];
    }

    isValid(id: number): boolean {
        return this.slotOf(id) !== NO_AGENT;
    }

    addAgent(position?: Vec3, velocity?: Vec3): number | null {
        if (position !== undefined) checkPosition('position', position);
        if (velocity !== undefined) checkVector('velocity', velocity);
        this.reportIfEarly();
        const flock = this.upToDate()?.flock;
        if (!flock) return null;
        if (flock.agents.count === MAX_AGENTS) throw new RangeError('A flock can have at most 1,000,000 agents.');
        const slot = flock.add(position, velocity);
        return flock.agents.ids.idOf(slot);
    }

    removeAgent(id: number): boolean {
        this.reportIfEarly();
        const slot = this.slotOf(id);
        if (slot !== NO_AGENT) this.agents.remove(slot);
        return slot !== NO_AGENT;
    }

    getPosition(id: number, out: Vec3): Vec3 | null {
        const slot = this.slotOf(id);
        return slot === NO_AGENT ? null : this.agents.getPosition(slot, out);
    }

    getVelocity(id: number, out: Vec3): Vec3 | null {
        const slot = this.slotOf(id);
        return slot === NO_AGENT ? null : this.agents.getVelocity(slot, out);
    }

    setPosition(id: number, position: Vec3): boolean {
        checkPosition('position', position);
        this.reportIfEarly();
        const slot = this.slotOf(id);
        if (slot !== NO_AGENT) this.agents.setPosition(slot, position);
        return slot !== NO_AGENT;
    }

    setVelocity(id: number, velocity: Vec3): boolean {
        checkVector('velocity', velocity);
        this.reportIfEarly();
        const slot = this.slotOf(id);
        if (slot !== NO_AGENT) this.agents.setVelocity(slot, velocity);
        return slot !== NO_AGENT;
    }

    findNearest(position: Vec3, options: { maxDistance?: number }): number | null {
        checkPosition('position', position);
        checkNearestOptions('options', options);
        return this.flock?.search.findNearest(position, options.maxDistance ?? Infinity) ?? null;
    }

    overlapSphere(center: Vec3, radius: number): number[] {
        checkPosition('center', center);
        checkNonNegative('radius', radius);
        return this.flock?.search.overlapSphere(center, radius) ?? [];
    }

    raycastFirst(start: Vec3, end: Vec3): AgentHit | null {
        checkPosition('start', start);
        checkPosition('end', end);
        const hit = this.flock?.search.raycast(start, end);
        if (!hit) return null;
        const point = new Vec3().lerp(start, end, hit.fraction);
        const center = this.getPosition(hit.id, new Vec3())!;
        const normal = point.clone().sub(center).normalize();
        return { id: hit.id, point, normal, hitFraction: hit.fraction };
    }

    /** Null if the id is dead, or the model has not loaded. */
    describeAgent(id: number): DrawnAgent | null {
        const view = this.upToDate()?.appearance.view;
        const slot = this.slotOf(id);
        return view && slot !== NO_AGENT ? view.describe(slot) : null;
    }

    scatter(origin: Vec3, radius: number, duration: number): void {
        checkPosition('origin', origin);
        checkLength('radius', radius);
        checkNonNegative('duration', duration);
        this.reportIfEarly();
        this.flock?.scatter(origin, radius, duration);
    }

    addObstacle<T extends FlockObstacle>(obstacle: T): T {
        checkObstacle(obstacle);
        const { addedObstacles } = this.attributes;
        if (!addedObstacles.includes(obstacle)) addedObstacles.push(obstacle);
        return obstacle;
    }

    removeObstacle(obstacle: FlockObstacle): boolean {
        const { addedObstacles } = this.attributes;
        const index = addedObstacles.indexOf(obstacle);
        if (index >= 0) addedObstacles.splice(index, 1);
        return index >= 0;
    }

    /** Call before a change to the agents. An early query is not reported: "no agents" is a true answer to it. */
    override reportIfEarly(): void {
        super.reportIfEarly('it has no agents');
    }

    protected create(): RunningFlock | null {
        const runtime = this.getRuntime();
        return runtime.destroyed ? null : new RunningFlock(runtime, this.attributes);
    }

    protected override onClone(original: this, cloneOf: CloneOf): void {
        this.attributes.copy(original.attributes);
        original.running?.appearance.preview.restoreInClone(cloneOf);
    }

    /**
     * Null if the script is disabled. Reading every attribute costs more than most calls do, so this looks only for a
     * change of the count or the seed, which would undo an edit of an agent. Other changes wait for the next frame.
     */
    private get flock(): Flock | null {
        const { count, seed } = this.script as Partial<FlockConfig>;
        const flock = this.running?.flock;
        if (flock && flock.settings.count === count && flock.settings.seed === seed) return flock;
        return this.upToDate()?.flock ?? null;
    }

    /** For use after `slotOf` has found an agent. */
    private get agents(): Agents {
        return this.running!.flock.agents;
    }

    private slotOf(id: number): number {
        return this.flock?.agents.ids.slotOf(id) ?? NO_AGENT;
    }
}
