// The statics of one cut through a structure: whether the patches in the cut can hold up all that lies beyond it.
import { rotate } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { AXES, cross, dot, multiply, normalize, scale, subtract, vector } from '../../core/vector';
import type { Patch } from '../fracture/bonds';
import type { Vec } from '../fracture/vec';
import type { Structure } from './structure';

/** A material bears this many times as much pressure as tension. */
const CRUSHING_FACTOR = 10;
/** Half the width of an even strip, in units of its radius of gyration. Weight within that needs no tension. */
const KERN = Math.sqrt(3);

/** Takes a structure's baked space to one that all the structures of a graph share, whose z axis is up. */
export class LoadSpace {
    /** Where the baked origin is, and the gradients of the three coordinates. */
    private readonly origin: Vec;
    private readonly axes: Vector[];
    private readonly inverseScale: Vector;
    private readonly volumeFactor: number;

    /** @param center - A point nearby in the world. Sums of squares about a distant one would lose their digits. */
    constructor({ transform }: Structure, gravity: Vector, center: Vector) {
        const { position, rotation, scale: size, volumeFactor } = transform;
        const up = upOf(gravity), across = cross(vector(), up, AXES[Math.abs(up.x) < 0.9 ? 0 : 2]);
        const offset = subtract(vector(), position, center);
        normalize(across);
        const inWorld = [across, cross(vector(), up, across), up];
        this.origin = inWorld.map(axis => dot(axis, offset)) as Vec;
        this.axes = inWorld.map(axis => multiply(vector(), rotate(vector(), rotation, axis, -1), size));
        this.inverseScale = vector(1 / size.x, 1 / size.y, 1 / size.z);
        this.volumeFactor = volumeFactor;
    }

    coordinate(axis: number, x: number, y: number, z: number): number {
        const gradient = this.axes[axis];
        return this.origin[axis] + gradient.x * x + gradient.y * y + gradient.z * z;
    }

    covariance(i: number, j: number, spread: readonly number[]): number {
        const a = this.axes[i], b = this.axes[j];
        return spread[0] * a.x * b.x + spread[1] * a.y * b.y + spread[2] * a.z * b.z +
            spread[3] * (a.x * b.y + a.y * b.x) + spread[4] * (a.y * b.z + a.z * b.y) +
            spread[5] * (a.z * b.x + a.x * b.z);
    }

    /** A patch's square metres. */
    areaOf({ area, normal }: Patch): number {
        const { inverseScale } = this;
        const x = normal[0] * inverseScale.x, y = normal[1] * inverseScale.y, z = normal[2] * inverseScale.z;
        return area * this.volumeFactor * Math.sqrt(x * x + y * y + z * z);
    }

    /** The square metres of its shadow on the ground: negative if its normal points down. */
    shadowOf({ area, normal }: Patch): number {
        const { x, y, z } = this.inverseScale, up = this.axes[2];
        const rise = normal[0] * x * x * up.x + normal[1] * y * y * up.y + normal[2] * z * z * up.z;
        return area * this.volumeFactor * rise;
    }
}

/** The y axis, if there is no gravity. */
export function upOf(gravity: Vector): Vector {
    const up = scale(vector(), gravity, -1);
    normalize(up);
    return up;
}

/** Newtons, and their first moments about the two level axes. */
export interface Weight {
    weight: number;
    weightX: number;
    weightY: number;
}

/** Patches that hold something, as sums that can be added and taken away. */
export class Section {
    area = 0;
    /** The area weighted by its grip, and the newtons that this holds in tension. */
    private gripping = 0;
    private tension = 0;
    /** The area on which the thing rests, as seen from above, and the newtons that this bears by pressure. */
    private bearing = 0;
    private pressure = 0;
    /** The same for what is on the other side of the patches. */
    private reverseBearing = 0;
    private reversePressure = 0;
    /** The first and the second moments of the area. */
    private x = 0;
    private y = 0;
    private z = 0;
    private xx = 0;
    private xy = 0;
    private yy = 0;
    private zz = 0;

