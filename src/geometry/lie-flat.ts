import { rotate } from '../core/quaternion';
import type { Vector } from '../core/vector';
import { AXES, addScaled, clamp, copy, cross, dot, normalize, scale, vector } from '../core/vector';
import { facePlane } from './fit-shape';
import { ShapeKind, along, radiusAbout } from './shape';
import type { Solid } from './solid';

const down = vector();
const face = vector();
const best = vector();

let bestScore = 0;

/**
 * Writes the turn (its axis times its angle) that lays a convex solid flat on a surface. Of the
 * faces that it could lie on, low ones are preferred, and then those that need the least turning.
 */
export function turnToLieFlat(out: Vector, solid: Solid, surfaceNormal: Vector): Vector {
    const { shape, half } = solid;
    rotate(down, solid.rotation, scale(down, surfaceNormal, -1), -1);
    copy(best, down);
    bestScore = -Infinity;

    if (shape.kind === ShapeKind.Hull) {
        for (let i = 0; i < shape.triangles.length; i += 3) offerFace(facePlane(face, shape, i, solid.scale));
    } else if (shape.kind === ShapeKind.Box) {
        for (let axis = 0; axis < 3; axis++) offerEnd(axis, along(half, axis));
    } else if (shape.kind !== ShapeKind.Sphere) {
        if (shape.kind === ShapeKind.Cylinder) offerEnd(shape.axis, along(half, shape.axis));
        normalize(addScaled(face, down, AXES[shape.axis], -along(down, shape.axis)), AXES[(shape.axis + 1) % 3]);
        offerFace(radiusAbout(half, shape.axis) + solid.rounding);
    }

    const angle = Math.acos(clamp(dot(best, down), -1, 1));
    // The fallback is for a turn of exactly 0 or 180 degrees, where any axis at right angles will do.
    normalize(cross(face, down, AXES[Math.abs(down.x) < 0.9 ? 0 : 1]));
    normalize(cross(out, best, down), face);
    return rotate(out, solid.rotation, scale(out, out, angle));
}

function offerEnd(axis: number, height: number): void {
    scale(face, AXES[axis], along(down, axis) < 0 ? -1 : 1);
    offerFace(height);
}

function offerFace(height: number): void {
    const score = dot(face, down) - 2 * Math.log(height);
    if (score <= bestScore) return;
    bestScore = score;
    copy(best, face);
}
