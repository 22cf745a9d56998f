// Moves the pending instances that have a velocity, along arcs whose ends are predicted.
import type { Slot } from '../../../core/handles';
import { spinInPlace } from '../../../core/quaternion';
import { hashToUnit } from '../../../core/random';
import { load, save } from '../../../core/vector';
import { ArcEnd, ArcField } from '../../data/flyers';
import { State } from '../../data/states';
import type { World } from '../../data/world';
import { markMoved } from '../../state/changes';
import { groupOf, isDeniedBody } from '../../state/predicates';
import { noteLanding } from '../../state/rest';
import { setState } from '../../state/set-state';
import { followSupport } from '../../state/supports';
import { Arc, ArcStart, hit, planArc } from './arc';
import { bounce } from './landing';
import { Claim, claimPlace } from './places';

/** Seconds. Under Earth's gravity an arc this long bows 8 cm from its chord. */
const ARC_TIME = 0.25;
/** A flyer caught in a corner loses time rather than loop. */
const MAX_ARCS_PER_STEP = 8;
/** Flyers that are advanced together: few enough that their arcs stay in the cache from one pass to the next. */
const BLOCK = 128;

const arc = new Arc();

/** Brings every flyer up to the world's time. */
export function advanceFlyers(world: World): void {
    // From the end, since the last flyer takes the place of one that lands.
    for (let end = world.flight.flyers.size; end > 0; end -= BLOCK) advanceBlock(world, Math.max(end - BLOCK, 0), end);
    // Or the last collider that was hit would keep its app alive.
    hit.collider = null;
}

/** Whether a body could take over now. It would start a little ahead, which must not be inside anything. */
export function canHandOver(world: World, slot: Slot): boolean {
    const { flyers } = world.flight, { lag, latency } = groupOf(world, slot).backend!;
    const at = flyers.find(slot), next = flyers.data[at + ArcField.Next];
    if (next === ArcEnd.Rest || isDeniedBody(world, slot)) return false;
    return next === ArcEnd.Launch || flyers.data[at + ArcField.End] >= world.time + lag + latency;
}

/**
 * Flies on for as long as a new body takes to move, and returns the seconds by which that body must start
 * ahead of the table's pose. Then the flight goes on without a jump.
 */
export function handOver(world: World, slot: Slot): number {
    const { flyers } = world.flight, { lag, latency } = groupOf(world, slot).backend!;
    const index = flyers.indexOf(slot);
    if (index < 0 || flyers.data[index * ArcField.Stride + ArcField.Next] === ArcEnd.Launch) return 0;
    if (latency > 0) moveTo(world, index, index + 1, world.time + latency);
    return lag;
}

function advanceBlock(world: World, first: number, end: number): void {
    const { time, flight: { flyers } } = world;
    for (let i = end - 1; i >= first; i--) {
        if (flyers.data[i * ArcField.Stride + ArcField.End] <= time) followArcs(world, i);
    }
    end = Math.min(end, flyers.size);
    moveTo(world, first, end, time);
    for (let i = first; i < end; i++) {
        followSupport(world, flyers.slots[i]);
        markMoved(world, flyers.slots[i]);
    }
}

/** Works through the arcs that have ended, up to one that has not, or to rest. */
function followArcs(world: World, index: number): void {
    const { time, flight: { flyers: { data, slots } } } = world;
    const slot = slots[index], at = index * ArcField.Stride;
    for (let n = 0; n <= MAX_ARCS_PER_STEP && data[at + ArcField.End] <= time; n++) {
        if (data[at + ArcField.Next] !== ArcEnd.Launch) moveTo(world, index, index + 1, data[at + ArcField.End]);
        if (n === MAX_ARCS_PER_STEP) data[at + ArcField.Reached] = data[at + ArcField.End] = time;
        if (startNextArc(world, slot, at)) continue;
        followSupport(world, slot);
        setState(world, slot, State.Pending, true);
        noteLanding(world, slot);
        return;
    }
}

function startNextArc(world: World, slot: Slot, at: number): boolean {
    const { table, flight: { flyers: { data } } } = world;
    const ended = data[at + ArcField.Next];
    load(arc.origin, table.position, slot * 3);
    load(arc.velocity, table.linearVelocity, slot * 3);
    load(arc.normal, data, at + ArcField.Normal);
    arc.hitsInstance = data[at + ArcField.HitsInstance] === 1;
    let settles = ended === ArcEnd.Impact && bounce(world, slot, arc, ++data[at + ArcField.Bounces]);
    if (ended === ArcEnd.Rest) {
        const claim = claimPlace(world, slot, arc, ++data[at + ArcField.Hops]);
        if (claim === Claim.Stays) return false;
        settles = claim === Claim.Glides;
        data[at + ArcField.Bounces] = 0;
    }
    if (!settles) {
        // First arcs differ in length, so that the rays of one blast do not all fall due together.
        const duration = ended === ArcEnd.Launch ? ARC_TIME * (0.25 + 0.75 * hashToUnit(slot, 0)) : ARC_TIME;
        const from = ended === ArcEnd.Launch ? ArcStart.Launch : ended === ArcEnd.Rest ? ArcStart.Hop : ArcStart.Air;
        planArc(world, slot, arc, duration, from);
    }
    save(data, at + ArcField.Origin, arc.origin);
    save(data, at + ArcField.Velocity, arc.velocity);
    save(data, at + ArcField.Acceleration, arc.acceleration);
    save(data, at + ArcField.Normal, arc.normal);
    data[at + ArcField.HitsInstance] = Number(arc.hitsInstance);
    data[at + ArcField.Start] = data[at + ArcField.End];
    data[at + ArcField.End] += arc.duration;
    data[at + ArcField.Next] = settles ? ArcEnd.Rest : arc.hits ? ArcEnd.Impact : ArcEnd.NextArc;
    return true;
}

/** Writes the poses that the flyers from `first` up to `end` have at a time on their current arcs. */
function moveTo(world: World, first: number, end: number, time: number): void {
    const { data, slots } = world.flight.flyers;
    const { position, rotation, linearVelocity: v, angularVelocity: w } = world.table;
    for (let i = first; i < end; i++) {
        const at = i * ArcField.Stride, p = slots[i] * 3;
        const t = time - data[at + ArcField.Start], dt = time - data[at + ArcField.Reached];
        const vx = data[at + ArcField.Velocity], gainX = data[at + ArcField.Acceleration] * t;
        const vy = data[at + ArcField.Velocity + 1], gainY = data[at + ArcField.Acceleration + 1] * t;
        const vz = data[at + ArcField.Velocity + 2], gainZ = data[at + ArcField.Acceleration + 2] * t;
        position[p] = data[at + ArcField.Origin] + (vx + gainX / 2) * t;
        position[p + 1] = data[at + ArcField.Origin + 1] + (vy + gainY / 2) * t;
        position[p + 2] = data[at + ArcField.Origin + 2] + (vz + gainZ / 2) * t;
        v[p] = vx + gainX;
        v[p + 1] = vy + gainY;
        v[p + 2] = vz + gainZ;
        spinInPlace(rotation, slots[i] * 4, w[p] * dt, w[p + 1] * dt, w[p + 2] * dt);
        data[at + ArcField.Reached] = time;
    }
}
