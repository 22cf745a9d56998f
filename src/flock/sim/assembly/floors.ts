// The heights of the floors over and under a point. A floor is a surface of the scenery that is flat enough to walk on.
import { Floor, FloorGrid, Obstacle, ObstacleKind, ObstacleRole, Param } from '../layout';
import { add, addScaled, mul, scalar, sub } from './lanes';
import { listEnd, listStart, touchesBox } from './nearby';
import { kindOf, measureSurface, normal, roleOf, tableOf } from './probe';
import { ZERO, floatAt, lengthOf, lesser, scale, vectorAt, withY, xOf, yOf } from './vector';

/** A height that stands for no floor, and the opposite of one that is above every floor. */
export const NO_FLOOR: f32 = -1e7;

/** The most steps down toward a convex obstacle. */
const MAX_STEPS = 8;

/** After `findFloor` has found one, its obstacle, and the metres that it rises for a metre along X and along Z. */
export let floorObstacle = 0;
export let gradient = ZERO;

/** The height of the highest floor between `bottom` and `top`, among the selected obstacles. */
export function findFloor(point: v128, bottom: f32, top: f32): f32 {
    let best = NO_FLOOR;
    const low = withY(point, bottom), high = withY(point, top);
    for (let at = listStart, end = listEnd; at < end; at += 4) {
        const obstacle = load<i32>(at);
        if (!touchesBox(obstacle, low, high) || roleOf(obstacle) === ObstacleRole.Chosen) continue;
        const height = kindOf(obstacle) === ObstacleKind.Ground
            ? findInGrid(obstacle, point, bottom, top)
            : findOnConvex(obstacle, point, bottom, top);
        if (height === NO_FLOOR) continue;
        best = bottom = height;
        floorObstacle = obstacle;
    }
    return best;
}

/** The height of the floor that is nearest to a point, over or under it. */
export function findNearestFloor(point: v128): f32 {
    const y = yOf(point);
    let best = findFloor(point, NO_FLOOR, -NO_FLOOR);
    while (best > y) {
        const lower = findFloorUnder(point, best);
        if (y - lower > best - y) break;
        best = lower;
    }
    return best;
}

/** The height of the next floor down. Floors that are less than a step apart count as one. */
export function findFloorUnder(point: v128, floor: f32): f32 {
    // Far from the origin, a step may be lost in rounding.
    return findFloor(point, NO_FLOOR, floor - scalar(Param.StepHeight) - abs(floor) * <f32>1e-6);
}

/** A point's X and Z from the origin of an obstacle's grid, twice. The obstacle turns only about the vertical. */
function placeInGrid(obstacle: i32, grid: i32, point: v128): v128 {
    const offset = sub(point, v128.load(obstacle, Obstacle.Center * 4));
    const x = mul(offset, v128.load(obstacle, Obstacle.Axes * 4));
    const z = mul(offset, v128.load(obstacle, Obstacle.Axes * 4 + 24));
    const local = add(f32x4.shuffle(x, z, 0, 4, 0, 4), f32x4.shuffle(x, z, 2, 6, 2, 6));
    return sub(local, v128.load64_splat(grid, FloorGrid.Origin * 4));
}

/** The address of a place's entry in `FloorGrid.Cells`, or 0 if it is off the grid. */
function cellAt(grid: i32, place: v128): i32 {
    const cell = f32x4.floor(mul(place, v128.load32_splat(grid, FloorGrid.InverseCell * 4)));
    const size = v128.load64_splat(grid, FloorGrid.Size * 4);
    if (!i32x4.all_true(v128.and(f32x4.ge(cell, ZERO), f32x4.lt(cell, size)))) return 0;
    return grid + ((FloorGrid.Cells + i32(yOf(cell)) * i32(xOf(size)) + i32(xOf(cell))) << 2);
}

function findInGrid(obstacle: i32, point: v128, bottom: f32, top: f32): f32 {
    const grid = tableOf(obstacle, Obstacle.Floors);
    if (!grid) return NO_FLOOR;
    const place = placeInGrid(obstacle, grid, point), cell = cellAt(grid, place);
    if (!cell) return NO_FLOOR;
    const base = floatAt(obstacle, Obstacle.Center + 1), end = grid + (load<i32>(cell, 4) << 2);
    const x = f32x4.shuffle(place, place, 0, 0, 0, 0), z = f32x4.shuffle(place, place, 1, 1, 1, 1);
    let best = 0;
    for (let first = grid + (load<i32>(cell) << 2); first < end; first += 128) {
        // A mask of the next 32 floors that the point is over or under. A branch on each could not be predicted.
        let hits = 0;
        for (let at = min(first + 128, end) - 4; at >= first; at -= 4) {
            hits = (hits << 1) | i32((i32x4.bitmask(valuesAt(grid + (load<i32>(at) << 2), x, z)) & 7) === 0);
        }
        for (; hits; hits &= hits - 1) {
            const floor = grid + (load<i32>(first + (ctz(hits) << 2)) << 2);
            const height = f32x4.extract_lane(valuesAt(floor, x, z), 3) + base;
            if (height < bottom || height > top) continue;
            bottom = height;
            best = floor;
        }
    }
    if (!best) return NO_FLOOR;
    const perX = v128.load32_splat(best, Floor.X * 4 + 12), perZ = v128.load32_splat(best, Floor.Z * 4 + 12);
    const right = v128.load(obstacle, Obstacle.Axes * 4), back = v128.load(obstacle, Obstacle.Axes * 4 + 24);
    gradient = v128.and(addScaled(mul(right, perX), back, perZ), i32x4(-1, 0, -1, 0));
    return bottom;
}

/** The four functions of a `Floor`. @inline */
function valuesAt(floor: i32, x: v128, z: v128): v128 {
    const alongX = addScaled(v128.load(floor, Floor.Constant * 4), v128.load(floor, Floor.X * 4), x);
    return addScaled(alongX, v128.load(floor, Floor.Z * 4), z);
}

/** A convex obstacle is wholly behind the plane at its nearest point, so a ray can skip down to that plane. */
function findOnConvex(obstacle: i32, point: v128, bottom: f32, top: f32): f32 {
    const tolerance = scalar(Param.StepHeight) / 16;
    // The start is close above the obstacle, since a long way down would lose the height to rounding.
    const size = lengthOf(vectorAt(obstacle, Obstacle.Half)) + floatAt(obstacle, Obstacle.CornerRadius);
    let height = lesser(top, floatAt(obstacle, Obstacle.Center + 1) + size);
    for (let i = 0; i < MAX_STEPS; i++) {
        const distance = measureSurface(obstacle, withY(point, height), 0), rise = yOf(normal);
        if (rise <= 0 || distance < -tolerance) break;
        height -= distance / rise;
        if (height < bottom) break;
        if (distance > tolerance) continue;
        if (rise < scalar(Param.FloorCosine) || height > top) break;
        gradient = withY(scale(normal, -1 / rise), 0);
        return height;
    }
    return NO_FLOOR;
}
