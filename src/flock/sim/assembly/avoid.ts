// Steering around obstacles. `row` and `next` are the addresses of an agent's row before and after its move.
import { Agent, Obstacle, ObstacleRole, Param } from '../layout';
import { isInBounds } from './bounds';
import { constrain, relocate } from './constraints';
import { nextRowOf, scalar, sub } from './lanes';
import { isNear, listEnd, listStart, selectBlock } from './nearby';
import { measure, normal } from './probe';
import { isHidden, mayShutOut } from './scenery';
import { advance, cross, dot3, floatAt, lesser, normalize, saveVector, vectorAt } from './vector';

/** The weight of the push straight away from a surface, where the push across the agent's heading has 1. */
const BRAKING: f32 = 0.5;

/** Finishes the move of an agent that does not walk. */
export function fly(row: i32): void {
    const next = nextRowOf(row), from = vectorAt(row, Agent.Position), to = vectorAt(next, Agent.Position);
    const isPlacedAtRandom = floatAt(row, Agent.MotionScale) < 0;
    let mayTouch = false, mayBeShutOut = isPlacedAtRandom;
    for (let at = listStart; at < listEnd; at += 4) {
        const obstacle = load<i32>(at);
        if (!isNear(obstacle, from)) continue;
        if (mayShutOut(obstacle, from)) mayBeShutOut = true;
        const distance = measure(obstacle, from);
        steerAway(next, normal, excessSpeed(next, vectorAt(obstacle, Obstacle.Velocity), normal, distance), 1);
        if (distance < scalar(Param.Contact)) mayTouch = true;
    }
    if (mayBeShutOut && isHidden(from, isPlacedAtRandom ? ObstacleRole.Scenery : ObstacleRole.NewScenery)) {
        saveVector(next, Agent.Position, relocate(next));
    } else if (mayTouch || !isInBounds(to)) {
        selectBlock();
        saveVector(next, Agent.Position, constrain(next, from, to));
    }
}

/**
 * An agent may close on a surface only so fast that it would keep its margin for the look-ahead time. This is how much
 * faster it is closing.
 */
export function excessSpeed(next: i32, surfaceVelocity: v128, away: v128, distance: f32): f32 {
    const closing = dot3(away, sub(surfaceVelocity, vectorAt(next, Agent.Velocity)));
    return closing - (distance - scalar(Param.Clearance) - scalar(Param.Margin)) / scalar(Param.LookAhead);
}

/**
 * An agent with excess speed turns more than it brakes, and so flows around. The next step takes the acceleration.
 * @param steps - The count of steps that this push stands for.
 */
export function steerAway(next: i32, away: v128, excess: f32, steps: f32): void {
    if (excess <= 0) return;
    const heading = normalize(vectorAt(next, Agent.Velocity)), along = dot3(away, heading);
    // Head on, any side will do.
    const side = normalize(along < -0.999999 ? cross(away, f32x4(3, 2, 1, 0)) : advance(away, heading, -along));
    const strength = lesser(excess / scalar(Param.Cruise), 1) * scalar(Param.Avoidance) * steps;
    const acceleration = advance(vectorAt(next, Agent.Acceleration), advance(side, away, BRAKING), strength);
    saveVector(next, Agent.Acceleration, acceleration);
}
