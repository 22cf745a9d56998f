import type { Entity, RaycastResult } from 'playcanvas';
import { GraphNode, Vec3 } from 'playcanvas';
import { copy } from '../../../core/vector';
import { isKin } from '../../../engine/entities';
import { castAtSolids } from '../../../engine/solid-ray';
import type { Props } from '../../breakables/props';
import type { Prop } from './prop';

/** Metres. Bullet does not see a convex collider that a ray starts on, so rays start this far back. */
const RUN_UP = 0.05;
/** Metres by which Bullet's rays stop short of a convex collider, at most. */
const SHORTFALL = 0.015;

/** What a blast can see. A prop is in sight if its middle or its nearest point is. */
export class Sight {
    private readonly hosts: Set<unknown>;

    constructor(private readonly props: Props, private readonly origin: Vec3, private readonly source: unknown) {
        this.hosts = new Set(props.world.pools.map(pool => pool.host));
    }

    sees(prop: Prop, nearest: Vec3): boolean {
        if (!this.props.world.colliders) return true;
        return this.reaches(prop, copy(new Vec3(), prop.box.position)) || this.reaches(prop, nearest);
    }

    private reaches(prop: Prop, end: Vec3): boolean {
        const { origin } = this, direction = end.clone().sub(origin), distance = direction.length();
        if (distance < SHORTFALL) return true;
        const start = direction.mulScalar(-RUN_UP / distance).add(origin);
        return !castAtSolids(this.props.app, start, end, (hit) => {
            const along = hit.hitFraction * (distance + RUN_UP) - RUN_UP;
            return along > nearestShield(hit) && along < distance - SHORTFALL && this.shields(hit.entity, prop);
        });
    }

    private shields(entity: Entity, target: Prop): boolean {
        const { props, source } = this, prop = props.find(entity);
        if (this.hosts.has(entity) || (source instanceof GraphNode && isKin(entity, source))) return false;
        return prop !== target && prop?.health.state !== 'destroyed';
    }
}

/** A blast on a convex collider is stopped if it looks into it. A mesh has no inside, so it must be clearly ahead. */
function nearestShield({ entity: { collision } }: RaycastResult): number {
    return collision!.type === 'mesh' && !collision!.convexHull ? 1e-3 : -SHORTFALL;
}
