// Nothing records who rests on whom. A support that goes leaves a copy of its shape, and passes/supports.ts loosens
// whatever lies on that copy.
import type { Slot } from '../../core/handles';
import { Solid } from '../../geometry/solid';
import { SupportKind } from '../data/removed-supports';
import { State } from '../data/states';
import type { World } from '../data/world';
import { loadBodySolid } from './body-pose';
import { groupOf, isSettled } from './predicates';
import { speedOf } from './velocity';

/** Metres. A support that has moved less than this has not gone. */
const MAX_CREEP = 0.02;
/** Metres a second. A body that is slower may fall asleep at any moment, with or without a support. */
export const SLEEP_SPEED = 0.4;

const solid = new Solid();

/** Call before an instance is removed or moved, in case something rests on it. */
export function vacateSupport(world: World, slot: Slot): void {
    const wasWatched = world.supports.watched.delete(slot);
    if (wasWatched || isSettled(world, slot) || isNearlyAsleep(world, slot)) removeSupport(world, slot);
}

/** Whatever rests on the instance, where it is now, is to be loosened. */
export function removeSupport(world: World, slot: Slot): void {
    world.supports.removed.push(loadBodySolid(world, slot, solid), SupportKind.Exact, world.table.pool[slot]);
}

/** Call when a solver's sleeper wakes, in case one of Ammo's sleeps on it. */
export function withdrawFromAmmo({ supports, table, colliders, sharedGroup }: World, slot: Slot): void {
    const mayBearSleeper = colliders?.sleepers.length || sharedGroup.bodyCount > sharedGroup.awake.size;
    if (mayBearSleeper) supports.removed.push(table.loadSolid(slot, solid), SupportKind.Woken, table.pool[slot]);
}

/** One of the game's colliders has left a place. */
export function removeColliderSupport({ supports, table }: World, place: Solid, kind: SupportKind): void {
    if (table.handles.alive > 0) supports.removed.push(place, kind, null);
}

/**
 * The instance counts as a removed support if, and only if, it goes on to move from where it is now. A solver sees to
 * that itself.
 */
export function watchSupport(world: World, slot: Slot): void {
    const { watched } = world.supports;
    if (groupOf(world, slot) === world.sharedGroup && !watched.has(slot)) watched.take(slot);
}

/** Call when an instance has moved. */
export function followSupport({ supports: { watched, removed }, table }: World, slot: Slot): void {
    if (!watched.has(slot)) return;
    const radius = table.radius[slot];
    const travel = watched.distanceMoved(slot) + watched.angleTurned(slot) * radius;
    if (travel < Math.min(MAX_CREEP, radius / 4)) return;
    removed.push(watched.loadSolid(slot, solid), SupportKind.Exact, table.pool[slot]);
    watched.delete(slot);
}

/** Asleep, or so slow that its backend may put it to sleep before it has begun to fall. */
export function isNearlyAsleep(world: World, slot: Slot): boolean {
    const { table } = world;
    return table.state[slot] === State.Dynamic && speedOf(table, slot) < SLEEP_SPEED;
}
