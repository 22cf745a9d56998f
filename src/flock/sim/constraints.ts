import { isInBounds, pickPlace, reflect, wrap } from './fence';
import type { Heap } from './heap';
import { Field, Param, Register } from './layout';
import type { Nearby } from './nearby';
import { isNear } from './nearby';
import type { Probe } from './solids';
import { Triple } from './triple';

/** Tries at leaving solids that overlap, and then at finding a free place elsewhere. */
const PUSHES = 4;
const NEW_PLACES = 16;

const from = new Triple(), to = new Triple(), move = new Triple(), velocity = new Triple();

/** The last word on where an agent may be, for the few that steering has not kept clear. */
export class Constraints {
    constructor(private readonly heap: Heap, private readonly probe: Probe, private readonly nearby: Nearby) {}

    /** Tries the move as it is, then sliding along surfaces, then staying put, and last a new place. */
    apply(row: number, next: number): void {
        const f = this.heap.floats;
        from.load(f, row);
        to.load(f, next);
        const wasInBounds = isInBounds(f, from), wraps = f[Param.Wrap] > 0;
        if (!this.slide(f, next)) {
            // Stopped in a corner, it turns back. Squeezed, it has to go elsewhere.
            velocity.load(f, next + Field.Velocity).scale(-1).save(f, next + Field.Velocity);
        } else if (isInBounds(f, to) || !(wasInBounds || wraps)) {
            // An agent that is out of bounds already, because they have moved, flies back to them.
            return to.save(f, next);
        } else if (wraps) {
            wrap(f, to);
            this.nearby.widen();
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
        const { probe, nearby, nearby: { lists } } = this;
        let escaping = false;
        for (let i = nearby.first; i < nearby.end; i++) {
            if (!isNear(f, lists[i], from)) continue;
            probe.measure(lists[i], from);
            escaping ||= probe.distance < 0;
            const short = f[Param.Clearance] - probe.distance - move.copy(to).add(from, -1).dot(probe.normal);
            if (short <= 0 || !this.flatten(f)) continue;
            to.add(probe.normal, short);
            this.deflect(f, next);
        }
        if (escaping) this.nearby.widen();
        for (let i = 0; this.pushOut(f, to); i++) {
            f[next + Field.Glide] = 0;
            if (i === PUSHES) return false;
        }
        for (let i = nearby.first; i < nearby.end && !escaping; i++) {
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
        const { probe, nearby, nearby: { lists } } = this;
        let pushed = false;
        for (let i = nearby.first; i < nearby.end; i++) {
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
        this.nearby.widen();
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
}
