import type { Vector } from '../../core/vector';
import { addScaled, distance, dot, load, save, scale, vector } from '../../core/vector';
import type { Manifolds } from './manifolds';
import type { Memory } from './memory';
import { BodyMember } from './native-body';
import { toBodySpace } from './transform';

/** Bullet's limits. */
const MAX_POINTS = 4;
const MAX_FRICTION = 10;
/** In words from a point's distance, as Bullet 2 declares them. `Part` is of no use to Bullet's solver. */
const enum Member { Friction = 1, RollingFriction, Restitution, Part }
/** In `Part`, it tells our points from Bullet's. */
const OURS = 0.5;
/** Metres. A new point starts with the impulse of an old one that is this near. */
const SAME_POINT = 0.002;

const local = vector();
const other = vector();
const direction = vector();

/** Gives a manifold new points, between Bullet's narrow phase and its solver. One of its two bodies is the subject. */
export class ManifoldEditor {
    private manifold = 0;
    private side = 0;
    private count = 0;
    /** The new points, as floats and as the bits that are copied. */
    private readonly points: Float32Array;
    private readonly bits: Int32Array;

    /** @param manifolds - Must have been opened with at least one. */
    constructor(private readonly memory: Memory, private readonly manifolds: Manifolds) {
        this.points = new Float32Array(MAX_POINTS * manifolds.offsets!.pointSize);
        this.bits = new Int32Array(this.points.buffer);
    }

    open(manifold: number, side: number): this {
        this.manifold = manifold;
        this.side = side;
        this.count = 0;
        return this;
    }

    /** Writes the direction from the subject into the other body, at the deepest old point. False if there is none. */
    readDeepest(out: Vector): boolean {
        const { manifolds, manifold } = this, { distance: gap, normal } = manifolds.offsets!;
        const heap = this.memory.ammo.HEAPF32;
        let least = Infinity;
        for (let i = 0; i < manifolds.pointCount(manifold); i++) {
            const at = manifolds.pointAt(manifold, i);
            if (heap[at + gap] >= least) continue;
            least = heap[at + gap];
            scale(out, load(out, heap, at + normal), this.side === 0 ? -1 : 1);
        }
        return least < Infinity;
    }

    /** @param point - On the subject, which `normal` pushes. */
    add(point: Vector, normal: Vector, gap: number): void {
        const { manifolds, manifold, side, points } = this, offsets = manifolds.offsets!;
        const { ammo: { HEAPF32: heap }, layout } = this.memory, at = this.count++ * offsets.pointSize;
        points.fill(0, at, at + offsets.pointSize);
        addScaled(other, point, normal, -gap);
        for (let k = 0; k < 2; k++) {
            const position = k === side ? point : other;
            save(points, at + (k === 0 ? offsets.position : offsets.otherPosition), position);
            toBodySpace(local, heap, manifolds.bodyOf(manifold, k) + layout.transform, position);
            save(points, at + offsets.local + k * 4, local);
            if (k === side) points[at + offsets.impulse] = this.takeImpulseNear(local);
        }
        save(points, at + offsets.normal, scale(direction, normal, side === 0 ? 1 : -1));
        points[at + offsets.distance] = gap;
        points[at + offsets.distance + Member.Part] = OURS;
        points[at + offsets.distance + Member.Friction] = Math.min(this.combine(BodyMember.Friction), MAX_FRICTION);
        points[at + offsets.distance + Member.RollingFriction] = this.combine(BodyMember.RollingFriction);
        points[at + offsets.distance + Member.Restitution] = this.combine(BodyMember.Restitution);
    }

    /** Keeps Bullet's points whose place on the other body is above a plane. They displace points with larger gaps. */
    keepAbove(normal: Vector, offset: number): void {
        const { manifolds, manifold, bits } = this, { HEAPF32: heap, HEAP32: words } = this.memory.ammo;
        const { pointSize, position, otherPosition, distance: gap } = manifolds.offsets!;
        for (let i = 0; i < manifolds.pointCount(manifold); i++) {
            const from = manifolds.pointAt(manifold, i);
            load(other, heap, from + (this.side === 0 ? otherPosition : position));
            if (heap[from + gap + Member.Part] === OURS || dot(other, normal) <= offset) continue;
            const to = this.count < MAX_POINTS ? this.count++ * pointSize : this.farthestBeyond(heap[from + gap]);
            for (let k = 0; to >= 0 && k < pointSize; k++) bits[to + k] = words[from + k];
        }
    }

    close(): void {
        const { manifolds, manifold, bits, count } = this, words = this.memory.ammo.HEAP32;
        const first = manifolds.pointAt(manifold, 0), size = count * manifolds.offsets!.pointSize;
        for (let k = 0; k < size; k++) words[first + k] = bits[k];
        manifolds.setPointCount(manifold, count);
    }

    /** Sets the gap at which Bullet finds a point and drops it. That follows the manifold's bodies and its count. */
    keepPointsWithin(metres: number): void {
        this.memory.ammo.HEAPF32[this.manifold + this.manifolds.offsets!.bodies + 3] = metres;
    }

    /** Raises the rolling friction to at least `metres`. Bullet applies that of the first point that has any. */
    resistRolling(metres: number): void {
        const { manifolds, manifold } = this, heap = this.memory.ammo.HEAPF32;
        const at = manifolds.pointAt(manifold, 0) + manifolds.offsets!.distance + Member.RollingFriction;
        heap[at] = Math.max(heap[at], metres);
    }

    /** Surfaces combine by their products. */
    private combine(member: BodyMember): number {
        const { manifolds, manifold } = this, { ammo: { HEAPF32: heap }, layout } = this.memory;
        const at = layout.activation + member;
        return heap[manifolds.bodyOf(manifold, 0) + at] * heap[manifolds.bodyOf(manifold, 1) + at];
    }

    /** Where the new point with the largest gap starts, or -1 if that is no larger than `least`. */
    private farthestBeyond(least: number): number {
        const { points } = this, { pointSize, distance: gap } = this.manifolds.offsets!;
        let farthest = -1;
        for (let at = 0; at < points.length; at += pointSize) {
            if (points[at + gap] <= least) continue;
            least = points[at + gap];
            farthest = at;
        }
        return farthest;
    }

    private takeImpulseNear(place: Vector): number {
        const { manifolds, manifold } = this, { local: offset, impulse } = manifolds.offsets!;
        const heap = this.memory.ammo.HEAPF32;
        for (let i = 0; i < manifolds.pointCount(manifold); i++) {
            const at = manifolds.pointAt(manifold, i), taken = heap[at + impulse];
            load(direction, heap, at + offset + this.side * 4);
            if (taken === 0 || distance(direction, place) > SAME_POINT) continue;
            heap[at + impulse] = 0;
            return taken;
        }
        return 0;
    }
}
