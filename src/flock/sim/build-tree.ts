import { Bounds } from '../../core/bounds';
import { ONE, addScaled, length, save, vector } from '../../core/vector';
import { TreeNode, Triangle } from './layout';

const LEAF_TRIANGLES = 4;

const a = vector(), b = vector();
const box = new Bounds();

/** A tree of `TreeNode`s over triangles that `listTriangles` has given. Null if there are none. */
export function buildTree(triangles: Float32Array): Int32Array | null {
    const count = triangles.length / Triangle.Words;
    if (count === 0) return null;
    const order = Int32Array.from({ length: count }, (_, i) => i * Triangle.Words);
    const ints = new Int32Array(count * (Triangle.Words + TreeNode.Words * 2));
    const floats = new Float32Array(ints.buffer);

    /** Writes the subtree of some triangles at `node`, and returns where the subtree ends. */
    const write = (node: number, members: Int32Array): number => {
        enclose(triangles, members);
        // The padding makes up for rounding the centre.
        box.getHalfExtents(a);
        const padding = (length(box.min) + length(a)) * 1e-6;
        save(floats, node + TreeNode.Half, addScaled(a, a, ONE, padding));
        save(floats, node + TreeNode.Center, box.getCenter(a));
        const first = node + TreeNode.Words;
        if (members.length <= LEAF_TRIANGLES) {
            ints[node + TreeNode.Triangles] = members.length;
            return members.reduce((to, from) => {
                floats.set(triangles.subarray(from, from + Triangle.Words), to);
                return to + Triangle.Words;
            }, first);
        }
        const split = partition(triangles, members);
        const second = write(first, members.subarray(0, split));
        ints[node + TreeNode.SecondChild] = second - node;
        return write(second, members.subarray(split));
    };
    return ints.slice(0, write(0, order));
}

function enclose(triangles: Float32Array, members: Int32Array): void {
    box.clear();
    for (const first of members) {
        for (let at = first; at < first + 9; at += 3) box.add(triangles[at], triangles[at + 1], triangles[at + 2], 0);
    }
}

/**
 * Reorders `members` into those on either side of the middle of the box's longest axis, and returns the count on the
 * first side. If all are on one side, it splits them in half.
 */
function partition(triangles: Float32Array, members: Int32Array): number {
    const { x, y, z } = box.getHalfExtents(a);
    const axis = x >= y && x >= z ? 0 : y >= z ? 1 : 2;
    const middle = box.getCenter(b)[(['x', 'y', 'z'] as const)[axis]] * 3;
    let split = 0;
    members.forEach((at, i) => {
        if (triangles[at + axis] + triangles[at + 3 + axis] + triangles[at + 6 + axis] >= middle) return;
        members[i] = members[split];
        members[split++] = at;
    });
    return split % members.length || members.length >> 1;
}
