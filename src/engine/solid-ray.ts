import type { AppBase, Entity, RaycastResult, Vec3 } from 'playcanvas';

/**
 * The first of the game's own solid colliders along a ray. Triggers and instances are passed through:
 * whether an instance has a body depends on the budgets.
 */
export function castAtSolids(
    app: AppBase, start: Vec3, end: Vec3, counts: (hit: RaycastResult) => boolean
): RaycastResult | null {
    let first: RaycastResult | null = null;
    for (const hit of app.systems.rigidbody!.raycastAll(start, end, { filterCollisionGroup: -1 })) {
        if (hit.hitFraction < (first?.hitFraction ?? 2) && isSolid(hit.entity) && counts(hit)) first = hit;
    }
    return first;
}

function isSolid({ rigidbody, collision }: Entity): boolean {
    return !!rigidbody?.enabled && !!collision?.enabled;
}
