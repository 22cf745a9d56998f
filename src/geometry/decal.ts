import type { Vector } from '../core/vector';
import {
    addScaled, clamp, copy, cross, distance, dot, load, multiply, normalize, subtract, vector
} from '../core/vector';
import { hashToLevel } from '../core/random';

export interface Triangles {
    readonly positions: ArrayLike<number>;
    readonly indices?: ArrayLike<number>;
}

/** Three corners for each triangle. */
export interface DecalGeometry {
    readonly positions: Vector[];
    readonly normals: Vector[];
    readonly uvs: number[];
}

/** A triangle takes the decal if it faces the hit's way by this much. */
const FACING = 0.1;
/** Of the decal's size: how far it is lifted off the surface. */
const LIFT = 0.004;

const [a, b, c] = [vector(), vector(), vector()];
const edge = vector();
const side = vector();
const normal = vector();
const nearest = vector();
const candidate = vector();

/**
 * The part of a surface that lies within a cube of side `size` about its nearest point to `hit`.
 * The surface is multiplied by `scale`, which must be positive, and the result is in that space.
 */
export function cutDecal(
    surface: readonly Triangles[], scale: Vector, hit: Vector, size: number, seed: number
): DecalGeometry {
    const center = vector(), facing = vector();
    let least = Infinity;
    forEachTriangle(surface, scale, hit, () => least, () => {
        // Of a sheet's two sides, the one that faces the hit.
        const gap = distance(nearestOnTriangle(hit), hit) + (dot(subtract(edge, hit, a), normal) < 0 ? size * 1e-3 : 0);
        if (gap >= least) return;
        least = gap;
        copy(center, nearest);
        copy(facing, normal);
    });

    const right = hashToLevel(vector(), facing, seed, 0), up = cross(vector(), facing, right);
    const decal: DecalGeometry = { positions: [], normals: [], uvs: [] };
    forEachTriangle(least === Infinity ? [] : surface, scale, center, () => size, () => {
        if (dot(normal, facing) < FACING) return;
        let polygon = [a, b, c].map(corner => subtract(vector(), corner, center));
        for (const axis of [right, up, facing]) polygon = clip(clip(polygon, axis, 1, size / 2), axis, -1, size / 2);
        for (let i = 2; i < polygon.length; i++) {
            for (const corner of [polygon[0], polygon[i - 1], polygon[i]]) {
                decal.positions.push(addScaled(vector(), addScaled(edge, corner, center, 1), normal, size * LIFT));
                decal.normals.push(copy(vector(), normal));
                decal.uvs.push(0.5 + dot(corner, right) / size, 0.5 - dot(corner, up) / size);
            }
        }
    });
    return decal;
}

/** Sets `a`, `b`, `c` and `normal` to each triangle whose box comes within range of a point. */
function forEachTriangle(
    surface: readonly Triangles[], scale: Vector, point: Vector, range: () => number, visit: () => void
): void {
    for (const { positions, indices = [] } of surface) {
        for (let i = 0; i < indices.length; i += 3) {
            multiply(a, load(a, positions, indices[i] * 3), scale);
            multiply(b, load(b, positions, indices[i + 1] * 3), scale);
            multiply(c, load(c, positions, indices[i + 2] * 3), scale);
            const gap = Math.max(
                outside(point.x, a.x, b.x, c.x), outside(point.y, a.y, b.y, c.y), outside(point.z, a.z, b.z, c.z));
            if (gap > range()) continue;
            if (normalize(cross(normal, subtract(edge, b, a), subtract(side, c, a))) > 1e-12) visit();
        }
    }
}

function outside(value: number, p: number, q: number, r: number): number {
    return Math.max(Math.min(p, q, r) - value, value - Math.max(p, q, r));
}

function nearestOnTriangle(point: Vector): Vector {
    addScaled(nearest, point, normal, -dot(subtract(edge, point, a), normal));
    let least = Infinity;
    for (const [from, to] of [[a, b], [b, c], [c, a]]) {
        subtract(edge, to, from);
        subtract(side, point, from);
        if (dot(cross(candidate, edge, side), normal) >= 0) continue;
        addScaled(candidate, from, edge, clamp(dot(side, edge) / dot(edge, edge), 0, 1));
        if (distance(candidate, point) < least) least = distance(copy(nearest, candidate), point);
    }
    return nearest;
}

/** The part of a convex polygon that lies at most `limit` along `axis` times `sense`. */
function clip(polygon: Vector[], axis: Vector, sense: number, limit: number): Vector[] {
    return polygon.flatMap((from, i) => {
        const to = polygon[(i + 1) % polygon.length];
        const start = dot(from, axis) * sense - limit, end = dot(to, axis) * sense - limit;
        const kept = start <= 0 ? [from] : [];
        if (start * end < 0) kept.push(addScaled(vector(), from, subtract(edge, to, from), start / (start - end)));
        return kept;
    });
}
