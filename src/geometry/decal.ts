import { hashToPerpendicular } from '../core/random';
import type { Vector } from '../core/vector';
import {
    addScaled, clamp, copy, cross, distance, dot, load, multiply, normalize, subtract, vector
} from '../core/vector';
import type { GeometryPart } from './geometry-part';

/** Three corners for each triangle. */
export interface DecalGeometry {
    readonly positions: Vector[];
    readonly normals: Vector[];
    readonly uvs: number[];
}

/** A triangle takes the decal if the cosine between its normal and the decal's is at least this. */
const MIN_FACING_COSINE = 0.1;
/** How far a decal is lifted off the surface, as a fraction of its size. */
const LIFT = 0.004;

/** The current triangle of `forEachTriangle`. */
const [a, b, c] = [vector(), vector(), vector()];
const normal = vector();

const edge = vector();
const offset = vector();
const nearest = vector();
const candidate = vector();

/**
 * The part of a surface that lies within a cube of side `size` about its nearest point to `hit`.
 * The surface is multiplied by `scale`, which must be positive, and the result is in that space.
 */
export function projectDecal(
    surface: readonly GeometryPart[], scale: Vector, hit: Vector, size: number, seed: number
): DecalGeometry {
    const center = vector(), facing = vector();
    let leastDistance = Infinity;
    forEachTriangle(surface, scale, hit, () => leastDistance, () => {
        // Of the two sides of a sheet, the one that faces the hit wins.
        subtract(offset, hit, a);
        const penalty = dot(offset, normal) < 0 ? size * 1e-3 : 0;
        const gap = distance(nearestOnTriangle(hit), hit) + penalty;
        if (gap >= leastDistance) return;
        leastDistance = gap;
        copy(center, nearest);
        copy(facing, normal);
    });

    const decal: DecalGeometry = { positions: [], normals: [], uvs: [] };
    if (leastDistance === Infinity) return decal;

    const right = hashToPerpendicular(vector(), facing, seed, 0);
    const up = cross(vector(), facing, right);
    forEachTriangle(surface, scale, center, () => size, () => {
        if (dot(normal, facing) < MIN_FACING_COSINE) return;
        let polygon = [a, b, c].map(corner => subtract(vector(), corner, center));
        for (const axis of [right, up, facing]) {
            polygon = clipPolygon(polygon, axis, 1, size / 2);
            polygon = clipPolygon(polygon, axis, -1, size / 2);
        }
        for (let i = 2; i < polygon.length; i++) {
            for (const corner of [polygon[0], polygon[i - 1], polygon[i]]) {
                const position = addScaled(vector(), corner, center, 1);
                addScaled(position, position, normal, size * LIFT);
                decal.positions.push(position);
                decal.normals.push(copy(vector(), normal));
                decal.uvs.push(0.5 + dot(corner, right) / size, 0.5 - dot(corner, up) / size);
            }
        }
    });
    return decal;
}

/** Calls `visit` for each triangle whose box is within range of a point, with `a`, `b`, `c` and `normal` set. */
function forEachTriangle(
    surface: readonly GeometryPart[], scale: Vector, point: Vector, range: () => number, visit: () => void
): void {
    for (const { positions, indices = [] } of surface) {
        for (let i = 0; i < indices.length; i += 3) {
            multiply(a, load(a, positions, indices[i] * 3), scale);
            multiply(b, load(b, positions, indices[i + 1] * 3), scale);
            multiply(c, load(c, positions, indices[i + 2] * 3), scale);
            const gap = Math.max(
                distanceOutside(point.x, a.x, b.x, c.x),
                distanceOutside(point.y, a.y, b.y, c.y),
                distanceOutside(point.z, a.z, b.z, c.z));
            if (gap > range()) continue;
            subtract(edge, b, a);
            subtract(offset, c, a);
            cross(normal, edge, offset);
            const doubleArea = normalize(normal);
            if (doubleArea > 1e-12) visit();
        }
    }
}

/** How far a value is outside the range of three others. Negative if it is inside. */
function distanceOutside(value: number, p: number, q: number, r: number): number {
    return Math.max(Math.min(p, q, r) - value, value - Math.max(p, q, r));
}

/** Sets `nearest` to the point of the current triangle that is nearest to `point`, and returns it. */
function nearestOnTriangle(point: Vector): Vector {
    subtract(offset, point, a);
    addScaled(nearest, point, normal, -dot(offset, normal));
    let leastDistance = Infinity;
    for (const [from, to] of [[a, b], [b, c], [c, a]]) {
        subtract(edge, to, from);
        subtract(offset, point, from);
        cross(candidate, edge, offset);
        const isInsideEdge = dot(candidate, normal) >= 0;
        if (isInsideEdge) continue;
        addScaled(candidate, from, edge, clamp(dot(offset, edge) / dot(edge, edge), 0, 1));
        const candidateDistance = distance(candidate, point);
        if (candidateDistance < leastDistance) {
            leastDistance = candidateDistance;
            copy(nearest, candidate);
        }
    }
    return nearest;
}

/** The part of a convex polygon that lies at most `limit` along `axis` times `sense`. */
function clipPolygon(polygon: Vector[], axis: Vector, sense: number, limit: number): Vector[] {
    return polygon.flatMap((from, i) => {
        const to = polygon[(i + 1) % polygon.length];
        const start = dot(from, axis) * sense - limit, end = dot(to, axis) * sense - limit;
        const kept = start <= 0 ? [from] : [];
        if (start * end < 0) {
            subtract(edge, to, from);
            kept.push(addScaled(vector(), from, edge, start / (start - end)));
        }
        return kept;
    });
}
