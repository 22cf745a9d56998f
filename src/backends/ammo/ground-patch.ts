import type { Vector } from '../../core/vector';
import { addScaled, copy, cross, dot, length, normalize, scale, subtract, vector } from '../../core/vector';
import { findFootprint } from '../../geometry/footprint';
import type { Solid } from '../../geometry/solid';
import type { BodyRays, RayTarget } from './body-rays';

/** Metres by which the points of flat ground may be off its plane. */
const FLAT = 5e-4;
const LIFT_ROUNDS = 3;
/** A groove's walls have normals whose upward parts are in this range, and gaps of at most these metres. */
const STEEPEST_WALL = 0.1;
const FLATTEST_WALL = 0.97;
const WEDGED = 0.003;

const footprint = [vector(), vector(), vector(), vector()];
const down = vector();
const start = vector();
const path = vector();
const spoke = vector();
const wall = vector();
const axis = vector();
const downhill = vector();

/** Where a solid stands on a larger body, its ground, as rays find it. */
export class GroundPatch {
    /** The plane beneath the centre: its normal, the centre's height, and how far the solid reaches into it. */
    readonly normal = vector();
    height = 0;
    overlap = 0;
    /** A point whose coordinate along the normal is above this is off the plane. */
    ceiling = 0;
    /** Whether the plane is beneath the whole footprint. */
    isFlat = false;

    /** The points of the footprint that have ground beneath them. */
    count = 0;
    readonly points = footprint.map(() => vector());
    readonly normals = footprint.map(() => vector());
    readonly gaps = new Float64Array(footprint.length);

    /**
     * Returns whether there is ground within `range` of the centre, in a direction.
     * @param reach - A solid that is farther than this from the ground gets no points.
     */
    find(rays: BodyRays, ground: RayTarget, solid: Solid, direction: Vector, range: number, reach: number): boolean {
        const { normal } = this;
        const fraction = rays.cast(ground, solid.position, scale(path, direction, range / length(direction)), normal);
        if (fraction > 1) return false;
        this.height = -dot(path, normal) * fraction;
        this.overlap = solid.extent(scale(down, normal, -1)) - this.height;
        this.ceiling = dot(solid.position, normal) - this.height + FLAT;
        this.isFlat = true;
        this.count = 0;
        if (this.overlap <= -reach) return true;
        if (rays.isFlatWithin(ground, solid.position, range)) this.standOnPlane(solid);
        else this.probe(rays, ground, solid, reach);
        return true;
    }

    private get leastGap(): number {
        let least = Infinity;
        for (let i = 0; i < this.count; i++) least = Math.min(least, this.gaps[i]);
        return least;
    }

    private standOnPlane(solid: Solid): void {
        const { points, normal } = this, level = dot(solid.position, normal) - this.height;
        this.count = findFootprint(points, solid, down);
        for (let i = 0; i < this.count; i++) this.gaps[i] = dot(points[i], copy(this.normals[i], normal)) - level;
    }

    /** Each ray starts level with the centre, which is known to be clear of the ground. */
    private probe(rays: BodyRays, ground: RayTarget, solid: Solid, reach: number): void {
        const size = findFootprint(footprint, solid, down), range = this.height + reach;
        scale(path, down, range);
        for (let i = 0; i < size; i++) {
            const point = footprint[i], normal = this.normals[this.count];
            const drop = dot(point, down) - dot(solid.position, down);
            // A point that is well clear of the plane is taken to be over it.
            let depth = this.height;
            if (depth - drop > reach) copy(normal, this.normal);
            else depth = rays.cast(ground, addScaled(start, point, down, -drop), path, normal) * range;
            let gap = depth > range ? Infinity : (drop - depth) * dot(normal, down);
            if (Math.abs(depth - this.height) >= FLAT) {
                this.isFlat = false;
                // In a groove, that ray may have started behind the other wall. One from the centre cannot.
                const stretch = 1 + reach / length(subtract(spoke, point, solid.position));
                const fraction = rays.cast(ground, solid.position, scale(spoke, spoke, stretch), wall);
                if (fraction <= 1) gap = dot(spoke, copy(normal, wall)) * (1 / stretch - fraction);
            }
            if (gap === Infinity) continue;
            copy(this.points[this.count], point);
            this.gaps[this.count++] = gap;
        }
    }

    /**
     * Call after `find`. If the solid lies in a groove, this gives it two points on each wall instead, as if it were a
     * prism, and returns true. Its own would be more than a manifold holds, and it would rattle on any four of them.
     */
    wedge(rays: BodyRays, ground: RayTarget, solid: Solid, up: Vector, range: number, reach: number): boolean {
        const { normal } = this, gap = this.leastGap;
        if (gap > WEDGED || !isWall(normal, up)) return false;
        cross(downhill, normal, cross(axis, normal, up));
        if (!opposite.find(rays, ground, solid, downhill, range, reach)) return false;
        if (opposite.leastGap > WEDGED || !isWall(opposite.normal, up)) return false;
        normalize(cross(axis, normal, opposite.normal));
        const span = (solid.extent(axis) - solid.rounding) / 2;
        for (let i = 0; i < 4; i++) {
            const side = i < 2 ? this : opposite, point = this.points[i];
            this.gaps[i] = i < 2 ? gap : opposite.leastGap;
            addScaled(point, solid.position, copy(this.normals[i], side.normal), this.gaps[i] - side.height);
            addScaled(point, point, axis, i & 1 ? span : -span);
        }
        this.count = 4;
        this.isFlat = false;
        return true;
    }

    /** Adds to `out` until that move leaves no point deeper than `overlap`. The walls of a groove take turns. */
    findLift(out: Vector, overlap: number): void {
        for (let i = 0; i < this.count * (this.isFlat ? 1 : LIFT_ROUNDS); i++) {
            const normal = this.normals[i % this.count], depth = -this.gaps[i % this.count] - dot(out, normal);
            if (depth > overlap) addScaled(out, out, normal, depth - overlap);
        }
    }
}

const opposite = new GroundPatch();

function isWall(normal: Vector, up: Vector): boolean {
    return dot(normal, up) > STEEPEST_WALL && dot(normal, up) < FLATTEST_WALL;
}
