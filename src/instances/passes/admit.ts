// Admission gives pending instances their bodies, within the budgets. Meanwhile one that has a velocity flies, and one
// that has none waits where it is.
import { Bounds } from '../../core/bounds';
import type { Slot } from '../../core/handles';
import { NO_SLOT } from '../../core/handles';
import { hashToVector } from '../../core/random';
import { accumulate, addScaled, load, normalize, scale, vector } from '../../core/vector';
import { launch } from '../actions/launch';
import { remaining } from '../data/budgets';
import { surfaceHit } from '../data/colliders';
import type { SimulationGroup } from '../data/group';
import { Zone } from '../data/spatial-index';
import { Flag, State } from '../data/states';
import type { World } from '../data/world';
import { roomForBodies } from '../state/bodies';
import { markMoved } from '../state/changes';
import { groupOf, hasWeight, heightOf, isDeniedBody, isFlying } from '../state/predicates';
import { noteLanding } from '../state/rest';
import { setState } from '../state/set-state';
import { Admit, tryAddBody } from './add-body';
import { canHandOver } from './flight/advance';
import { importanceOf, mostImportantFlyers } from './importance';
import { hasTimeBudget, roomInTimeBudget } from './time-budget';

/** Refusals that a frame spends on flyers, and as many on waiting instances. */
const MAX_REFUSALS = 256;
/** Seconds for which an instance is refused before something else is done about it. */
const MAX_WAIT = 0.5;
/** Metres of height that one class of importance outweighs: more than a world has. */
const IMPORTANCE_CLASS = 1e7;

const position = vector();
const nudge = vector();
const region = new Bounds();
const obstacle = surfaceHit();
/** The instance that a search is looking beneath. */
let subject = NO_SLOT;

/** Sends each new pending instance flying, or makes it wait. One that has been thrown is then no support any more. */
export function sortAllArrivals(world: World): void {
    for (let i = 0; i < world.groups.length; i++) sortArrivals(world, world.groups[i]);
}

export function admitBodies(world: World, group: SimulationGroup): void {
    sortArrivals(world, group);
    if (group.backend!.isBusy) return;
    retryRefused(world, group);
    // Flyers go first, since they are about to hit things, but leave half of the room to the waiting instances.
    const share = group.admission.waiting.size > 0 ? Math.ceil(roomToAdmit(world, group) / 2) : Infinity;
    const flyersWereLimited = admitFlyers(world, group, share) === share;
    admitWaiting(world, group);
    if (flyersWereLimited) admitFlyers(world, group, Infinity);
}

/** A paused world is not stepped, but what is placed in it should still be there for the engine's rays to hit. */
export function admitWhilePaused(world: World): void {
    const { sharedGroup, frame } = world;
    if (sharedGroup.backend && frame.elapsed === 0) admitBodies(world, sharedGroup);
}

function sortArrivals(world: World, group: SimulationGroup): void {
    const { table } = world, { arrivals } = group.admission;
    while (arrivals.size > 0) {
        const slot = arrivals.shift();
        if (table.state[slot] !== State.Pending || groupOf(world, slot) !== group || !table.pool[slot].sink) continue;
        if (isFlying(world, slot) || table.isMoving(slot)) launch(world, slot);
        else if (isDeniedBody(world, slot)) goWithoutBody(world, slot);
        else makeWait(world, group, slot);
    }
}

/** Waiting instances get their bodies lowest first, within each class of importance. */
function makeWait(world: World, group: SimulationGroup, slot: Slot): void {
    const rank = hasTimeBudget(world, group) ? Math.round(Math.log2(importanceOf(world, group, slot)) / 2) : 0;
    group.admission.waiting.set(slot, heightOf(world, slot) - rank * IMPORTANCE_CLASS);
}

function retryRefused(world: World, group: SimulationGroup): void {
    const { refused, refusedSince } = group.admission;
    // Half of the frame's refusals are left for newcomers.
    for (let n = Math.min(refused.size, MAX_REFUSALS / 2); n > 0; n--) {
        const slot = refused.shift();
        if (refusedSince.has(slot)) makeWait(world, group, slot);
    }
}

function roomToAdmit(world: World, group: SimulationGroup): number {
    const addsLeft = remaining(world.budgets.maxBodyAddsPerFrame, world.frame.bodyAdds);
    return Math.min(addsLeft, roomForBodies(world), roomInTimeBudget(world, group));
}

