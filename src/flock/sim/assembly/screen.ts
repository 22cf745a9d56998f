// Most agents are neither about to leave the bounds nor closing on an obstacle. This flags the agents that may be, so
// that ../avoidance.ts, which has the exact rules, can skip the others.
import { Agent, CHUNK, Obstacle, ObstacleKind, ObstacleRole, Param, Register, Scratch } from '../layout';
import {
    ROW_BYTES, add, addScaled, address, all, beyond, beyondHalf, dot, dotWith, gather, length, mul, scalar, sub
} from './lanes';

/** The count of agents that share a bounding box. */
const BLOCK = 16;

/** Reused columns of scratch memory. They hold a mask of flagged lanes for each four agents, and each block's box. */
const FLAGS = Scratch.ForceX * 4;
const BOXES = Scratch.ForceY * 4;

export function screen(first: i32, end: i32, words: i32): i32 {
    const scratch = words << 2;
    for (let index = first; index < end; index += 4) {
        const next = address(Register.NextRows) + index * ROW_BYTES;
        store<u8>(scratch + ((index - first) >> 2), leavingLanes(next), FLAGS);
    }
    if (scalar(Param.Obstacles) > 0) flagNearObstacles(first, end, scratch);

    let count = 0;
    for (let index = first; index < end; index += 4) {
        for (let lanes = i32(load<u8>(scratch + ((index - first) >> 2), FLAGS)); lanes !== 0; lanes &= lanes - 1) {
            store<i32>(scratch + (count << 2), index + ctz(lanes), Scratch.Flagged * 4);
            count += i32(index + ctz(lanes) < end);
        }
    }
    return count;
}

/** The mask of the lanes that leave the bounds. The test errs toward flagging, since JavaScript rounds differently. */
function leavingLanes(next: i32): i32 {
    const spare = f32x4.splat(1.0001);
    const x = mul(sub(gather(next, 0), all(Param.Center)), spare);
    const y = mul(sub(gather(next, 1), all(Param.Center + 1)), spare);
    const z = mul(sub(gather(next, 2), all(Param.Center + 2)), spare);
    const overX = beyondHalf(dotWith(Param.Axes, x, y, z), all(Param.Half));
    const overY = beyondHalf(dotWith(Param.Up, x, y, z), all(Param.Half + 1));
    const overZ = beyondHalf(dotWith(Param.Axes + 6, x, y, z), all(Param.Half + 2));
    const cornerRadius = all(Param.CornerRadius);
    return i32x4.bitmask(f32x4.gt(dot(overX, overY, overZ, overX, overY, overZ), mul(cornerRadius, cornerRadius)));
}

function flagNearObstacles(first: i32, end: i32, scratch: i32): void {
    const boxes = scratch + BOXES;
    const chunkBox = boxes + CHUNK / BLOCK * 32;
    enclose(first, end, boxes, chunkBox);
    const obstacles = address(Register.Obstacles);
    const obstaclesEnd = obstacles + i32(scalar(Param.Obstacles)) * Obstacle.Words * 4;
    let hasScenery = false;
    for (let obstacle = obstacles; obstacle < obstaclesEnd; obstacle += Obstacle.Words * 4) {
        if (roleOf(obstacle >> 2) !== ObstacleRole.Chosen) hasScenery = true;
        if (!meets(obstacle, chunkBox)) continue;
        for (let block = first, box = boxes; block < end; block += BLOCK, box += 32) {
            if (!meets(obstacle, box)) continue;
            for (let index = block; index < block + BLOCK; index += 4) {
                const flags = scratch + ((index - first) >> 2);
                store<u8>(flags, load<u8>(flags, FLAGS) | approachingLanes(obstacle >> 2, index), FLAGS);
            }
        }
    }
    if (hasScenery) flagPlacedAtRandom(first, end, scratch);
}

function flagPlacedAtRandom(first: i32, end: i32, scratch: i32): void {
    for (let index = first; index < end; index += 4) {
        const flags = scratch + ((index - first) >> 2);
        const motionScales = gather(address(Register.Rows) + index * ROW_BYTES, Agent.MotionScale);
        store<u8>(flags, load<u8>(flags, FLAGS) | i32x4.bitmask(motionScales), FLAGS);
    }
}

