import { Bounds } from '../../core/bounds';
import { ONE, addScaled, length, save, vector } from '../../core/vector';
import { TreeNode, Triangle } from './layout';
import type { Sliced } from './sliced';

const LEAF_TRIANGLES = 4;
/** What it costs to take a triangle one level down the tree, in the units of `Sliced`. */
const LEVEL_COST = 0.4;

const a = vector(), b = vector();
const box = new Bounds();

/** A tree of `TreeNode`s over triangles that are as `Triangle` lays them out. Null if there are none. */
export function* buildTree(triangles: Float32Array): Sliced<Int32Array | null> {
    const count = triangles.length / Triangle.Words;
    if (count === 0) return null;
    const ints = new Int32Array(count * (Triangle.Words + TreeNode.Words * 2)), floats = new Float32Array(ints.buffer);
    const order = new Int32Array(count).map((_, i) => i * Triangle.Words);
    // The subtrees that are yet to be written, each with the node whose second child it is, if any.
    const waiting: [members: Int32Array, parent?: number][] = [[order]];
    let end = 0;
    while (waiting.length > 0) {
        const [members, parent] = waiting.pop()!, node = end;
        if (parent !== undefined) ints[parent + TreeNode.SecondChild] = node - parent;
        writeBox(floats, node, triangles, members);
        end += TreeNode.Words;
        if (members.length <= LEAF_TRIANGLES) {
            ints[node + TreeNode.Triangles] = members.length;
            for (let i = 0; i < members.length; i++) {
                for (let k = 0; k < Triangle.Words; k++) floats[end++] = triangles[members[i] + k];
            }
        } else {
            const split = partition(triangles, members);
            waiting.push([members.subarray(split), node], [members.subarray(0, split)]);
            yield members.length * LEVEL_COST;
        }
    }
    return ints.slice(0, end);
}

/** Grows a box to hold the triangle that starts at `first`. */
export function enclose(bounds: Bounds, triangles: Float32Array, first: number): void {
    for (let at = first; at < first + 9; at += 3) bounds.add(triangles[at], triangles[at + 1], triangles[at + 2], 0);
}

/** Leaves it in `box` too. */
function writeBox(floats: Float32Array, node: number, triangles: Float32Array, members: Int32Array): void {
    box.clear();
    for (let i = 0; i < members.length; i++) enclose(box, triangles, members[i]);
    // The padding makes up for rounding the centre.
    box.getHalfExtents(a);
    save(floats, node + TreeNode.Half, addScaled(a, a, ONE, (length(box.min) + length(a)) * 1e-6));
    save(floats, node + TreeNode.Center, box.getCenter(a));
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
    for (let i = 0; i < members.length; i++) {
        const at = members[i];
        if (triangles[at + axis] + triangles[at + 3 + axis] + triangles[at + 6 + axis] >= middle) continue;
        members[i] = members[split];
        members[split++] = at;
    }
    return split % members.length || members.length >> 1;
}
