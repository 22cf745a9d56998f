import type { AppBase, RaycastResult, Vec3 } from 'playcanvas';
import { hasSolidBody } from './compound-bodies';

/**
 * The nearest hit along a ray on one of the game's own rigid bodies that `accepts` lets count. Triggers are ignored. So
 * are instances, since whether an instance has a body depends on the budgets.
 */
export function raycastGameBodies(
    app: AppBase, start: Vec3, end: Vec3, accepts: (hit: RaycastResult) => boolean
): RaycastResult | null {
    let first: RaycastResult | null = null;
    for (const hit of app.systems.rigidbody!.raycastAll(start, end, { filterCollisionGroup: -1 })) {
        const isNearer = hit.hitFraction < (first?.hitFraction ?? 2);
        if (isNearer && hasSolidBody(hit.entity) && accepts(hit)) first = hit;
    }
    return first;
}
