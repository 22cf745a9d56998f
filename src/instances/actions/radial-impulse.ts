import type { Handle, Slot } from '../../core/handles';
import { NO_SLOT } from '../../core/handles';
import { quaternion } from '../../core/quaternion';
import { hashToVector } from '../../core/random';
import type { Vector } from '../../core/vector';
import { ZERO, addScaled, distance, normalize, scale, subtract, vector } from '../../core/vector';
import { Zone } from '../data/spatial-index';
import { Flag } from '../data/states';
import type { World } from '../data/world';
import { loadBodyPose } from '../state/body-pose';
import type { StoredPolicy } from './push';
import { applyImpulse, changeVelocity, reachWithPush } from './push';

interface RadialImpulse {
    readonly origin: Vector;
    readonly radius: number;
    readonly strength: number;
    readonly linearFalloff: boolean;
    /** `strength` is in metres a second, whatever the mass. */
    readonly velocityChange: boolean;
    readonly stored: StoredPolicy;
    /** For a blast whose damage will push them. */
    readonly skipsBreakables?: boolean;
}

const position = vector();
const rotation = quaternion();
const push = vector();

/** Returns how many instances it reached. */
export function applyRadialImpulse(world: World, impulse: RadialImpulse): number {
    const { table } = world;
    let reached = 0;
    // By handle, since reviving one fires events whose listeners may remove others.
    for (const handle of findTargets(world, impulse)) {
        const slot = table.handles.slotOf(handle);
        if (slot === NO_SLOT || !reachWithPush(world, slot, impulse.stored)) continue;
        reached++;
        if (table.has(slot, Flag.Simulates)) pushAway(world, slot, impulse);
    }
    return reached;
}

/** In the order of their slots, since that of the index depends on the frames that there have been. */
function findTargets(world: World, { origin, radius, skipsBreakables }: RadialImpulse): Handle[] {
    const { table, index, fastGroup } = world, reach = radius + (fastGroup.backend?.farthestLead ?? 0);
    const targets: Slot[] = [];
    index.searchNear(Zone.All, origin, reach, (slot) => {
        if (skipsBreakables && table.pool[slot].isBreakable) return reach;
        loadBodyPose(world, slot, position, rotation);
        if (distance(position, origin) <= radius) targets.push(slot);
        return reach;
    });
    return targets.sort((a, b) => a - b).map(slot => table.handles.handleOf(slot));
}

function pushAway(world: World, slot: Slot, impulse: RadialImpulse): void {
    const { origin, radius, strength, linearFalloff, velocityChange } = impulse;
    loadBodyPose(world, slot, position, rotation);
    const away = normalize(subtract(push, position, origin));
    if (away < 1e-6) {
        // Instances at the very origin go upward, each a little differently, so that they part.
        hashToVector(push, slot, 0);
        normalize(addScaled(push, push, world.up, 3));
    }
    const falloff = linearFalloff && radius > 0 ? Math.max(1 - away / radius, 0) : 1;
    scale(push, push, strength * falloff);
    if (velocityChange) changeVelocity(world, slot, push, ZERO);
    else applyImpulse(world, slot, push, ZERO);
    const { table } = world, { observer } = table.pool[slot];
    observer?.noteBlow?.(slot, Math.abs(strength * falloff) / (velocityChange ? 1 : table.massOf(slot)), origin);
}
