import { Constraints } from './constraints';
import { isInBounds } from './fence';
import type { Heap } from './heap';
import { Field, Param, Register, Solid } from './layout';
import { Nearby, isNear } from './nearby';
import { Probe } from './solids';
import { Triple } from './triple';

/** Agents that share one list of near obstacles. */
const BLOCK = 16;

/** Of a swerve, the part that is straight away from the surface rather than across the agent's way. */
const BRAKING = 0.5;

const place = new Triple(), heading = new Triple(), side = new Triple();

/** What follows either kernel's move: steering around obstacles, and stopping at them and at the bounds. */
export class Avoidance {
    private readonly probe: Probe;
    private readonly nearby: Nearby;
    private readonly constraints: Constraints;

    constructor(private readonly heap: Heap) {
        this.probe = new Probe(heap);
        this.nearby = new Nearby(heap);
        this.constraints = new Constraints(heap, this.probe, this.nearby);
    }

    /** For the agents whose indices are in the heap from `first` up to `end`. */
    run(first: number, end: number): void {
        const { nearby, heap: { ints } } = this;
        this.probe.reset();
        nearby.siftForChunk(first, end);
        for (let i = first; i < end; i++) {
            if ((i - first) % BLOCK === 0) nearby.siftForBlock(i, Math.min(i + BLOCK, end));
            nearby.narrow();
            this.settle(ints[Register.Rows] + ints[i] * Field.Size, ints[Register.NextRows] + ints[i] * Field.Size);
        }
    }

    private settle(row: number, next: number): void {
        const { probe, nearby, heap: { floats: f } } = this;
        let mayTouch = false;
        place.load(f, row);
        for (let i = nearby.first; i < nearby.end; i++) {
            if (!isNear(f, nearby.lists[i], place)) continue;
            probe.measure(nearby.lists[i], place);
            this.steerAround(f, nearby.lists[i], next);
            mayTouch ||= probe.distance < f[Param.Clearance] + f[Param.MaxSpeed] * f[Param.StepTime];
        }
        if (mayTouch || !isInBounds(f, place.load(f, next))) this.constraints.apply(row, next);
    }

    /**
     * An agent may close on a surface only so fast that it would keep its margin for the look-ahead time. It turns
     * more than it brakes, and so flows around. The next step's move feels the change.
     */
    private steerAround(f: Float32Array, solid: number, next: number): void {
        const { distance, normal: { x, y, z } } = this.probe, v = next + Field.Velocity, w = solid + Solid.Velocity;
        const closing = x * (f[w] - f[v]) + y * (f[w + 1] - f[v + 1]) + z * (f[w + 2] - f[v + 2]);
        const excess = closing - (distance - f[Param.Clearance] - f[Param.Margin]) / f[Param.LookAhead];
        if (excess <= 0) return;
        findSide(this.probe.normal, heading.load(f, v).normalize());
        const size = Math.min(excess / f[Param.Cruise], 1) * f[Param.Avoidance], at = next + Field.Acceleration;
        f[at] += (side.x + x * BRAKING) * size;
        f[at + 1] += (side.y + y * BRAKING) * size;
        f[at + 2] += (side.z + z * BRAKING) * size;
    }
}

/** Sets `side` across the heading and away from the surface. Head on, any side will do. */
function findSide({ x, y, z }: Triple, heading: Triple): void {
    const along = x * heading.x + y * heading.y + z * heading.z, isHeadOn = along < -0.999999;
    side.x = isHeadOn ? y - z * 2 : x - heading.x * along;
    side.y = isHeadOn ? z * 3 - x : y - heading.y * along;
    side.z = isHeadOn ? x * 2 - y * 3 : z - heading.z * along;
    side.normalize();
}
