import type { Vector } from '../../core/vector';
import { addScaled, copy, dot, length, scale, vector } from '../../core/vector';
import { findFootprint } from '../../geometry/footprint';
import type { Solid } from '../../geometry/solid';
import type { BodyRays, RayTarget } from './body-rays';

/** Metres by which the points of flat ground may be off its plane. */
const FLAT = 5e-4;

const footprint = [vector(), vector(), vector(), vector()];
const down = vector();
const start = vector();
const path = vector();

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
        if (this.overlap > -reach) this.probe(rays, ground, solid, reach);
        return true;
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
            this.isFlat &&= Math.abs(depth - this.height) < FLAT;
            if (depth > range) continue;
            copy(this.points[this.count], point);
            this.gaps[this.count++] = (drop - depth) * dot(normal, down);
        }
    }
}
