// Scenery is the game's static colliders, which nobody has picked for the flock. It may wall off parts of the bounds,
// as a floor or a roof does, so agents are put only where they are in sight of the flock's entity.
import { Obstacle, ObstacleRole, Param, Register } from '../layout';
import { pickPlace, placeAt } from './bounds';
import { NO_FLOOR, findFloor, findFloorUnder, findNearestFloor, floorObstacle } from './floors';
import { add, address, integer, isWalking, scalar, setInteger, sub } from './lanes';
import { isNear, listEnd, listStart, meetsBox, selectAll } from './nearby';
import { isEntered, measure, normal, resetProbe, roleOf } from './probe';
import { UP, advance, cross, dot3, floatAt, saveVector, scale, vector, vectorAt, withY, yOf } from './vector';

/** Metres: further than any ground. */
const DEPTH: f32 = 1e4;
const HOME_TRIES = 32;

/** Lists the obstacles that count, and finds where the entity sees from. One thread calls it before each step. */
export function surveyScenery(): void {
    let count = 0, hasNewSurroundings = false;
    resetProbe();
    for (let i = 0, obstacle = address(Register.Obstacles); i < i32(scalar(Param.Obstacles)); i++) {
        if (!holdsFlock(obstacle)) store<i32>(address(Register.ObstacleLists) + (count++ << 2), obstacle);
        if (roleOf(obstacle) === ObstacleRole.NewSurroundings) hasNewSurroundings = true;
        obstacle += Obstacle.Words * 4;
    }
    setInteger(Register.HasNewSurroundings, i32(hasNewSurroundings));
    setInteger(Register.ListedObstacles, count);
    selectAll();
    const center = vector(Param.Center);
    saveVector(0, Param.Eye, isWalking() ? findHome(center) : scalar(Param.Planar) > 0 ? center : findEye(center));
}

/** Whether a place is in or behind an obstacle whose role is `least` or later. It selects every obstacle. */
export function isHidden(place: v128, least: i32): bool {
    // A flock's own plane would graze its floors. Walkers are above theirs already.
    const lift = scale(vector(Param.Up), (scalar(Param.Planar) - scalar(Param.Walks)) * scalar(Param.Clearance));
    selectAll();
    return isBlocked(add(vector(Param.Eye), lift), add(place, lift), least);
}

/**
 * Whether an obstacle is a level that has loaded late, and so may have shut an agent out: it is over or under the
 * entity, or is ground over the agent. A crate or a door that appears leaves the agents behind it alone.
 */
export function mayShutOut(obstacle: i32, place: v128): bool {
    if (roleOf(obstacle) !== ObstacleRole.NewScenery) return roleOf(obstacle) === ObstacleRole.NewSurroundings;
    const y = scalar(Param.Eye + 1);
    return yOf(place) < y && isEntered(obstacle, withY(place, y), place);
}

/** Whether a walking flock has found any floor. See `findHome`. @inline */
export function hasHome(): bool {
    return integer(Register.HomeStorey) > 0;
}

/**
 * The height of the floor at a place that is as many storeys up as the entity's, or of the top one if there are fewer.
 * So a herd starts under a bridge and beside a rock, and not on top of them, unless its entity is.
 */
export function findHomeFloor(place: v128): f32 {
    let floor = findFloor(place, NO_FLOOR, -NO_FLOOR);
    for (let above = countStoreys(place, floor) - max(integer(Register.HomeStorey), 1); above > 0; above--) {
        floor = findFloorUnder(place, floor);
    }
    return floor;
}

/** The count of floors from one down. */
function countStoreys(place: v128, floor: f32): i32 {
    let count = 0;
    for (; floor > NO_FLOOR; count++) floor = findFloorUnder(place, floor);
    return count;
}

/**
 * Finds a walking flock's home, which is the floor that its entity is nearest to. Over a hole or a cliff it is one
 * further out in the bounds. Returns the middle of a body that stands there.
 */
function findHome(entity: v128): v128 {
    let center = entity, floor = findNearestFloor(center);
    for (let i = 1; i <= HOME_TRIES && floor === NO_FLOOR; i++) {
        center = advance(entity, sub(pickPlace(i, 0), entity), f32(i) / f32(HOME_TRIES));
        floor = findNearestFloor(center);
    }
    setInteger(Register.HomeStorey, countStoreys(center, floor));
    const isFound = findFloor(center, floor - scalar(Param.StepHeight), floor + scalar(Param.StepHeight)) > NO_FLOOR;
    setInteger(Register.IsHomeNew, i32(isFound && roleOf(floorObstacle) >= ObstacleRole.NewScenery));
    return withY(center, (isFound ? floor : yOf(center)) + scalar(Param.Hover));
}

/** The entity's place, lifted clear of the ground that it is on or sunk in. */
function findEye(center: v128): v128 {
    const eye = liftOffFloors(center);
    if (isBlocked(eye, advance(eye, UP, -DEPTH), ObstacleRole.Scenery)) return eye;
    // With nothing underneath, what is just overhead is the ground and no ceiling.
    return liftOffFloors(advance(eye, UP, scalar(Param.Margin)));
}

function liftOffFloors(point: v128): v128 {
    for (let at = listStart; at < listEnd; at += 4) {
        const obstacle = load<i32>(at);
        if (roleOf(obstacle) === ObstacleRole.Chosen || !isNear(obstacle, point)) continue;
        const depth = scalar(Param.Clearance) - measure(obstacle, point);
        if (depth > 0 && yOf(normal) >= scalar(Param.FloorCosine)) point = advance(point, normal, depth);
    }
    return point;
}

/** Whether a line enters an obstacle whose role is `least` or later, or ends in one. */
function isBlocked(start: v128, end: v128, least: i32): bool {
    const low = f32x4.pmin(start, end), high = f32x4.pmax(start, end);
    for (let at = listStart; at < listEnd; at += 4) {
        const obstacle = load<i32>(at);
        if (!meetsBox(obstacle, low, high) || roleOf(obstacle) < least || isBeside(obstacle, start, end)) continue;
        if (isEntered(obstacle, start, end) || (isNear(obstacle, end) && measure(obstacle, end, 0) < 0)) return true;
    }
    return false;
}

/** Whether, seen from above, an obstacle's box is wholly to one side of a line. Most trees of a forest are. */
function isBeside(obstacle: i32, start: v128, end: v128): bool {
    const across = cross(sub(end, start), UP), least = withY(sub(vectorAt(obstacle, Obstacle.Min), start), 0);
    const most = withY(sub(vectorAt(obstacle, Obstacle.Max), start), 0);
    const size = sub(sub(most, least), f32x4.splat(floatAt(obstacle, Obstacle.Reach) * 2 - scalar(Param.Clearance)));
    return abs(dot3(across, add(least, most))) > dot3(f32x4.abs(across), size);
}

/** Whether an obstacle is scenery that the bounds are inside, as in an aquarium that is one box, or in a cave. */
function holdsFlock(obstacle: i32): bool {
    if (roleOf(obstacle) === ObstacleRole.Chosen || isWalking()) return false;
    // The top and the four sides of the bounds, a little way in.
    for (let i = 0; i < 5; i++) {
        const share: f32 = i & 1 ? -0.75 : 0.75;
        const point = placeAt(scale(i === 0 ? UP : i < 3 ? f32x4(1, 0, 0, 0) : f32x4(0, 0, 1, 0), share));
        if (!isNear(obstacle, point) || measure(obstacle, point) >= 0) return false;
    }
    return true;
}
