// Scenery is the game's static colliders, which nobody has picked for the flock. Some of it is the ground, which may be
// too thin to push an agent out from underneath, and some may be what the whole flock lives in.
import { FastVector } from './fast-vector';
import type { KernelMemory } from './kernel-memory';
import { Obstacle, ObstacleRole, Param } from './layout';
import type { ObstacleProbe } from './obstacle-probe';

/** The most steps of a search upward. More are needed only close beside a wall. */
const MAX_STEPS = 32;
/** The top and the four sides of the bounds, a little way in, as shares of their extents. */
const REACHES = [[0, 0.75, 0], [0.75, 0, 0], [-0.75, 0, 0], [0, 0, 0.75], [0, 0, -0.75]];

const point = new FastVector();

/** `obstacle` arguments are addresses. An obstacle that is not scenery neither buries nor holds. */
export class Scenery {
    constructor(private readonly memory: KernelMemory, private readonly probe: ObstacleProbe) {}

    /** Whether a place is inside the obstacle, or under a part of it that is no higher than the flock's entity. */
    buries(obstacle: number, place: FastVector): boolean {
        const f = this.memory.floats;
        const level = f[Param.Planar] > 0 ? place.y : f[Param.Center + 1] + f[Param.Margin];
        const top = Math.max(level, place.y);
        if (!this.mayMeetColumn(obstacle, point.copy(place), top)) return false;
        for (let i = 0; i < MAX_STEPS && point.y <= top; i++) {
            this.probe.measure(obstacle, point);
            if (this.probe.distance < f[Param.Clearance] / 2) return true;
            point.y += this.probe.distance;
        }
        return false;
    }

    /** Whether the flock's bounds are inside the obstacle, as in an aquarium that is one box, or in a cave. */
    holdsFlock(obstacle: number): boolean {
        const f = this.memory.floats, extent = Param.InverseExtent;
        for (let i = 0; i < REACHES.length; i++) {
            const reach = REACHES[i], height = reach[1] * (1 - f[Param.Planar]);
            point.set(reach[0] / f[extent], height / f[extent + 1], reach[2] / f[extent + 2]);
            point.outOfAxes(f, Param.Axes).addAt(f, Param.Center, 1);
            if (!this.mayMeetColumn(obstacle, point, point.y)) return false;
            this.probe.measure(obstacle, point);
            if (this.probe.distance >= 0) return false;
        }
        return true;
    }

    /** Whether the obstacle is scenery whose box meets the line from a point straight up to the height `top`. */
    private mayMeetColumn(obstacle: number, { x, y, z }: FastVector, top: number): boolean {
        const f = this.memory.floats, max = obstacle + Obstacle.Max;
        return f[obstacle + Obstacle.Role] !== ObstacleRole.Chosen &&
            x >= f[obstacle] && x <= f[max] &&
            top >= f[obstacle + 1] && y <= f[max + 1] &&
            z >= f[obstacle + 2] && z <= f[max + 2];
    }
}
