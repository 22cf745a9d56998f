import type { Entity, Mat4, MeshInstance } from 'playcanvas';
import { countTriangles } from '../../engine/meshes';
import type { ModelPart } from '../../engine/model-reader';
import {
    componentsOf, meshInstancesOf, readModel, shownComponents, shownMeshInstances
} from '../../engine/model-reader';

/** The mesh instances of a model that can break: those that draw triangles. */
export function breakableMeshInstances(entities: readonly Entity[]): MeshInstance[] {
    return shownMeshInstances(shownComponents(entities)).filter(({ mesh }) => countTriangles(mesh!) > 0);
}

/** Those of a whole tree, shown or not, so that an index means the same in each run of a level. */
export function allMeshInstances(root: Entity): MeshInstance[] {
    return meshInstancesOf(componentsOf(root.find(() => true) as Entity[]));
}

/** Reads mesh instances into the baked space of `root`. See `BakedTransform`. */
export function readBakedParts(root: Entity, meshInstances: readonly MeshInstance[], bake: Mat4): ModelPart[] {
    const parts = readModel(root, meshInstances);
    for (const transform of parts.flatMap(part => part.transforms)) transform.mul2(bake, transform);
    return parts;
}

/** The same for all copies of one shape, however they are coloured. The bounds show a game's edits to vertices. */
export function keyOfParts(parts: readonly ModelPart[]): string {
    return parts.map(({ mesh: { id, aabb }, weights, transforms }) =>
        [id, aabb.halfExtents, weights, transforms.map(({ data }) => data)].join(' ')
    ).join(';');
}

export function countPartTriangles(parts: readonly ModelPart[]): number {
    return parts.reduce((sum, { mesh, transforms }) => sum + countTriangles(mesh) * transforms.length, 0);
}

/** Two opposite corners of each mesh's bounding box, as x, y, z, for a model whose vertices cannot be used. */
export function readBounds(parts: readonly ModelPart[]): number[] {
    return parts.flatMap(({ mesh: { aabb }, transforms }) => transforms.flatMap((transform) => {
        const box = aabb.clone();
        box.setFromTransformedAabb(aabb, transform);
        return [...box.getMin().toArray(), ...box.getMax().toArray()];
    }));
}
