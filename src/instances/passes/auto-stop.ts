// Gives auto-stop's action to the shared group's instances that have met its condition for long enough, and have a
// footing. The solver's rules/auto-stop.ts does the same for its own.
import type { Slot } from '../../core/handles';
import { deferStopAction } from '../actions/stop';
import type { World } from '../data/world';
import { needsSleep, stopsAtRest } from '../state/rest';
import { Footing, findFootings, isHeld } from './footing';

/** Jitter is slower than this, in metres a second, and stays within a share of the radius for these seconds. */
const JITTER_SPEED = 2;
const JITTER_RANGE = 0.5;
const JITTER_TIME = 1.5;
/** Metres of inner radius. Anything thinner jitters whenever it lies in a heap, and is waited on for less. */
const SHARD_SIZE = 0.06;
const SHARD_JITTER_TIME = 0.4;
/** Seconds. Sums of frame times fall just short of round numbers. */
const ROUNDING = 1e-5;
const RADIANS = Math.PI / 180;

export function stopRestingInstances(world: World): void {
    const { sharedGroup: { awake }, autoStop: { sleepers, ready } } = world, dt = world.frame.elapsed;
    if (dt === 0) return;
    for (let i = 0; i < awake.size; i++) checkSpeed(world, awake.slots[i], dt);
    for (let i = sleepers.size - 1; i >= 0; i--) checkSleeper(world, i, dt);
    if (ready.size === 0) return;
    findFootings(world);
    stopHeld(world);
    world.deferredActions.flush();
}

/** This runs for everything that moves in every frame, so it keeps to plain numbers. */
function checkSpeed(world: World, slot: Slot, dt: number): void {
    const { table } = world, { linearVelocity: v, angularVelocity: w, stillTime } = table, at = slot * 3;
    const settings = table.pool[slot].settings.autoStop, { stopThresholdScale } = world.sharedGroup;
    const maxSpeed = settings.linearSpeed * stopThresholdScale;
    const maxSpin = settings.angularSpeedDegrees * RADIANS * stopThresholdScale;
    const speed = Math.sqrt(v[at] * v[at] + v[at + 1] * v[at + 1] + v[at + 2] * v[at + 2]);
    const spin = Math.sqrt(w[at] * w[at] + w[at + 1] * w[at + 1] + w[at + 2] * w[at + 2]);
    const isSlow = speed <= maxSpeed && spin <= maxSpin;
    if (!isSlow && !(speed < JITTER_SPEED && settings.enabled && isJittering(world, slot, maxSpeed, maxSpin))) {
        stillTime[slot] = 0;
        return;
    }
    stillTime[slot] += dt;
    // Under load, low speed has to stand in for sleep.
    const goesBySpeed = !needsSleep(settings) || stopThresholdScale > 2;
    if (stopsAtRest(settings) && goesBySpeed) markIfReady(world, slot, stillTime[slot]);
}

/** A body that is wedged can shake for ever. It counts as slow once it has gone nowhere for a while. */
function isJittering(world: World, slot: Slot, maxSpeed: number, maxSpin: number): boolean {
    const { table, time, autoStop: { jittering } } = world;
    const wait = table.innerRadiusOf(slot) < SHARD_SIZE ? SHARD_JITTER_TIME : JITTER_TIME;
    const hasStayed = jittering.has(slot) &&
        jittering.distanceMoved(slot) <= Math.min(maxSpeed * wait, table.radius[slot] * JITTER_RANGE) &&
        jittering.angleTurned(slot) <= Math.min(maxSpin * wait, JITTER_RANGE * 2);
    if (!hasStayed) jittering.take(slot, time);
    return time - jittering.timeOf(slot) >= wait;
}

function checkSleeper(world: World, index: number, dt: number): void {
    const { table, autoStop: { sleepers } } = world;
    const slot = sleepers.slots[index], settings = table.pool[slot].settings.autoStop;
    sleepers.data[index] += dt;
    table.stillTime[slot] += dt;
    if (!stopsAtRest(settings)) sleepers.delete(slot);
    else markIfReady(world, slot, needsSleep(settings) ? sleepers.data[index] : table.stillTime[slot]);
}

/** @param seconds - For which the instance has met its condition. */
function markIfReady({ table, autoStop, sharedGroup }: World, slot: Slot, seconds: number): void {
    const { commands, stopThresholdScale } = sharedGroup, { settings } = table.pool[slot];
    const isLongEnough = seconds * stopThresholdScale + ROUNDING >= settings.autoStop.minStoppedTime;
    if (isLongEnough && !commands.has(slot)) autoStop.ready.add(slot);
}

function stopHeld(world: World): void {
    const { table, autoStop: { ready, sleepers } } = world;
    while (ready.size > 0) {
        const slot = ready.slots[ready.size - 1], footing = ready.data[ready.size - 1];
        ready.delete(slot);
        if (isHeld(world, slot, footing)) {
            deferStopAction(world, slot, table.pool[slot].settings.autoStop.action, 'autoStop');
        } else if (footing === Footing.None) {
            // The game has put it to sleep in mid-air, where it will never find a footing.
            sleepers.delete(slot);
        }
    }
}