function roleOf(obstacle: i32): i32 {
    return i32(scalar(obstacle + Obstacle.Role));
}

function enclose(first: i32, end: i32, box: i32, chunkBox: i32): void {
    const rows = address(Register.Rows);
    let chunkMin = v128.load(rows + first * ROW_BYTES);
    let chunkMax = chunkMin;
    for (let block = first; block < end; block += BLOCK, box += 32) {
        let least = v128.load(rows + block * ROW_BYTES);
        let most = least;
        for (let index = block + 1; index < min(block + BLOCK, end); index++) {
            least = f32x4.pmin(least, v128.load(rows + index * ROW_BYTES));
            most = f32x4.pmax(most, v128.load(rows + index * ROW_BYTES));
        }
        v128.store(box, least);
        v128.store(box, most, 16);
        chunkMin = f32x4.pmin(chunkMin, least);
        chunkMax = f32x4.pmax(chunkMax, most);
    }
    v128.store(chunkBox, chunkMin);
    v128.store(chunkBox, chunkMax, 16);
}

function meets(obstacle: i32, box: i32): bool {
    const below = f32x4.le(v128.load(obstacle, Obstacle.Min * 4), v128.load(box, 16));
    const above = f32x4.ge(v128.load(obstacle, Obstacle.Max * 4), v128.load(box));
    return (i32x4.bitmask(v128.and(below, above)) & 7) === 7;
}

/** The mask of the lanes that `Avoidance.steerAround` would steer; all for a cylinder, a mesh or new scenery. */
function approachingLanes(obstacle: i32, index: i32): i32 {
    const kind = i32(scalar(obstacle + Obstacle.Kind));
    const axes = obstacle + Obstacle.Axes;
    const half = obstacle + Obstacle.Half;
    if (kind > ObstacleKind.Plane || roleOf(obstacle) >= ObstacleRole.NewScenery) return 15;
    const column = address(Register.Columns) + (index << 2);
    const pitch = address(Register.Capacity);
    const x = fromCenter(v128.load(column), obstacle);
    const y = fromCenter(v128.load(column + pitch), obstacle + 1);
    const z = fromCenter(v128.load(column + pitch * 2), obstacle + 2);
    const floor = f32x4.splat(kind === ObstacleKind.Plane ? -Infinity : -scalar(half + 1));
    const overX = beyondHalf(dotWith(axes, x, y, z), all(half));
    const overY = beyond(dotWith(axes + 3, x, y, z), floor, all(half + 1));
    const overZ = beyondHalf(dotWith(axes + 6, x, y, z), all(half + 2));
    const over = length(overX, overY, overZ);

    const next = address(Register.NextRows) + index * ROW_BYTES;
    const velocity = obstacle + Obstacle.Velocity;
    const vx = sub(all(velocity), gather(next, Agent.Velocity));
    const vy = sub(all(velocity + 1), gather(next, Agent.Velocity + 1));
    const vz = sub(all(velocity + 2), gather(next, Agent.Velocity + 2));
    const alongX = dotWith(axes, vx, vy, vz);
    const alongY = dotWith(axes + 3, vx, vy, vz);
    const closing = f32x4.div(dot(overX, overY, overZ, alongX, alongY, dotWith(axes + 6, vx, vy, vz)), over);
    const step = mul(all(Param.MaxSpeed), all(Param.StepTime));
    const wanted = f32x4.pmax(addScaled(all(Param.Margin), closing, all(Param.LookAhead)), step);
    return i32x4.bitmask(f32x4.le(over, add(add(all(obstacle + Obstacle.CornerRadius), all(Param.Clearance)), wanted)));
}

/** A coordinate relative to a moving obstacle's centre. `obstacle` is the obstacle's word plus the axis. */
function fromCenter(coordinate: v128, obstacle: i32): v128 {
    const center = addScaled(all(obstacle + Obstacle.Center), all(obstacle + Obstacle.Velocity), all(Param.Elapsed));
    return sub(coordinate, center);
}
