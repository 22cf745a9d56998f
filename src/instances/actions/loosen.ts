// To loosen an instance is to let it fall if nothing holds it up: it is woken, or revived.
import { Bounds } from '../../core/bounds';
import type { Slot } from '../../core/handles';
import { NO_SLOT } from '../../core/handles';
import type { Vector } from '../../core/vector';
import { scale, vector } from '../../core/vector';
import { gapBetween } from '../../geometry/collide';
import { Solid } from '../../geometry/solid';
import { surfaceHit } from '../data/colliders';
import { Zone } from '../data/spatial-index';
import { Flag, State } from '../data/states';
import type { World } from '../data/world';
import { loadBodySolid } from '../state/body-pose';
import { bearsWeight, groupOf, hasWeight, isSettled, isVisibleTo, ploughs } from '../state/predicates';
import { EVERYTHING, overlapInstances } from '../state/queries';
import { isNearlyAsleep, removeSupport, watchSupport } from '../state/supports';
import { reviveAlone } from './convert';
import { launch } from './guests';

/** Metres. Shapes that are nearer than this lie against each other. */
export const CONTACT_GAP = 0.03;

const upper = new Solid();
const lower = new Solid();
const normal = vector();
const down = vector();
const region = new Bounds();
const ground = surfaceHit();
/** The instance whose support is being searched for. */
let subject = NO_SLOT;

/** Returns whether the instance was woken or revived. */
export function loosen(world: World, slot: Slot): boolean {
    const { table } = world;
    if (table.state[slot] === State.Dynamic) {
        // The backend wakes what lies on it.
        table.setFlag(slot, Flag.PutToSleep, false);
        groupOf(world, slot).commands.wake(slot);
        return true;
    }
    if (table.state[slot] === State.Stored && !reviveAlone(world, slot, 'unsupported')) return false;
    if (isHeldUp(world, slot)) {
        // It may well stay where it is, and then the pile above it need not move.
        watchSupport(world, slot);
        if (world.guests.has(slot)) launch(world, slot);
    } else {
        removeSupport(world, slot);
        launch(world, slot);
    }
    return true;
}

/** Loosens the instances that reach into a sphere, and wakes the game's bodies there. Returns how many instances. */
export function loosenRegion(world: World, center: Vector, radius: number): number {
    world.colliders?.wake(region.clear().addSphere(center, radius));
    let count = 0;
    for (const handle of overlapInstances(world, center, radius, EVERYTHING)) {
        const slot = world.table.handles.slotOf(handle);
        if (slot !== NO_SLOT && canBeLoosened(world, slot) && loosen(world, slot)) count++;
    }
    return count;
}

/** Whether the instance would stay in the air without its support, unless it is loosened. */
export function canBeLoosened(world: World, slot: Slot): boolean {
    const { table } = world;
    if (!hasWeight(world, slot) || !table.pool[slot].canSimulate) return false;
    if (table.state[slot] === State.Stored || isNearlyAsleep(world, slot)) return true;
    if (!table.has(slot, Flag.Grounded) || !table.has(slot, Flag.Simulates)) return false;
    return world.guests.has(slot) || !world.supports.watched.has(slot);
}

/** Whether the instance stands on one of the game's colliders, or on an instance that is staying put. */
export function isHeldUp(world: World, slot: Slot): boolean {
    const { table, index, colliders } = world;
    const { collisionGroup, collisionMask } = table.pool[slot].settings;
    table.loadSolid(slot, upper);
    scale(down, world.up, -1);
    scale(down, down, upper.extent(down) + CONTACT_GAP);
    const isOnCollider = !!colliders?.raycast(upper.position, down, collisionGroup, collisionMask, ground);
    ground.collider = null;
    if (isOnCollider) return true;

    subject = slot;
    upper.addTo(region.clear(), CONTACT_GAP);
    return index.searchBox(Zone.Bodies | Zone.Resting, region, isNoSupport, world) !== NO_SLOT;
}

export function liesOn(world: World, slot: Slot, support: Solid): boolean {
    const gap = gapBetween(loadBodySolid(world, slot, upper), support, normal, CONTACT_GAP);
    if (gap > CONTACT_GAP) return false;
    // Shapes that touch have no normal between them, so the normal is taken from a smaller copy of the instance. If
    // even the copy is inside, the support is a box around something hollow, any part of which may have held it.
    if (gap <= 1e-4 && gapBetween(upper.shrink(0.8), support, normal) <= 0) return true;
    return bearsWeight(world, normal);
}

function isNoSupport(other: Slot, world: World): boolean {
    const { table } = world;
    const isSteady = other !== subject && table.state[other] !== State.Pending && isSettled(world, other);
    if (!isSteady || !isVisibleTo(world, groupOf(world, subject), other) || ploughs(world, subject, other)) return true;
    return !liesOn(world, subject, table.loadSolid(other, lower));
}
