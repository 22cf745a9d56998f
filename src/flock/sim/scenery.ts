// Scenery is the game's static colliders, which nobody has picked for the flock. It may wall off parts of the bounds,
// as a floor or a roof does, so agents are put only where they are in sight of the flock's entity.
import { FastVector } from './fast-vector';
import type { KernelMemory } from './kernel-memory';
import { Obstacle, ObstacleRole, Param } from './layout';
import type { NearbyObstacles } from './nearby-obstacles';
import { isNear } from './nearby-obstacles';
import type { ObstacleProbe } from './obstacle-probe';
import { FLOOR_COSINE } from './triangle-tree';

/** Metres: further than any ground. */
const DEPTH = 1e4;

const start = new FastVector(), end = new FastVector();

/** `obstacle` arguments are addresses. */
export class Scenery {
    private readonly eyePlace = new FastVector();
    private hasEye = false;

    constructor(
        private readonly memory: KernelMemory,
        private readonly probe: ObstacleProbe,
        private readonly nearby: NearbyObstacles
    ) {}

    /** Call before each chunk. */
    reset(): void {
        this.hasEye = false;
    }

    /** Where the flock's entity sees from: its own place, lifted clear of the ground that it is on or sunk in. */
    get eye(): FastVector {
        if (!this.hasEye) this.placeEye(this.memory.floats);
        this.hasEye = true;
        return this.eyePlace;
    }

    /** Whether a place is in or behind an obstacle whose role is `least` or later. */
    hides(place: FastVector, least = ObstacleRole.Scenery): boolean {
        const f = this.memory.floats, { eye } = this;
        // A planar flock's own plane would graze its floors.
        start.copy(eye).addAt(f, Param.Up, f[Param.Planar] * f[Param.Clearance]);
        end.copy(place).addAt(f, Param.Up, f[Param.Planar] * f[Param.Clearance]);
        return this.isBlocked(f, least);
    }

    /**
     * Whether an obstacle is a level that has loaded late, and so may have shut an agent out: it is over or under the
     * entity, or is ground over the agent. A crate or a door that appears leaves the agents behind it alone.
     */
    mayShutOut(obstacle: number, place: FastVector): boolean {
        const role = this.memory.floats[obstacle + Obstacle.Role];
        if (role !== ObstacleRole.NewScenery) return role === ObstacleRole.NewSurroundings;
        const { y } = this.eye;
        return place.y < y && this.probe.isEntered(obstacle, start.set(place.x, y, place.z), place);
    }

    private placeEye(f: Float32Array): void {
        const eye = this.eyePlace.load(f, Param.Center);
        if (f[Param.Planar] > 0) return;
        this.liftOffFloors(f, eye);
        start.copy(eye);
        end.set(eye.x, eye.y - DEPTH, eye.z);
        if (this.isBlocked(f, ObstacleRole.Scenery)) return;
        // With nothing underneath, what is just overhead is the ground and no ceiling.
        eye.y += f[Param.Margin];
        this.liftOffFloors(f, eye);
    }

    private liftOffFloors(f: Float32Array, point: FastVector): void {
        const { probe, nearby: { lists, allEnd } } = this;
        for (let i = 0; i < allEnd; i++) {
            if (f[lists[i] + Obstacle.Role] === ObstacleRole.Chosen || !isNear(f, lists[i], point)) continue;
            probe.measure(lists[i], point);
            const depth = f[Param.Clearance] - probe.distance;
            if (depth > 0 && probe.normal.y >= FLOOR_COSINE) point.add(probe.normal, depth);
        }
    }

    /** Whether the line from `start` to `end` enters an obstacle, or ends in one. */
    private isBlocked(f: Float32Array, least: ObstacleRole): boolean {
        const { probe, nearby: { lists, allEnd } } = this;
        for (let i = 0; i < allEnd; i++) {
            const obstacle = lists[i];
            if (!mayMeetLine(f, obstacle) || f[obstacle + Obstacle.Role] < least) continue;
            if (probe.isEntered(obstacle, start, end)) return true;
            if (!isNear(f, obstacle, end)) continue;
            probe.measure(obstacle, end);
            if (probe.distance < 0) return true;
        }
        return false;
    }
}

/** Whether an obstacle's box meets the box around `start` and `end`. */
function mayMeetLine(f: Float32Array, min: number): boolean {
    const max = min + Obstacle.Max;
    return (start.x >= f[min] || end.x >= f[min]) && (start.x <= f[max] || end.x <= f[max]) &&
        (start.z >= f[min + 2] || end.z >= f[min + 2]) && (start.z <= f[max + 2] || end.z <= f[max + 2]) &&
        (start.y >= f[min + 1] || end.y >= f[min + 1]) && (start.y <= f[max + 1] || end.y <= f[max + 1]);
}
