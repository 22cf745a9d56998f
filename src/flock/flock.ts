import { hashToUnit } from '../core/random';
import type { Vector } from '../core/vector';
import { copy, vector } from '../core/vector';
import { Agents } from './sim/agents';
import type { Host } from './runners/driver';
import { Driver } from './runners/driver';
import { pickDirection, pickPlace } from './sim/fence';
import { Param } from './sim/layout';
import { Pace } from './runners/pace';
import { writeRules } from './sim/rules';
import { Scene } from './sim/scene';
import { Search } from './sim/search';
import type { FlockSettings } from './sim/settings';
import { Triple } from './sim/triple';

/** The game, as a flock sees it. */
export interface Surroundings extends Host {
    placeBounds(scene: Scene): void;
    /** Adds the targets and then the predators. */
    addLures(scene: Scene): void;
    addObstacles(scene: Scene): void;
}

interface Scare {
    readonly origin: Vector;
    readonly radius: number;
    readonly until: number;
}

/** Each costs every agent a little, so the oldest gives way. */
const MAX_SCARES = 16;
const SCARE_WEIGHT = 8;

const place = new Triple(), heading = new Triple();

/** A flock's simulation, with nothing of the engine in it. */
export class Flock {
    readonly pace = new Pace();
    readonly agents = new Agents(this.pace, point => this.scene.isClear(point));
    readonly search: Search;
    readonly driver: Driver;
    private readonly scene = new Scene();
    private readonly scares: Scare[] = [];
    private time = 0;

    constructor(public settings: FlockSettings, private readonly surroundings: Surroundings) {
        this.search = new Search(this.agents, this.pace, settings);
        this.driver = new Driver(this.agents, this.pace, surroundings, () => this.describe());
        this.applySettings();
        this.setCount(settings.count);
    }

    /** The settings must have been checked. */
    configure(settings: FlockSettings): void {
        const before = this.settings;
        this.settings = this.search.settings = settings;
        this.applySettings();
        if (settings.seed !== before.seed) this.restart();
        if (settings.count !== before.count) this.setCount(settings.count);
    }

    advance(dt: number): void {
        this.time += dt;
        this.driver.advance(dt, this.settings.workers);
    }

    /** Returns its slot. What is not given is picked at random. */
    add(position?: Vector, velocity?: Vector): number {
        this.surroundings.placeBounds(this.scene);
        const slot = this.agents.add();
        this.start(slot, position, velocity);
        return slot;
    }

    scatter(origin: Vector, radius: number, duration: number): void {
        if (this.scares.length === MAX_SCARES) this.scares.shift();
        // A worker is ahead of the game's time, and even a short scare must reach one of its steps.
        const until = this.time + Math.max(duration, this.pace.stepTime * 3);
        this.scares.push({ origin: copy(vector(), origin), radius, until });
    }

    private applySettings(): void {
        writeRules(this.scene.floats, this.settings);
        this.pace.stepTime = 1 / this.settings.stepRate;
    }

    /** The agents with the highest slots go first. */
    private setCount(count: number): void {
        const { agents, agents: { roster } } = this;
        this.surroundings.placeBounds(this.scene);
        agents.reserve(count);
        while (agents.count < count) this.start(agents.add());
        for (let slot = roster.extent - 1; agents.count > count; slot--) {
            if (roster.isAlive(slot)) agents.remove(slot);
        }
    }

    private restart(): void {
        const { roster } = this.agents;
        this.surroundings.placeBounds(this.scene);
        for (let slot = 0; slot < roster.extent; slot++) {
            if (roster.isAlive(slot)) this.start(slot);
        }
    }

    private start(slot: number, position?: Vector, velocity?: Vector): void {
        const f = this.scene.floats, name = this.agents.roster.idOf(slot) | 0, draw = f[Param.Seed] << 7;
        pickDirection(f, heading, name, draw).outOfAxes(f, Param.Axes).scale(f[Param.Cruise] / heading.length());
        const beat = hashToUnit(name, draw + 3);
        this.agents.reset(slot, position ?? pickPlace(f, place, name, draw + 4), velocity ?? heading, beat);
    }

    private describe(): Scene {
        const { scene, scares, time } = this;
        scene.begin(time);
        this.surroundings.placeBounds(this.scene);
        this.surroundings.addLures(scene);
        for (let i = scares.length - 1; i >= 0; i--) {
            const { origin, radius, until } = scares[i];
            if (until < time + this.pace.lead) scares.splice(i, 1);
            else scene.addThreat(origin, radius, SCARE_WEIGHT, until - time);
        }
        this.surroundings.addObstacles(scene);
        return scene;
    }
}
