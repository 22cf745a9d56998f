import { Bounds } from '../../core/bounds';
import { hashToUnit } from '../../core/random';
import type { Vector } from '../../core/vector';
import { copy, vector } from '../../core/vector';
import { AgentSearch } from './agent-search';
import { Agents } from './agents';
import { Environment } from './environment';
import { FastVector } from './fast-vector';
import { pickDirection, pickPlace } from './flock-bounds';
import { FULL_FRIGHT, Param } from './layout';
import { writeParameters } from './parameters';
import type { FlockSettings } from './settings';
import { StepClock } from './step-clock';

/** Writes the game's part of a flock's environment. */
export interface EnvironmentSource {
    placeBounds(environment: Environment): void;
    /** Adds the targets and then the predators. */
    addAttractors(environment: Environment): void;
    /** Those that are wholly outside `region` may be left out. False if it needs more frames. */
    findObstacles(region: Bounds): boolean;
    /** Adds those that were found. */
    addObstacles(environment: Environment): void;
}

/** A threat that `scatter` has made. `until` is in the game's time. */
interface TimedThreat {
    readonly origin: Vector;
    readonly radius: number;
    readonly until: number;
}

/** Each timed threat costs every agent a little time, so beyond this count the oldest is dropped. */
const MAX_TIMED_THREATS = 16;
const TIMED_THREAT_WEIGHT = 8;

const place = new FastVector(), heading = new FastVector();
const region = new Bounds();

/** A flock's agents, settings and environment. A runner steps it. */
export class Flock {
    readonly clock = new StepClock();
    readonly agents = new Agents(this.clock, point => this.environment.isClear(point));
    readonly search: AgentSearch;
    private readonly environment = new Environment();
    private readonly timedThreats: TimedThreat[] = [];
    private time = 0;
    private modelHeight = 1;

    constructor(public settings: FlockSettings, private readonly source: EnvironmentSource) {
        this.search = new AgentSearch(this.agents, this.clock, settings);
        this.applySettings();
        this.setCount(settings.count);
    }

    /** The settings must have been checked. */
    configure(settings: FlockSettings): void {
        const before = this.settings;
        this.settings = settings;
        this.search.settings = settings;
        this.applySettings();
        if (settings.seed !== before.seed) this.restart();
        if (settings.count !== before.count) this.setCount(settings.count);
    }

    /** Sets the wing beats, or loops of a clip, that a calm and a frightened agent make in each metre. */
    setCadence(calm: number, frightened: number): void {
        this.environment.floats[Param.BeatsPerMetre] = calm;
        this.environment.floats[Param.BeatsPerFright] = (frightened - calm) / FULL_FRIGHT;
    }

    /** Sets the model's height, as a share of its longest side, by which agents that follow the ground stand on it. */
    setModelHeight(share: number): void {
        this.modelHeight = share;
    }

    /** @param dt - Seconds of the game's time. */
    passTime(dt: number): void {
        this.time += dt;
    }

    /** Adds an agent, and returns its slot. What is not given is picked at random. */
    add(position?: Vector, velocity?: Vector): number {
        this.source.placeBounds(this.environment);
        const slot = this.agents.add();
        this.initAgent(slot, position, velocity);
        return slot;
    }

    scatter(origin: Vector, radius: number, duration: number): void {
        if (this.timedThreats.length === MAX_TIMED_THREATS) this.timedThreats.shift();
        // A worker is ahead of the game's time, and even a short threat must reach one of its steps.
        const until = this.time + Math.max(duration, this.clock.stepTime * 3);
        this.timedThreats.push({ origin: copy(vector(), origin), radius, until });
    }

    /** Brings the environment up to date for a job, and returns it. Null while an obstacle is being indexed. */
    updateEnvironment(): Environment | null {
        const { environment, timedThreats, time } = this;
        this.source.placeBounds(environment);
        if (!this.source.findObstacles(environment.findReach(region, this.agents.box))) return null;
        environment.begin(time);
        environment.floats[Param.Stance] = this.settings.size * this.modelHeight / 2;
        this.source.addAttractors(environment);
        for (let i = timedThreats.length - 1; i >= 0; i--) {
            const { origin, radius, until } = timedThreats[i];
            if (until < time + this.clock.lead) timedThreats.splice(i, 1);
            else environment.addThreat(origin, radius, TIMED_THREAT_WEIGHT, until - time);
        }
        this.source.addObstacles(environment);
        return environment;
    }

    private applySettings(): void {
        writeParameters(this.environment.floats, this.settings);
        this.clock.stepTime = 1 / this.settings.stepRate;
    }

    /** Adds or removes agents. Those with the highest slots are removed first. */
    private setCount(count: number): void {
        const { agents, agents: { ids } } = this;
        this.source.placeBounds(this.environment);
        agents.reserve(count);
        while (agents.count < count) this.initAgent(agents.add());
        for (let slot = ids.extent - 1; agents.count > count; slot--) {
            if (ids.isAlive(slot)) agents.remove(slot);
        }
    }

    private restart(): void {
        const { ids } = this.agents;
        this.source.placeBounds(this.environment);
        for (let slot = 0; slot < ids.extent; slot++) {
            if (ids.isAlive(slot)) this.initAgent(slot);
        }
    }

    private initAgent(slot: number, position?: Vector, velocity?: Vector): void {
        const f = this.environment.floats;
        const key = this.agents.ids.idOf(slot) | 0;
        const counter = f[Param.Seed] << 7;
        pickDirection(f, heading, key, counter).outOfAxes(f, Param.Axes);
        heading.scale(f[Param.Cruise] / heading.length());
        const beat = hashToUnit(key, counter + 3);
        const start = position ?? pickPlace(f, place, key, counter + 4);
        this.agents.reset(slot, start, velocity ?? heading, beat, !position);
    }
}
