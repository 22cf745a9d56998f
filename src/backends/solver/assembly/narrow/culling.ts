import { Body } from '../data/body';
import {
    ZERO, absolute, add, allX, allY, allZ, div, everyX, everyY, everyZ, greater, greatestOf, lanesBelow, lesser, most,
    mulAdd, negate, root, splat, sub, wOf, xOf
} from '../math/simd';
import { cross, dot, flipIf } from '../math/vector';
import { WIDE_BYTES, Wide } from '../math/wide';
import { encounter, heightOfBOver, shapeB } from './encounter';
import { meshView } from './mesh-view';

/** Cheap proofs that the body in `shapeB` cannot reach a triangle in the step. */
@unmanaged
class Culling {
    /** The mesh's own direction that is nearest to up. */
    up: v128;
    /** Along that: the body's lowest point, and how far the body can get toward the mesh. */
    private bottom: f32;
    reachDown: f32;
    /** What `staysBeside` has found the gap to be, at least. */
    gap: f32;
    private radius: f32;
    /** How far the body's own turn may take a point of it, and the least gap that needs no contact. */
    private arc: f32;
    private range: f32;

    set(body: Body): void {
        this.up = meshView.up;
        this.bottom = heightOfBOver(ZERO, this.up);
        this.radius = body.radius;
        this.arc = wOf(body.nextMotion);
        this.range = encounter.swing - this.arc;
        // No turn takes a point out of the body's sphere.
        this.reachDown = encounter.reachAlong(this.up) - most(this.arc - (body.radius + this.bottom), 0);
    }

    /** How far the body is above a triangle's highest corner. @inline */
    clearanceOver(a: v128, b: v128, c: v128): f32 {
        return this.bottom - most(most(dot(a, this.up), dot(b, this.up)), dot(c, this.up));
    }

    /** Whether the body's box stays outside one of a triangle's edges, or off its plane: four tests at once. */
    staysBeside(a: v128, b: v128, c: v128, front: v128): bool {
        const normal = flipIf(front, dot(a, front) > 0);
        outward.gather(cross(sub(b, a), front), cross(sub(c, b), front), cross(sub(a, c), front), normal);
        outward.setScaled(outward, div(splat(1), root(outward.dot(outward))));
        const distances = negate(outward.dotWith(everyX(a, b, c, a), everyY(a, b, c, a), everyZ(a, b, c, a)));
        const closing = greater(negate(outward.along(encounter.motion)), ZERO);

        const half = shapeB.half;
        let extents = mulAdd(splat(shapeB.rounding), absolute(outward.along(shapeB.axisX)), allX(half));
        extents = mulAdd(extents, absolute(outward.along(shapeB.axisY)), allY(half));
        extents = mulAdd(extents, absolute(outward.along(shapeB.axisZ)), allZ(half));
        const gaps = sub(distances, lesser(add(extents, splat(this.arc)), splat(this.radius)));
        this.gap = xOf(greatestOf(gaps));
        return lanesBelow(add(closing, splat(this.range)), gaps) !== 0;
    }
}

const outward = changetype<Wide>(memory.data(WIDE_BYTES, 16));
export const culling = changetype<Culling>(memory.data(48, 16));
