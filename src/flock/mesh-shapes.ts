import type { Quat, Vec3 } from 'playcanvas';
import type { MeshList } from '../engine/collider-reader';
import { readColliderTriangles } from '../engine/collider-reader';
import type { MeshShape } from './sim/mesh-shape';
import { shapeMesh } from './sim/mesh-shape';
import type { Sliced } from './sim/sliced';

/** A mesh collider's shape, which a large one takes many frames to get. */
export class MeshIndex {
    shape: MeshShape | null = null;

    constructor(private readonly work: Sliced<MeshShape>) {}

    /** Works until it has its shape or has spent a budget, in the units of `Sliced`. Returns what is left of that. */
    advance(budget: number): number {
        while (!this.shape && budget > 0) {
            const { done, value } = this.work.next();
            if (done) this.shape = value;
            else budget -= value;
        }
        return budget;
    }
}

/** By meshes and `keyOf`, so that copies of one obstacle share an index. Each lasts while it is in use. */
const indices = new WeakMap<MeshList, Map<string, WeakRef<MeshIndex>>>();

/**
 * The index of a mesh collider, with a scale and then a tilt built in. Throws if a mesh has no usable vertices.
 * @param floorCosine - For ground, the least Y of a floor's normal. 0 for a solid.
 */
export function meshIndexOf(meshes: MeshList, scale: Vec3, tilt: Quat, floorCosine: number): MeshIndex {
    const known = indices.get(meshes) ?? new Map<string, WeakRef<MeshIndex>>();
    const key = keyOf(scale, tilt, floorCosine);
    let index = known.get(key)?.deref();
    if (!index) {
        known.forEach((other, otherKey) => other.deref() ?? known.delete(otherKey));
        index = new MeshIndex(shapeMesh(readColliderTriangles(meshes, scale), tilt.clone(), floorCosine));
        indices.set(meshes, known.set(key, new WeakRef(index)));
    }
    return index;
}

/** The same for arguments that differ only by rounding. */
function keyOf(scale: Vec3, { x, z, w }: Quat, floorCosine: number): string {
    const sizes = [scale.x, scale.y, scale.z].map(size => size.toPrecision(5));
    return [sizes, [x, z, w].map(part => Math.round(part * 1e5)), floorCosine].join();
}
