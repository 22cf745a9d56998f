// The rules that catch runaways: the kill height, the longest fall and the greatest distance. A solver watches its
// moving bodies itself, and reports those that are near a limit.
import type { Slot } from '../../core/handles';
import { copy, distance, dot, load, vector } from '../../core/vector';
import { deferStopAction } from '../actions/stop';
import type { Pool } from '../data/pool';
import { Zone } from '../data/spatial-index';
import { Flag } from '../data/states';
import type { World } from '../data/world';

/** Metres a second downward. Slower than this is not a fall. */
const FALLING_SPEED = 0.1;

const pivot = vector();
const velocity = vector();

export function applySafetyRules(world: World): void {
    const { pools } = world;
    let hasRules = false;
    for (let i = 0; i < pools.length; i++) {
        const { limitFallTime, limitDistance, limitHeight } = pools[i].settings.safety;
        hasRules ||= limitFallTime || limitDistance || limitHeight;
        if (limitDistance && followEntity(pools[i])) checkBodiesOf(world, pools[i]);
    }
    if (!hasRules) return;
    const { slots, size } = world.sharedGroup.awake;
    for (let i = 0; i < size; i++) check(world, slots[i]);
    world.deferredActions.flush();
}

/** Returns whether the pool's entity has moved. */
function followEntity({ entity, origin }: Pool): boolean {
    const position = entity.getPosition();
    if (distance(position, origin) === 0) return false;
    copy(origin, position);
    return true;
}

/** An actor that moves can leave its sleeping instances too far behind. */
function checkBodiesOf(world: World, pool: Pool): void {
    const { index, table } = world;
    index.forEach(Zone.Bodies | Zone.Lying, (slot) => {
        if (table.pool[slot] === pool && table.has(slot, Flag.Simulates)) checkPlace(world, slot);
    });
}

function check(world: World, slot: Slot): void {
    const { safety, autoStop } = world.table.pool[slot].settings;
    if (checkPlace(world, slot) || !safety.limitFallTime) return;
    if (timeFall(world, slot, world.frame.elapsed) > safety.maxFallTime) {
        deferStopAction(world, slot, autoStop.action, 'lost');
    }
}

/** Defers the action of a limit of height or distance that the instance is past. Returns whether there is one. */
export function checkPlace(world: World, slot: Slot): boolean {
    const { table } = world, { settings: { safety, autoStop }, entity } = table.pool[slot];
    table.getPivot(slot, pivot);
    if (safety.limitHeight && pivot.y < safety.killHeight && safety.killAction !== 'none') {
        deferStopAction(world, slot, safety.killAction, 'killY');
        return true;
    }
    const isTooFar = safety.limitDistance && distance(pivot, entity.getPosition()) > safety.maxDistance;
    if (isTooFar) deferStopAction(world, slot, autoStop.action, 'lost');
    return isTooFar;
}

/** Returns the seconds for which the instance has been falling without a break. */
function timeFall({ table, up, fallTimes }: World, slot: Slot, dt: number): number {
    load(velocity, table.linearVelocity, slot * 3);
    if (dot(velocity, up) > -FALLING_SPEED) {
        fallTimes.delete(slot);
        return 0;
    }
    const at = fallTimes.obtain(slot);
    fallTimes.data[at] += dt;
    return fallTimes.data[at];
}
