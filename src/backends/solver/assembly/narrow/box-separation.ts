// The separating axis test for two boxes, three axes at a time.
import {
    HUGE, ZERO, absolute, allX, allY, allZ, choose, div, everyX, everyY, everyZ, greater, greatestOf, laneEqualTo,
    most, mul, mulAdd, mulSub, root, splat, sub, timesSign, withW, xOf
} from '../math/simd';
import { allDot, combine, cross, normalize, yzx, zxy } from '../math/vector';
import { Convex } from './convex';
import { Separation } from './separation';

/** Edges that are more nearly parallel than this sine, squared, give no axis. The faces beside them do. */
const PARALLEL: f32 = 1e-3;

/**
 * Sets the axis and the distance, which for boxes that are apart may be less than the true one.
 * @param bias - Metres by which an axis has to be better to be preferred to a face of A, so that the choice is steady.
 */
export function findBoxSeparation(a: Convex, b: Convex, bias: f32, out: Separation): void {
    const offset = sub(b.center, a.center), offsetInA = a.toLocal(offset);
    // B's axes in A's frame.
    const x = a.toLocal(b.axisX), y = a.toLocal(b.axisY), z = a.toLocal(b.axisZ);
    const sizeX = absolute(x), sizeY = absolute(y), sizeZ = absolute(z);
    const halfA = a.half, halfB = b.half;

    const reachOfB = combine(sizeX, sizeY, sizeZ, halfB);
    const reachOfA = combine(
        everyX(sizeX, sizeY, sizeZ, ZERO), everyY(sizeX, sizeY, sizeZ, ZERO), everyZ(sizeX, sizeY, sizeZ, ZERO), halfA
    );
    const facesOfA = withW(sub(sub(absolute(offsetInA), halfA), reachOfB), -HUGE);
    const facesOfB = withW(sub(sub(absolute(b.toLocal(offset)), halfB), reachOfA), -HUGE);
    const edgesX = edgeDistances(x, offsetInA, halfA, mulAdd(mul(sizeZ, allY(halfB)), sizeY, allZ(halfB)));
    const edgesY = edgeDistances(y, offsetInA, halfA, mulAdd(mul(sizeX, allZ(halfB)), sizeZ, allX(halfB)));
    const edgesZ = edgeDistances(z, offsetInA, halfA, mulAdd(mul(sizeY, allX(halfB)), sizeX, allY(halfB)));

    const bestOfA = greatestOf(facesOfA), bestOfB = greatestOf(facesOfB);
    const bestEdge = greatestOf(greater(greater(edgesX, edgesY), edgesZ));
    const bestFace = most(xOf(bestOfA), xOf(bestOfB));
    let axis: v128;
    if (xOf(bestEdge) > bestFace + bias) {
        const matches = i32x4.bitmask(f32x4.eq(edgesX, bestEdge)) | i32x4.bitmask(f32x4.eq(edgesY, bestEdge)) << 4 |
            i32x4.bitmask(f32x4.eq(edgesZ, bestEdge)) << 8;
        axis = normalize(cross(a.axisAt(ctz(matches) & 3), b.axisAt(ctz(matches) >> 2)));
        out.distance = xOf(bestEdge);
    } else if (xOf(bestOfB) > xOf(bestOfA) + bias) {
        axis = b.axisAt(laneEqualTo(facesOfB, bestOfB));
        out.distance = xOf(bestOfB);
    } else {
        axis = a.axisAt(laneEqualTo(facesOfA, bestOfA));
        out.distance = xOf(bestOfA);
    }
    out.axis = timesSign(axis, allDot(axis, offset));
}

/** Along the cross products of A's three axes with one of B's, all in A's frame. `reachOfB` is not normalized. */
function edgeDistances(edge: v128, offset: v128, halfA: v128, reachOfB: v128): v128 {
    const next = yzx(edge), last = zxy(edge);
    const between = absolute(mulSub(mul(zxy(offset), next), yzx(offset), last));
    const reachOfA = mulAdd(mul(yzx(halfA), absolute(last)), zxy(halfA), absolute(next));
    const sineSquared = withW(mulAdd(mul(next, next), last, last), 0);
    const distances = div(sub(sub(between, reachOfA), reachOfB), root(sineSquared));
    return choose(f32x4.gt(sineSquared, splat(PARALLEL)), distances, splat(-HUGE));
}
