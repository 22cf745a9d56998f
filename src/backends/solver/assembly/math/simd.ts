// Arithmetic on the four floats of a v128, lane by lane.
import { add, mul, sub } from '../../../../core/assembly/arithmetic';

export { add, mul, sub };

export const ZERO = f32x4(0, 0, 0, 0);
/** Larger than any length or speed, and small enough to be squared. */
export const HUGE: f32 = 1e18;

export function splat(value: f32): v128 {
    return f32x4.splat(value);
}

export function div(a: v128, b: v128): v128 {
    return f32x4.div(a, b);
}

/** `a + b * c` */
export function mulAdd(a: v128, b: v128, c: v128): v128 {
    return add(a, mul(b, c));
}

/** `a - b * c` */
export function mulSub(a: v128, b: v128, c: v128): v128 {
    return sub(a, mul(b, c));
}

export function negate(a: v128): v128 {
    return f32x4.neg(a);
}

export function absolute(a: v128): v128 {
    return f32x4.abs(a);
}

export function root(a: v128): v128 {
    return f32x4.sqrt(a);
}

export function lesser(a: v128, b: v128): v128 {
    return f32x4.pmin(a, b);
}

export function greater(a: v128, b: v128): v128 {
    return f32x4.pmax(a, b);
}

/** As `min` and `max`, which WebAssembly makes slow for the sake of NaN. */
export function least(a: f32, b: f32): f32 {
    return xOf(lesser(splat(a), splat(b)));
}

export function most(a: f32, b: f32): f32 {
    return xOf(greater(splat(a), splat(b)));
}

/** The greatest one that is not above a positive number. */
export function powerOfTwoWithin(value: f32): f32 {
    return reinterpret<f32>(reinterpret<i32>(value) & 0x7f800000);
}

export function choose(mask: v128, ifSet: v128, ifClear: v128): v128 {
    return v128.bitselect(ifSet, ifClear, mask);
}

/** Flips the sign of `a` where `sign` is negative. */
export function timesSign(a: v128, sign: v128): v128 {
    return v128.xor(a, v128.and(sign, splat(-0.0)));
}

/** A bit for each lane in which `a` is less than `b`. */
export function lanesBelow(a: v128, b: v128): i32 {
    return i32x4.bitmask(f32x4.lt(a, b));
}

/** The greatest lane, in every lane. */
export function greatestOf(a: v128): v128 {
    const pairs = greater(a, f32x4.shuffle(a, a, 2, 3, 0, 1));
    return greater(pairs, f32x4.shuffle(pairs, pairs, 1, 0, 3, 2));
}

export function leastOf(a: v128): v128 {
    const pairs = lesser(a, f32x4.shuffle(a, a, 2, 3, 0, 1));
    return lesser(pairs, f32x4.shuffle(pairs, pairs, 1, 0, 3, 2));
}

/** The first lane in which `a` equals `b`, or else the last. */
export function laneEqualTo(a: v128, b: v128): i32 {
    return ctz(i32x4.bitmask(f32x4.eq(a, b)) | 8);
}

export function xOf(a: v128): f32 {
    return f32x4.extract_lane(a, 0);
}

export function yOf(a: v128): f32 {
    return f32x4.extract_lane(a, 1);
}

export function zOf(a: v128): f32 {
    return f32x4.extract_lane(a, 2);
}

export function wOf(a: v128): f32 {
    return f32x4.extract_lane(a, 3);
}

export function withW(a: v128, w: f32): v128 {
    return f32x4.replace_lane(a, 3, w);
}

export function allX(a: v128): v128 {
    return f32x4.shuffle(a, a, 0, 0, 0, 0);
}

export function allY(a: v128): v128 {
    return f32x4.shuffle(a, a, 1, 1, 1, 1);
}

export function allZ(a: v128): v128 {
    return f32x4.shuffle(a, a, 2, 2, 2, 2);
}

export function allW(a: v128): v128 {
    return f32x4.shuffle(a, a, 3, 3, 3, 3);
}

// The rows of a transposed 4 × 4 matrix. The compiler shares the shuffles that they have in common.

export function everyX(a: v128, b: v128, c: v128, d: v128): v128 {
    return i64x2.shuffle(zipLow(a, b), zipLow(c, d), 0, 2);
}

export function everyY(a: v128, b: v128, c: v128, d: v128): v128 {
    return i64x2.shuffle(zipLow(a, b), zipLow(c, d), 1, 3);
}

export function everyZ(a: v128, b: v128, c: v128, d: v128): v128 {
    return i64x2.shuffle(zipHigh(a, b), zipHigh(c, d), 0, 2);
}

export function everyW(a: v128, b: v128, c: v128, d: v128): v128 {
    return i64x2.shuffle(zipHigh(a, b), zipHigh(c, d), 1, 3);
}

function zipLow(a: v128, b: v128): v128 {
    return f32x4.shuffle(a, b, 0, 4, 1, 5);
}

function zipHigh(a: v128, b: v128): v128 {
    return f32x4.shuffle(a, b, 2, 6, 3, 7);
}
