import type { Quat, Vec3 } from 'playcanvas';
import type { MeshList } from '../engine/collider-reader';
import { readColliderTriangles } from '../engine/collider-reader';
import type { MeshShape } from './sim/mesh-shape';
import { listTriangles, shapeGround, shapeSolid } from './sim/mesh-shape';

/** Shapes by meshes and `keyOf`, so that copies of one obstacle share a shape. Each lasts while it is in use. */
const shapes = new WeakMap<MeshList, Map<string, WeakRef<MeshShape>>>();

/**
 * The shape of a mesh collider, with a scale and then a tilt built in. Throws if a mesh has no usable vertices.
 * @param floorCosine - For ground, the least Y of a floor's normal. 0 for a solid.
 */
export function meshShapeOf(meshes: MeshList, scale: Vec3, tilt: Quat, floorCosine: number): MeshShape {
    const known = shapes.get(meshes) ?? new Map<string, WeakRef<MeshShape>>();
    const key = keyOf(scale, tilt, floorCosine);
    let shape = known.get(key)?.deref();
    if (!shape) {
        known.forEach((other, otherKey) => other.deref() ?? known.delete(otherKey));
        const triangles = listTriangles(readColliderTriangles(meshes, scale), tilt);
        shape = floorCosine ? shapeGround(triangles, floorCosine) : shapeSolid(triangles);
        shapes.set(meshes, known.set(key, new WeakRef(shape)));
    }
    return shape;
}

/** The same for arguments that differ only by rounding. */
function keyOf(scale: Vec3, { x, z, w }: Quat, floorCosine: number): string {
    const sizes = [scale.x, scale.y, scale.z].map(size => size.toPrecision(5));
    return [sizes, [x, z, w].map(part => Math.round(part * 1e5)), floorCosine].join();
}
