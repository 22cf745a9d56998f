import { KeyTable } from './key-table';
import { areaNormal, nextCorner } from './mesh';
import type { Solid } from './repair';
import type { Steps } from './steps';
import { due } from './steps';
import { cross, dot, minus, pointAt, unit } from './vec';

/** A fourth corner may be this far out of a triangle's plane: about the rounding of float32. */
const PLANAR = 1e-7;

/**
 * A solid as nothing but edges. Each knows the face on either side, so a cut makes one vertex for each edge that it
 * crosses, cannot leave a gap, and has nothing to triangulate until the last cut is made.
 */
export class Wireframe {
    points = new Float64Array(0);
    /** Four numbers each: start, end, the face that runs from start to end, and the face that runs back. */
    edges = new Int32Array(0);
    pointCount = 0;
    edgeCount = 0;

    addEdge(from: number, to: number, left: number, right: number): void {
        const { edges } = this, at = this.edgeCount++ * 4;
        edges[at] = from;
        edges[at + 1] = to;
        edges[at + 2] = left;
        edges[at + 3] = right;
    }
}

/**
 * Faces are numbered as the solid's triangles. Two that make a convex quad become the first of them, if `extend` lets
 * the first stand for both: a diagonal would only add vertices to every cut.
 */
export function* toWireframe(solid: Solid, extend: (face: number, over: number) => boolean): Steps<Wireframe> {
    const { points, corners, tags } = solid, twins = yield* pairHalfEdges(solid), frame = new Wireframe();
    /** For each triangle of a quad, its face plus one. */
    const quads = new Int32Array(tags.length);
    const faceOf = (h: number): number => (quads[h / 3 | 0] || (h / 3 | 0) + 1) - 1;
    for (let h = 0; h < corners.length; h++) {
        const face = h / 3 | 0, other = twins[h] / 3 | 0;
        if (h > twins[h] || quads[face] || quads[other]) continue;
        const isQuad = isConvexQuad(solid, h, twins[h]);
        if (isQuad && extend(face, other)) quads[face] = quads[other] = face + 1;
        if (due(isQuad ? 200 : 20)) yield;
    }
    frame.points = new Float64Array(points.length);
    for (let i = 0; i < points.length; i++) {
        frame.points[i] = points[i];
        if (due(1)) yield;
    }
    frame.pointCount = points.length / 3;
    frame.edges = new Int32Array(corners.length * 2);
    for (let h = 0; h < corners.length; h++) {
        const left = faceOf(h), right = faceOf(twins[h]);
        if (left < right) frame.addEdge(corners[h], corners[nextCorner(h)], left, right);
        if (due(4)) yield;
    }
    return frame;
}

/** In a closed body, each half-edge has one that runs back. Where it has several, any will do. */
function* pairHalfEdges({ corners, bodies }: Solid): Steps<Int32Array> {
    const waiting = new KeyTable(corners.length / 2), twins = new Int32Array(corners.length);
    for (const isFirstPass of [true, false]) {
        for (let h = 0; h < corners.length; h++) {
            const from = corners[h], to = corners[nextCorner(h)], body = bodies[h / 3 | 0];
            if (due(10)) yield;
            if ((from < to) !== isFirstPass) continue;
            if (isFirstPass) {
                // Until a half-edge is paired, it points to the one that was waiting before it.
                twins[h] = waiting.swap(from, to, body, h);
            } else {
                const twin = twins[h] = waiting.get(to, from, body);
                if (twins[twin] >= 0) waiting.swap(to, from, body, twins[twin]);
                twins[twin] = h;
            }
        }
    }
    return twins;
}

function isConvexQuad(solid: Solid, h: number, twin: number): boolean {
    const { points, corners } = solid, normal = unit(areaNormal(solid, h / 3 | 0));
    const apex = pointAt(points, corners[nextCorner(nextCorner(h))]);
    const across = minus(pointAt(points, corners[nextCorner(nextCorner(twin))]), apex);
    if (Math.abs(dot(normal, across)) > PLANAR || dot(normal, areaNormal(solid, twin / 3 | 0)) <= 0) return false;
    const side = cross(normal, across);
    return dot(side, minus(pointAt(points, corners[h]), apex)) < -PLANAR &&
        dot(side, minus(pointAt(points, corners[twin]), apex)) > PLANAR;
}
