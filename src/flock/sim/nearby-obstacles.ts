import { withRoom } from '../../core/arrays';
import { FastVector } from './fast-vector';
import type { KernelMemory } from './kernel-memory';
import { Agent, Obstacle, ObstacleRole, Param, Register } from './layout';
import type { ObstacleProbe } from './obstacle-probe';

/** The top and the four sides of the bounds, a little way in, as shares of their extents. */
const REACHES = [[0, 0.75, 0], [0.75, 0, 0], [-0.75, 0, 0], [0, 0, 0.75], [0, 0, -0.75]];

const point = new FastVector();

/**
 * The broad phase of obstacle avoidance. It culls the obstacles against the bounding box of a chunk of agents, and then
 * against that of each block of the chunk, so that an agent tests only those that are close. `first` and `end`
 * arguments are the addresses of a list of the agents' row indices.
 */
export class NearbyObstacles {
    /** Three lists of obstacles' addresses, one after the other: all obstacles, the chunk's and the block's. */
    lists = new Int32Array(0);
    /** The range of `lists` that `selectBlock` or `selectAll` has chosen. */
    first = 0;
    end = 0;
    /** Where the first list ends. */
    allEnd = 0;
    private chunkEnd = 0;
    private blockEnd = 0;
    private readonly box = new Float32Array(6);

    constructor(private readonly memory: KernelMemory, private readonly probe: ObstacleProbe) {}

    cullForChunk(first: number, end: number): void {
        const { floats, ints } = this.memory;
        const count = floats[Param.Obstacles] | 0;
        this.allEnd = 0;
        this.lists = withRoom(this.lists, count * 3);
        for (let i = 0; i < count; i++) {
            const obstacle = ints[Register.Obstacles] + i * Obstacle.Words;
            if (!this.holdsFlock(floats, obstacle)) this.lists[this.allEnd++] = obstacle;
        }
        this.chunkEnd = this.cull(0, this.allEnd, first, end);
    }

    cullForBlock(first: number, end: number): void {
        this.blockEnd = this.cull(this.allEnd, this.chunkEnd, first, end);
    }

    selectBlock(): void {
        this.first = this.chunkEnd;
        this.end = this.blockEnd;
    }

    /** After a teleport, any obstacle may be near. */
    selectAll(): void {
        this.first = 0;
        this.end = this.allEnd;
    }

    /** Whether the obstacle is scenery that the bounds are inside, as in an aquarium that is one box, or in a cave. */
    private holdsFlock(f: Float32Array, obstacle: number): boolean {
        if (f[obstacle + Obstacle.Role] === ObstacleRole.Chosen) return false;
        for (let i = 0; i < REACHES.length; i++) {
            const reach = REACHES[i], height = reach[1] * (1 - f[Param.Planar]), extent = Param.InverseExtent;
            point.set(reach[0] / f[extent], height / f[extent + 1], reach[2] / f[extent + 2]);
            point.outOfAxes(f, Param.Axes).addAt(f, Param.Center, 1);
            if (!isNear(f, obstacle, point)) return false;
            this.probe.measure(obstacle, point);
            if (this.probe.distance >= 0) return false;
        }
        return true;
    }

    /** Appends to a list those of its obstacles whose boxes meet the agents' box. Returns where the copies end. */
    private cull(list: number, listEnd: number, first: number, end: number): number {
        const { lists, box, memory: { floats: f } } = this;
        if (list < listEnd) this.enclose(first, end);
        let kept = listEnd;
        for (let i = list; i < listEnd; i++) {
            const min = lists[i];
            const max = min + Obstacle.Max;
            if (f[min] <= box[3] && f[min + 1] <= box[4] && f[min + 2] <= box[5] &&
                f[max] >= box[0] && f[max + 1] >= box[1] && f[max + 2] >= box[2]) lists[kept++] = min;
        }
        return kept;
    }

    private enclose(first: number, end: number): void {
        const { box, memory: { floats, ints } } = this;
        const rows = ints[Register.Rows];
        for (let axis = 0; axis < 3; axis++) {
            let min = Infinity, max = -Infinity;
            for (let i = first; i < end; i++) {
                const value = floats[rows + ints[i] * Agent.Words + axis];
                if (value < min) min = value;
                if (value > max) max = value;
            }
            box[axis] = min;
            box[axis + 3] = max;
        }
    }
}

/** Whether a point is in an obstacle's box, which includes the distance from which agents steer around it. */
export function isNear(f: Float32Array, obstacle: number, { x, y, z }: FastVector): boolean {
    const max = obstacle + Obstacle.Max;
    return x >= f[obstacle] && x <= f[max] &&
        y >= f[obstacle + 1] && y <= f[max + 1] &&
        z >= f[obstacle + 2] && z <= f[max + 2];
}
