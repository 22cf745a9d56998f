import { Vec3 } from 'playcanvas';
import { pile, seededRandom } from '../../test/support/scenes.mjs';
import { intersectPlanes, measureSolid } from './polytope.mjs';

const KINDS = 30;
const PLANES = 11;

/** In metres. The size is the mean of a shard's extents along the three axes. */
const SIZE = 0.3;
const MAX_RADIUS = 0.22;
const MIN_EDGE = 0.02;
const SPACING = 0.5;

/** The pile's lattice and rotations at a spacing of 0.5 m, with `hulls` in place of boxes. Body i is of kind i % 30. */
export function shards() {
    const random = seededRandom(7), scene = pile();
    const closer = (value, axis) => (axis === 1 ? 1 + (value - 1) * SPACING / 0.9 : value * SPACING / 0.9);
    return {
        ...scene,
        size: SIZE,
        positions: scene.positions.map((value, i) => closer(value, i % 3)),
        hulls: Array.from({ length: KINDS }, () => randomShard(random))
    };
}

/** Like a Voronoi cell: 12 to 16 vertices, about its centre of mass. */
function randomShard(random) {
    for (;;) {
        const hull = intersectPlanes(Array.from({ length: PLANES }, () => randomPlane(random)));
        const { vertices, faces, edges } = hull;
        // Euler's formula fails where the planes leave the solid open.
        const isClosed = vertices.length === 2 * faces.length - 4;
        if (!isClosed || vertices.length < 12 || vertices.length > 16) continue;
        centreAndScale(hull);
        const isCompact = vertices.every(vertex => vertex.length() < MAX_RADIUS);
        if (isCompact && edges.every(([i, j]) => vertices[i].distance(vertices[j]) > MIN_EDGE)) return hull;
    }
}

function randomPlane(random) {
    const y = 2 * random() - 1, heading = 2 * Math.PI * random(), across = Math.sqrt(1 - y * y);
    const normal = new Vec3(across * Math.cos(heading), y, across * Math.sin(heading));
    return { normal, offset: 0.6 + 0.7 * random() };
}

function centreAndScale(hull) {
    const { centroid } = measureSolid(hull);
    const extent = (axis) => {
        const values = hull.vertices.map(vertex => vertex[axis]);
        return Math.max(...values) - Math.min(...values);
    };
    const scale = 3 * SIZE / (extent('x') + extent('y') + extent('z'));
    for (const vertex of hull.vertices) vertex.sub(centroid).mulScalar(scale);
}
