// Distances and lines to one obstacle, which is taken where it will be at the end of the step.
import { NO_TABLE, Obstacle, ObstacleKind, ObstacleRole, Param, Register, Triangle } from '../layout';
import { add, address, beyondHalf, isWalking, mul, scalar, sub } from './lanes';
import { away, countCrossings, entries, exits, findNearest, nearestTriangle } from './triangles';
import {
    UP, ZERO, advance, dot3, floatAt, fromAxes, greater, intoAxes, lengthOf, normalize, scale, vector, vectorAt, withY,
    xOf, yOf, zOf
} from './vector';

/** Metres: further than any mesh reaches. */
const FAR: f32 = 4e6;
/** The most steps along a line toward a convex obstacle. Only a line that grazes a round one needs more than three. */
const MAX_STEPS = 8;

/** After `measure`, the unit vector that points away from the obstacle. */
export let normal = UP;

/** The mesh obstacle that was last searched, or 0, and that search's point and results, in the mesh's space. */
let knownMesh = 0;
let knownTriangle = 0;
let knownPoint = ZERO;
let knownNormal = ZERO;
let knownDistance: f32 = 0;

/** Call before each task, so that results do not depend on which tasks a thread took before. */
export function resetProbe(): void {
    knownMesh = 0;
}

/** @inline */
export function kindOf(obstacle: i32): i32 {
    return load<i32>(obstacle, Obstacle.Kind * 4);
}

/** @inline */
export function roleOf(obstacle: i32): i32 {
    return load<i32>(obstacle, Obstacle.Role * 4);
}

/** The address of the table that a field of a mesh obstacle names, or 0 if it has none. @inline */
export function tableOf(obstacle: i32, field: i32): i32 {
    const index = load<i32>(obstacle + (field << 2)), tables = address(Register.Meshes);
    return index === NO_TABLE ? 0 : tables + (load<i32>(tables + (index << 2)) << 2);
}

/** Whether an obstacle is ground that has only floors. @inline */
export function hasNoWalls(obstacle: i32): bool {
    return kindOf(obstacle) === ObstacleKind.Ground && load<i32>(obstacle, Obstacle.Tree * 4) === NO_TABLE;
}

function toLocal(obstacle: i32, point: v128): v128 {
    const offset = sub(point, vectorAt(obstacle, Obstacle.Center));
    const moved = advance(offset, vectorAt(obstacle, Obstacle.Velocity), -scalar(Param.Elapsed));
    return intoAxes(obstacle + Obstacle.Axes * 4, moved);
}

/**
 * The distance from a point to an obstacle's surface; negative inside. A planar flock cannot rise off the scenery that
 * it moves on, so to it a floor is level, and just clear.
 * @param reach - Walls that are further than this may be missed.
 */
export function measure(obstacle: i32, point: v128, reach: f32 = FAR): f32 {
    const distance = measureSurface(obstacle, point, reach);
    if (!ignoresFloors(obstacle)) return distance;
    const rise = dot3(normal, vector(Param.Up));
    if ((isWalking() ? rise : abs(rise)) < scalar(Param.FloorCosine)) return distance;
    normal = vector(Param.Up);
    return scalar(Param.Clearance);
}

/** As `measure`, with floors as they are. */
export function measureSurface(obstacle: i32, point: v128, reach: f32): f32 {
    const local = toLocal(obstacle, point), kind = kindOf(obstacle);
    let distance: f32;
    if (kind === ObstacleKind.RoundedBox) distance = measureBox(obstacle, local);
    else if (kind === ObstacleKind.Cylinder) distance = measureCylinder(obstacle, local);
    else if (kind === ObstacleKind.Mesh) distance = measureMesh(obstacle, local);
    else if (kind === ObstacleKind.Ground) distance = measureWalls(obstacle, local, reach);
    else distance = measurePlane(local);
    normal = fromAxes(obstacle + Obstacle.Axes * 4, normal);
    return distance;
}

/** Whether a move passes through a mesh's surface. The other kinds are convex, so sliding keeps agents out. */
export function blocks(obstacle: i32, from: v128, to: v128): bool {
    return crossMesh(obstacle, from, to) && entries + exits > 0;
}

/** Whether a line goes into an obstacle from outside. */
export function isEntered(obstacle: i32, from: v128, to: v128): bool {
    if (kindOf(obstacle) >= ObstacleKind.Mesh) return crossMesh(obstacle, from, to) && entries > 0;
    // A convex obstacle is wholly behind the plane at its nearest point, so the line can skip ahead to that plane.
    const tolerance = scalar(Param.Clearance) / 16, direction = normalize(sub(to, from));
    let left = lengthOf(sub(to, from));
    for (let i = 0; i < MAX_STEPS; i++) {
        const distance = measure(obstacle, from), closing = -dot3(normal, direction), step = distance / closing;
        if (closing <= 0 || step > left || distance < -tolerance) return false;
        if (distance < tolerance) break;
        from = advance(from, direction, step);
        left -= step;
    }
    return true;
}

