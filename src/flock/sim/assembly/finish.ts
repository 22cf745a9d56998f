// Finishes the moves that `steer` has made, for obstacles, the ground and the bounds. Most agents that fly are neither
// leaving the bounds nor closing on an obstacle, so they are screened four at a time, and only the rest get the rules.
import { Obstacle, ObstacleKind, ObstacleRole, Param, Register, Scratch } from '../layout';
import { fly } from './avoid';
import {
    ROW_BYTES, add, addScaled, address, all, beyond, beyondHalf, dot, dotWith, enclose, get, integer, isWalking,
    length, mul, nextRowOf, outOfAxes, scalar, sub
} from './lanes';
import { lookAhead, lookingLanes } from './look-ahead';
import { cullForBlock, cullForChunk, listEnd, listStart, selectBlock } from './nearby';
import { findFeet, followFloors } from './posture';
import { kindOf, resetProbe, roleOf } from './probe';
import { ZERO } from './vector';
import { walk } from './walk';

/** The count of agents that share a list of nearby obstacles. */
const BLOCK = 16;

export function finishMoves(first: i32, end: i32, thread: i32, scratch: i32): void {
    const rows = address(Register.Rows), box = scratch + Scratch.Box * 4;
    resetProbe();
    enclose(rows + first * ROW_BYTES, end - first, box);
    const reach = isWalking() ? columnOf(Param.LookReach) : ZERO;
    const hasObstacles = cullForChunk(thread, sub(v128.load(box), reach), add(v128.load(box, 16), reach));
    for (let index = first; index < end; index += BLOCK) {
        const block = rows + index * ROW_BYTES, count = min(end - index, BLOCK), at = scratch + ((index - first) << 2);
        if (hasObstacles) enclose(block, count, box);
        if (isWalking()) {
            walkBlock(block, count, at, box);
            continue;
        }
        cullForBlock(v128.load(box), v128.load(box, 16), false);
        for (let agents = screen(index, at) & ((1 << count) - 1); agents; agents &= agents - 1) {
            selectBlock();
            fly(block + ctz(agents) * ROW_BYTES);
        }
    }
}

/** Each part is a loop of its own, in which the processor overlaps the agents' waits for memory and for divisions. */
function walkBlock(block: i32, count: i32, at: i32, box: i32): void {
    const moveReach = columnOf(Param.MoveReach), lookReach = columnOf(Param.LookReach);
    findFeet(block, count, at);
    cullForBlock(sub(v128.load(box), moveReach), add(v128.load(box, 16), moveReach), true);
    for (let i = 0; i < count; i++) walk(block + i * ROW_BYTES, at + (i << 2));
    followFloors(nextRowOf(block), count, at);
    cullForBlock(sub(v128.load(box), lookReach), add(v128.load(box, 16), lookReach), false);
    for (let i = 0; i < count; i += 4) {
        for (let lanes = lookingLanes(at + (i << 2)); lanes; lanes &= lanes - 1) {
            const agent = i + ctz(lanes);
            if (agent < count) lookAhead(nextRowOf(block) + agent * ROW_BYTES, at + (agent << 2));
        }
    }
}

/** What grows a box by a parameter's distance along the ground, and without end up and down. */
function columnOf(reach: i32): v128 {
    return f32x4.replace_lane(all(reach), 1, Infinity);
}

/** A mask of the agents of a block that may need the rules. `at` is the address of their words in the first column. */
function screen(first: i32, at: i32): i32 {
    let agents = 0;
    selectBlock();
    for (let i = 0; i < BLOCK; i += 4, at += 16) {
        // The sign marks an agent that has been put down at random.
        let lanes = integer(Register.ListedObstacles) ? i32x4.bitmask(get(at, Scratch.MotionScale)) : 0;
        for (let item = listStart; item < listEnd; item += 4) lanes |= approachingLanes(load<i32>(item), first + i, at);
        agents |= (lanes | leavingLanes(at)) << i;
    }
    return agents;
}

/** The mask of the lanes that leave the bounds. The test errs toward picking, since the rules round differently. */
function leavingLanes(at: i32): i32 {
    const spare = f32x4.splat(1.0001);
    const x = mul(sub(get(at, Scratch.X), all(Param.Center)), spare);
    const y = mul(sub(get(at, Scratch.Y), all(Param.Center + 1)), spare);
    const z = mul(sub(get(at, Scratch.Z), all(Param.Center + 2)), spare);
    const overX = beyondHalf(dotWith(Param.Axes, x, y, z), all(Param.Half));
    const overY = beyondHalf(dotWith(Param.Up, x, y, z), all(Param.Half + 1));
    const overZ = beyondHalf(dotWith(Param.Axes + 6, x, y, z), all(Param.Half + 2));
    const cornerRadius = all(Param.CornerRadius);
    return i32x4.bitmask(f32x4.gt(dot(overX, overY, overZ, overX, overY, overZ), mul(cornerRadius, cornerRadius)));
}

/** The mask of the lanes that `fly` would steer; all for a cylinder, a mesh or new scenery. */
function approachingLanes(record: i32, index: i32, at: i32): i32 {
    const kind = kindOf(record), obstacle = record >> 2;
    const axes = obstacle + Obstacle.Axes;
    const half = obstacle + Obstacle.Half;
    if (kind > ObstacleKind.Plane || roleOf(record) >= ObstacleRole.NewScenery) return 15;
    const column = address(Register.Columns) + (index << 2);
    const pitch = address(Register.Capacity);
    let x = fromCenter(v128.load(column), obstacle);
    let y = fromCenter(v128.load(column + pitch), obstacle + 1);
    let z = fromCenter(v128.load(column + pitch * 2), obstacle + 2);
    const velocity = obstacle + Obstacle.Velocity;
    if (scalar(half) + scalar(half + 1) + scalar(half + 2) > 0) {
        // Only a sphere is spared this: the offset from the nearest point of the box, by way of the box's axes.
        const floor = f32x4.splat(kind === ObstacleKind.Plane ? -Infinity : -scalar(half + 1));
        const overX = beyondHalf(dotWith(axes, x, y, z), all(half));
        const overY = beyond(dotWith(axes + 3, x, y, z), floor, all(half + 1));
        const overZ = beyondHalf(dotWith(axes + 6, x, y, z), all(half + 2));
        x = outOfAxes(axes, overX, overY, overZ);
        y = outOfAxes(axes + 1, overX, overY, overZ);
        z = outOfAxes(axes + 2, overX, overY, overZ);
    }
    const vx = sub(all(velocity), get(at, Scratch.VelocityX));
    const vy = sub(all(velocity + 1), get(at, Scratch.VelocityY));
    const vz = sub(all(velocity + 2), get(at, Scratch.VelocityZ));
    const over = length(x, y, z), closing = f32x4.div(dot(x, y, z, vx, vy, vz), over);
    const step = mul(all(Param.MaxSpeed), all(Param.StepTime));
    const wanted = f32x4.pmax(addScaled(all(Param.Margin), closing, all(Param.LookAhead)), step);
    return i32x4.bitmask(f32x4.le(over, add(add(all(obstacle + Obstacle.CornerRadius), all(Param.Clearance)), wanted)));
}

/** A coordinate relative to a moving obstacle's centre. `obstacle` is the obstacle's word plus the axis. */
function fromCenter(coordinate: v128, obstacle: i32): v128 {
    const center = addScaled(all(obstacle + Obstacle.Center), all(obstacle + Obstacle.Velocity), all(Param.Elapsed));
    return sub(coordinate, center);
}
