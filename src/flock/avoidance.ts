import { withRoom } from '../core/arrays';
import { isInBounds, pickPlace, reflect, wrap } from './fence';
import type { Heap } from './heap';
import { Field, Param, Register, Solid } from './layout';
import { Probe } from './solids';
import { Triple } from './triple';

/** Agents that share one list of near obstacles. */
const BLOCK = 16;
const PUSHES = 4;
const NEW_PLACES = 16;

const from = new Triple(), to = new Triple(), velocity = new Triple(), swerve = new Triple();

/**
 * What follows either kernel's move: steering around obstacles, and the last word on where an agent may be.
 * Obstacles are sifted for a chunk and then for each block of it, so an agent pays only for those that are near.
 */
export class Avoidance {
    private readonly probe: Probe;
    /** Lists of obstacles, one after the other: all of them, the chunk's and the block's. */
    private lists = new Int32Array(0);
    private allEnd = 0;
    /** The part of `lists` that is being tested. */
    private first = 0;
    private end = 0;
    private readonly box = new Float32Array(6);

    constructor(private readonly heap: Heap) {
        this.probe = new Probe(heap);
    }

    /** For the agents whose indices are in the heap from `first` up to `end`. */
    run(first: number, end: number): void {
        const { floats, ints } = this.heap, count = floats[Param.Obstacles] | 0;
        this.probe.reset();
        this.lists = withRoom(this.lists, count * 3);
        for (let i = 0; i < count; i++) this.lists[i] = ints[Register.Obstacles] + i * Solid.Size;
        this.allEnd = count;
        const chunkEnd = count > BLOCK ? this.sift(0, count, first, end) : count;
        for (let block = first; block < end; block += BLOCK) {
            const blockEnd = Math.min(block + BLOCK, end);
            const nearEnd = this.sift(count > BLOCK ? count : 0, chunkEnd, block, blockEnd);
            for (let i = block; i < blockEnd; i++) {
                this.first = chunkEnd;
                this.end = nearEnd;
                this.settle(ints[Register.Rows] + ints[i] * Field.Size, ints[Register.NextRows] + ints[i] * Field.Size);
            }
        }
    }

    /** Appends to a list those of its obstacles whose boxes meet that of some agents. Returns where they end. */
    private sift(list: number, listEnd: number, first: number, end: number): number {
        const { lists, box, heap: { floats: f } } = this;
        if (list < listEnd) this.enclose(first, end);
        let kept = listEnd;
        for (let i = list; i < listEnd; i++) {
            const min = lists[i], max = min + Solid.Max;
            if (f[min] <= box[3] && f[min + 1] <= box[4] && f[min + 2] <= box[5] &&
                f[max] >= box[0] && f[max + 1] >= box[1] && f[max + 2] >= box[2]) lists[kept++] = min;
        }
        return kept;
    }

    private enclose(first: number, end: number): void {
        const { box, heap: { floats, ints } } = this, rows = ints[Register.Rows];
        for (let axis = 0; axis < 3; axis++) {
            let min = Infinity, max = -Infinity;
            for (let i = first; i < end; i++) {
                const value = floats[rows + ints[i] * Field.Size + axis];
                if (value < min) min = value;
                if (value > max) max = value;
            }
            box[axis] = min;
            box[axis + 3] = max;
        }
    }

    private settle(row: number, next: number): void {
        const f = this.heap.floats;
        from.load(f, row);
        to.load(f, next);
        let touching = false;
        for (let i = this.first; i < this.end; i++) {
            if (isNear(f, this.lists[i], from) && this.steerAround(f, this.lists[i], next)) touching = true;
        }
        if (touching || !isInBounds(f, to)) this.constrain(f, next);
    }

    /**
     * An agent may close on a surface only so fast that it would keep its margin for the look-ahead time. It turns
     * rather than brakes, and so flows around. Returns whether this step's move could reach the surface.
     */
    private steerAround(f: Float32Array, solid: number, next: number): boolean {
        this.probe.measure(solid, from);
        const { distance, normal } = this.probe, gap = distance - f[Param.Clearance];
        const closing = normal.dotAt(f, solid + Solid.Velocity) - normal.dotAt(f, next + Field.Velocity);
        const urgency = (closing - (gap - f[Param.Margin]) / f[Param.LookAhead]) / f[Param.Cruise];
        if (urgency > 0) {
            this.findSwerve(f, next);
            const size = Math.min(urgency, 1) * f[Param.Avoidance];
            swerve.scale(size).addAt(f, next + Field.Acceleration, 1).save(f, next + Field.Acceleration);
        }
        return gap < f[Param.MaxSpeed] * f[Param.StepTime];
    }

