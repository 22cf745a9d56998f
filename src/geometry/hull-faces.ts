import type { Vector } from '../core/vector';
import { copy, cross, dot, length, normalize, subtract, vector } from '../core/vector';

/** A flat side of a hull. */
export interface HullFace {
    readonly normal: Vector;
    /** Indices of points, counter-clockwise from outside. */
    readonly corners: number[];
}

interface Triangle {
    readonly a: number;
    readonly b: number;
    readonly c: number;
    readonly normal: Vector;
    readonly area: number;
}

/** A triangle joins a face only if their normals agree to this cosine, which tells a sheet's two sides apart. */
const SAME_SIDE = 0.9;

const edge = vector();
const otherEdge = vector();

/**
 * Merges a hull's triangles into polygons. A body rests steadily on a whole face, and rocks on a part of one.
 * @param tolerance - How far a point may be behind the plane of a face, and yet belong to it.
 */
export function mergeFaces(points: Vector[], triangles: ArrayLike<number>, tolerance: number): HullFace[] {
    const faces: HullFace[] = [], rest: Triangle[] = [];
    for (let at = 0; at < triangles.length; at += 3) {
        const a = triangles[at], b = triangles[at + 1], c = triangles[at + 2];
        cross(edge, subtract(edge, points[b], points[a]), subtract(otherEdge, points[c], points[a]));
        const normal = copy(vector(), edge), area = normalize(normal) / 2;
        if (area > 0) rest.push({ a, b, c, normal, area });
    }
    // The largest triangle has the most exact normal.
    rest.sort((first, second) => second.area - first.area);
    const isOnFace: boolean[] = [];
    while (rest.length > 0) {
        const { normal, a } = rest[0], lowest = dot(points[a], normal) - tolerance, onFace: number[] = [];
        for (let i = 0; i < points.length; i++) {
            isOnFace[i] = dot(points[i], normal) >= lowest;
            if (isOnFace[i]) onFace.push(i);
        }
        const corners = outlineOf(points, onFace, normal);
        if (corners.length >= 3) faces.push({ normal, corners });
        let kept = 0;
        for (let i = 1; i < rest.length; i++) {
            const other = rest[i], isInPlane = isOnFace[other.a] && isOnFace[other.b] && isOnFace[other.c];
            if (!(isInPlane && dot(other.normal, normal) > SAME_SIDE)) rest[kept++] = other;
        }
        rest.length = kept;
    }
    return faces;
}

/** The convex polygon around some points of a plane, by Andrew's monotone chain. */
function outlineOf(points: Vector[], indices: number[], normal: Vector): number[] {
    // An odd direction, so that no edge of a regular shape is at right angles to it.
    const across = cross(vector(), normal, vector(0.31, 0.57, 0.76));
    const sorted = indices.sort((i, j) => dot(points[i], across) - dot(points[j], across));
    const turnsLeft = (a: number, b: number, c: number): boolean => {
        subtract(edge, points[b], points[a]);
        subtract(otherEdge, points[c], points[b]);
        const least = length(edge) * length(otherEdge) * 1e-4;
        return dot(cross(edge, edge, otherEdge), normal) > least;
    };
    const outline: number[] = [];
    for (let side = 0; side < 2; side++, sorted.reverse()) {
        const start = outline.length;
        for (const next of sorted) {
            let end = outline.length;
            for (; end >= start + 2 && !turnsLeft(outline[end - 2], outline[end - 1], next); end--) outline.pop();
            outline.push(next);
        }
        outline.pop();
    }
    return outline;
}
