// One vector or quaternion in a v128. These functions ignore a vector's W, in which callers may keep something else.
import { add, allW, allX, allY, allZ, div, mul, mulAdd, mulSub, negate, root, splat, sub, withW, xOf } from './simd';

export const UNIT_X = f32x4(1, 0, 0, 0);
export const UNIT_Y = f32x4(0, 1, 0, 0);
export const UNIT_Z = f32x4(0, 0, 1, 0);
export const IDENTITY = f32x4(0, 0, 0, 1);

export function scale(v: v128, factor: f32): v128 {
    return mul(v, splat(factor));
}

export function addScaled(a: v128, b: v128, factor: f32): v128 {
    return mulAdd(a, b, splat(factor));
}

/** The dot product, in every lane. */
export function allDot(a: v128, b: v128): v128 {
    const products = mul(a, b);
    return add(add(allX(products), allY(products)), allZ(products));
}

export function dot(a: v128, b: v128): f32 {
    const products = mul(a, b);
    return xOf(add(add(products, allY(products)), allZ(products)));
}

export function lengthSquared(v: v128): f32 {
    return dot(v, v);
}

export function length(v: v128): f32 {
    return sqrt(dot(v, v));
}

/** A vector of no length stays as it is. */
export function normalize(v: v128): v128 {
    return div(v, root(add(allDot(v, v), splat(1e-36))));
}

export function yzx(v: v128): v128 {
    return f32x4.shuffle(v, v, 1, 2, 0, 3);
}

export function zxy(v: v128): v128 {
    return f32x4.shuffle(v, v, 2, 0, 1, 3);
}

export function cross(a: v128, b: v128): v128 {
    return yzx(mulSub(mul(a, yzx(b)), yzx(a), b));
}

/** `v` without its part along a unit vector. */
export function reject(v: v128, unit: v128): v128 {
    return mulSub(v, unit, allDot(v, unit));
}

/** The product of a matrix, given by its columns, and a vector. */
export function combine(x: v128, y: v128, z: v128, v: v128): v128 {
    return mulAdd(mulAdd(mul(x, allX(v)), y, allY(v)), z, allZ(v));
}

export function conjugate(q: v128): v128 {
    return mul(q, f32x4(-1, -1, -1, 1));
}

export function rotate(q: v128, v: v128): v128 {
    const half = cross(q, v), turn = add(half, half);
    return add(mulAdd(v, turn, allW(q)), cross(q, turn));
}

export function unrotate(q: v128, v: v128): v128 {
    return rotate(conjugate(q), v);
}

/** The rotation `b`, and then `a`. */
export function compose(a: v128, b: v128): v128 {
    const vector = add(mulAdd(mul(allW(a), b), allW(b), a), cross(a, b));
    return withW(vector, xOf(mul(allW(a), allW(b))) - dot(a, b));
}

export function normalizeRotation(q: v128): v128 {
    const squares = mul(q, q);
    const pairs = add(squares, f32x4.shuffle(squares, squares, 2, 3, 0, 1));
    return div(q, root(add(pairs, f32x4.shuffle(pairs, pairs, 1, 0, 3, 2))));
}

/** Turns `q` about its own axes, by a vector whose length is the angle. Accurate up to a quarter turn. */
export function turnLocally(q: v128, angles: v128): v128 {
    // The turn's quaternion over its own W, by the series of tan(a / 2) / a.
    const square = lengthSquared(angles);
    const factor: f32 = 0.5 + square * (<f32>(1.0 / 24) + square * <f32>(1.0 / 200));
    return normalizeRotation(compose(q, withW(scale(angles, factor), 1)));
}

/** The vector by which `turnLocally` takes one rotation to another, the short way. */
export function turnBetween(from: v128, to: v128): v128 {
    const turn = compose(conjugate(from), to);
    const tangent = withW(div(turn, allW(turn)), 0), size = length(tangent);
    // A rational fit of atan(t) / t, which is good to 1% up to a quarter turn.
    return size < 1e6 ? scale(tangent, 2 / (1 + <f32>0.28 * size * size)) : sub(turn, turn);
}

export function flipIf(v: v128, flips: bool): v128 {
    return flips ? negate(v) : v;
}
