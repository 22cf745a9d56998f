import { Vec3 } from 'playcanvas';

/**
 * A convex solid, in double precision.
 *
 * @typedef {object} Polytope
 * @property {Vec3[]} vertices
 * @property {{ normal: Vec3, corners: number[] }[]} faces - Corners run anticlockwise, seen from outside.
 * @property {number[][]} edges - Pairs of vertices.
 */

const TOLERANCE = 1e-9;

/** The solid behind all the planes, each a unit `normal` and its `offset` from the origin. No four may meet. */
export function intersectPlanes(planes) {
    const corners = findCorners(planes), vertices = corners.map(({ point }) => point);
    const faces = planes
        .map(plane => ({
            normal: plane.normal,
            corners: [...corners.keys()].filter(i => corners[i].planes.includes(plane))
        }))
        .filter(face => face.corners.length > 0);
    for (const face of faces) sortAnticlockwise(face, vertices);
    const sides = faces.flatMap(face => face.corners.map((corner, i) => [face.corners.at(i - 1), corner]));
    return { vertices, faces, edges: sides.filter(([from, to]) => from < to) };
}

export function boxBetween(min, max) {
    return intersectPlanes([Vec3.RIGHT, Vec3.UP, Vec3.BACK].flatMap(axis => [
        { normal: axis, offset: axis.dot(max) },
        { normal: axis.clone().mulScalar(-1), offset: -axis.dot(min) }
    ]));
}

/** As triples of vertices. */
export function triangulate({ faces }) {
    return faces.flatMap(({ corners }) => corners.slice(2).map((last, i) => [corners[0], corners[i + 1], last]));
}

export function measureSolid(polytope) {
    const moment = new Vec3();
    let volume = 0;
    for (const triangle of triangulate(polytope)) {
        const [a, b, c] = triangle.map(i => polytope.vertices[i]), cone = new Vec3().cross(a, b).dot(c) / 6;
        moment.addScaled(a.clone().add(b).add(c), cone / 4);
        volume += cone;
    }
    return { volume, centroid: moment.divScalar(volume) };
}

/** Flat arrays, as a mesh takes them. */
export function geometryOf(polytope) {
    return { positions: polytope.vertices.flatMap(vertex => vertex.toArray()), indices: triangulate(polytope).flat() };
}

function findCorners(planes) {
    const before = index => planes.slice(0, index);
    const triples = planes.flatMap((a, i) => before(i).flatMap((b, j) => before(j).map(c => [a, b, c])));
    const isInside = point => planes.every(({ normal, offset }) => normal.dot(point) < offset + TOLERANCE);
    return triples
        .map(triple => ({ planes: triple, point: meetingPoint(triple) }))
        .filter(({ point }) => point && isInside(point));
}

/** By Cramer's rule. Null if the planes have no single point in common. */
function meetingPoint(triple) {
    const duals = triple.map((_, i) => new Vec3().cross(triple[(i + 1) % 3].normal, triple[(i + 2) % 3].normal));
    const determinant = duals[0].dot(triple[0].normal);
    if (Math.abs(determinant) < TOLERANCE) return null;
    return duals.reduce((point, dual, i) => point.addScaled(dual, triple[i].offset / determinant), new Vec3());
}

/** About the first corner, from which a convex face spans less than half a turn. */
function sortAnticlockwise(face, vertices) {
    const [first, ...others] = face.corners, spoke = i => vertices[i].clone().sub(vertices[first]);
    face.corners = [first, ...others.sort((i, j) => new Vec3().cross(spoke(j), spoke(i)).dot(face.normal))];
}
