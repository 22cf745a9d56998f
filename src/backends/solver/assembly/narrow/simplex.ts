// The simplex of GJK: up to four points of the difference of two shapes, and the point among them nearest the origin.
import { ZERO, allW, allX, allY, div, lanesBelow, mul, mulAdd, splat, sub } from '../math/simd';
import { allDot, combine, cross, dot, lengthSquared } from '../math/vector';

/** Points of B − A, and the points of B that gave them. */
const points = memory.data(64, 16);
const pointsOfB = memory.data(64, 16);
/** The share of each point in the nearest one. */
const weights = memory.data(16, 16);
let count = 0;

export function clearSimplex(): void {
    count = 0;
}

/** Adds a point, drops those that are no longer needed, and returns the nearest point. Zero if the origin is inside. */
export function extendSimplex(point: v128, pointOfB: v128): v128 {
    v128.store(points + <usize>count * 16, point);
    v128.store(pointsOfB + <usize>count * 16, pointOfB);
    const a = pointAt(0), b = pointAt(1), c = pointAt(2);
    count++;
    if (count === 1) keep(f32x4(1, 0, 0, 0));
    else if (count === 2) keep(segmentWeights(a, b));
    else if (count === 3) keep(triangleWeights(a, b, c));
    else if (!keepNearestFace(a, b, c, point)) return ZERO;
    return nearestPoint();
}

/** The point of B that goes with the nearest point. */
export function witnessOfB(): v128 {
    return blend(pointsOfB, v128.load(weights));
}

function pointAt(index: i32): v128 {
    return v128.load(points + <usize>index * 16);
}

function blend(list: usize, shares: v128): v128 {
    const three = combine(v128.load(list), v128.load(list, 16), v128.load(list, 32), shares);
    return mulAdd(three, v128.load(list, 48), allW(shares));
}

/** On a triangle it is taken from the plane, whose direction stays exact however large the triangle is. */
function nearestPoint(): v128 {
    if (count < 3) return blend(points, v128.load(weights));
    const a = pointAt(0), normal = cross(sub(pointAt(1), a), sub(pointAt(2), a));
    return mul(normal, div(allDot(normal, a), allDot(normal, normal)));
}

function keep(shares: v128): void {
    const all = memory.data(16, 16);
    v128.store(all, shares);
    v128.store(weights, ZERO);
    count = 0;
    for (let lanes = lanesBelow(ZERO, shares); lanes !== 0; lanes &= lanes - 1, count++) {
        const from = <usize>ctz(lanes), to = <usize>count;
        v128.store(points + to * 16, v128.load(points + from * 16));
        v128.store(pointsOfB + to * 16, v128.load(pointsOfB + from * 16));
        store<f32>(weights + to * 4, load<f32>(all + from * 4));
    }
}

function segmentWeights(a: v128, b: v128): v128 {
    const edge = sub(b, a), beforeB = dot(b, edge), afterA = -dot(a, edge);
    if (afterA <= 0) return f32x4(1, 0, 0, 0);
    if (beforeB <= 0) return f32x4(0, 1, 0, 0);
    return div(f32x4(beforeB, afterA, 0, 0), splat(beforeB + afterA));
}

/** `c` is the newest point, so the nearest one is not on the edge opposite to it. */
function triangleWeights(a: v128, b: v128, c: v128): v128 {
    const toA = sub(a, c), toB = sub(b, c), normal = cross(toA, toB);
    const shareOfA = dot(cross(toB, c), normal), shareOfB = dot(cross(c, toA), normal);
    const total = lengthSquared(normal), shareOfC = total - shareOfA - shareOfB;
    if (shareOfA > 0 && shareOfB > 0 && shareOfC > 0) return div(f32x4(shareOfA, shareOfB, shareOfC, 0), splat(total));

    const onA = segmentWeights(a, c), onB = segmentWeights(b, c);
    const nearA = mulAdd(mul(a, allX(onA)), c, allY(onA)), nearB = mulAdd(mul(b, allX(onB)), c, allY(onB));
    if (lengthSquared(nearA) <= lengthSquared(nearB)) return f32x4.shuffle(onA, onA, 0, 2, 1, 3);
    return f32x4.shuffle(onB, onB, 2, 0, 1, 3);
}

/** Of the tetrahedron's three faces at its newest point `d`. False if the origin is behind them all. */
function keepNearestFace(a: v128, b: v128, c: v128, d: v128): bool {
    let best = ZERO, least: f32 = Infinity;
    for (let face = 0; face < 3; face++) {
        const first = pointAt(face), second = pointAt(face === 2 ? 0 : face + 1);
        const opposite = face === 0 ? c : face === 1 ? a : b;
        const normal = cross(sub(first, d), sub(second, d));
        // A flat tetrahedron has no inside, and all of its faces count.
        const depth = dot(sub(opposite, d), normal), edge = lengthSquared(sub(opposite, d));
        if (depth * dot(d, normal) < 0 && depth * depth > lengthSquared(normal) * edge * <f32>1e-10) continue;
        const shares = triangleWeights(first, second, d);
        const distance = lengthSquared(combine(first, second, d, shares));
        if (distance >= least) continue;
        least = distance;
        if (face === 0) best = f32x4.shuffle(shares, shares, 0, 1, 3, 2);
        else if (face === 1) best = f32x4.shuffle(shares, shares, 3, 0, 1, 2);
        else best = f32x4.shuffle(shares, shares, 1, 3, 0, 2);
    }
    if (least === Infinity) return false;
    keep(best);
    return true;
}
