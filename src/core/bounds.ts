import type { Vector } from './vector';
import { set, vector } from './vector';

/** An axis-aligned box that starts empty. */
export class Bounds {
    readonly min = vector(Infinity, Infinity, Infinity);
    readonly max = vector(-Infinity, -Infinity, -Infinity);

    clear(): this {
        set(this.min, Infinity, Infinity, Infinity);
        set(this.max, -Infinity, -Infinity, -Infinity);
        return this;
    }

    /** Grows to hold a sphere. */
    add(x: number, y: number, z: number, radius: number): this {
        const { min, max } = this;
        if (x - radius < min.x) min.x = x - radius;
        if (y - radius < min.y) min.y = y - radius;
        if (z - radius < min.z) min.z = z - radius;
        if (x + radius > max.x) max.x = x + radius;
        if (y + radius > max.y) max.y = y + radius;
        if (z + radius > max.z) max.z = z + radius;
        return this;
    }

    addSphere(center: Vector, radius = 0): this {
        return this.add(center.x, center.y, center.z, radius);
    }

    /** Grows to hold another box, unless that is empty. */
    addBounds({ min, max }: Bounds): this {
        return min.x > max.x ? this : this.addSphere(min).addSphere(max);
    }

    /** The height of its lowest corner along a unit vector. Infinity if it is empty. */
    lowestAlong({ x, y, z }: Vector): number {
        const { min, max } = this;
        if (min.x > max.x) return Infinity;
        return x * (x > 0 ? min : max).x + y * (y > 0 ? min : max).y + z * (z > 0 ? min : max).z;
    }

    intersects(other: Bounds): boolean {
        const { min, max } = this;
        return min.x <= other.max.x && max.x >= other.min.x &&
            min.y <= other.max.y && max.y >= other.min.y &&
            min.z <= other.max.z && max.z >= other.min.z;
    }

    getCenter<T extends Vector>(out: T): T {
        const { min, max } = this;
        return set(out, (min.x + max.x) / 2, (min.y + max.y) / 2, (min.z + max.z) / 2);
    }

    getHalfExtents<T extends Vector>(out: T): T {
        const { min, max } = this;
        return set(out, (max.x - min.x) / 2, (max.y - min.y) / 2, (max.z - min.z) / 2);
    }
}