    /** Across the agent's heading, away from the surface, with a little braking. */
    private findSwerve(f: Float32Array, next: number): void {
        const { normal } = this.probe;
        velocity.load(f, next + Field.Velocity);
        swerve.copy(normal).add(velocity, -normal.dot(velocity) / (velocity.dot(velocity) + 1e-30));
        // Head on, any side will do.
        if (swerve.dot(swerve) < 1e-6) swerve.set(normal.y - normal.z, normal.z - normal.x, normal.x - normal.y);
        swerve.scale(1 / swerve.length()).add(normal, 0.5);
    }

    /** Tries the move as it is, then sliding along surfaces, then staying put, and last a new place. */
    private constrain(f: Float32Array, next: number): void {
        const wasInBounds = isInBounds(f, from), wraps = f[Param.Wrap] > 0;
        if (!this.slide(f, next)) {
            // Stopped in a corner, it turns back. Squeezed, it has to go elsewhere.
            velocity.load(f, next + Field.Velocity).scale(-1).save(f, next + Field.Velocity);
        } else if (isInBounds(f, to) || !(wasInBounds || wraps)) {
            // An agent that is out of bounds already, because they have moved, flies back to them.
            return to.save(f, next);
        } else if (wraps) {
            wrap(f, to);
            this.widen();
            if (!this.pushOut(f, to)) return this.jump(f, next);
            to.load(f, next);
            reflect(f, next, to);
        } else {
            reflect(f, next, to);
        }
        this.stay(f, next);
    }

    /** Keeps `to` out of every solid, and returns whether it could. */
    private slide(f: Float32Array, next: number): boolean {
        const { probe, lists } = this;
        let escaping = false;
        for (let i = this.first; i < this.end; i++) {
            if (!isNear(f, lists[i], from)) continue;
            probe.measure(lists[i], from);
            escaping ||= probe.distance < 0;
            const short = f[Param.Clearance] - probe.distance - swerve.copy(to).add(from, -1).dot(probe.normal);
            if (short <= 0 || !this.flatten(f)) continue;
            to.add(probe.normal, short);
            this.deflect(f, next);
        }
        if (escaping) this.widen();
        for (let i = 0; this.pushOut(f, to); i++) {
            f[next + Field.Glide] = 0;
            if (i === PUSHES) return false;
        }
        for (let i = this.first; i < this.end && !escaping; i++) {
            if (isNear(f, lists[i], from) && probe.blocks(lists[i], from, to)) return false;
        }
        return true;
    }

    /** Turns the velocity along the surface, keeping its speed. */
    private deflect(f: Float32Array, next: number): void {
        const { normal } = this.probe, speed = velocity.load(f, next + Field.Velocity).length();
        const inward = Math.min(velocity.dot(normal), 0);
        velocity.add(normal, -1.01 * inward / normal.dot(normal));
        velocity.scale(speed / velocity.length()).save(f, next + Field.Velocity);
        f[next + Field.Glide] = 0;
    }

    /** Moves a point out of each solid that it is in, and returns whether it was in any. */
    private pushOut(f: Float32Array, point: Triple): boolean {
        const { probe, lists } = this;
        let pushed = false;
        for (let i = this.first; i < this.end; i++) {
            if (!isNear(f, lists[i], point)) continue;
            probe.measure(lists[i], point);
            if (probe.distance >= f[Param.Clearance] / 2) continue;
            pushed = true;
            if (this.flatten(f)) point.add(probe.normal, f[Param.Clearance] - probe.distance);
        }
        return pushed;
    }

    /** In a flat flock, turns the probe's normal into the move in the plane that gains as much, if there is one. */
    private flatten(f: Float32Array): boolean {
        const { normal } = this.probe;
        const length2 = normal.addAt(f, Param.Up, -f[Param.Flat] * normal.dotAt(f, Param.Up)).dot(normal);
        normal.scale(1 / length2);
        return length2 > 0.01;
    }

    private stay(f: Float32Array, next: number): void {
        this.widen();
        const name = f[next + Field.Slot] + f[Param.Seed], step = this.heap.ints[Register.Step];
        let tries = 0;
        while (this.pushOut(f, to.copy(from)) && tries < NEW_PLACES) {
            pickPlace(f, from, name, (step * NEW_PLACES + tries++) << 6);
        }
        to.copy(from);
        this.jump(f, next);
    }

    private jump(f: Float32Array, next: number): void {
        to.save(f, next);
        f[next + Field.Glide] = 0;
    }

    /** After a jump, any obstacle may be near. */
    private widen(): void {
        this.first = 0;
        this.end = this.allEnd;
    }
}

/** An obstacle's box includes the distance from which it is steered around. */
function isNear(f: Float32Array, solid: number, { x, y, z }: Triple): boolean {
    const max = solid + Solid.Max;
    return x >= f[solid] && x <= f[max] && y >= f[solid + 1] && y <= f[max + 1] && z >= f[solid + 2] && z <= f[max + 2];
}
