// Steers walkers away from the walls and the edges that they are closing on. `next` is the address of an agent's row
// after its move, and `at` that of its word in the first column of the scratch memory.
import { Agent, Obstacle, ObstacleRole, Param, Register, Scratch } from '../layout';
import { excessSpeed, steerAway } from './avoid';
import { NO_FLOOR, findFloor } from './floors';
import { bodyAt, edgeNormal, feetOf, findEdge, findFooting } from './footing';
import { all, get, scalar } from './lanes';
import { isNear, listEnd, listStart, selectBlock } from './nearby';
import { hasNoWalls, measure, normal, roleOf } from './probe';
import { ZERO, advance, dot3, floatAt, lengthOf, normalize, scale, vectorAt, withY, yOf } from './vector';

/** A walker looks ahead on one step in this many, and steers that much harder. A power of two. */
const LOOK_INTERVAL = 4;

/** The mask of those of four agents that look ahead in this step. */
export function lookingLanes(at: i32): i32 {
    const turns = i32x4.add(i32x4.trunc_sat_f32x4_s(get(at, Scratch.Slot)), all(Register.Step));
    return i32x4.bitmask(i32x4.eq(v128.and(turns, i32x4.splat(LOOK_INTERVAL - 1)), i32x4.splat(0)));
}

export function lookAhead(next: i32, at: i32): void {
    const body = bodyAt(vectorAt(next, Agent.Position), floatAt(at, Scratch.Floor));
    const velocity = vectorAt(next, Agent.Velocity), level = withY(velocity, 0), speed = lengthOf(level);
    const reach = scalar(Param.Clearance) + scalar(Param.Margin) + speed * scalar(Param.LookAhead);
    selectBlock();
    for (let item = listStart; item < listEnd; item += 4) {
        const obstacle = load<i32>(item);
        if (isNear(obstacle, body) && !hasNoWalls(obstacle)) avoidWall(next, body, obstacle, reach);
    }
    const heading = scale(level, 1 / speed), slope = yOf(velocity) / speed;
    const distance = findEdge(body, feetOf(body), slope, heading, reach);
    if (distance > reach || findFooting(body, feetOf(body), scalar(Param.StepHeight)) === NO_FLOOR) return;
    const away = edgeNormal;
    steerAway(next, away, excessSpeed(next, ZERO, away, -distance * dot3(away, heading)), f32(LOOK_INTERVAL));
}

function avoidWall(next: i32, body: v128, obstacle: i32, reach: f32): void {
    const distance = measure(obstacle, body, reach), level = withY(normal, 0);
    if (dot3(level, level) < 0.01) return;
    const away = normalize(level), excess = excessSpeed(next, vectorAt(obstacle, Obstacle.Velocity), away, distance);
    if (excess <= 0) return;
    const isWall = roleOf(obstacle) === ObstacleRole.Chosen || wouldTouch(obstacle, advance(body, normal, -distance));
    if (isWall) steerAway(next, away, excess, f32(LOOK_INTERVAL));
}

/** Whether a body that stood at a point of an obstacle would touch it. A kerb, a stair or a bridge is no wall. */
function wouldTouch(obstacle: i32, point: v128): bool {
    const clearance = scalar(Param.Clearance), front = advance(point, normal, clearance / 4);
    const floor = findFloor(front, NO_FLOOR, yOf(point) + clearance);
    return floor === NO_FLOOR || measure(obstacle, bodyAt(front, floor), clearance) < clearance;
}
