import { cross, load, subtract, vector } from '../core/vector';
import { TreeNode, Triangle } from './sim/layout';
import type { MeshShape } from './sim/mesh-shape';

/** In agents' lengths. */
const MAX_THICKNESS = 4;
const AXES = ['x', 'y', 'z'] as const;

const a = vector(), b = vector(), c = vector();

/**
 * Whether a mesh is as good as its box to agents of a size: it is thin, and covers the box's two broad faces with no
 * hole or hollow that one would fit in. Tiles and walls are many, and their boxes are far cheaper than their triangles.
 */
export function isSlab({ tree, box }: MeshShape, size: number): boolean {
    const center = box.getCenter(vector()), half = box.getHalfExtents(vector());
    const axis = AXES.reduce((thinnest, each) => (half[each] < half[thinnest] ? each : thinnest));
    if (!tree || half[axis] * 2 >= size * MAX_THICKNESS) return false;
    const face = AXES.reduce((area, each) => (each === axis ? area : area * half[each] * 2), 1);
    const covered = [0, 0];
    let sunken = 0;
    forEachTriangle(tree, () => {
        const heights = [a, b, c].map(corner => corner[axis] - center[axis]);
        const area = cross(a, subtract(b, b, a), subtract(c, c, a))[axis] / 2, side = Math.sign(area);
        if (heights.every(height => height * side > half[axis] - size)) covered[+(area > 0)] += area * side;
        else sunken += area * side;
    });
    const gaps = covered.map(area => Math.abs(face - area));
    // A sheet needs no back.
    return sunken + (half[axis] * 2 < size ? Math.min(...gaps) : Math.max(...gaps)) < size * size + face * 1e-6;
}

/** Loads each triangle's corners into `a`, `b` and `c`. */
function forEachTriangle(tree: Int32Array, visit: () => void): void {
    const floats = new Float32Array(tree.buffer);
    for (let at = 0; at < tree.length;) {
        const end = at + TreeNode.Words + tree[at + TreeNode.Triangles] * Triangle.Words;
        for (at += TreeNode.Words; at < end; at += Triangle.Words) {
            [a, b, c].forEach((corner, i) => load(corner, floats, at + i * 3));
            visit();
        }
    }
}
