import type { Vector } from '../core/vector';
import { ONE, ZERO, length, set, vector } from '../core/vector';

export const enum ShapeKind { Box, Sphere, Capsule, Cylinder, Hull, Mesh }

/** A collision shape at scale 1, about its own centre. Immutable, so that pools and bodies share it. */
export interface Shape {
    readonly kind: ShapeKind;
    /** The axis of a capsule or a cylinder: 0, 1 or 2. */
    readonly axis: number;
    /** Where the shape's centre, which is the centre of mass, lies in the mesh's space. */
    readonly center: Vector;
    /** The half extents of the smallest box about the centre that contains the shape. */
    readonly halfExtents: Vector;
    /** The points and faces of a hull or a mesh; empty for the other kinds. */
    readonly points: Float32Array;
    readonly triangles: Uint32Array;
    /** For a hull: its volume, and the radii of its inscribed and its bounding sphere, both about the centre. */
    readonly volume: number;
    readonly innerRadius: number;
    readonly outerRadius: number;
}

const NO_POINTS = new Float32Array(0);
const NO_TRIANGLES = new Uint32Array(0);
/** Metres. A thinner body would have no inertia about some axis, and Bullet would lose it. */
export const MIN_HALF_EXTENT = 1e-3;

const size = vector();

export function primitiveShape(kind: ShapeKind, halfExtents: Vector, axis = 1, center: Vector = ZERO): Shape {
    return {
        kind, axis, center, halfExtents, points: NO_POINTS, triangles: NO_TRIANGLES,
        volume: 0, innerRadius: 0, outerRadius: 0
    };
}

/** At a scale, the box with those half extents. */
export const UNIT_BOX = primitiveShape(ShapeKind.Box, ONE);

/** The component of a vector on axis 0, 1 or 2. */
export function along(v: Vector, axis: number): number {
    return axis === 0 ? v.x : axis === 1 ? v.y : v.z;
}

/** The radius of a capsule or a cylinder with these half extents. */
export function radiusAbout(half: Vector, axis: number): number {
    return Math.max(along(half, (axis + 1) % 3), along(half, (axis + 2) % 3));
}

/** The half extents of a shape at a scale. Round shapes stay round: their radius is the largest that applies. */
export function scaledHalfExtents(out: Vector, shape: Shape, scale: Vector): Vector {
    const { kind, axis, halfExtents } = shape;
    set(out,
        Math.max(Math.abs(halfExtents.x * scale.x), MIN_HALF_EXTENT),
        Math.max(Math.abs(halfExtents.y * scale.y), MIN_HALF_EXTENT),
        Math.max(Math.abs(halfExtents.z * scale.z), MIN_HALF_EXTENT));
    if (kind === ShapeKind.Sphere) {
        const radius = Math.max(out.x, out.y, out.z);
        set(out, radius, radius, radius);
    } else if (kind === ShapeKind.Capsule || kind === ShapeKind.Cylinder) {
        const radius = radiusAbout(out, axis);
        const height = Math.max(along(out, axis), kind === ShapeKind.Capsule ? radius : 0);
        set(out, axis === 0 ? height : radius, axis === 1 ? height : radius, axis === 2 ? height : radius);
    }
    return out;
}

/** The radius of a sphere about the centre that contains the scaled shape. */
export function outerRadius(shape: Shape, scale: Vector): number {
    scaledHalfExtents(size, shape, scale);
    switch (shape.kind) {
        case ShapeKind.Box: return length(size);
        case ShapeKind.Sphere:
        case ShapeKind.Capsule: return along(size, shape.axis);
        case ShapeKind.Cylinder: return Math.hypot(along(size, shape.axis), radiusAbout(size, shape.axis));
        default: return Math.min(length(size), shape.outerRadius * largestFactor(scale));
    }
}

/** The radius of a sphere about the centre that fits inside the scaled shape. */
export function innerRadius(shape: Shape, scale: Vector): number {
    if (shape.kind === ShapeKind.Hull) {
        return shape.innerRadius * Math.min(Math.abs(scale.x), Math.abs(scale.y), Math.abs(scale.z));
    }
    scaledHalfExtents(size, shape, scale);
    return Math.min(size.x, size.y, size.z);
}

export function largestFactor(scale: Vector): number {
    return Math.max(Math.abs(scale.x), Math.abs(scale.y), Math.abs(scale.z));
}

/** Cubic metres. A triangle mesh, which never simulates, counts as its box. */
export function volumeOf(shape: Shape, scale: Vector): number {
    const { x, y, z } = scaledHalfExtents(size, shape, scale);
    switch (shape.kind) {
        case ShapeKind.Hull: return shape.volume * Math.abs(scale.x * scale.y * scale.z);
        case ShapeKind.Sphere: return 4 / 3 * Math.PI * x * y * z;
        case ShapeKind.Cylinder: return 2 * Math.PI * x * y * z;
        case ShapeKind.Capsule: return 2 * Math.PI * (x * y * z - radiusAbout(size, shape.axis) ** 3 / 3);
        default: return 8 * x * y * z;
    }
}

/** Moments of inertia about the shape's axes. Capsules and hulls count as their boxes, as in Bullet. */
export function inertiaOf(out: Vector, shape: Shape, scale: Vector, mass: number): Vector {
    const { x, y, z } = scaledHalfExtents(size, shape, scale);
    // The mean of a coordinate's square is its half extent squared, over 3 for a slab, 4 for a disc, 5 for a ball.
    const across = shape.kind === ShapeKind.Sphere ? 5 : shape.kind === ShapeKind.Cylinder ? 4 : 3;
    const lengthwise = shape.kind === ShapeKind.Sphere ? 5 : 3;
    const xx = x * x / (shape.axis === 0 ? lengthwise : across);
    const yy = y * y / (shape.axis === 1 ? lengthwise : across);
    const zz = z * z / (shape.axis === 2 ? lengthwise : across);
    return set(out, mass * (yy + zz), mass * (xx + zz), mass * (xx + yy));
}
