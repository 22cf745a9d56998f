import type { Slot } from '../../../core/handles';
import { rotate } from '../../../core/quaternion';
import { ZERO, distance, load, subtract, vector } from '../../../core/vector';
import { speedOf } from '../../../instances/state/velocity';
import type { AmmoCollider } from '../collider';
import type { PolicyContext } from './context';

const center = vector();
const local = vector();
const nearest = vector();
let reach = 0;
let count = 0;

/**
 * The manifolds, beyond one for the ground, that a moving body may have with the game's colliders by the end of the
 * coming step. Bullet makes one for each shape whose box it enters: each tile under it, and each sub-mesh of a level.
 */
export function countExtraManifolds({ world, colliders, horizon }: PolicyContext, slot: Slot): number {
    const { table } = world, { collisionGroup, collisionMask } = table.pool[slot].settings;
    load(center, table.position, slot * 3);
    reach = table.radius[slot] + speedOf(table, slot) * (horizon + world.step.lag);
    count = 0;
    colliders.rays.forEachAlong(center, ZERO, reach, collisionGroup, collisionMask, countParts);
    return Math.max(count - 1, 0);
}

/** Returns the fraction of the path that is still of interest: all of it. */
function countParts({ solids, lastPose }: AmmoCollider): number {
    rotate(local, lastPose.rotation, subtract(local, center, lastPose.position), -1);
    for (let i = 0; i < solids.length; i++) {
        if (distance(local, solids[i].nearestInBox(nearest, local)) <= reach + solids[i].rounding) count++;
    }
    return 1;
}