/** Counts the crossings of a line. Returns false if the obstacle has no tree. */
function crossMesh(obstacle: i32, from: v128, to: v128): bool {
    const tree = tableOf(obstacle, Obstacle.Tree), axes = obstacle + Obstacle.Axes * 4;
    if (!tree) return false;
    // The tree of ground has no floors in it.
    const skipsFloors = ignoresFloors(obstacle) && kindOf(obstacle) === ObstacleKind.Mesh;
    const floors = scale(intoAxes(axes, vector(Param.Up)), f32(skipsFloors) / scalar(Param.FloorCosine));
    countCrossings(tree, toLocal(obstacle, from), intoAxes(axes, sub(to, from)), floors);
    return true;
}

/** @inline */
function ignoresFloors(obstacle: i32): bool {
    return scalar(Param.Planar) > 0 && roleOf(obstacle) !== ObstacleRole.Chosen;
}

function measurePlane(local: v128): f32 {
    normal = UP;
    return yOf(local);
}

function measureBox(obstacle: i32, local: v128): f32 {
    const half = vectorAt(obstacle, Obstacle.Half), radius = floatAt(obstacle, Obstacle.CornerRadius);
    const over = beyondHalf(local, half), outside = lengthOf(over);
    normal = f32x4.div(over, f32x4.splat(outside));
    if (outside > 1e-9) return outside - radius;
    // From inside, the way out is through the nearest face.
    const gaps = sub(f32x4.abs(local), half), gap = greater(greater(xOf(gaps), yOf(gaps)), zOf(gaps));
    const axis = gap === xOf(gaps) ? f32x4(1, 0, 0, 0) : gap === yOf(gaps) ? UP : f32x4(0, 0, 1, 0);
    normal = dot3(axis, local) < 0 ? sub(ZERO, axis) : axis;
    return gap - radius;
}

function measureCylinder(obstacle: i32, local: v128): f32 {
    const outward = add(withY(local, 0), f32x4(1e-9, 0, 0, 0)), across = lengthOf(outward);
    const side = across - floatAt(obstacle, Obstacle.Half);
    const cap = abs(yOf(local)) - floatAt(obstacle, Obstacle.Half + 1);
    const isAtRim = side > 0 && cap > 0;
    const distance = isAtRim ? sqrt(side * side + cap * cap) : greater(side, cap);
    const share = isAtRim ? side / distance : f32(side > cap);
    normal = withY(scale(outward, share / across), copysign(sqrt(greater(1 - share * share, 0)), yOf(local)));
    return distance;
}

/** The walls of ground have no inside, since its floors are not among them. */
function measureWalls(obstacle: i32, local: v128, reach: f32): f32 {
    const tree = tableOf(obstacle, Obstacle.Tree);
    normal = ZERO;
    if (!tree) return FAR;
    findNearest(tree, local, reach, 0);
    if (!nearestTriangle) return FAR;
    normal = normalize(away);
    return lengthOf(away);
}

/**
 * Agents come in the order of their cells, so the last search's result serves each agent that is near that search's
 * point, and too far from the mesh to touch it in this step.
 */
function measureMesh(obstacle: i32, local: v128): f32 {
    const offset = sub(local, knownPoint);
    const isFar = obstacle === knownMesh && knownDistance - lengthOf(offset) >= scalar(Param.Contact);
    if (!isFar) searchMesh(obstacle, local);
    normal = knownNormal;
    return isFar ? knownDistance + dot3(offset, normal) : knownDistance;
}

function searchMesh(obstacle: i32, local: v128): void {
    findNearest(tableOf(obstacle, Obstacle.Tree), local, Infinity, obstacle === knownMesh ? knownTriangle : 0);
    const face = vectorAt(nearestTriangle, Triangle.Normal), outward = normalize(away), distance = lengthOf(away);
    const sign: f32 = dot3(outward, face) <= 0.5 && isUnder(obstacle, local) ? -1 : 1;
    knownMesh = obstacle;
    knownTriangle = nearestTriangle;
    knownPoint = local;
    knownDistance = distance * sign;
    knownNormal = distance > 1e-9 ? scale(outward, sign) : face;
}

/** Whether a ray straight up leaves more surfaces than it enters. That suits closed meshes and terrain alike. */
function isUnder(obstacle: i32, local: v128): bool {
    // The offset keeps the ray off the edges of a regular mesh, where it would count two triangles.
    const offset = mul(add(f32x4.abs(local), f32x4.splat(10)), f32x4(1.3e-6, 0, 2.9e-6, 0));
    const ray = intoAxes(obstacle + Obstacle.Axes * 4, scale(UP, FAR));
    countCrossings(tableOf(obstacle, Obstacle.Tree), add(local, offset), ray, ZERO);
    return exits > entries;
}
