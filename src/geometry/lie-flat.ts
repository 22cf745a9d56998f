import { rotate } from '../core/quaternion';
import type { Vector } from '../core/vector';
import { AXES, addScaled, clamp, copy, cross, dot, normalize, scale, vector } from '../core/vector';
import { facePlane } from './fit-shape';
import { ShapeKind, along, radiusAbout } from './shape';
import type { Solid } from './solid';

// Directions in the solid's own space.
const down = vector();
const faceNormal = vector();
const bestNormal = vector();
const fallbackAxis = vector();

let bestScore = 0;

/** Writes the rotation, as its axis times its angle, that lays a convex solid flat on a surface. */
export function turnToLieFlat(out: Vector, solid: Solid, surfaceNormal: Vector): Vector {
    scale(down, surfaceNormal, -1);
    rotate(down, solid.rotation, down, -1);
    const restingNormal = findRestingFace(solid);
    const angle = Math.acos(clamp(dot(restingNormal, down), -1, 1));

    // For a turn of exactly 0 or 180 degrees, any axis at right angles to `down` will do.
    cross(fallbackAxis, down, AXES[Math.abs(down.x) < 0.9 ? 0 : 1]);
    normalize(fallbackAxis);
    cross(out, restingNormal, down);
    normalize(out, fallbackAxis);
    scale(out, out, angle);
    return rotate(out, solid.rotation, out);
}

/** The normal of the face to lie on. It prefers faces near the centre, and then those that need little turning. */
function findRestingFace(solid: Solid): Vector {
    const { shape, half } = solid;
    copy(bestNormal, down);
    bestScore = -Infinity;

    if (shape.kind === ShapeKind.Hull) {
        for (let i = 0; i < shape.triangles.length; i += 3) {
            const height = facePlane(faceNormal, shape, i, solid.scale);
            considerFace(faceNormal, height);
        }
    } else if (shape.kind === ShapeKind.Box) {
        for (let axis = 0; axis < 3; axis++) considerEnd(axis, along(half, axis));
    } else if (shape.kind !== ShapeKind.Sphere) {
        if (shape.kind === ShapeKind.Cylinder) considerEnd(shape.axis, along(half, shape.axis));
        // The lowest line of the curved side.
        addScaled(faceNormal, down, AXES[shape.axis], -along(down, shape.axis));
        normalize(faceNormal, AXES[(shape.axis + 1) % 3]);
        considerFace(faceNormal, radiusAbout(half, shape.axis) + solid.rounding);
    }
    return bestNormal;
}

/** Considers the lower of the two flat faces across an axis. */
function considerEnd(axis: number, height: number): void {
    scale(faceNormal, AXES[axis], along(down, axis) < 0 ? -1 : 1);
    considerFace(faceNormal, height);
}

/** @param height - The distance from the solid's centre to the face. */
function considerFace(normal: Vector, height: number): void {
    const score = dot(normal, down) - 2 * Math.log(height);
    if (score <= bestScore) return;
    bestScore = score;
    copy(bestNormal, normal);
}
