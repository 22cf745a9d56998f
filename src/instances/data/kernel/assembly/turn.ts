// Turns instances part of the way to new rotations, four at a time: singly, each would wait on its square root.
import { Area } from '../layout';
import { loadRotation, padList, slotAt, storeRotation } from './columns';
import { add, lerp, mul, wsOf, xsOf, ysOf, zsOf } from './lanes';

/** @param target - The address of a quaternion. */
export function queueTurn(index: i32, slot: i32, target: i32): void {
    store<i32>(index << 2, slot, Area.Slots * 4);
    store<i32>(index << 2, target, Area.Targets * 4);
}

export function turnQueued(count: i32, share: v128): void {
    padList(Area.Slots, count);
    padList(Area.Targets, count);
    for (let i = 0; i < count; i += 4) turnFour(i, share);
}

/** A normalized lerp. It goes the short way, by negating a target whose dot product with the start is negative. */
function turnFour(i: i32, share: v128): void {
    const a = slotAt(i), b = slotAt(i + 1), c = slotAt(i + 2), d = slotAt(i + 3);
    const qa = loadRotation(a), qb = loadRotation(b), qc = loadRotation(c), qd = loadRotation(d);
    const ta = targetAt(i), tb = targetAt(i + 1), tc = targetAt(i + 2), td = targetAt(i + 3);
    const dots = sumsOf(mul(qa, ta), mul(qb, tb), mul(qc, tc), mul(qd, td));
    const signs = i32x4.shl(i32x4.shr_u(dots, 31), 31);
    const ra = lerp(qa, v128.xor(ta, f32x4.shuffle(signs, signs, 0, 0, 0, 0)), share);
    const rb = lerp(qb, v128.xor(tb, f32x4.shuffle(signs, signs, 1, 1, 1, 1)), share);
    const rc = lerp(qc, v128.xor(tc, f32x4.shuffle(signs, signs, 2, 2, 2, 2)), share);
    const rd = lerp(qd, v128.xor(td, f32x4.shuffle(signs, signs, 3, 3, 3, 3)), share);
    const units = f32x4.div(f32x4.splat(1), f32x4.sqrt(sumsOf(mul(ra, ra), mul(rb, rb), mul(rc, rc), mul(rd, rd))));
    storeRotation(a, mul(ra, f32x4.shuffle(units, units, 0, 0, 0, 0)));
    storeRotation(b, mul(rb, f32x4.shuffle(units, units, 1, 1, 1, 1)));
    storeRotation(c, mul(rc, f32x4.shuffle(units, units, 2, 2, 2, 2)));
    storeRotation(d, mul(rd, f32x4.shuffle(units, units, 3, 3, 3, 3)));
}

function targetAt(index: i32): v128 {
    return v128.load(load<i32>(index << 2, Area.Targets * 4));
}

/** In each lane, the sum of one vector's components. */
function sumsOf(a: v128, b: v128, c: v128, d: v128): v128 {
    return add(add(xsOf(a, b, c, d), ysOf(a, b, c, d)), add(zsOf(a, b, c, d), wsOf(a, b, c, d)));
}
