// The move of an agent that follows the ground. Steering has moved it on the level. To obstacles it is a body: a sphere
// that hovers above its feet, high enough to clear any step and any slope that it may climb. `row` and `next` are the
// addresses of its row before and after the move, and `at` that of its word in the scratch memory's first column.
import { Agent, ObstacleRole, Param, Register, Scratch } from '../layout';
import { isInBounds } from './bounds';
import { constrain, deflect, putDown, relocate } from './constraints';
import { NO_FLOOR, findFloor, findNearestFloor } from './floors';
import { bodyAt, feetOf, findEdgeNormal, findFooting } from './footing';
import { add, all, integer, nextRowOf, scalar, sub } from './lanes';
import { listEnd, listStart, selectBlock, touchesBox } from './nearby';
import { hasNoWalls, measure, normal, roleOf } from './probe';
import { hasHome, isHidden } from './scenery';
import {
    UP, ZERO, advance, cross, floatAt, isAtMost, lengthOf, normalize, saveVector, scale, vectorAt, withY, yOf
} from './vector';

/** Writes where the agent gets to, and the height of its floor there. posture.ts then gives it its own height. */
export function walk(row: i32, at: i32): void {
    const next = nextRowOf(row), from = bodyAt(vectorAt(row, Agent.Position), floatAt(at, Scratch.Feet));
    const motionScale = floatAt(row, Agent.MotionScale);
    let end: v128;
    selectBlock();
    if (motionScale < 0 || integer(Register.IsHomeNew)) {
        end = putDown(next, from);
    } else if (integer(Register.HasNewSurroundings) && isHidden(from, ObstacleRole.NewScenery)) {
        end = relocate(next);
    } else {
        end = stepTo(next, from, f32x4(floatAt(at, Scratch.X), 0, floatAt(at, Scratch.Z), 0), motionScale === 0);
        if (isAtMost(f32x4.abs(withY(sub(end, from), 0)), ZERO)) stall(row, next);
    }
    saveVector(next, Agent.Position, end);
    store<f32>(at, feetOf(end), Scratch.Floor * 4);
    // An agent that has been put somewhere stands there at once.
    const isSudden = motionScale <= 0 || floatAt(next, Agent.MotionScale) === 0;
    if (isSudden) store<f32>(at, feetOf(end), Scratch.Feet * 4);
}

/** A walker that is stopped twice running is in a corner. It turns on the spot, always one way, until it is free. */
function stall(row: i32, next: i32): void {
    store<f32>(next, 0, Agent.MotionScale * 4);
    if (floatAt(row, Agent.MotionScale) !== 0) return;
    const heading = withY(vectorAt(row, Agent.Velocity), 0), side = cross(heading, UP);
    const turned = advance(heading, side, i32(floatAt(row, Agent.Slot)) & 1 ? 1 : -1);
    saveVector(next, Agent.Velocity, scale(normalize(turned), lengthOf(vectorAt(next, Agent.Velocity))));
}

/** Returns where the body gets to. */
function stepTo(next: i32, from: v128, to: v128, wasPut: bool): v128 {
    const feet = feetOf(from), range = scalar(Param.StepRange);
    let floor = findFooting(to, feet, range);
    if (floor === NO_FLOOR) {
        const here = findFooting(from, feet, range);
        if (here > NO_FLOOR) return stopAtEdge(next, bodyAt(from, here), to);
        // The floor has gone, or the game has put the walker off it.
        floor = wasPut ? NO_FLOOR : findFloor(to, NO_FLOOR, feet);
        if (floor === NO_FLOOR) floor = findNearestFloor(withY(to, feet));
        if (floor === NO_FLOOR && hasHome()) return relocate(next);
        if (floor === NO_FLOOR) floor = feet;
        from = bodyAt(from, floor);
    }
    to = bodyAt(to, floor);
    if (!mayTouch(from) && isInBounds(to)) return to;
    const end = constrain(next, from, to), endFloor = findFooting(end, feetOf(end), range);
    // Sliding along a wall must not take a walker over an edge.
    if (endFloor > NO_FLOOR) return bodyAt(end, endFloor);
    return lengthOf(sub(end, from)) < scalar(Param.Contact) && hasHome() ? from : end;
}

function stopAtEdge(next: i32, from: v128, to: v128): v128 {
    const heading = normalize(vectorAt(next, Agent.Velocity));
    const away = findEdgeNormal(to, feetOf(from), heading);
    // The normal is rough, so it is bent toward the way back, which is sure to have a floor.
    deflect(next, normalize(advance(away, heading, -0.3)));
    return mayTouch(from) ? constrain(next, from, from) : from;
}

function mayTouch(body: v128): bool {
    const contact = scalar(Param.Contact), least = sub(body, all(Param.Contact)), most = add(body, all(Param.Contact));
    for (let at = listStart; at < listEnd; at += 4) {
        const obstacle = load<i32>(at);
        if (hasNoWalls(obstacle) || !touchesBox(obstacle, least, most)) continue;
        if (measure(obstacle, body, contact) >= contact) continue;
        // Floors are always just clear, and level.
        if (yOf(normal) < 1 || roleOf(obstacle) === ObstacleRole.Chosen) return true;
    }
    return false;
}
