import type { AppBase, CollisionComponent, Mesh } from 'playcanvas';
import { afterCall } from '../core/method-hooks';
import type { Lease } from '../core/ref-cache';
import type { PhysicsHeap } from './physics-heap';
import { HeapUse } from './physics-heap';
import { loadedAmmo } from './physics-world';

/** Ammo's copy of a mesh's triangles. Newer engines wrap it in an object that has these fields. */
type CachedTriangles = object & { triMesh?: object; bvhShape?: object | null };

/** What caches the triangles: the physics back end in newer engines, and the collision system in older ones. */
interface TriangleCacheOwner {
    _triMeshCache?: Map<number, CachedTriangles> | Record<number, CachedTriangles> | null;
    supportsMeshScaling?: boolean;
}

function cacheOwnerOf({ systems }: AppBase): TriangleCacheOwner | undefined {
    const rigidbody = systems.rigidbody as { physicsWorld?: TriangleCacheOwner } | undefined;
    return rigidbody?.physicsWorld ?? systems.collision as TriangleCacheOwner;
}

/** Whether each collider of a mesh has a scale of its own. If not, as with PlayCanvas's Ammo, all get the first's. */
export function scalesColliderMeshes(app: AppBase): boolean {
    return !!cacheOwnerOf(app)?.supportsMeshScaling;
}

/**
 * A mesh that was made for colliders. Destroying it also frees the copy of its triangles in Ammo's heap, which the
 * engine would keep for as long as the app.
 */
export class ColliderMesh {
    /** @param bytes - What that copy takes. */
    constructor(
        private readonly app: AppBase, readonly mesh: Mesh, private readonly heap: PhysicsHeap,
        private readonly bytes: number
    ) {
        heap.charge(HeapUse.PropColliders, bytes);
    }

    destroy(): void {
        const { id } = this.mesh;
        const cache = cacheOwnerOf(this.app)?._triMeshCache;
        const cached = cache instanceof Map ? cache.get(id) : cache?.[id];
        this.mesh.destroy();
        this.heap.charge(HeapUse.PropColliders, -this.bytes);
        if (!cached) return;
        if (cache instanceof Map) cache.delete(id);
        else delete cache![id];
        if (cached.bvhShape) loadedAmmo()!.destroy(cached.bvhShape);
        cached.bvhShape = null;
        loadedAmmo()!.destroy(cached.triMesh ?? cached);
    }
}

/** Gives a mesh collider its mesh, and releases the lease when the collider is removed. */
export function giveMesh(collision: CollisionComponent, { value: { mesh }, release }: Lease<ColliderMesh>): void {
    collision.render = { meshes: [mesh] } as never;
    onColliderFreed(collision, release);
}

/** The engine has freed a collider's shape by the end of `onBeforeRemove`. */
export function onColliderFreed(collision: CollisionComponent, listener: () => void): void {
    afterCall(collision as unknown as { onBeforeRemove(): void }, 'onBeforeRemove', listener);
}
