import { KeyTable } from './key-table';
import type { SolidMesh } from './repair';
import type { Steps } from './steps';
import { shouldYield } from './steps';
import { areaNormal, nextCorner } from './tagged-mesh';
import { cross, dot, minus, pointAt, unit } from './vec';

/** A fourth corner may be this far out of a triangle's plane: about the rounding of float32. */
const PLANAR_TOLERANCE = 1e-7;

/**
 * A solid stored as edges, each with the face on either side. A cut makes one vertex for each edge that it crosses, so
 * it cannot leave a gap, and nothing needs triangulating until the last cut is made.
 */
export class EdgeMesh {
    points = new Float64Array(0);
    /** Four numbers for each edge: start, end, the left face, which runs from start to end, and the right face. */
    edges = new Int32Array(0);
    pointCount = 0;
    edgeCount = 0;

    addEdge(from: number, to: number, left: number, right: number): void {
        const { edges } = this;
        const at = this.edgeCount++ * 4;
        edges[at] = from;
        edges[at + 1] = to;
        edges[at + 2] = left;
        edges[at + 3] = right;
    }
}

/**
 * A face has the index of its triangle in the solid. Two triangles that make a convex quad become one face, with the
 * lower index, if `tryMerge` agrees: the diagonal would only add vertices to every cut.
 */
export function* toEdgeMesh(solid: SolidMesh, tryMerge: (face: number, other: number) => boolean): Steps<EdgeMesh> {
    const { points, corners, tags } = solid;
    const twins = yield* pairHalfEdges(solid);
    /** For a triangle that is half of a quad, the quad's face plus one. 0 for any other triangle. */
    const quads = new Int32Array(tags.length);
    const faceOf = (h: number): number => (quads[h / 3 | 0] || (h / 3 | 0) + 1) - 1;
    for (let h = 0; h < corners.length; h++) {
        const face = h / 3 | 0, other = twins[h] / 3 | 0;
        if (h > twins[h] || quads[face] || quads[other]) continue;
        const isQuad = isConvexQuad(solid, h, twins[h]);
        if (isQuad && tryMerge(face, other)) quads[face] = quads[other] = face + 1;
        if (shouldYield(isQuad ? 200 : 20)) yield;
    }

    const mesh = new EdgeMesh();
    mesh.points = new Float64Array(points.length);
    for (let i = 0; i < points.length; i++) {
        mesh.points[i] = points[i];
        if (shouldYield(1)) yield;
    }
    mesh.pointCount = points.length / 3;
    mesh.edges = new Int32Array(corners.length * 2);
    for (let h = 0; h < corners.length; h++) {
        const left = faceOf(h), right = faceOf(twins[h]);
        if (left < right) mesh.addEdge(corners[h], corners[nextCorner(h)], left, right);
        if (shouldYield(4)) yield;
    }
    return mesh;
}

/** Each half-edge's twin: a half-edge of the same component that runs the other way. Of several, any will do. */
function* pairHalfEdges({ corners, components }: SolidMesh): Steps<Int32Array> {
    const unpaired = new KeyTable(corners.length / 2);
    const twins = new Int32Array(corners.length);
    for (const isFirstPass of [true, false]) {
        for (let h = 0; h < corners.length; h++) {
            const from = corners[h], to = corners[nextCorner(h)];
            const component = components[h / 3 | 0];
            if (shouldYield(10)) yield;
            if ((from < to) !== isFirstPass) continue;
            if (isFirstPass) {
                // Until a half-edge is paired, its entry in `twins` links to the previous unpaired one on its edge.
                twins[h] = unpaired.swap(from, to, component, h);
            } else {
                const twin = unpaired.get(to, from, component);
                twins[h] = twin;
                if (twins[twin] >= 0) unpaired.swap(to, from, component, twins[twin]);
                twins[twin] = h;
            }
        }
    }
    return twins;
}

function isConvexQuad(solid: SolidMesh, h: number, twin: number): boolean {
    const { points, corners } = solid;
    const normal = unit(areaNormal(solid, h / 3 | 0));
    const apex = pointAt(points, corners[nextCorner(nextCorner(h))]);
    const diagonal = minus(pointAt(points, corners[nextCorner(nextCorner(twin))]), apex);
    if (Math.abs(dot(normal, diagonal)) > PLANAR_TOLERANCE) return false;
    if (dot(normal, areaNormal(solid, twin / 3 | 0)) <= 0) return false;
    // The quad is convex if the ends of the shared edge lie on opposite sides of the other diagonal.
    const side = cross(normal, diagonal);
    return dot(side, minus(pointAt(points, corners[h]), apex)) < -PLANAR_TOLERANCE &&
        dot(side, minus(pointAt(points, corners[twin]), apex)) > PLANAR_TOLERANCE;
}
