import { Entity, Quat, Vec3 } from 'playcanvas';
import type { Bounds } from '../core/bounds';
import { MAX_COORDINATE } from '../core/validate';
import type { Vector } from '../core/vector';
import type { AttributeReader } from '../engine/scripts/attributes';
import type { EntityOrPoint, FlockConfig } from './config';
import type { FlockObstacle } from './obstacle-options';
import { ObstacleReader } from './obstacle-reader';
import type { Environment } from './sim/environment';
import type { EnvironmentSource } from './sim/flock';

/** Reads the pose of a flock's bounds, its targets, its predators and its obstacles from the game. */
export class EnvironmentReader implements EnvironmentSource {
    private readonly entity: Entity;
    private readonly obstacles: ObstacleReader;
    private config!: FlockConfig;
    /** The pose of the flock's entity, when it was last usable. */
    private readonly position = new Vec3();
    private readonly rotation = new Quat();

    constructor(private readonly attributes: AttributeReader, addedObstacles: readonly FlockObstacle[]) {
        const { app, entity } = attributes.script;
        this.entity = entity;
        this.obstacles = new ObstacleReader(app, addedObstacles, message => attributes.report(message));
    }

    /** Call before the flock's first step, and whenever the attributes change. */
    configure(config: FlockConfig): void {
        this.config = config;
        this.obstacles.choose(config);
    }

    placeBounds(environment: Environment): void {
        const position = this.entity.getPosition();
        const rotation = this.entity.getRotation();
        if (this.isUsable(position, 'The entity') && rotation.lengthSq() > 0) {
            this.position.copy(position);
            this.rotation.copy(rotation).normalize();
        }
        environment.placeBounds(this.position, this.rotation);
    }

    addAttractors(environment: Environment): void {
        const { targets, targetWeight, predators, predatorRadius, predatorWeight } = this.config;
        for (let i = 0; i < targets.length; i++) {
            const position = positionOf(targets[i]);
            if (position && this.isUsable(position, 'A target')) environment.addTarget(position, targetWeight);
        }
        for (let i = 0; i < predators.length; i++) {
            const position = positionOf(predators[i]);
            if (position && this.isUsable(position, 'A predator')) {
                environment.addThreat(position, predatorRadius, predatorWeight);
            }
        }
    }

    findObstacles(region: Bounds): boolean {
        return this.obstacles.find(region);
    }

    addObstacles(environment: Environment): void {
        this.obstacles.addTo(environment);
    }

    destroy(): void {
        this.obstacles.destroy();
    }

    /** Reports a position that is not usable: one NaN would spread through the whole flock. */
    private isUsable({ x, y, z }: Vector, what: string): boolean {
        if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) <= MAX_COORDINATE) return true;
        this.attributes.report(`${what}'s position must be finite and within ±1e6. It is ignored until it is.`);
        return false;
    }
}

/** Null for an entity that is disabled or has left the scene. */
function positionOf(source: EntityOrPoint): Vec3 | null {
    if (!(source instanceof Entity)) return source;
    return source.enabled && source.parent ? source.getPosition() : null;
}
