import type { Vector } from '../core/vector';
import { ZERO, addScaled, copy, cross, dot, subtract, vector } from '../core/vector';

const ab = vector();
const ac = vector();
const normal = vector();
const side = vector();
const candidate = vector();

/** Up to four points, and the point of their hull that is nearest the origin: the state of a GJK search. */
export class Simplex {
    size = 0;
    readonly nearest = vector();
    private readonly points = [vector(), vector(), vector(), vector()];
    private leastDistance2 = 0;
    /** A bit for each point that `nearest` depends on. */
    private neededPoints = 0;

    /**
     * Adds a point that is nearer the origin than the hull so far, and drops the points that no
     * longer matter. Returns false if the hull now contains the origin.
     */
    add(point: Vector): boolean {
        const last = this.size++;
        copy(this.points[last], point);
        if (last === 3 && this.containsOrigin()) return false;

        // The new nearest point depends on the new point, so only features that include it are tried.
        this.leastDistance2 = Infinity;
        this.consider(point, 1 << last);
        for (let i = 0; i < last; i++) {
            this.tryEdge(last, i);
            for (let j = 0; j < i; j++) this.tryFace(last, i, j);
        }
        this.size = 0;
        for (let i = 0; i <= last; i++) {
            if (this.neededPoints >> i & 1) copy(this.points[this.size++], this.points[i]);
        }
        return true;
    }

    private consider(point: Vector, neededPoints: number): void {
        const distance2 = dot(point, point);
        if (distance2 >= this.leastDistance2) return;
        this.leastDistance2 = distance2;
        this.neededPoints = neededPoints;
        copy(this.nearest, point);
    }

    private tryEdge(i: number, j: number): void {
        const a = this.points[i];
        subtract(ab, this.points[j], a);
        const t = -dot(a, ab) / dot(ab, ab);
        if (t > 0 && t < 1) {
            addScaled(candidate, a, ab, t);
            this.consider(candidate, 1 << i | 1 << j);
        }
    }

    private tryFace(i: number, j: number, k: number): void {
        const a = this.points[i];
        subtract(ab, this.points[j], a);
        subtract(ac, this.points[k], a);
        cross(normal, ab, ac);
        const area2 = dot(normal, normal);
        const u = dot(cross(side, ac, a), normal) / area2;
        const v = dot(cross(side, a, ab), normal) / area2;
        if (u > 0 && v > 0 && u + v < 1) {
            addScaled(candidate, ZERO, normal, dot(a, normal) / area2);
            this.consider(candidate, 1 << i | 1 << j | 1 << k);
        }
    }

    private containsOrigin(): boolean {
        const [a, b, c, d] = this.points;
        cross(ab, a, b);
        cross(ac, c, d);
        // The origin's barycentric coordinates, but for a common factor.
        const wa = dot(b, ac), wb = -dot(a, ac), wc = dot(d, ab), wd = -dot(c, ab);
        const volume = wa + wb + wc + wd;
        const isFlat = Math.abs(volume) <= 1e-12 * Math.sqrt(dot(ab, ab) * dot(d, d) + dot(ac, ac) * dot(a, a));
        return !isFlat && wa * volume >= 0 && wb * volume >= 0 && wc * volume >= 0 && wd * volume >= 0;
    }
}
