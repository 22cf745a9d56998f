import type { Entity } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import { hasSolidBody } from '../../../engine/compound-bodies';
import { Solid } from '../../../geometry/solid';
import { sweepBreakable } from '../../breakables/search';
import type { PropRegistry } from './prop';
import { entitiesOf, propsAlong } from './prop';

export interface BoxHit {
    readonly entity: Entity;
    readonly point: Vec3;
    readonly normal: Vec3;
    readonly hitFraction: number;
}

const ray = new Solid();
const normal = new Vec3();

/**
 * The nearest hit along a ray on the box of a bare prop: one that has no body of its own for the engine's rays to hit.
 * Like those, the ray passes out of a box that it starts inside.
 */
export function raycastBareProps(
    props: PropRegistry, start: Vec3, end: Vec3, accepts: (entity: Entity) => boolean
): BoxHit | null {
    const { breakables } = props, path = new Vec3().sub2(end, start);
    let first: BoxHit | null = null;
    ray.setSphere(start, 0);
    for (const prop of propsAlong(props, start, path, 0)) {
        const { entity } = prop, hitFraction = sweepBreakable(ray, path, prop, normal);
        if (hitFraction === 0 || hitFraction > (first?.hitFraction ?? 1) || !accepts(entity)) continue;
        if (breakables.world.colliders && entitiesOf(prop).some(hasSolidBody)) continue;
        first = { entity, point: new Vec3().lerp(start, end, hitFraction), normal: normal.clone(), hitFraction };
    }
    return first;
}
