import { FastVector } from './fast-vector';
import { isInBounds, pickPlace, reflect, wrap } from './flock-bounds';
import type { KernelMemory } from './kernel-memory';
import { Agent, Param, Register } from './layout';
import type { NearbyObstacles } from './nearby-obstacles';
import { isNear } from './nearby-obstacles';
import type { ObstacleProbe } from './obstacle-probe';
import type { Scenery } from './scenery';

/** The attempts to push an agent out of overlapping obstacles, and then to find it a free place elsewhere. */
const MAX_PUSHES = 4;
const MAX_NEW_PLACES = 64;
/** A room may be a tiny part of the bounds. After this many places out of sight, each pick is nearer to the entity. */
const PATIENCE = 8;
const NEARING = 0.85;

const from = new FastVector(), to = new FastVector(), move = new FastVector(), velocity = new FastVector();

/** Keeps agents out of obstacles and inside the bounds, in the few cases where steering has not. */
export class Constraints {
    constructor(
        private readonly memory: KernelMemory,
        private readonly probe: ObstacleProbe,
        private readonly nearby: NearbyObstacles,
        private readonly scenery: Scenery
    ) {}

    /**
     * Tries the move as it is, then sliding along surfaces, then staying put, and last a new place. `row` and `next`
     * are the addresses of the agent's row before and after the move.
     */
    apply(row: number, next: number): void {
        const f = this.memory.floats;
        from.load(f, row);
        to.load(f, next);
        const wasInBounds = isInBounds(f, from);
        const wraps = f[Param.Wrap] > 0;
        if (!this.slide(f, next)) {
            // An agent that is stopped in a corner turns back. If it is squeezed there, `stay` moves it elsewhere.
            velocity.load(f, next + Agent.Velocity).scale(-1);
            velocity.save(f, next + Agent.Velocity);
        } else if (isInBounds(f, to) || !(wasInBounds || wraps)) {
            // An agent that is out of bounds already, because they have moved, flies back to them.
            return to.save(f, next);
        } else if (wraps) {
            wrap(f, to);
            this.nearby.selectAll();
            if (!this.pushOut(f, to) && !this.scenery.hides(to)) return this.teleport(f, next);
            to.load(f, next);
            reflect(f, next, to);
        } else {
            reflect(f, next, to);
        }
        this.stay(f, next);
    }

    /** Puts the agent at a random place that is free, and in sight of the flock's entity. */
    relocate(next: number): void {
        const { scenery, memory: { floats: f, ints } } = this;
        const key = f[next + Agent.Slot] + f[Param.Seed];
        this.nearby.selectAll();
        for (let tries = 0, hidden = 0; tries < MAX_NEW_PLACES; tries++) {
            pickPlace(f, from, key, (ints[Register.Step] * MAX_NEW_PLACES + tries) << 6);
            if (hidden > PATIENCE) from.add(move.copy(scenery.eye).add(from, -1), 1 - NEARING ** (hidden - PATIENCE));
            if (scenery.hides(from)) hidden++;
            else if (!this.pushOut(f, to.copy(from))) break;
        }
        to.copy(from);
        this.teleport(f, next);
    }

    /** Moves `to` out of every obstacle, and returns whether that was possible. */
    private slide(f: Float32Array, next: number): boolean {
        const { probe, nearby, nearby: { lists } } = this;
        let escaping = false;
        for (let i = nearby.first; i < nearby.end; i++) {
            if (!isNear(f, lists[i], from)) continue;
            probe.measure(lists[i], from);
            escaping ||= probe.distance < 0;
            move.copy(to).add(from, -1);
            const shortfall = f[Param.Clearance] - probe.distance - move.dot(probe.normal);
            if (shortfall <= 0 || !this.flatten(f)) continue;
            to.add(probe.normal, shortfall);
            this.deflect(f, next);
        }
        if (escaping) this.nearby.selectAll();
        for (let i = 0; this.pushOut(f, to); i++) {
            f[next + Agent.MotionScale] = 0;
            if (i === MAX_PUSHES) return false;
        }
        for (let i = nearby.first; i < nearby.end && !escaping; i++) {
            if (isNear(f, lists[i], from) && probe.blocks(lists[i], from, to)) return false;
        }
        return true;
    }

    /** Turns the velocity along the surface, keeping its speed. */
    private deflect(f: Float32Array, next: number): void {
        const { normal } = this.probe;
        const speed = velocity.load(f, next + Agent.Velocity).length();
        const inward = Math.min(velocity.dot(normal), 0);
        velocity.add(normal, -1.01 * inward / normal.dot(normal));
        velocity.scale(speed / velocity.length()).save(f, next + Agent.Velocity);
        f[next + Agent.MotionScale] = 0;
    }

    /** Moves a point out of each obstacle that it is in, and returns whether it was in any. */
    private pushOut(f: Float32Array, point: FastVector): boolean {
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

    /**
     * In a planar flock, replaces the probe's normal with the move within the plane that gains as much distance from
     * the surface. Returns false if there is no such move.
     */
    private flatten(f: Float32Array): boolean {
        const { normal } = this.probe;
        normal.addAt(f, Param.Up, -f[Param.Planar] * normal.dotAt(f, Param.Up));
        const length2 = normal.dot(normal);
        normal.scale(1 / length2);
        return length2 > 0.01;
    }

    /** Leaves the agent at `from`, or at a random free place if `from` is inside an obstacle. */
    private stay(f: Float32Array, next: number): void {
        this.nearby.selectAll();
        if (this.pushOut(f, to.copy(from))) this.relocate(next);
        else this.teleport(f, next);
    }

    /** Puts the agent at `to`, with no interpolation. */
    private teleport(f: Float32Array, next: number): void {
        to.save(f, next);
        f[next + Agent.MotionScale] = 0;
    }
}
