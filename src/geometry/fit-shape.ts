import { Bounds } from '../core/bounds';
import type { Vector } from '../core/vector';
import {
    ONE, addScaled, cross, dot, length, load, normalize, save, set, subtract, toArray, vector
} from '../core/vector';
import { convexHull, measureHull } from './convex-hull';
import type { GeometryPart } from './geometry-part';
import type { Shape } from './shape';
import { ShapeKind, along, primitiveShape, radiusAbout, scaledHalfExtents, volumeOf } from './shape';

export interface TriangleSoup {
    readonly positions: Float32Array;
    readonly indices: Uint32Array;
}

/** Several meshes as one. */
export function joinSoups(parts: readonly GeometryPart[]): TriangleSoup {
    const positions = new Float32Array(parts.reduce((sum, part) => sum + part.positions.length, 0));
    const indices = new Uint32Array(parts.reduce((sum, part) => sum + part.indices!.length, 0));
    let firstVertex = 0, corner = 0;
    for (const part of parts) {
        positions.set(part.positions, firstVertex * 3);
        for (let i = 0; i < part.indices!.length; i++) indices[corner++] = firstVertex + part.indices![i];
        firstVertex += part.positions.length / 3;
    }
    return { positions, indices };
}

interface FitOptions {
    /** Null picks a primitive if the mesh is one, and a hull otherwise. */
    readonly kind: ShapeKind | null;
    /** Null picks the axis that suits the mesh. */
    readonly axis: number | null;
    readonly offset: Vector;
    readonly maxHullPoints: number;
}

/** By `ShapeKind`: how much of a primitive a mesh must fill to count as one. Facets cost a round mesh some volume. */
const MIN_FILL = [0.98, 0.9, 0.9, 0.95];

export function fitShape(soup: TriangleSoup, options: FitOptions): Shape {
    const shape = fitKind(soup, options);
    return { ...shape, center: addScaled(vector(), shape.center, options.offset, 1) };
}

function fitKind(soup: TriangleSoup, { kind, axis, maxHullPoints }: FitOptions): Shape {
    const bounds = new Bounds();
    const point = vector();
    for (let i = 0; i < soup.positions.length; i += 3) bounds.addSphere(load(point, soup.positions, i));

    if (kind === ShapeKind.Mesh) return shapeFromPoints(kind, soup.positions, soup.indices, bounds.getCenter(vector()));
    if (kind === ShapeKind.Hull) return fitHull(soup.positions, maxHullPoints);
    if (kind !== null) return fitPrimitive(kind, bounds, axis);

    const detailed = fitHull(soup.positions, 256);
    const primitives = [ShapeKind.Box, ShapeKind.Sphere, ShapeKind.Capsule, ShapeKind.Cylinder];
    const match = primitives.map(each => fitPrimitive(each, bounds, axis)).find(each => resembles(detailed, each));
    return match ?? fitHull(soup.positions, maxHullPoints);
}

function fitPrimitive(kind: ShapeKind, bounds: Bounds, axis: number | null): Shape {
    const half = bounds.getHalfExtents(vector());
    // A capsule suits the longest axis, and a cylinder the one about which the box is most nearly square.
    const misfit = (candidate: number): number => (kind === ShapeKind.Capsule
        ? -along(half, candidate)
        : Math.abs(along(half, (candidate + 1) % 3) - along(half, (candidate + 2) % 3)));
    // Y wins a near tie.
    const best = [1, 0, 2].reduce((a, b) => (misfit(b) < misfit(a) - 0.01 * length(half) ? b : a));
    return primitiveShape(kind, half, axis ?? best, bounds.getCenter(vector()));
}

function fitHull(positions: Float32Array, maxPoints: number): Shape {
    const hull = convexHull(positions, maxPoints);
    const center = vector();
    const volume = measureHull(hull, center);
    const corners = hull.points.flatMap(toArray);
    return hullShape(corners, Uint32Array.from(hull.triangles), center, volume);
}

/** @param volume - Decides the mass. For a concave fragment it is less than the volume of the hull. */
export function hullShape(corners: ArrayLike<number>, triangles: Uint32Array, center: Vector, volume: number): Shape {
    const shape = shapeFromPoints(ShapeKind.Hull, corners, triangles, center);
    let innerRadius = Infinity;
    const normal = vector();
    for (let i = 0; i < triangles.length; i += 3) {
        innerRadius = Math.min(innerRadius, facePlane(normal, shape, i, ONE));
    }
    return { ...shape, volume, innerRadius: Math.max(innerRadius, shape.outerRadius * 1e-4) };
}

function shapeFromPoints(kind: ShapeKind, positions: ArrayLike<number>, triangles: Uint32Array, center: Vector): Shape {
    const points = new Float32Array(positions.length);
    const half = vector(), point = vector();
    let outerRadius = 0;
    for (let i = 0; i < points.length; i += 3) {
        load(point, positions, i);
        const { x, y, z } = subtract(point, point, center);
        save(points, i, point);
        set(half, Math.max(half.x, Math.abs(x)), Math.max(half.y, Math.abs(y)), Math.max(half.z, Math.abs(z)));
        outerRadius = Math.max(outerRadius, length(point));
    }
    return { ...primitiveShape(kind, half, 1, center), points, triangles, outerRadius };
}

/** Whether a hull lies inside a primitive and nearly fills it. */
function resembles(hull: Shape, primitive: Shape): boolean {
    const { kind, axis } = primitive;
    if (hull.volume < volumeOf(primitive, ONE) * MIN_FILL[kind]) return false;
    if (kind === ShapeKind.Box) return true;

    const half = scaledHalfExtents(vector(), primitive, ONE);
    const radius = radiusAbout(half, axis);
    const coreHalfLength = along(half, axis) - (kind === ShapeKind.Cylinder ? 0 : radius);
    const point = vector();
    const shift = subtract(vector(), hull.center, primitive.center);
    for (let i = 0; i < hull.points.length; i += 3) {
        load(point, hull.points, i);
        addScaled(point, point, shift, 1);
        const height = Math.abs(along(point, axis));
        const distanceToCore2 = dot(point, point) - height ** 2 + Math.max(height - coreHalfLength, 0) ** 2;
        if (distanceToCore2 > (radius * 1.02) ** 2) return false;
    }
    return true;
}

const corners = [vector(), vector(), vector()];

/**
 * Writes the outward normal of the scaled hull's face that starts at `triangles[at]`. Returns the distance from the
 * hull's centre to the plane of that face.
 */
export function facePlane(normal: Vector, { points, triangles }: Shape, at: number, scale: Vector): number {
    for (let i = 0; i < 3; i++) {
        const p = triangles[at + i] * 3;
        set(corners[i], points[p] * scale.x, points[p + 1] * scale.y, points[p + 2] * scale.z);
    }
    const [a, b, c] = corners;
    subtract(b, b, a);
    subtract(c, c, a);
    cross(normal, b, c);
    if (normalize(normal) < 1e-12) return length(a);
    if (dot(normal, a) < 0) set(normal, -normal.x, -normal.y, -normal.z);
    return dot(normal, a);
}
