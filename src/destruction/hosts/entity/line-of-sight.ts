import type { Entity, RaycastResult } from 'playcanvas';
import { GraphNode, Vec3 } from 'playcanvas';
import { copy } from '../../../core/vector';
import { isSameOrNested } from '../../../engine/entities';
import { raycastGameBodies } from '../../../engine/raycast';
import type { Breakable } from '../../breakables/breakable';
import type { Shielding } from '../../breakables/radial-damage';
import type { PropRegistry } from './prop';
import { findProp, isGone } from './prop';

/** Metres behind the origin at which rays start. Bullet misses a convex collider if a ray starts on its surface. */
const RAY_BACKOFF = 0.05;
/** The most metres by which Bullet reports a hit on a convex collider short of the surface. */
const RAY_TOLERANCE = 0.015;

/** Tests whether the game's colliders shield breakables from the origin of radial damage. */
export class LineOfSight implements Shielding {
    /** The entities that rays report for instances, which shield nothing. */
    private readonly poolEntities: Set<unknown>;

    /** @param source - The source of the damage. If it is an entity, it shields nothing. */
    constructor(
        private readonly registry: PropRegistry, private readonly origin: Vec3, private readonly source: unknown
    ) {
        this.poolEntities = new Set(registry.breakables.world.pools.map(pool => pool.entity));
    }

    /** A breakable is exposed if a ray reaches the centre of its box, or the point of the box nearest to the origin. */
    isExposed(target: Breakable, nearest: Vec3): boolean {
        if (!this.registry.breakables.world.colliders) return true;
        const center = copy(new Vec3(), target.box.position);
        return this.rayReaches(target, center) || this.rayReaches(target, nearest);
    }

    private rayReaches(target: Breakable, end: Vec3): boolean {
        const { origin } = this;
        const path = end.clone().sub(origin);
        const distance = path.length();
        if (distance < RAY_TOLERANCE) return true;
        const start = path.mulScalar(-RAY_BACKOFF / distance).add(origin);
        return !raycastGameBodies(this.registry.breakables.app, start, end, (hit) => {
            const fromOrigin = hit.hitFraction * (distance + RAY_BACKOFF) - RAY_BACKOFF;
            const isBetween = fromOrigin > minShieldDistance(hit) && fromOrigin < distance - RAY_TOLERANCE;
            return isBetween && this.canShield(hit.entity, target);
        });
    }

    private canShield(entity: Entity, target: Breakable): boolean {
        const { source } = this;
        if (this.poolEntities.has(entity)) return false;
        if (source instanceof GraphNode && isSameOrNested(entity, source)) return false;
        const prop = findProp(this.registry, entity);
        return prop !== target && !isGone(prop);
    }
}

/**
 * The least distance from the origin at which a collider shields. A convex collider that the origin lies on stops the
 * rays that point into it. A triangle mesh has no inside, so it counts only if it is clearly ahead of the origin.
 */
function minShieldDistance({ entity: { collision } }: RaycastResult): number {
    return collision!.type === 'mesh' && !collision!.convexHull ? 1e-3 : -RAY_TOLERANCE;
}
