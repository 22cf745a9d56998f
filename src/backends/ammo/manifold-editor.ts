import type { Vector } from '../../core/vector';
import { addScaled, distance, dot, load, save, scale, vector } from '../../core/vector';
import type { Manifolds, Offsets } from './manifolds';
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
const scratch = vector();

/** Gives a manifold new points, between Bullet's narrow phase and its solver. One of its two bodies is the subject. */
export class ManifoldEditor {
    /** The points that the manifold has in the heap. */
    oldCount = 0;
    private manifold = 0;
    private side = 0;
    private count = 0;
    private readonly offsets: Offsets;
    /** The new points, as floats and as the bits that are copied. */
    private readonly points: Float32Array;
    private readonly bits: Int32Array;

    /** @param manifolds - Must have been opened with at least one. */
    constructor(private readonly memory: Memory, private readonly manifolds: Manifolds) {
        this.offsets = manifolds.offsets!;
        this.points = new Float32Array(MAX_POINTS * this.offsets.pointSize);
        this.bits = new Int32Array(this.points.buffer);
    }

    open(manifold: number, side: number): this {
        this.manifold = manifold;
        this.side = side;
        this.oldCount = this.manifolds.pointCount(manifold);
        this.count = 0;
        return this;
    }

    /** Writes the direction from the subject into the other body, at the deepest old point. False if there is none. */
    readDeepest(out: Vector): boolean {
        if (this.oldCount === 0) return false;
        scale(out, load(out, this.manifolds.floats, this.findDeepest() + this.offsets.normal), this.side * 2 - 1);
        return true;
    }

    /** @param point - On the subject, which `normal` pushes. */
    add(point: Vector, normal: Vector, gap: number): void {
        const { manifolds, manifold, side, points, offsets } = this, heap = manifolds.floats, { layout } = this.memory;
        const at = this.count++ * offsets.pointSize, members = at + offsets.distance;
        if (at === 0) points.fill(0);
        addScaled(other, point, normal, -gap);
        for (let k = 0; k < 2; k++) {
            const position = k === side ? point : other;
            save(points, at + (k === 0 ? offsets.position : offsets.otherPosition), position);
            toBodySpace(local, heap, manifolds.bodyOf(manifold, k) + layout.transform, position);
            save(points, at + offsets.local + k * 4, local);
            if (k === side) points[at + offsets.impulse] = this.takeImpulseNear(local);
        }
        save(points, at + offsets.normal, scale(scratch, normal, side === 0 ? 1 : -1));
        points[members] = gap;
        points[members + Member.Part] = OURS;
        points[members + Member.Friction] = Math.min(this.combine(BodyMember.Friction), MAX_FRICTION);
        points[members + Member.RollingFriction] = this.combine(BodyMember.RollingFriction);
        points[members + Member.Restitution] = this.combine(BodyMember.Restitution);
    }

    /** Keeps Bullet's points whose place on the other body is above a plane. They displace points with larger gaps. */
    keepAbove(normal: Vector, offset: number): void {
        const { manifolds, bits } = this, { floats: heap, words } = manifolds;
        const { pointSize, position, otherPosition, distance: gap } = this.offsets;
        for (let i = 0; i < this.oldCount; i++) {
            const from = manifolds.pointAt(this.manifold, i);
            load(other, heap, from + (this.side === 0 ? otherPosition : position));
            if (heap[from + gap + Member.Part] === OURS || dot(other, normal) <= offset) continue;
            const to = this.count < MAX_POINTS ? this.count++ * pointSize : this.farthestBeyond(heap[from + gap]);
            for (let k = 0; to >= 0 && k < pointSize; k++) bits[to + k] = words[from + k];
        }
    }

    /** Replaces the old points. */
    close(): void {
        const { manifolds, manifold, bits } = this;
        manifolds.words.set(bits, manifolds.pointAt(manifold, 0));
        manifolds.setPointCount(manifold, this.oldCount = this.count);
    }

    /** Sets the gap at which Bullet finds a point and drops it. That follows the manifold's bodies and its count. */
    keepPointsWithin(metres: number): void {
        this.manifolds.floats[this.manifold + this.offsets.bodies + 3] = metres;
    }

    /**
     * Raises the rolling friction to at least `metres`. Bullet applies only that of the first point that has any, by
     * that point's load, so it goes to the deepest.
     */
    resistRolling(metres: number): void {
        const { manifolds, offsets } = this, heap = manifolds.floats, deepest = this.findDeepest();
        for (let i = 0; i < this.oldCount; i++) {
            const point = manifolds.pointAt(this.manifold, i), at = point + offsets.distance + Member.RollingFriction;
            heap[at] = point === deepest ? Math.max(heap[at], metres) : 0;
        }
    }

    /** The word of the old point with the least gap. */
    private findDeepest(): number {
        const { manifolds, offsets: { distance: gap } } = this, heap = manifolds.floats;
        let deepest = manifolds.pointAt(this.manifold, 0);
        for (let i = 1; i < this.oldCount; i++) {
            const point = manifolds.pointAt(this.manifold, i);
            if (heap[point + gap] < heap[deepest + gap]) deepest = point;
        }
        return deepest;
    }

    /** Surfaces combine by their products. */
    private combine(member: BodyMember): number {
        const { manifolds, manifold } = this, heap = manifolds.floats, at = this.memory.layout.activation + member;
        return heap[manifolds.bodyOf(manifold, 0) + at] * heap[manifolds.bodyOf(manifold, 1) + at];
    }

    /** Where the new point with the largest gap starts, or -1 if that is no larger than `least`. */
    private farthestBeyond(least: number): number {
        const { points } = this, { pointSize, distance: gap } = this.offsets;
        let farthest = -1;
        for (let at = 0; at < points.length; at += pointSize) {
            if (points[at + gap] <= least) continue;
            least = points[at + gap];
            farthest = at;
        }
        return farthest;
    }

    private takeImpulseNear(place: Vector): number {
        const { manifolds, offsets } = this, heap = manifolds.floats;
        for (let i = 0; i < this.oldCount; i++) {
            const at = manifolds.pointAt(this.manifold, i), impulse = heap[at + offsets.impulse];
            load(scratch, heap, at + offsets.local + this.side * 4);
            if (impulse === 0 || distance(scratch, place) > SAME_POINT) continue;
            heap[at + offsets.impulse] = 0;
            return impulse;
        }
        return 0;
    }
}
