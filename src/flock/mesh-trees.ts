import type { Vec3 } from 'playcanvas';
import type { MeshList } from '../engine/collider-reader';
import { readColliderTriangles } from '../engine/collider-reader';
import { buildTree } from './sim/build-tree';

/** Triangle trees by meshes and scale, so that copies of one obstacle share a tree. Each lasts while it is in use. */
const trees = new WeakMap<MeshList, Map<string, WeakRef<Int32Array>>>();

/** The triangle tree of a mesh collider. Null if no triangle has an area. Throws if a mesh has no usable vertices. */
export function treeOf(meshes: MeshList, scale: Vec3): Int32Array | null {
    const byScale = trees.get(meshes) ?? new Map<string, WeakRef<Int32Array>>();
    for (const [key, tree] of byScale) {
        if (!tree.deref()) byScale.delete(key);
    }
    const key = [scale.x, scale.y, scale.z].map(size => size.toPrecision(5)).join();
    const tree = byScale.get(key)?.deref() ?? buildTree(readColliderTriangles(meshes, scale));
    if (!tree) return null;
    byScale.set(key, new WeakRef(tree));
    trees.set(meshes, byScale);
    return tree;
}
