import type { Slot } from '../../../core/handles';
import { dot, scale, vector } from '../../../core/vector';
import type { Solid } from '../../../geometry/solid';
import type { Collider } from '../../../instances/data/colliders';
import { BodyMode } from '../../../instances/data/states';
import type { World } from '../../../instances/data/world';

/** Debris is light to a collider if it has at most this share of the collider's mass. */
const LIGHT_SHARE = 0.5;

const down = vector();

/** Whether an instance is debris that gives way to a collider at any speed, unless it is underfoot. */
export function isLightDebris({ table }: World, collider: Collider, slot: Slot): boolean {
    return collider.mode === BodyMode.Dynamic && !!table.pool[slot].pieces &&
        table.massOf(slot) <= collider.mass * LIGHT_SHARE;
}

/** An instance whose centre is no higher than this is underfoot. */
export function heightOfBottom({ up }: World, solid: Solid): number {
    return dot(solid.position, up) - solid.extent(scale(down, up, -1));
}
