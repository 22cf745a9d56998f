// Steers the time that a group costs toward its budget, by solving a model of that time for the number of bodies that
// fit. With no integrator in the loop there is nothing to wind up or ring.
import { clamp } from '../../core/vector';
import { evictBody } from '../actions/launch';
import type { SimulationGroup } from '../data/group';
import type { World } from '../data/world';
import { findPushers, importanceOf, leastImportantBodies, mostImportantFlyers } from './importance';

/** Bodies are admitted up to one share of the budget and evicted above another. The gap prevents hunting. */
const ADMIT_SHARE = 0.8;
const EVICT_SHARE = 0.95;
/** Awake bodies that are allowed however slow the machine, so that every waiting instance gets its turn. */
const LEAST_BODIES = 16;
/** How much of each frame's measurement goes into the running means. */
const SMOOTHING = 0.1;
/** Bodies that a frame evicts in favour of flyers that are more important. */
const MAX_TRADES = 8;
const MAX_STOP_THRESHOLD_SCALE = 4;

const flyerImportances = new Float64Array(MAX_TRADES);

export function hasTimeBudget(world: World, group: SimulationGroup): boolean {
    return budgetMsOf(world, group) > 0;
}

/** Awake bodies that the budget has time for; Infinity if there is no budget. */
export function bodyAllowance(world: World, group: SimulationGroup): number {
    return bodiesWithin(world, group, ADMIT_SHARE);
}

/** How many more awake bodies the budget has time for. Negative if there are too many. */
export function roomInTimeBudget(world: World, group: SimulationGroup): number {
    return bodyAllowance(world, group) - group.awake.size;
}

/** The group's bodies, counted in awake ones. */
export function loadOf(group: SimulationGroup): number {
    return group.awake.size + idleLoadOf(group);
}

/** Takes in what a frame that simulated something cost: for bodies, and for all the rest. */
export function observeTime(world: World, group: SimulationGroup, bodyMs: number, fixedMs: number): void {
    const model = group.timeBudget;
    if (!hasTimeBudget(world, group)) {
        model.stopThresholdScale = 1;
        return;
    }
    // Samples are capped, so that one pause of the garbage collector does not evict every body.
    const capMs = budgetMsOf(world, group) * 2;
    model.fixedMs += (Math.min(fixedMs, capMs) - model.fixedMs) * SMOOTHING;
    if (group.awake.size > 0) {
        const load = loadOf(group), expectedMs = load * model.bodyMs / model.meanLoad;
        const sampleMs = Math.min(bodyMs, Math.max(capMs, expectedMs * 4));
        model.bodyMs += (sampleMs - model.bodyMs) * SMOOTHING;
        model.meanLoad += (load - model.meanLoad) * SMOOTHING;
    }
    scaleStopThresholds(world, group);
}

/** Evicts the bodies that no longer fit, and those that are worth far less than a flyer. */
export function enforceTimeBudget(world: World, group: SimulationGroup): void {
    if (group.backend!.isBusy || !hasTimeBudget(world, group)) return;
    findPushers(world, group);
    const room = roomInTimeBudget(world, group);
    if (group.awake.size > bodiesWithin(world, group, EVICT_SHARE)) {
        // Half of the excess at a time, in case the measurement was a stray one.
        for (const slot of leastImportantBodies(world, group, Math.ceil(-room / 2))) evictBody(world, slot);
    } else if (room < MAX_TRADES && group.flyers.size > 0) {
        tradeBodiesForFlyers(world, group);
    }
}

/** Sets the best flyer against the worst body, and so on. A body goes if its flyer is twice as important. */
function tradeBodiesForFlyers(world: World, group: SimulationGroup): void {
    const flyers = mostImportantFlyers(world, group, MAX_TRADES), count = flyers.length;
    if (count === 0) return;
    for (let i = 0; i < count; i++) flyerImportances[i] = importanceOf(world, group, flyers[count - 1 - i]);
    const bodies = leastImportantBodies(world, group, count);
    for (let i = 0; i < bodies.length; i++) {
        const slot = bodies[bodies.length - 1 - i];
        if (importanceOf(world, group, slot) * 2 < flyerImportances[i]) evictBody(world, slot);
    }
}

/** The more instances want a body than the budget allows, the sooner auto-stop takes them. */
function scaleStopThresholds(world: World, group: SimulationGroup): void {
    const { awake, flyers, admission: { waiting, refusedSince }, timeBudget: model } = group;
    const wanted = awake.size + flyers.size + waiting.size + refusedSince.size;
    const target = clamp(wanted / bodyAllowance(world, group), 1, MAX_STOP_THRESHOLD_SCALE);
    const gap = target - model.stopThresholdScale;
    model.stopThresholdScale = Math.abs(gap) < 0.01 ? target : model.stopThresholdScale + gap * 0.05;
}

function bodiesWithin(world: World, group: SimulationGroup, share: number): number {
    if (!hasTimeBudget(world, group)) return Infinity;
    const { fixedMs, bodyMs, meanLoad } = group.timeBudget;
    const spareMs = budgetMsOf(world, group) * share - fixedMs;
    const msPerBody = Math.max(bodyMs, 1e-6) / meanLoad;
    return Math.max(Math.floor(spareMs / msPerBody - idleLoadOf(group)), LEAST_BODIES);
}

function idleLoadOf({ bodyCount, awake, backend }: SimulationGroup): number {
    return backend ? (bodyCount - awake.size) * backend.idleBodyCost : 0;
}

function budgetMsOf({ budgets }: World, { traits }: SimulationGroup): number {
    return budgets[traits.budget];
}
