// The points by which a convex solid stands on a plane.
import { rotate } from '../core/quaternion';
import type { Vector } from '../core/vector';
import { AXES, addScaled, cross, load, multiply, normalize, scale, vector } from '../core/vector';
import { ShapeKind, along, radiusAbout } from './shape';
import type { Solid } from './solid';

const down = vector();
const radial = vector();
const tangent = vector();
const corner = vector();

/**
 * Writes up to four points of a solid's surface, and returns how many. They include the one that lies farthest along
 * the unit `direction`. Seen along it they surround the centre, so a plane that stops them stops the centre too.
 */
export function findFootprint(out: Vector[], solid: Solid, direction: Vector): number {
    const { shape: { kind }, position, rotation, rounding } = solid;
    rotate(down, rotation, direction, -1);
    if (kind === ShapeKind.Box) findBoxFace(out, solid);
    else if (kind === ShapeKind.Hull) findHullFace(out, solid);
    else findRims(out, solid);

    const count = kind === ShapeKind.Sphere ? 1 : kind === ShapeKind.Capsule ? 2 : 4;
    for (let i = 0; i < count; i++) {
        addScaled(out[i], position, rotate(out[i], rotation, addScaled(out[i], out[i], down, rounding)), 1);
    }
    return count;
}

/** The corners of the face beneath the centre. */
function findBoxFace(out: Vector[], { half }: Solid): void {
    const x = Math.abs(down.x) / half.x, y = Math.abs(down.y) / half.y, z = Math.abs(down.z) / half.z;
    const axis = x > y && x > z ? 0 : y > z ? 1 : 2;
    for (let i = 0; i < 4; i++) {
        scale(corner, AXES[axis], along(down, axis) < 0 ? -1 : 1);
        addScaled(corner, corner, AXES[(axis + 1) % 3], i & 1 ? -1 : 1);
        multiply(out[i], addScaled(corner, corner, AXES[(axis + 2) % 3], i & 2 ? -1 : 1), half);
    }
}

/** The lowest point of each end, and two more around the lower end. */
function findRims(out: Vector[], { shape: { axis }, half }: Solid): void {
    const lengthwise = along(down, axis), radius = radiusAbout(half, axis);
    normalize(addScaled(radial, down, AXES[axis], -lengthwise), AXES[(axis + 1) % 3]);
    cross(tangent, radial, AXES[axis]);
    for (let i = 0; i < 4; i++) {
        scale(corner, AXES[axis], along(half, axis) * (lengthwise < 0 ? -1 : 1) * (i === 1 ? -1 : 1));
        addScaled(out[i], corner, radial, i < 2 ? radius : -radius / 2);
        if (i >= 2) addScaled(out[i], out[i], tangent, (i - 2.5) * Math.sqrt(3) * radius);
    }
}

/** The corners of the triangle beneath the centre, and the lowest of the other points. */
function findHullFace(out: Vector[], { shape: { points, triangles }, scale: size }: Solid): void {
    const face = findTriangleAlong(points, triangles, down.x / size.x, down.y / size.y, down.z / size.z);
    const a = triangles[face], b = triangles[face + 1], c = triangles[face + 2];
    const x = down.x * size.x, y = down.y * size.y, z = down.z * size.z;
    let fourth = 0;
    for (let i = 0, lowest = -Infinity; i * 3 < points.length; i++) {
        const depth = points[i * 3] * x + points[i * 3 + 1] * y + points[i * 3 + 2] * z;
        if (depth <= lowest || i === a || i === b || i === c) continue;
        lowest = depth;
        fourth = i;
    }
    load(out[3], points, fourth * 3);
    for (let i = 0; i < 3; i++) load(out[i], points, triangles[face + i] * 3);
    for (let i = 0; i < 4; i++) multiply(out[i], out[i], size);
}

/** Where in `triangles` the one starts through which a ray from the centre leaves. It is inside all three edges. */
function findTriangleAlong(points: Float32Array, triangles: Uint32Array, x: number, y: number, z: number): number {
    let best = 0, bestMargin = -Infinity;
    for (let at = 0; at < triangles.length && bestMargin <= 0; at += 3) {
        let margin = Infinity;
        for (let k = 0; k < 3 && margin > bestMargin; k++) {
            const a = triangles[at + k] * 3, b = triangles[at + (k + 1) % 3] * 3;
            margin = Math.min(margin,
                x * (points[a + 1] * points[b + 2] - points[a + 2] * points[b + 1]) +
                y * (points[a + 2] * points[b] - points[a] * points[b + 2]) +
                z * (points[a] * points[b + 1] - points[a + 1] * points[b]));
        }
        if (margin <= bestMargin) continue;
        best = at;
        bestMargin = margin;
    }
    return best;
}
