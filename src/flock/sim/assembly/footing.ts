// Where a walker can stand, and how far it can go. An edge is where footing ends: at a drop, a rise or a steep slope.
import { Param } from '../layout';
import { NO_FLOOR, findFloor, gradient } from './floors';
import { add, scalar, sub } from './lanes';
import { UP, ZERO, advance, cross, dot3, greater, lesser, normalize, scale, withY, yOf } from './vector';

/** The most strides in which a walker feels its way ahead. */
const MAX_STRIDES = 12;
/** How far a walker must be able to go from where it starts, in steps' heights. */
export const ROOM: f32 = 9;

/** After `findEdge` has found one, its horizontal normal, which points back onto the ground. */
export let edgeNormal = ZERO;

/** The height of the footing at a point, within `range` of a height. A walker spans gaps, such as between planks. */
export function findFooting(point: v128, height: f32, range: f32): f32 {
    const floor = findFloor(point, height - range, height + range);
    if (floor > NO_FLOOR) return floor;
    // Two opposite feet are enough. They are askew, since gaps tend to run along the axes.
    let foot = scale(f32x4(0.8, 0, 0.6, 0), scalar(Param.Clearance));
    range += scalar(Param.Clearance) * scalar(Param.MaxGradient);
    for (let i = 0; i < 2; i++, foot = cross(foot, UP)) {
        const first = findFloor(add(point, foot), height - range, height + range);
        const second = first > NO_FLOOR ? findFloor(sub(point, foot), height - range, height + range) : NO_FLOOR;
        const middle = (first + second) / 2, rise = abs(first - second);
        const isLevel = rise <= scalar(Param.StepHeight) && abs(middle - height) <= scalar(Param.StepHeight);
        if (second > NO_FLOOR && isLevel) return middle;
    }
    return NO_FLOOR;
}

/**
 * Follows the ground along a heading, in strides that shorten where it does not go on as it was going. Returns the
 * distance to the first edge, or infinity if there is none within `reach`.
 */
export function findEdge(point: v128, height: f32, slope: f32, heading: v128, reach: f32): f32 {
    const range = scalar(Param.StepHeight), longest = greater(reach / 2, range);
    for (let i = 0, gone: f32 = 0, stride = longest; i < MAX_STRIDES && gone < reach * <f32>0.99; i++) {
        const ahead = advance(point, heading, stride), floor = findFooting(ahead, height + slope * stride, range);
        if (floor > NO_FLOOR) {
            point = ahead;
            height = floor;
            slope = dot3(gradient, heading);
            gone += stride;
            stride = lesser(stride, reach - gone);
        } else if (stride > range) {
            stride /= 2;
        } else {
            edgeNormal = findEdgeNormal(ahead, height, heading);
            return gone;
        }
    }
    return Infinity;
}

/** Whether a walker could go some way from a point, which it could not from a ledge in a cliff or the top of a post. */
export function hasRoom(point: v128, height: f32): bool {
    for (let i = 0, heading = f32x4(1, 0, 0, 0); i < 4; i++, heading = cross(heading, UP)) {
        if (findEdge(point, height, 0, heading, scalar(Param.StepHeight) * ROOM) === Infinity) return true;
    }
    return false;
}

/** From a point just past an edge, the mean direction in which there is a floor at about a height. */
export function findEdgeNormal(point: v128, height: f32, heading: v128): v128 {
    const radius = scalar(Param.StepHeight) * 2, range = radius * (0.5 + scalar(Param.MaxGradient));
    // The bias leaves a way back where the floors cancel out.
    let sum = scale(heading, -0.1), direction = heading;
    for (let i = 0; i < 8; i++, direction = scale(add(direction, cross(direction, UP)), <f32>Math.SQRT1_2)) {
        const floor = findFloor(advance(point, direction, radius), height - range, height + range);
        // What is far above or below is the other side of the edge.
        if (floor > NO_FLOOR) sum = advance(sum, direction, 1 - abs(floor - height) / range / 2);
    }
    return normalize(withY(sum, 0));
}

/** The middle of the body of a walker that stands on a floor. See walk.ts. @inline */
export function bodyAt(place: v128, floor: f32): v128 {
    return withY(place, floor + scalar(Param.Hover));
}

/** @inline */
export function feetOf(body: v128): f32 {
    return yOf(body) - scalar(Param.Hover);
}
