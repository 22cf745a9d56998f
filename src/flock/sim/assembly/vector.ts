// One vector in a v128, for the rules that take an agent at a time. The fourth lane is always 0.
import { add, mul, sub } from './lanes';

export const ZERO = f32x4(0, 0, 0, 0);
export const UP = f32x4(0, 1, 0, 0);

const XYZ = i32x4(-1, -1, -1, 0);

/** The float at a field of a record, such as a row or an obstacle. @inline */
export function floatAt(record: i32, field: i32): f32 {
    return load<f32>(record + (field << 2));
}

/** @inline */
export function vectorAt(record: i32, field: i32): v128 {
    return v128.and(v128.load(record + (field << 2)), XYZ);
}

/** The vector that starts at a parameter. @inline */
export function vector(param: i32): v128 {
    return vectorAt(0, param);
}

/** Leaves the word after the vector as it is. @inline */
export function saveVector(record: i32, field: i32, v: v128): void {
    v128.store64_lane(record + (field << 2), v, 0);
    v128.store32_lane(record + (field << 2), v, 2, 8);
}

/** @inline */
export function xOf(v: v128): f32 {
    return f32x4.extract_lane(v, 0);
}

/** @inline */
export function yOf(v: v128): f32 {
    return f32x4.extract_lane(v, 1);
}

/** @inline */
export function zOf(v: v128): f32 {
    return f32x4.extract_lane(v, 2);
}

/** @inline */
export function withY(v: v128, y: f32): v128 {
    return f32x4.replace_lane(v, 1, y);
}

/** @inline */
export function scale(v: v128, factor: f32): v128 {
    return mul(v, f32x4.splat(factor));
}

/** @inline */
export function advance(from: v128, direction: v128, distance: f32): v128 {
    return add(from, scale(direction, distance));
}

/** @inline */
function yzx(v: v128): v128 {
    return f32x4.shuffle(v, v, 1, 2, 0, 3);
}

/** @inline */
export function dot3(a: v128, b: v128): f32 {
    const products = mul(a, b), turned = yzx(products);
    return xOf(add(add(products, turned), yzx(turned)));
}

/** @inline */
export function cross(a: v128, b: v128): v128 {
    return yzx(sub(mul(a, yzx(b)), mul(yzx(a), b)));
}

/** Never quite 0, so that it is safe to divide by. */
export function lengthOf(v: v128): f32 {
    return sqrt(dot3(v, v) + <f32>1e-30);
}

export function normalize(v: v128): v128 {
    return f32x4.div(v, f32x4.splat(lengthOf(v)));
}

/** Whether no component of `a` is above that of `b`. The fourth lanes may hold anything. @inline */
export function isAtMost(a: v128, b: v128): bool {
    return (i32x4.bitmask(f32x4.le(a, b)) & 7) === 7;
}

/** Rotates from world space into that of the three axes at an address. */
export function intoAxes(axes: i32, v: v128): v128 {
    const x = mul(v, v128.load(axes)), y = mul(v, v128.load(axes, 12)), z = mul(v, vectorAt(axes, 6));
    const low = f32x4.shuffle(x, y, 0, 4, 1, 5), high = f32x4.shuffle(x, y, 2, 6, 2, 6);
    const sum = add(f32x4.shuffle(low, z, 0, 1, 4, 7), f32x4.shuffle(low, z, 2, 3, 5, 7));
    return add(sum, f32x4.shuffle(high, z, 0, 1, 6, 7));
}

/** The inverse of `intoAxes`. */
export function fromAxes(axes: i32, v: v128): v128 {
    const x = mul(v128.load(axes), f32x4.shuffle(v, v, 0, 0, 0, 3));
    const y = mul(v128.load(axes, 12), f32x4.shuffle(v, v, 1, 1, 1, 3));
    return add(add(x, y), mul(v128.load(axes, 24), f32x4.shuffle(v, v, 2, 2, 2, 3)));
}

/** The greater of two floats. WebAssembly's own `max` takes a dozen instructions, to be right about NaN. @inline */
export function greater(a: f32, b: f32): f32 {
    return xOf(f32x4.pmax(f32x4.splat(a), f32x4.splat(b)));
}

/** @inline */
export function lesser(a: f32, b: f32): f32 {
    return xOf(f32x4.pmin(f32x4.splat(a), f32x4.splat(b)));
}
