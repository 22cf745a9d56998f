// The region that a flock keeps within: a box with rounded edges, which the parameters describe.
import { Agent, Param } from '../layout';
import { add, beyondHalf, mul, scalar, sub } from './lanes';
import {
    advance, dot3, fromAxes, intoAxes, lengthOf, normalize, saveVector, scale, vector, vectorAt, withY, yOf
} from './vector';

const AXES = Param.Axes * 4;

export function isInBounds(point: v128): bool {
    const over = beyondHalf(toBounds(point), vector(Param.Half)), radius = scalar(Param.CornerRadius);
    return dot3(over, over) <= radius * radius;
}

/** Reflects the velocity of an agent whose move would take it out of bounds, to `point`. */
export function reflect(row: i32, point: v128): void {
    const normal = normalize(fromAxes(AXES, beyondHalf(toBounds(point), vector(Param.Half))));
    const velocity = vectorAt(row, Agent.Velocity), outward = dot3(velocity, normal);
    if (outward > 0) saveVector(row, Agent.Velocity, advance(velocity, normal, -2 * outward));
}

/** Where a point that has left the bounds comes in again, slightly inside so that rounding cannot leave it out. */
export function wrap(point: v128): v128 {
    const local = flatten(toBounds(point)), radius = scalar(Param.CornerRadius);
    if (radius > 0) return fromBounds(scale(local, -0.9999 * radius / lengthOf(local)));
    const size = f32x4.replace_lane(scale(vector(Param.Half), 2), 3, 1);
    return fromBounds(scale(sub(local, mul(f32x4.nearest(f32x4.div(local, size)), size)), 0.9999));
}

/** The point at shares of the bounds' extents, from -1 to 1. It is in their plane if the flock is planar. */
export function placeAt(shares: v128): v128 {
    return fromBounds(f32x4.div(flatten(shares), f32x4.replace_lane(vector(Param.InverseExtent), 3, 1)));
}

/** A random point in the bounds, hashed from `key` and from up to 64 values that start at `counter`. */
export function pickPlace(key: i32, counter: i32): v128 {
    let shares: v128;
    do {
        let bits = i32x4.mul(i32x4.add(i32x4.splat(counter), i32x4(1, 2, 3, 4)), i32x4.splat(0x85ebca77));
        bits = v128.xor(bits, i32x4.splat(key * 0x9e3779b1));
        bits = i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 16)), i32x4.splat(0x7feb352d));
        bits = i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 15)), i32x4.splat(0x846ca68b));
        shares = flatten(mul(f32x4.convert_i32x4_s(bits), f32x4(4.65e-10, 4.65e-10, 4.65e-10, 0)));
        counter += 4;
    } while (scalar(Param.CornerRadius) > 0 && dot3(shares, shares) > 0.998 && (counter & 63) !== 0);
    return placeAt(shares);
}

function flatten(local: v128): v128 {
    return withY(local, yOf(local) * (1 - scalar(Param.Planar)));
}

function toBounds(point: v128): v128 {
    return intoAxes(AXES, sub(point, vector(Param.Center)));
}

function fromBounds(local: v128): v128 {
    return add(fromAxes(AXES, local), vector(Param.Center));
}