/** By importance under a time budget, and otherwise in turn. Returns how many got a body. */
function admitFlyers(world: World, group: SimulationGroup, limit: number): number {
    const { flyers, admission } = group, room = roomToAdmit(world, group);
    if (flyers.size === 0 || room <= 0) return 0;
    const ranked = hasTimeBudget(world, group) ? mostImportantFlyers(world, group, Math.min(room, limit)) : null;
    let admitted = 0, refusals = 0;
    for (let tries = ranked?.length ?? flyers.size; tries > 0 && flyers.size > 0; tries--) {
        if (admitted === limit || refusals === MAX_REFUSALS || roomToAdmit(world, group) <= 0) break;
        if (!ranked) admission.nextFlyer %= flyers.size;
        const slot = ranked ? ranked[tries - 1] : flyers.slots[admission.nextFlyer];
        if (canHandOver(world, slot) && tryAddBody(world, slot) === Admit.Added) {
            admitted++;
        } else {
            refusals++;
            admission.nextFlyer++;
        }
    }
    return admitted;
}

function admitWaiting(world: World, group: SimulationGroup): void {
    const { waiting } = group.admission;
    for (let refusals = 0; waiting.size > 0 && refusals < MAX_REFUSALS && roomToAdmit(world, group) > 0;) {
        const slot = waiting.pop();
        if (isDeniedBody(world, slot)) {
            goWithoutBody(world, slot);
            continue;
        }
        // Ranking by importance can put an instance ahead of the one beneath it, through which it would fall.
        const isOutOfTurn = hasTimeBudget(world, group) && liesOnWaitingInstance(world, slot);
        const result = isOutOfTurn ? Admit.Refused : tryAddBody(world, slot);
        if (result === Admit.Added) continue;
        refusals++;
        if (noteRefusal(world, group, slot) > MAX_WAIT) giveUpWaiting(world, slot, result);
    }
}

/** Returns the seconds since the instance was first refused. */
function noteRefusal({ time }: World, { admission: { refused, refusedSince } }: SimulationGroup, slot: Slot): number {
    const isFirst = !refusedSince.has(slot), at = refusedSince.obtain(slot);
    if (isFirst) refusedSince.data[at] = time;
    refused.add(slot);
    return time - refusedSince.data[at];
}

function giveUpWaiting(world: World, slot: Slot, refusal: Admit): void {
    const canGoWithout = world.table.has(slot, Flag.Grounded) || hasWeight(world, slot);
    if (refusal === Admit.InsideRestingBody) moveAside(world, slot);
    else if (refusal === Admit.NoProxies && canGoWithout) goWithoutBody(world, slot);
}

/** No body is coming, so the instance stays where it lies, or falls. */
function goWithoutBody(world: World, slot: Slot): void {
    if (world.table.has(slot, Flag.Grounded)) noteLanding(world, slot);
    else launch(world, slot);
}

/** Moves an instance by its own size, up and to one side, unless one of the game's colliders is in the way. */
function moveAside(world: World, slot: Slot): void {
    const { table, up, time } = world;
    if (!table.has(slot, Flag.Simulates)) return;
    hashToVector(nudge, slot, Math.round(time * 1000));
    normalize(addScaled(nudge, nudge, up, 0.5));
    scale(nudge, nudge, table.radius[slot] * 2.5);

    const { collisionGroup, collisionMask } = table.pool[slot].settings;
    load(position, table.position, slot * 3);
    const isBlocked = world.colliders!.raycast(position, nudge, collisionGroup, collisionMask, obstacle);
    obstacle.collider = null;
    if (isBlocked) return;
    accumulate(table.position, slot * 3, nudge, 0.7);
    if (table.has(slot, Flag.Grounded)) setState(world, slot, State.Pending);
    markMoved(world, slot);
}

function liesOnWaitingInstance(world: World, slot: Slot): boolean {
    const { table, index } = world;
    subject = slot;
    load(position, table.position, slot * 3);
    region.clear().addSphere(position, table.radius[slot] / 2);
    return index.searchBox(Zone.Waiting, region, isNotWaitingBeneath, world) !== NO_SLOT;
}

function isNotWaitingBeneath(other: Slot, world: World): boolean {
    const { table } = world, { sink, group } = table.pool[other];
    if (isFlying(world, other) || !sink || group !== groupOf(world, subject)) return true;
    return heightOf(world, other) >= heightOf(world, subject) - table.innerRadiusOf(subject);
}
