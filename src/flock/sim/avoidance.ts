import { Constraints } from './constraints';
import { FastVector } from './fast-vector';
import { isInBounds } from './flock-bounds';
import type { KernelMemory } from './kernel-memory';
import { Agent, Obstacle, ObstacleRole, Param, Register } from './layout';
import { NearbyObstacles, isNear } from './nearby-obstacles';
import { ObstacleProbe } from './obstacle-probe';
import { Scenery } from './scenery';

/** The count of agents that share one list of nearby obstacles. */
const BLOCK = 16;

/** The weight of the push straight away from a surface, where the push across the agent's heading has 1. */
const BRAKING = 0.5;

const place = new FastVector(), heading = new FastVector(), side = new FastVector();

/** Runs after either kernel has moved the agents. Steers them around obstacles, and applies the constraints. */
export class Avoidance {
    private readonly probe: ObstacleProbe;
    private readonly scenery: Scenery;
    private readonly nearby: NearbyObstacles;
    private readonly constraints: Constraints;

    constructor(private readonly memory: KernelMemory) {
        this.probe = new ObstacleProbe(memory);
        this.nearby = new NearbyObstacles(memory, this.probe);
        this.scenery = new Scenery(memory, this.probe, this.nearby);
        this.constraints = new Constraints(memory, this.probe, this.nearby, this.scenery);
    }

    /** `first` and `end` are the addresses of a list of the agents' row indices. */
    run(first: number, end: number): void {
        const { nearby, memory: { ints } } = this;
        this.probe.reset();
        this.scenery.reset();
        nearby.cullForChunk(first, end);
        for (let i = first; i < end; i++) {
            if ((i - first) % BLOCK === 0) nearby.cullForBlock(i, Math.min(i + BLOCK, end));
            nearby.selectBlock();
            this.avoid(ints[Register.Rows] + ints[i] * Agent.Words, ints[Register.NextRows] + ints[i] * Agent.Words);
        }
    }

    /** `row` and `next` are the addresses of an agent's row before and after its move. */
    private avoid(row: number, next: number): void {
        const { probe, nearby, memory: { floats: f } } = this;
        const isPlacedAtRandom = f[row + Agent.MotionScale] < 0;
        let mayTouch = false, mayBeShutOut = isPlacedAtRandom;
        place.load(f, row);
        for (let i = nearby.first; i < nearby.end; i++) {
            const obstacle = nearby.lists[i];
            if (!isNear(f, obstacle, place)) continue;
            mayBeShutOut ||= this.scenery.mayShutOut(obstacle, place);
            probe.measure(obstacle, place);
            this.steerAround(f, obstacle, next);
            mayTouch ||= probe.distance < f[Param.Clearance] + f[Param.MaxSpeed] * f[Param.StepTime];
        }
        if (mayBeShutOut && this.scenery.hides(place, isPlacedAtRandom ? undefined : ObstacleRole.NewScenery)) {
            return this.constraints.relocate(next);
        }
        if (mayTouch || !isInBounds(f, place.load(f, next))) this.constraints.apply(row, next);
    }

    /**
     * An agent may close on a surface only so fast that it would keep its margin for the look-ahead time. A faster
     * agent turns more than it brakes, and so flows around. The change of acceleration takes effect in the next step.
     */
    private steerAround(f: Float32Array, obstacle: number, next: number): void {
        const { distance, normal: { x, y, z } } = this.probe;
        const v = next + Agent.Velocity;
        const surface = obstacle + Obstacle.Velocity;
        const closing = x * (f[surface] - f[v]) + y * (f[surface + 1] - f[v + 1]) + z * (f[surface + 2] - f[v + 2]);
        const excess = closing - (distance - f[Param.Clearance] - f[Param.Margin]) / f[Param.LookAhead];
        if (excess <= 0) return;
        findSide(this.probe.normal, heading.load(f, v).normalize());
        const strength = Math.min(excess / f[Param.Cruise], 1) * f[Param.Avoidance];
        const at = next + Agent.Acceleration;
        f[at] += (side.x + x * BRAKING) * strength;
        f[at + 1] += (side.y + y * BRAKING) * strength;
        f[at + 2] += (side.z + z * BRAKING) * strength;
    }
}

/** Sets `side` across the heading and away from the surface. Head on, any side will do. */
function findSide({ x, y, z }: FastVector, heading: FastVector): void {
    const along = x * heading.x + y * heading.y + z * heading.z;
    const isHeadOn = along < -0.999999;
    side.x = isHeadOn ? y - z * 2 : x - heading.x * along;
    side.y = isHeadOn ? z * 3 - x : y - heading.y * along;
    side.z = isHeadOn ? x * 2 - y * 3 : z - heading.z * along;
    side.normalize();
}
