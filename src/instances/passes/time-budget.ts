// Steers the time that the engine's bodies cost toward the frame's budget, by solving a model of that time for the
// number of bodies that fit. With no integrator in the loop there is nothing to wind up or ring.
import type { Slot } from '../../core/handles';
import { clamp } from '../../core/vector';
import { evictBody } from '../actions/guests';
import type { SimulationGroup } from '../data/group';
import type { World } from '../data/world';
import { budgetMsOf, hasTimeBudget } from '../state/predicates';
import { findPushers, importanceOf, leastImportantBodies, makeWait, rankSomeGuests } from './importance';

/** Bodies are admitted up to one share of the budget and evicted above another. The gap prevents hunting. */
const ADMIT_SHARE = 0.8;
const EVICT_SHARE = 0.95;
/** Awake bodies that are allowed however slow the machine, so that every waiting instance gets its turn. */
const LEAST_BODIES = 16;
/** How much of each frame's measurement goes into the running means. */
const SMOOTHING = 0.1;
/** Bodies that a frame evicts in favour of guests that are more important. */
const MAX_TRADES = 8;
const MAX_STOP_THRESHOLD_SCALE = 4;

/** Awake bodies that a group's budget has time for; Infinity if there is no budget. */
export function bodyAllowance(world: World, group: SimulationGroup): number {
    return bodiesWithin(world, group, ADMIT_SHARE);
}

/** How many more awake bodies the engine's world has time for. Negative if there are too many. */
export function roomInTimeBudget(world: World): number {
    return bodyAllowance(world, world.sharedGroup) - world.sharedGroup.awake.size;
}

/** A group's bodies, counted in awake ones. */
export function loadOf(world: World, group: SimulationGroup): number {
    return group.awake.size + idleLoadOf(world, group);
}

/** Takes in what a frame that simulated something cost: for a group's bodies, and for all the rest. */
export function observeTime(world: World, group: SimulationGroup, bodyMs: number, fixedMs: number): void {
    const model = group.timeBudget;
    if (!hasTimeBudget(world, group)) return;
    // Samples are capped, so that one pause of the garbage collector does not evict every body.
    const capMs = budgetMsOf(world, group) * 2;
    model.fixedMs += (Math.min(fixedMs, capMs) - model.fixedMs) * SMOOTHING;
    if (group.awake.size === 0) return;
    const load = loadOf(world, group), expectedMs = load * model.bodyMs / model.meanLoad;
    const sampleMs = Math.min(bodyMs, Math.max(capMs, expectedMs * 4));
    model.bodyMs += (sampleMs - model.bodyMs) * SMOOTHING;
    model.meanLoad += (load - model.meanLoad) * SMOOTHING;
}

/** Evicts the bodies that no longer fit, and those that are worth far less than a guest. */
export function enforceTimeBudget(world: World): void {
    const { sharedGroup } = world;
    // A guest moves only once the solver has taken a step.
    if (!hasTimeBudget(world, sharedGroup) || world.step.substeps === 0) return;
    findPushers(world);
    rankSomeGuests(world);
    const room = roomInTimeBudget(world);
    if (sharedGroup.awake.size > bodiesWithin(world, sharedGroup, EVICT_SHARE)) {
        // Half of the excess at a time, in case the measurement was a stray one.
        for (const slot of leastImportantBodies(world, Math.ceil(-room / 2))) evictBody(world, slot);
    } else if (room < MAX_TRADES && sharedGroup.waiting.size > 0) {
        tradeBodiesForGuests(world);
    }
}

/** The more instances want a body than the budget allows, the sooner auto-stop takes them. */
export function scaleStopThresholds(world: World): void {
    const { sharedGroup: group, flyers } = world;
    const wanted = group.awake.size + flyers.size;
    const target = clamp(wanted / bodyAllowance(world, group), 1, MAX_STOP_THRESHOLD_SCALE);
    const gap = target - group.stopThresholdScale;
    const arrives = Math.abs(gap) < 0.01 || !hasTimeBudget(world, group);
    group.stopThresholdScale = arrives ? target : group.stopThresholdScale + gap * 0.05;
}

/** Sets the first guest of the queue against the worst body, and so on. It must be of a higher class of importance. */
function tradeBodiesForGuests(world: World): void {
    const { waiting } = world.sharedGroup, bodies = leastImportantBodies(world, MAX_TRADES), favoured: Slot[] = [];
    while (bodies.length > 0 && waiting.size > 0) {
        const body = bodies.pop()!, guest = waiting.pop();
        favoured.push(guest);
        if (importanceOf(world, body) * 4 >= importanceOf(world, guest)) break;
        evictBody(world, body);
    }
    for (const guest of favoured) makeWait(world, guest);
}

function bodiesWithin(world: World, group: SimulationGroup, share: number): number {
    if (!hasTimeBudget(world, group)) return Infinity;
    const { fixedMs, bodyMs, meanLoad } = group.timeBudget;
    const spareMs = budgetMsOf(world, group) * share - fixedMs;
    const msPerBody = Math.max(bodyMs, 1e-6) / meanLoad;
    return Math.max(Math.floor(spareMs / msPerBody - idleLoadOf(world, group)), LEAST_BODIES);
}

/** In a solver, a body that is not awake costs nothing. */
function idleLoadOf({ sharedGroup }: World, group: SimulationGroup): number {
    return group === sharedGroup ? (group.bodyCount - group.awake.size) * (sharedGroup.backend?.idleBodyCost ?? 0) : 0;
}
