// Separation, alignment and cohesion. Up to four agents that are next to each other in the grid form a group, which
// shares one search. Each candidate that the search finds is weighed by the whole group at once. The work is split in
// three loops, since the sums and the constants of any two do not fit in the processor's registers.
import { Agent, Param, Register, SLICES, Scratch } from '../layout';
import { findCandidates, sampleWeight } from './candidates';
import { ROW_BYTES, add, addScaled, address, all, dot, get, greatest, length, mul, put, sub } from './lanes';

/** A group's last agent is at most this many slices beyond its first. */
const GROUP_SPAN = SLICES * 2;

// As constants or locals, V8 would make these afresh in each turn of a loop.
let magnitudeBits = i32x4(0, 0, 0, 0);
let pullFactor = f32x4(0, 0, 0, 0);
let pushFactor = f32x4(0, 0, 0, 0);

/**
 * Writes the force on each agent from `first` up to `end`, and its crowd, to the scratch memory, whose columns have the
 * agents' positions and headings. `at` is the address of a group's words in the first column.
 */
export function sense(first: i32, end: i32, scratch: i32): void {
    const list = scratch + Scratch.Lists * 4;
    // An entry of the list is a word, and its weights are four.
    const weights = list + address(Register.Capacity) - (list << 2);
    magnitudeBits = i32x4.splat(0x7fffffff);
    for (let index = first, size = 0; index < end; index += size) {
        const at = scratch + ((index - first) << 2), keys = get(at, Scratch.Key);
        const firstKey = i32x4.extract_lane(keys, 0);
        const members = v128.and(i32x4.le_s(keys, i32x4.splat(firstKey + GROUP_SPAN)), lanesBelow(end - index));
        size = popcnt(i32x4.bitmask(members));
        const listEnd = findCandidates(
            scratch, address(Register.Rows) + index * ROW_BYTES, firstKey, greatest(v128.and(keys, members)),
            orFirst(get(at, Scratch.X), members), orFirst(get(at, Scratch.Y), members),
            orFirst(get(at, Scratch.Z), members)
        );
        const keptEnd = weigh(list, listEnd, weights, at);
        align(list, keptEnd, weights, at);
        keepSpacing(list, keptEnd, weights, at);
    }
}

function lanesBelow(count: i32): v128 {
    return i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(count));
}

/** Lanes that are not in the group copy its first agent, so that they do not widen its box. */
function orFirst(lanes: v128, members: v128): v128 {
    return v128.bitselect(lanes, f32x4.shuffle(lanes, lanes, 0, 0, 0, 0), members);
}

/**
 * Finds each candidate's weight to each agent of a group, which fades to nothing at the perception radius. It is stored
 * negated, so that its sign marks a neighbour. Keeps in the list the neighbours of any, and returns its new end.
 */
function weigh(list: i32, end: i32, weights: i32, at: i32): i32 {
    const x = get(at, Scratch.X), y = get(at, Scratch.Y), z = get(at, Scratch.Z);
    const hx = get(at, Scratch.HeadingX), hy = get(at, Scratch.HeadingY), hz = get(at, Scratch.HeadingZ);
    const radius2 = all(Param.Radius2), view = all(Param.FieldOfView), magnitude = magnitudeBits;
    let kept = list;
    for (; list < end; list += 4) {
        const other = load<i32>(list);
        const dx = sub(v128.load32_splat(other), x);
        const dy = sub(v128.load32_splat(other, 4), y);
        const dz = sub(v128.load32_splat(other, 8), z);
        const distance2 = dot(dx, dy, dz, dx, dy, dz), ahead = dot(dx, dy, dz, hx, hy, hz);
        const isInView = f32x4.ge(mul(ahead, v128.and(ahead, magnitude)), mul(view, distance2));
        const weight = v128.and(sub(f32x4.pmin(distance2, radius2), radius2), isInView);
        v128.store(weights + (kept << 2), weight);
        store<i32>(kept, other);
        // Adds 4 if any lane has a sign, with no branch.
        kept += ((i32x4.bitmask(weight) + 15) >> 2) & 4;
    }
    return kept;
}

/** Starts the force with a pull toward the neighbours' mean heading, and finds the crowd. */
function align(list: i32, end: i32, weights: i32, at: i32): void {
    const zero = f32x4.splat(0);
    let x = zero, y = zero, z = zero, total = zero;
    for (; list < end; list += 4) {
        const other = load<i32>(list), weight = v128.load(weights + (list << 2));
        x = addScaled(x, v128.load32_splat(other, Agent.Velocity * 4), weight);
        y = addScaled(y, v128.load32_splat(other, Agent.Velocity * 4 + 4), weight);
        z = addScaled(z, v128.load32_splat(other, Agent.Velocity * 4 + 8), weight);
        total = sub(total, weight);
    }
    const alignment = v128.and(all(Param.Alignment), f32x4.gt(total, zero));
    const perFlow = f32x4.div(f32x4.splat(-1), length(x, y, z));
    put(at, Scratch.ForceX, mul(sub(mul(x, perFlow), get(at, Scratch.HeadingX)), alignment));
    put(at, Scratch.ForceY, mul(sub(mul(y, perFlow), get(at, Scratch.HeadingY)), alignment));
    put(at, Scratch.ForceZ, mul(sub(mul(z, perFlow), get(at, Scratch.HeadingZ)), alignment));
    put(at, Scratch.Crowd, mul(total, weightUnit()));
}

/**
 * Cohesion pulls toward the neighbours' mean position. Separation is a sum, not a mean, so it grows with the crowd, and
 * a flock of any size settles at the same density.
 */
function keepSpacing(list: i32, end: i32, weights: i32, at: i32): void {
    const perLength = mul(weightUnit(), all(Param.InverseRadius));
    const separation = mul(all(Param.Separation), perLength), softened = all(Param.SoftenedRadius2);
    const cohesion = f32x4.div(mul(all(Param.Cohesion), perLength), f32x4.pmax(get(at, Scratch.Crowd), f32x4.splat(1)));
    // A neighbour of weight w pulls by `cohesion * w - separation * w * w / (softened - w)`, rearranged to save work.
    pullFactor = add(cohesion, separation);
    pushFactor = mul(separation, softened);
    const x = get(at, Scratch.X), y = get(at, Scratch.Y), z = get(at, Scratch.Z);
    const pull = pullFactor, push = pushFactor;
    let forceX = f32x4.splat(0), forceY = forceX, forceZ = forceX;
    for (; list < end; list += 4) {
        const other = load<i32>(list), weight = v128.load(weights + (list << 2));
        const factor = mul(weight, sub(f32x4.div(push, add(softened, weight)), pull));
        forceX = addScaled(forceX, sub(v128.load32_splat(other), x), factor);
        forceY = addScaled(forceY, sub(v128.load32_splat(other, 4), y), factor);
        forceZ = addScaled(forceZ, sub(v128.load32_splat(other, 8), z), factor);
    }
    put(at, Scratch.ForceX, add(forceX, get(at, Scratch.ForceX)));
    put(at, Scratch.ForceY, add(forceY, get(at, Scratch.ForceY)));
    put(at, Scratch.ForceZ, add(forceZ, get(at, Scratch.ForceZ)));
}

/** What a weight of `weigh` is worth, where an agent's own place has 1. */
function weightUnit(): v128 {
    return mul(f32x4.splat(sampleWeight), all(Param.InverseRadius2));
}
