import type { Entity, Mesh, RigidBodyComponent } from 'playcanvas';
import { meshesOf } from '../../../engine/collider-reader';
import type { PhysicsHeap } from '../../../engine/physics-heap';
import { HeapUse, convexBytes } from '../../../engine/physics-heap';

/** Returns a function that gives a rigidbody of the game's own its present settings back. */
export function saveRigidBody(body: RigidBodyComponent): () => void {
    // The type comes first, since setting it resets the group and the mask.
    const { type, group, mask, mass } = body;
    return () => body.entity.rigidbody === body && Object.assign(body, { type, group, mask, mass });
}

/**
 * Makes hulls of the game's own triangle colliders, which in Bullet cannot move. Returns a function that undoes that,
 * or null if Ammo's heap has no room.
 */
export function makeConvex(entities: readonly Entity[], heap: PhysicsHeap): (() => void) | null {
    const concave = entities.flatMap(({ collision }) =>
        (collision?.type === 'mesh' && collision.render && !collision.convexHull ? [collision] : []));
    const meshes = concave.flatMap(collision => meshesOf(collision) as Mesh[]);
    const bytes = meshes.reduce((sum, mesh) => sum + convexBytes(mesh?.vertexBuffer?.numVertices ?? 0), 0);
    if (!heap.makeRoom(bytes)) return null;
    const setConvex = (isConvex: boolean): void => {
        heap.charge(HeapUse.PropColliders, isConvex ? bytes : -bytes);
        for (const collision of concave) {
            if (collision.entity.collision === collision) collision.convexHull = isConvex;
        }
    };
    setConvex(true);
    return () => setConvex(false);
}
