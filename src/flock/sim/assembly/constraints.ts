// Keeps agents out of obstacles and inside the bounds, in the few cases where steering has not. To these rules an agent
// is a sphere whose radius is `Param.Clearance`. `next` is the address of its row after the move.
import { Agent, ObstacleRole, Param, Register } from '../layout';
import { isInBounds, pickPlace, reflect, wrap } from './bounds';
import { NO_FLOOR } from './floors';
import { ROOM, hasRoom } from './footing';
import { add, integer, isWalking, scalar, sub } from './lanes';
import { isNear, listEnd, listStart, selectAll, selectInBox } from './nearby';
import { blocks, measure, normal } from './probe';
import { findHomeFloor, hasHome, isHidden } from './scenery';
import { ZERO, advance, dot3, floatAt, lengthOf, lesser, saveVector, scale, vector, vectorAt, withY } from './vector';

/** The attempts to push an agent out of overlapping obstacles, and then to find it a free place elsewhere. */
const MAX_PUSHES = 4;
const MAX_NEW_PLACES = 64;
/** A room may be a tiny part of the bounds. After this many places out of sight, each pick is nearer to the entity. */
const PATIENCE = 8;
const NEARING: f32 = 0.85;

/** Where the agent is to go, which each rule corrects. */
let goal = ZERO;

/** Tries a move as it is, then sliding along surfaces, then staying put, and last a new place. Returns its end. */
export function constrain(next: i32, from: v128, to: v128): v128 {
    goal = to;
    const wraps = scalar(Param.Wrap) > 0;
    if (!slide(next, from)) {
        // An agent that is stopped in a corner turns back.
        saveVector(next, Agent.Velocity, scale(vectorAt(next, Agent.Velocity), -1));
    } else if (isInBounds(goal) || !(wraps || isInBounds(from))) {
        // An agent that is out of bounds already, because they have moved, flies back to them.
        return goal;
    } else if (wraps && mayStartAt(wrap(goal)) && !pushOut()) {
        return teleport(next, goal);
    } else {
        reflect(next, wraps ? to : goal);
    }
    goal = from;
    return pushOut() ? relocate(next) : teleport(next, from);
}

/** Returns a random place that is free, and in sight of the flock's entity. */
export function relocate(next: i32): v128 {
    const key = i32(floatAt(next, Agent.Slot) + scalar(Param.Seed)), eye = vector(Param.Eye);
    let place = eye, share: f32 = 1;
    for (let tries = 0, hidden = 0; tries < MAX_NEW_PLACES; tries++) {
        const pick = pickPlace(key, (integer(Register.Step) * MAX_NEW_PLACES + tries) << 6);
        const isInSight = mayStartAt(advance(pick, sub(eye, pick), 1 - share));
        place = goal;
        if (isInSight && !pushOut()) break;
        if (!isInSight && ++hidden > PATIENCE) share *= NEARING;
    }
    return teleport(next, place);
}

/** Returns a place if an agent may start there, on its floor if it walks, and else a random one. */
export function putDown(next: i32, place: v128): v128 {
    return mayStartAt(place) && !pushOut() ? teleport(next, goal) : relocate(next);
}

/** Turns the velocity along a surface, keeping its speed. */
export function deflect(next: i32, away: v128): void {
    const velocity = vectorAt(next, Agent.Velocity);
    const turned = advance(velocity, away, -1.01 * lesser(dot3(velocity, away), 0) / dot3(away, away));
    saveVector(next, Agent.Velocity, scale(turned, lengthOf(velocity) / lengthOf(turned)));
    store<f32>(next, 0, Agent.MotionScale * 4);
}

/** Makes a place the goal, on its floor if the flock walks. Returns whether that is in sight and has room. */
function mayStartAt(place: v128): bool {
    goal = place;
    if (isWalking()) {
        const reach = withY(f32x4.splat(scalar(Param.StepHeight) * (ROOM + 1)), Infinity);
        selectInBox(sub(place, reach), add(place, reach));
        const floor = findHomeFloor(place);
        goal = withY(place, floor > NO_FLOOR ? floor + scalar(Param.Hover) : scalar(Param.Eye + 1));
        if (hasHome() && (floor === NO_FLOOR || !hasRoom(place, floor))) return false;
    }
    return !isHidden(goal, ObstacleRole.Scenery);
}

/** Moves the goal out of every obstacle, and returns whether that was possible. */
function slide(next: i32, from: v128): bool {
    const reach = scalar(Param.Contact);
    let isEscaping = false;
    for (let at = listStart; at < listEnd; at += 4) {
        if (!isNear(load<i32>(at), from)) continue;
        const distance = measure(load<i32>(at), from, reach);
        if (distance < 0) isEscaping = true;
        const shortfall = scalar(Param.Clearance) - distance - dot3(sub(goal, from), normal);
        if (shortfall > 0 && pushGoal(shortfall)) deflect(next, wayOut());
    }
    if (isEscaping) selectAll();
    for (let i = 0; pushOut(); i++) {
        store<f32>(next, 0, Agent.MotionScale * 4);
        if (i === MAX_PUSHES) return false;
    }
    for (let at = listStart; at < listEnd && !isEscaping; at += 4) {
        if (isNear(load<i32>(at), from) && blocks(load<i32>(at), from, goal)) return false;
    }
    return true;
}

/** Moves the goal out of each obstacle that it is in, and returns whether it was in any. */
function pushOut(): bool {
    const clearance = scalar(Param.Clearance);
    let wasInside = false;
    for (let at = listStart; at < listEnd; at += 4) {
        if (!isNear(load<i32>(at), goal)) continue;
        const distance = measure(load<i32>(at), goal, clearance);
        if (distance >= clearance / 2) continue;
        wasInside = true;
        pushGoal(clearance - distance);
    }
    return wasInside;
}

/** Moves the goal so that it gains a distance from the surface last measured. False if the flock's plane forbids it. */
function pushGoal(distance: f32): bool {
    const way = wayOut(), length2 = dot3(way, way);
    if (length2 > 0.01) goal = advance(goal, way, distance / length2);
    return length2 > 0.01;
}

/** The normal of the surface last measured, without the part that is out of a planar flock's plane. */
function wayOut(): v128 {
    const up = vector(Param.Up);
    return advance(normal, up, -scalar(Param.Planar) * dot3(normal, up));
}

/** Has the agent drawn at the end of its move at once, and returns `place`. */
function teleport(next: i32, place: v128): v128 {
    store<f32>(next, 0, Agent.MotionScale * 4);
    return place;
}
