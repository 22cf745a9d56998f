// Under a time budget, the engine's bodies go to the instances that matter most.
import type { Slot } from '../../core/handles';
import { IndexedHeap } from '../../core/indexed-heap';
import { distance, length, load, vector } from '../../core/vector';
import { apparentSize } from '../../core/viewpoint';
import type { World } from '../data/world';
import { hasTimeBudget, heightOf } from '../state/predicates';

/** Guests whose places in the queue are worked out again in a frame. */
const MAX_RANKED = 256;
/** Factors of importance: for what no camera sees, and for what is near one of the game's moving bodies. */
const OUT_OF_VIEW = 0.1;
const IN_THE_WAY = 30;
const MAX_PUSHERS = 8;
/** Metres of height that one class of importance outweighs: more than a world has. */
const IMPORTANCE_CLASS = 1e7;

const position = vector();
const ranking = new IndexedHeap();
const chosen: Slot[] = [];

/** Roughly its size on screen, and far more if the game is about to push it, since the game would not feel a guest. */
export function importanceOf({ table, sharedGroup: { timeBudget, pushers } }: World, slot: Slot): number {
    const { viewpoints } = timeBudget, radius = table.radius[slot];
    load(position, table.position, slot * 3);
    const size = viewpoints.length > 0 ? apparentSize(viewpoints, position, radius, OUT_OF_VIEW) : radius;
    for (let i = 0; i < pushers.length; i++) {
        const { position: pusher, half, rounding } = pushers[i].solid;
        if (distance(position, pusher) < length(half) + rounding + radius * 2) return size * IN_THE_WAY;
    }
    return size;
}

export function findPushers({ colliders, sharedGroup: { pushers } }: World): void {
    const { movers } = colliders!;
    let count = 0;
    for (let i = 0; i < movers.length && count < MAX_PUSHERS; i++) {
        if (movers[i].moving) pushers[count++] = movers[i];
    }
    pushers.length = count;
}

/**
 * Waiting instances get their bodies lowest first, within each class of importance. A new one that stands still may be
 * part of a stack, so it has no class until the solver knows what it lies on.
 */
export function makeWait(world: World, slot: Slot): void {
    const { table, sharedGroup, fastGroup } = world;
    const isRanked = hasTimeBudget(world, sharedGroup) && (table.isMoving(slot) || fastGroup.backend?.hasMoved(slot));
    const rank = isRanked ? Math.round(Math.log2(importanceOf(world, slot)) / 2) : 0;
    sharedGroup.waiting.set(slot, heightOf(world, slot) - rank * IMPORTANCE_CLASS);
}

/** Guests move, and so do the cameras. */
export function rankSomeGuests(world: World): void {
    const { guests, sharedGroup } = world;
    for (let n = Math.min(guests.size, MAX_RANKED); n > 0; n--) {
        sharedGroup.nextGuest = (sharedGroup.nextGuest + 1) % guests.size;
        const slot = guests.slots[sharedGroup.nextGuest];
        if (sharedGroup.waiting.has(slot)) makeWait(world, slot);
    }
}

/** Worst last. The list is reused. */
export function leastImportantBodies(world: World, count: number): Slot[] {
    const { slots, size } = world.sharedGroup.awake;
    for (let i = 0; i < size; i++) {
        const score = -importanceOf(world, slots[i]);
        if (ranking.size >= count && score <= ranking.peekKey()) continue;
        ranking.set(slots[i], score);
        if (ranking.size > count) ranking.pop();
    }
    chosen.length = ranking.size;
    for (let i = 0; i < chosen.length; i++) chosen[i] = ranking.pop();
    return chosen;
}
