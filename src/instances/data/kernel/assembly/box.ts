// The box about the instances that have been written, for culling.
import { Area } from '../layout';
import { add, sub } from './lanes';

export function clearBox(): void {
    v128.store(Area.BoxMin * 4, f32x4.splat(Infinity));
    v128.store(Area.BoxMax * 4, f32x4.splat(-Infinity));
}

/** @param radius - In every lane. */
export function addSphere(center: v128, radius: v128): void {
    v128.store(Area.BoxMin * 4, f32x4.pmin(v128.load(Area.BoxMin * 4), sub(center, radius)));
    v128.store(Area.BoxMax * 4, f32x4.pmax(v128.load(Area.BoxMax * 4), add(center, radius)));
}

/** The largest of three scales in each lane, whatever their signs. */
export function largestOf(x: v128, y: v128, z: v128): v128 {
    return f32x4.pmax(f32x4.pmax(f32x4.abs(x), f32x4.abs(y)), f32x4.abs(z));
}
