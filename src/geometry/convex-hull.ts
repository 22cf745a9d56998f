import { Bounds } from '../core/bounds';
import type { Vector } from '../core/vector';
import { AXES, addScaled, cross, distance, dot, length, load, normalize, subtract, vector } from '../core/vector';

export interface Hull {
    readonly points: Vector[];
    /** Three indices for each face, counter-clockwise from outside. */
    readonly triangles: number[];
}

interface Face {
    readonly corners: readonly [Vector, Vector, Vector];
    readonly normal: Vector;
    /** The points above this face that no other face has claimed. */
    readonly outside: Vector[];
    farthest: Vector | null;
    height: number;
}

/** Points nearer to the hull than this share of the cloud's diagonal are left out. */
const TOLERANCE = 2e-4;
/** A flat cloud is given this share of its diagonal as thickness, so that it has a volume. */
const LEAST_THICKNESS = 0.01;

const edge1 = vector();
const edge2 = vector();

/**
 * The convex hull of `positions`, by quickhull. It always adds the point that sticks out farthest,
 * so stopping at `maxPoints` leaves a good approximation from the inside.
 */
export function convexHull(positions: ArrayLike<number>, maxPoints: number): Hull {
    const bounds = new Bounds();
    const cloud = Array.from({ length: positions.length / 3 }, (_, i) => load(vector(), positions, i * 3));
    for (const point of cloud) bounds.addSphere(point);
    const diagonal = distance(bounds.min, bounds.max) || 1e-3;

    const { points, corners: [a, b, c, d] } = findTetrahedron(cloud, diagonal);
    let faces = [makeFace(a, b, c), makeFace(b, a, d), makeFace(c, b, d), makeFace(a, c, d)];
    distribute(points, faces, diagonal * TOLERANCE);

    // A closed mesh of triangles has two more points than half its faces.
    for (let tries = 0; faces.length / 2 + 2 < maxPoints && tries < maxPoints * 4; tries++) {
        const { farthest } = faces.reduce((best, face) => (face.height > best.height ? face : best));
        if (!farthest) break;
        faces = extend(faces, farthest, diagonal);
    }
    const kept = [...new Set(faces.flatMap(face => face.corners))];
    return { points: kept, triangles: faces.flatMap(face => face.corners.map(corner => kept.indexOf(corner))) };
}

/** Four far-apart points, with the fourth below the first three. Thickens a cloud that has none. */
function findTetrahedron(points: Vector[], diagonal: number): { points: Vector[]; corners: Vector[] } {
    const corners = [mostBy(points, point => distance(point, points[0]))];
    const basis: Vector[] = [];
    const remainder = (v: Vector): Vector =>
        basis.reduce((rest, axis) => addScaled(rest, rest, axis, -dot(rest, axis)), v);

    while (basis.length < 3) {
        const corner = mostBy(points, point => length(remainder(subtract(edge1, point, corners[0]))));
        const direction = remainder(subtract(vector(), corner, corners[0]));
        if (normalize(direction) < diagonal * TOLERANCE * 4) {
            const across = mostBy(AXES.map(axis => remainder(vector(axis.x, axis.y, axis.z))), length);
            const half = diagonal * LEAST_THICKNESS / 2 / length(across);
            const thick = points.flatMap(point => [half, -half].map(side => addScaled(vector(), point, across, side)));
            return findTetrahedron(thick, diagonal);
        }
        corners.push(corner);
        basis.push(direction);
    }
    const [a, b, c, d] = corners;
    return { points, corners: heightAbove(makeFace(a, b, c), d) < 0 ? corners : [a, c, b, d] };
}

function mostBy<T>(items: readonly T[], measure: (item: T) => number): T {
    let best = items[0], most = -Infinity;
    for (const item of items) {
        const value = measure(item);
        if (value > most) [best, most] = [item, value];
    }
    return best;
}

function makeFace(a: Vector, b: Vector, c: Vector): Face {
    const normal = cross(vector(), subtract(edge1, b, a), subtract(edge2, c, a));
    const size = length(normal) || 1;
    normal.x /= size;
    normal.y /= size;
    normal.z /= size;
    return { corners: [a, b, c], normal, outside: [], farthest: null, height: 0 };
}

function heightAbove(face: Face, point: Vector): number {
    return dot(face.normal, subtract(edge1, point, face.corners[0]));
}

function distribute(points: Vector[], faces: Face[], tolerance: number): void {
    for (const point of points) {
        const face = mostBy(faces, candidate => heightAbove(candidate, point));
        const height = heightAbove(face, point);
        if (height <= tolerance) continue;
        face.outside.push(point);
        if (height > face.height) [face.farthest, face.height] = [point, height];
    }
}

/** Replaces the faces that `apex` sees with a cone from it to their rim. */
function extend(faces: Face[], apex: Vector, diagonal: number): Face[] {
    const seen = faces.filter(face => heightAbove(face, apex) > diagonal * 1e-10);
    const edges = seen.flatMap(({ corners: [a, b, c] }) => [[a, b], [b, c], [c, a]]);
    const rim = edges.filter(([from, to]) => !edges.some(other => other[0] === to && other[1] === from));
    const cone = rim.map(([from, to]) => makeFace(from, to, apex));
    distribute(seen.flatMap(face => face.outside), cone, diagonal * TOLERANCE);
    return [...faces.filter(face => !seen.includes(face)), ...cone];
}

/** The hull's volume. Writes its centre of mass to `centroid`. */
export function measureHull({ points, triangles }: Hull, centroid: Vector): number {
    const origin = points[0], moment = vector(), a = vector(), b = vector(), c = vector();
    let volume = 0;
    for (let i = 0; i < triangles.length; i += 3) {
        subtract(a, points[triangles[i]], origin);
        subtract(b, points[triangles[i + 1]], origin);
        subtract(c, points[triangles[i + 2]], origin);
        const part = dot(a, cross(edge1, b, c)) / 6;
        volume += part;
        for (const corner of [a, b, c]) addScaled(moment, moment, corner, part / 4);
    }
    addScaled(centroid, origin, moment, 1 / volume);
    return volume;
}