    /**
     * @param side - 1 if the patch's normal points into the thing that is held, and -1 if out of it.
     * @param strength - In pascals.
     * @param grip - The share of that which the patch has in tension.
     */
    addPatch(space: LoadSpace, patch: Patch, side: number, strength: number, grip: number): this {
        const { center, spread } = patch, area = space.areaOf(patch);
        const shadow = space.shadowOf(patch) * side, bearing = Math.max(shadow, 0), reverse = Math.max(-shadow, 0);
        const x = space.coordinate(0, center[0], center[1], center[2]);
        const y = space.coordinate(1, center[0], center[1], center[2]);
        const z = space.coordinate(2, center[0], center[1], center[2]);
        this.area += area;
        this.gripping += area * grip;
        this.tension += area * strength * grip;
        this.bearing += bearing;
        this.pressure += bearing * strength * CRUSHING_FACTOR;
        this.reverseBearing += reverse;
        this.reversePressure += reverse * strength * CRUSHING_FACTOR;
        this.x += area * x;
        this.y += area * y;
        this.z += area * z;
        this.xx += area * (x * x + space.covariance(0, 0, spread));
        this.xy += area * (x * y + space.covariance(0, 1, spread));
        this.yy += area * (y * y + space.covariance(1, 1, spread));
        this.zz += area * (z * z + space.covariance(2, 2, spread));
        return this;
    }

    /** @param isReversed - Whether to take the other from its reverse side. A sum has no reverse side. */
    add(other: Section, sign: number, isReversed = false): this {
        this.area += other.area * sign;
        this.gripping += other.gripping * sign;
        this.tension += other.tension * sign;
        this.bearing += (isReversed ? other.reverseBearing : other.bearing) * sign;
        this.pressure += (isReversed ? other.reversePressure : other.pressure) * sign;
        this.x += other.x * sign;
        this.y += other.y * sign;
        this.z += other.z * sign;
        this.xx += other.xx * sign;
        this.xy += other.xy * sign;
        this.yy += other.yy * sign;
        this.zz += other.zz * sign;
        return this;
    }

    /** The square metres through which weight passes. A mere touch passes little of it, unless it is from below. */
    carryingArea(isReversed: boolean): number {
        return Math.min(this.gripping + (isReversed ? this.reverseBearing : this.bearing), this.area);
    }

    /** The newtons that it can carry. */
    capacity(isReversed: boolean): number {
        return this.tension + (isReversed ? this.reversePressure : this.pressure);
    }

    /** The same, whichever way. */
    get greatestCapacity(): number {
        return Math.max(this.capacity(false), this.capacity(true));
    }

    /** Whether the thing mostly rests on it. */
    get isBeneath(): boolean {
        return this.bearing > this.area / 2;
    }

    get center(): Vector {
        return vector(this.x / this.area, this.y / this.area, this.z / this.area);
    }

    /**
     * The share of its strength that a weight takes: to be carried, and to be kept from tipping. It fails above 1.
     * @param kernShare - How much of its width the weight may be off centre before that needs tension.
     */
    loadUnder({ weight, weightX, weightY }: Weight, kernShare = 1): number {
        if (weight === 0) return 0;
        const { area, tension } = this, offset = this.offsetOf(weightX / weight, weightY / weight);
        const overhang = Math.max(offset - KERN * kernShare * Math.min(2 * this.bearing / area, 1), 0);
        return weight * (overhang / tension + 1 / (tension + this.pressure));
    }

    /** How many times as much of its strength a force takes at some place as at its middle, were it to rest on it. */
    leverageAt({ x, y }: Vector): number {
        return 1 + Math.max(this.offsetOf(x, y) - KERN, 0) * CRUSHING_FACTOR;
    }

    /** How far a vertical line is off centre, in radii of gyration. */
    private offsetOf(lineX: number, lineY: number): number {
        const { area } = this, x = this.x / area, y = this.y / area, z = this.z / area, dx = lineX - x, dy = lineY - y;
        // A section's height gives it leverage against tipping in any direction, and its width only in its own.
        const height = Math.max(this.zz / area - z * z, area * 1e-9);
        const xx = this.xx / area - x * x + height, yy = this.yy / area - y * y + height, xy = this.xy / area - x * y;
        return Math.sqrt((dx * dx * yy - 2 * dx * dy * xy + dy * dy * xx) / (xx * yy - xy * xy));
    }
}
