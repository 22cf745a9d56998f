// Separation, alignment and cohesion. Up to four agents that are next to each other in the grid form a group, which
// shares one search. Each candidate that the search finds is weighed by the whole group at once.
import { Agent, Param, Register, SLICES, Scratch } from '../layout';
import { findCandidates, sampleWeight } from './candidates';
import { ROW_BYTES, add, addScaled, address, all, dot, gather, keysOf, length, mul, sub } from './lanes';

/** A group's last agent is at most this many slices beyond its first. */
const GROUP_SPAN = SLICES * 2;

/** Writes the force on each agent from `first` up to `end`, and its crowd, to the scratch memory at `words`. */
export function sense(first: i32, end: i32, words: i32): void {
    const scratch = words << 2;
    const list = scratch + Scratch.Lists * 4;
    const columns = address(Register.Columns);
    const pitch = address(Register.Capacity);
    for (let index = first, size = 0; index < end; index += size) {
        const column = columns + (index << 2);
        const row = address(Register.Rows) + index * ROW_BYTES;
        let x = v128.load(column), y = v128.load(column + pitch), z = v128.load(column + pitch * 2);
        const keys = keysOf(x, y, z, all(Param.InverseRadius));
        const firstKey = i32x4.extract_lane(keys, 0);
        const members = v128.and(i32x4.le_s(keys, i32x4.splat(firstKey + GROUP_SPAN)), lanesBelow(end - index));
        size = popcnt(i32x4.bitmask(members));
        x = orFirst(x, members);
        y = orFirst(y, members);
        z = orFirst(z, members);
        const lastKey = greatest(v128.and(keys, members));
        const listEnd = findCandidates(scratch, row, firstKey, lastKey, x, y, z);
        weigh(list, listEnd, row, scratch + ((index - first) << 2), x, y, z);
    }
}

function lanesBelow(count: i32): v128 {
    return i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(count));
}

/** Lanes that are not in the group copy its first agent, so that they do not widen its box. */
function orFirst(lanes: v128, members: v128): v128 {
    return v128.bitselect(lanes, f32x4.shuffle(lanes, lanes, 0, 0, 0, 0), members);
}

function greatest(lanes: v128): i32 {
    const pairs = i32x4.max_s(lanes, i32x4.shuffle(lanes, lanes, 1, 0, 3, 2));
    return i32x4.extract_lane(i32x4.max_s(pairs, i32x4.shuffle(pairs, pairs, 2, 3, 0, 1)), 0);
}

/** Sums the forces of a group's candidates, by the rule that `PlainKernel.weigh` explains. */
function weigh(list: i32, listEnd: i32, row: i32, out: i32, x: v128, y: v128, z: v128): void {
    const vx = gather(row, Agent.Velocity);
    const vy = gather(row, Agent.Velocity + 1);
    const vz = gather(row, Agent.Velocity + 2);
    const perSpeed = f32x4.div(f32x4.splat(1), length(vx, vy, vz));
    const hx = mul(vx, perSpeed), hy = mul(vy, perSpeed), hz = mul(vz, perSpeed);
    const radius2 = all(Param.Radius2);
    const softening = all(Param.Softening);
    const view = all(Param.FieldOfView);
    const zero = f32x4.splat(0);

    let crowd = zero, towardX = zero, towardY = zero, towardZ = zero;
    let closeX = zero, closeY = zero, closeZ = zero, flowX = zero, flowY = zero, flowZ = zero;
    while (list < listEnd) {
        const other = load<i32>(list);
        const dx = sub(v128.load32_splat(other), x);
        const dy = sub(v128.load32_splat(other, 4), y);
        const dz = sub(v128.load32_splat(other, 8), z);
        const distance2 = dot(dx, dy, dz, dx, dy, dz);
        const ahead = dot(dx, dy, dz, hx, hy, hz);
        const seen = f32x4.ge(mul(ahead, f32x4.abs(ahead)), mul(view, distance2));
        const weight = v128.and(sub(radius2, f32x4.pmin(distance2, radius2)), seen);
        const push = f32x4.div(mul(weight, weight), add(distance2, softening));
        crowd = add(crowd, weight);
        towardX = addScaled(towardX, dx, weight);
        towardY = addScaled(towardY, dy, weight);
        towardZ = addScaled(towardZ, dz, weight);
        closeX = addScaled(closeX, dx, push);
        closeY = addScaled(closeY, dy, push);
        closeZ = addScaled(closeZ, dz, push);
        flowX = addScaled(flowX, v128.load32_splat(other, Agent.Velocity * 4), weight);
        flowY = addScaled(flowY, v128.load32_splat(other, Agent.Velocity * 4 + 4), weight);
        flowZ = addScaled(flowZ, v128.load32_splat(other, Agent.Velocity * 4 + 8), weight);
        list += 4;
    }

    const unit = f32x4.div(f32x4.splat(sampleWeight), radius2);
    const perLength = mul(unit, all(Param.InverseRadius));
    crowd = mul(crowd, unit);
    const separation = f32x4.neg(mul(all(Param.Separation), perLength));
    const cohesion = f32x4.div(mul(all(Param.Cohesion), perLength), f32x4.pmax(crowd, f32x4.splat(1)));
    const alignment = v128.and(all(Param.Alignment), f32x4.gt(crowd, zero));
    const perFlow = f32x4.div(f32x4.splat(1), length(flowX, flowY, flowZ));
    const forceX = addScaled(mul(closeX, separation), towardX, cohesion);
    const forceY = addScaled(mul(closeY, separation), towardY, cohesion);
    const forceZ = addScaled(mul(closeZ, separation), towardZ, cohesion);
    v128.store(out, addScaled(forceX, sub(mul(flowX, perFlow), hx), alignment), Scratch.ForceX * 4);
    v128.store(out, addScaled(forceY, sub(mul(flowY, perFlow), hy), alignment), Scratch.ForceY * 4);
    v128.store(out, addScaled(forceZ, sub(mul(flowZ, perFlow), hz), alignment), Scratch.ForceZ * 4);
    v128.store(out, crowd, Scratch.Crowd * 4);
}
