// Arithmetic on four floats, and transposition between four vectors and one component of each.
import { add, mul, sub } from '../../../../core/assembly/arithmetic';

export { add, mul, sub };

export function lerp(from: v128, to: v128, share: v128): v128 {
    return add(from, mul(sub(to, from), share));
}

export function xsOf(a: v128, b: v128, c: v128, d: v128): v128 {
    return f32x4.shuffle(f32x4.shuffle(a, b, 0, 4, 1, 5), f32x4.shuffle(c, d, 0, 4, 1, 5), 0, 1, 4, 5);
}

export function ysOf(a: v128, b: v128, c: v128, d: v128): v128 {
    return f32x4.shuffle(f32x4.shuffle(a, b, 0, 4, 1, 5), f32x4.shuffle(c, d, 0, 4, 1, 5), 2, 3, 6, 7);
}

export function zsOf(a: v128, b: v128, c: v128, d: v128): v128 {
    return f32x4.shuffle(f32x4.shuffle(a, b, 2, 6, 3, 7), f32x4.shuffle(c, d, 2, 6, 3, 7), 0, 1, 4, 5);
}

export function wsOf(a: v128, b: v128, c: v128, d: v128): v128 {
    return f32x4.shuffle(f32x4.shuffle(a, b, 2, 6, 3, 7), f32x4.shuffle(c, d, 2, 6, 3, 7), 2, 3, 6, 7);
}
