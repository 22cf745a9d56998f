import type { Vector } from '../core/vector';
import { cross, dot, length, normalize, subtract, vector } from '../core/vector';

/** A flat side of a hull. */
export interface HullFace {
    readonly normal: Vector;
    /** Indices of points, counter-clockwise from outside. */
    readonly corners: number[];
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
    const faces: HullFace[] = [];
    let rest = Array.from({ length: triangles.length / 3 }, (_, i) => describeTriangle(points, triangles, i * 3))
        .filter(({ area }) => area > 0)
        // The largest triangle has the most exact normal.
        .sort((a, b) => b.area - a.area);
    while (rest.length > 0) {
        const { normal, corners: [first] } = rest[0], lowest = dot(points[first], normal) - tolerance;
        const isOnFace = (point: number): boolean => dot(points[point], normal) >= lowest;
        const corners = points.map((_, i) => i).filter(isOnFace);
        faces.push({ normal, corners: outlineOf(points, corners, normal) });
        rest = rest.slice(1).filter(other => !(dot(other.normal, normal) > SAME_SIDE && other.corners.every(isOnFace)));
    }
    return faces.filter(({ corners }) => corners.length >= 3);
}

function describeTriangle(points: Vector[], triangles: ArrayLike<number>, at: number): HullFace & { area: number } {
    const corners = [triangles[at], triangles[at + 1], triangles[at + 2]], [a, b, c] = corners.map(i => points[i]);
    const normal = cross(vector(), subtract(edge, b, a), subtract(otherEdge, c, a)), area = normalize(normal) / 2;
    return { normal, corners, area };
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
    return [sorted, [...sorted].reverse()].flatMap((order) => {
        const chain: number[] = [];
        for (const next of order) {
            while (chain.length >= 2 && !turnsLeft(chain[chain.length - 2], chain[chain.length - 1], next)) chain.pop();
            chain.push(next);
        }
        return chain.slice(0, -1);
    });
}
