// The rules that catch runaways: the kill height, the longest fall, the greatest distance, and a fall far below all
// that could end it. A solver watches its moving bodies itself, and reports those that are near a limit.
import type { Slot } from '../../core/handles';
import type { Vector } from '../../core/vector';
import { copy, distance, dot, length, load, vector } from '../../core/vector';
import { deferStopAction } from '../actions/stop';
import type { Collider } from '../data/colliders';
import type { Pool } from '../data/pool';
import { Zone } from '../data/spatial-index';
import { BodyMode, Flag } from '../data/states';
import type { World } from '../data/world';
import { loadBodyPivot } from '../state/body-pose';
import { notePoolChanged } from '../state/pool-changes';
import { heightOf } from '../state/predicates';

/** Metres a second downward. Slower than this is not a fall. */
const FALLING_SPEED = 0.1;
/** Metres below the lowest thing to land on. */
const LOST_DEPTH = 1000;
/** Metres a second downward. A body of the game's that is faster is falling too, and is nothing to land on. */
const PLUNGING_SPEED = 5;

const pivot = vector();
const velocity = vector();

/** Instances land on the game's colliders and on fixed instances. With neither, depth counts from where they began. */
export function findLostHeight({ ground, colliders, gravity, up }: World): void {
    const { extent, movers, sleepers } = colliders!;
    const lowest = Math.min(
        extent.bounds.lowestAlong(up), ground.fixed.lowestAlong(up), lowestOf(movers, up), lowestOf(sleepers, up)
    );
    const level = lowest < Infinity ? lowest : ground.spawns.lowestAlong(up);
    ground.lostHeight = length(gravity) > 0 ? level - LOST_DEPTH : -Infinity;
}

function lowestOf(bodies: readonly Collider[], up: Vector): number {
    let lowest = Infinity;
    for (let i = 0; i < bodies.length; i++) {
        const { solid, mode, velocity } = bodies[i], height = dot(solid.position, up);
        if (height < lowest && (mode === BodyMode.Kinematic || dot(velocity, up) > -PLUNGING_SPEED)) lowest = height;
    }
    return lowest;
}

export function applySafetyRules(world: World): void {
    if (world.tetheredPools.size > 0) world.tetheredPools.forEach(followEntity, world);
    const { slots, size } = world.sharedGroup.awake;
    for (let i = 0; i < size; i++) check(world, slots[i]);
    world.deferredActions.flush();
}

function followEntity(this: World, pool: Pool): void {
    const position = pool.entity.getPosition();
    if (distance(position, pool.origin) === 0) return;
    copy(pool.origin, position);
    notePoolChanged(this, pool);
    checkBodiesOf(this, pool);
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
    const mayBePast = safety.limitHeight || safety.limitDistance || heightOf(world, slot) < world.ground.lostHeight;
    if ((mayBePast && checkPlace(world, slot)) || !safety.limitFallTime) return;
    if (timeFall(world, slot, world.frame.elapsed) > safety.maxFallTime) {
        deferStopAction(world, slot, autoStop.action, 'lost');
    }
}

/** Defers the action of a limit of height or distance that the instance is past. Returns whether there is one. */
export function checkPlace(world: World, slot: Slot): boolean {
    const { settings: { safety, autoStop }, entity } = world.table.pool[slot];
    loadBodyPivot(world, slot, pivot);
    if (safety.limitHeight && pivot.y < safety.killHeight && safety.killAction !== 'none') {
        deferStopAction(world, slot, safety.killAction, 'killY');
        return true;
    }
    if (isLost(world, slot)) {
        deferStopAction(world, slot, 'remove', 'lost');
        return true;
    }
    const isTooFar = safety.limitDistance && distance(pivot, entity.getPosition()) > safety.maxDistance;
    if (isTooFar) deferStopAction(world, slot, autoStop.action, 'lost');
    return isTooFar;
}

/** For the instance at `pivot`. A fall that one of the game's own limits will end is left to that limit. */
function isLost(world: World, slot: Slot): boolean {
    const { table, ground, up } = world, { safety, autoStop } = table.pool[slot].settings;
    if (dot(pivot, up) >= ground.lostHeight || !table.has(slot, Flag.Gravity)) return false;
    const endsAtHeight = safety.limitHeight && safety.killAction !== 'none' && up.y > 0;
    const endsOtherwise = (safety.limitDistance || safety.limitFallTime) && autoStop.action !== 'none';
    return !endsAtHeight && !endsOtherwise && isFalling(world, slot);
}

function isFalling({ table, up }: World, slot: Slot): boolean {
    return dot(load(velocity, table.linearVelocity, slot * 3), up) <= -FALLING_SPEED;
}

/** Returns the seconds for which the instance has been falling without a break. */
function timeFall(world: World, slot: Slot, dt: number): number {
    const { fallTimes } = world;
    if (!isFalling(world, slot)) {
        fallTimes.delete(slot);
        return 0;
    }
    const at = fallTimes.obtain(slot);
    fallTimes.data[at] += dt;
    return fallTimes.data[at];
}
