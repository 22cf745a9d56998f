import type { AppBase, CollisionComponent, Mesh } from 'playcanvas';
import { after } from '../core/shadow';
import type { Lease } from '../core/ref-cache';
import { loadedAmmo } from './physics-world';

/** Ammo's copy of a mesh's triangles, which newer engines wrap. */
type Cached = object & { triMesh?: object; bvhShape?: object | null };

/** The physics back end of newer engines, and the collision system of older ones. */
interface Keeper {
    _triMeshCache?: Map<number, Cached> | Record<number, Cached> | null;
    supportsMeshScaling?: boolean;
}

function keeperOf({ systems }: AppBase): Keeper | undefined {
    return (systems.rigidbody as { physicsWorld?: Keeper } | undefined)?.physicsWorld ?? systems.collision as Keeper;
}

/** If not, every collider of a mesh gets the scale of the first. The Ammo that PlayCanvas ships cannot. */
export function scalesColliderMeshes(app: AppBase): boolean {
    return !!keeperOf(app)?.supportsMeshScaling;
}

/** A mesh that was made for colliders. The engine would keep its triangles in Ammo's heap for as long as the app. */
export class ColliderMesh {
    constructor(private readonly app: AppBase, readonly mesh: Mesh) {}

    destroy(): void {
        const { id } = this.mesh, cache = keeperOf(this.app)?._triMeshCache;
        const cached = cache instanceof Map ? cache.get(id) : cache?.[id];
        this.mesh.destroy();
        if (!cached) return;
        if (cache instanceof Map) cache.delete(id);
        else delete cache![id];
        if (cached.bvhShape) loadedAmmo()!.destroy(cached.bvhShape);
        cached.bvhShape = null;
        loadedAmmo()!.destroy(cached.triMesh ?? cached);
    }
}

/** Gives a mesh collider its mesh, which it holds until it is removed. */
export function giveMesh(collision: CollisionComponent, { value: { mesh }, release }: Lease<ColliderMesh>): void {
    collision.render = { meshes: [mesh] } as never;
    // By then the engine has freed the collider's shape.
    after(collision as unknown as { onBeforeRemove(): void }, 'onBeforeRemove', release);
}
