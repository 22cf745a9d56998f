import { Entity, Quat, Vec3 } from 'playcanvas';
import { logWarning } from '../../core/log';
import { MAX_COORDINATE } from '../../core/validate';
import type { Vector } from '../../core/vector';
import type { Surroundings } from '../flock';
import { Flock } from '../flock';
import type { Scene } from '../sim/scene';
import { FlockObstacles } from '../flock-obstacles';
import type { FlockMember } from '../flocks';
import type { Runtime } from '../../app/runtime';
import { Appearance } from './appearance';
import type { FlockConfig, Landmark } from './config';
import type { FlockTuning } from './tuning';

/** Seconds for which a blast frightens a flock. */
const STARTLE_TIME = 0.6;

/** A flock from when its script is enabled until it is disabled: its simulation, tied to the game. */
export class RunningFlock implements FlockMember, Surroundings {
    readonly flock: Flock;
    readonly appearance: Appearance;
    private readonly obstacles: FlockObstacles;
    private readonly entity: Entity;
    private config: FlockConfig;
    /** The entity's last usable pose. */
    private readonly position = new Vec3();
    private readonly rotation = new Quat();

    constructor(private readonly runtime: Runtime, private readonly tuning: FlockTuning) {
        const { reader } = tuning;
        this.entity = reader.script.entity;
        this.config = tuning.read();
        this.flock = new Flock(this.config, this);
        this.appearance = new Appearance(this.flock, reader);
        this.obstacles = new FlockObstacles(runtime.app, tuning.obstacles, message => reader.report(message));
        this.applyConfig();
        runtime.flocks.add(this);
    }

    readonly clock = (): number => this.runtime.frame.clock();

    /** Takes in live tuning. */
    retune(): void {
        if (!this.tuning.changed()) return;
        this.flock.configure(this.config = this.tuning.read());
        this.applyConfig();
    }

    advance(dt: number): void {
        this.retune();
        this.appearance.update();
        this.flock.advance(dt);
    }

    draw(): number {
        return this.appearance.view?.draw() ?? 0;
    }

    startle(origin: Vector, radius: number): void {
        this.retune();
        if (this.config.startledByImpulses && radius > 0) this.flock.scatter(origin, radius, STARTLE_TIME);
    }

    stop(): void {
        if (!this.runtime.flocks.delete(this)) return;
        this.flock.driver.stop();
        this.obstacles.destroy();
        this.appearance.destroy();
        if (!this.runtime.destroyed) this.appearance.preview.restore();
    }

    warn(message: string): void {
        logWarning(`The flock of '${this.entity.name}' goes on, but ${message}`);
    }

    placeBounds(scene: Scene): void {
        const position = this.entity.getPosition(), rotation = this.entity.getRotation();
        if (this.isUsable(position, 'The entity') && rotation.lengthSq() > 0) {
            this.position.copy(position);
            this.rotation.copy(rotation).normalize();
        }
        scene.placeBounds(this.position, this.rotation);
    }

    addLures(scene: Scene): void {
        const { targets, targetWeight, predators, predatorRadius, predatorWeight } = this.config;
        for (let i = 0; i < targets.length; i++) {
            const position = this.positionOf(targets[i], 'A target');
            if (position) scene.addTarget(position, targetWeight);
        }
        for (let i = 0; i < predators.length; i++) {
            const position = this.positionOf(predators[i], 'A predator');
            if (position) scene.addThreat(position, predatorRadius, predatorWeight);
        }
    }

    addObstacles(scene: Scene): void {
        this.obstacles.addTo(scene);
    }

    private applyConfig(): void {
        this.obstacles.choose(this.config.obstacles, this.config.obstacleTag);
        this.appearance.configure(this.config);
    }

    /** Null for an entity that is disabled or has left the scene. */
    private positionOf(lure: Landmark, what: string): Vec3 | null {
        const position = lure instanceof Entity ? (lure.enabled && lure.parent ? lure.getPosition() : null) : lure;
        return position && this.isUsable(position, what) ? position : null;
    }

    /** One NaN would spread through the whole flock. */
    private isUsable({ x, y, z }: Vector, what: string): boolean {
        if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) <= MAX_COORDINATE) return true;
        this.tuning.reader.report(`${what}'s position must be finite and within ±1e6. It is ignored until it is.`);
        return false;
    }
}
