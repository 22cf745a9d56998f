// The simplex of GJK: up to four points of the difference of two shapes, and the point among them nearest the origin.
import { ZERO, add, allW, allX, allY, div, lanesBelow, mul, mulAdd, splat, sub } from '../math/simd';
import { allDot, combine, cross, dot, lengthSquared } from '../math/vector';
import { Convex } from './convex';

/** A corner's number is cut to this many bits. It then names another corner, which is only a worse start. */
const CORNER_BITS = 5;
const CORNER_MASK = (1 << CORNER_BITS) - 1;

/** Points of B − A, and for each the point of B and the two corners that gave it. */
const points = memory.data(64, 16);
const pointsOfB = memory.data(64, 16);
const corners = memory.data(16, 16);
let count = 0;
let witness = ZERO;

/** Starts from one point, which `support` has just given. Returns it. */
export function startSimplex(a: Convex, b: Convex, point: v128, pointOfB: v128): v128 {
    count = 0;
    return extendSimplex(a, b, point, pointOfB);
}

/** Starts from the result of `packCorners` for the same shapes, with B moved by `lift`. Returns the nearest point. */
export function restartSimplex(a: Convex, b: Convex, lift: v128, packed: i32): v128 {
    let nearest = ZERO;
    for (count = 0; packed > 1; packed >>= 2 * CORNER_BITS) {
        a.corner = packed >> CORNER_BITS & CORNER_MASK;
        b.corner = packed & CORNER_MASK;
        const ofB = b.cornerAt(b.corner);
        nearest = extendSimplex(a, b, add(sub(ofB, a.cornerAt(a.corner)), lift), ofB);
    }
    return nearest;
}

/** Adds a point, drops those that are no longer needed, and returns the nearest point. Zero if the origin is inside. */
export function extendSimplex(a: Convex, b: Convex, point: v128, pointOfB: v128): v128 {
    setPointAt(count++, point, pointOfB, (a.corner & CORNER_MASK) << CORNER_BITS | b.corner & CORNER_MASK);
    witness = pointOfB;
    if (count === 1) return point;
    const shares = weightsWith(point);
    const nearest = blend(points, shares);
    witness = blend(pointsOfB, shares);
    keep(lanesBelow(ZERO, shares));
    return count < 3 ? nearest : nearestOnPlane();
}

/** The point of B that goes with the nearest point. */
export function witnessOfB(): v128 {
    return witness;
}

/** The corners of the simplex, after a leading 1. Two shapes mostly have the same ones from step to step. */
export function packCorners(): i32 {
    let packed = 1;
    for (let i = count - 1; i >= 0; i--) packed = packed << 2 * CORNER_BITS | load<i32>(corners + <usize>i * 4);
    return packed;
}

function pointAt(index: i32): v128 {
    return v128.load(points + <usize>index * 16);
}

/** @inline */
function setPointAt(index: usize, point: v128, pointOfB: v128, cornerPair: i32): void {
    v128.store(points + index * 16, point);
    v128.store(pointsOfB + index * 16, pointOfB);
    store<i32>(corners + index * 4, cornerPair);
}

/** @inline */
function blend(list: usize, shares: v128): v128 {
    const three = combine(v128.load(list), v128.load(list, 16), v128.load(list, 32), shares);
    return mulAdd(three, v128.load(list, 48), allW(shares));
}

/** The plane's direction stays exact however large the triangle is, which a blend of its corners does not. */
function nearestOnPlane(): v128 {
    const a = pointAt(0), normal = cross(sub(pointAt(1), a), sub(pointAt(2), a));
    return mul(normal, div(allDot(normal, a), allDot(normal, normal)));
}

function keep(lanes: i32): void {
    if (lanes === (1 << count) - 1) return;
    for (count = 0; lanes !== 0; lanes &= lanes - 1) {
        const from = <usize>ctz(lanes);
        setPointAt(count++, pointAt(<i32>from), v128.load(pointsOfB + from * 16), load<i32>(corners + from * 4));
    }
}

/** The share of each point in the nearest one. */
function weightsWith(newest: v128): v128 {
    const a = pointAt(0), b = pointAt(1), c = pointAt(2);
    if (count === 2) return segmentWeights(a, b);
    return count === 3 ? triangleWeights(a, b, c) : faceWeights(a, b, c, newest);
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

/** Of the tetrahedron's three faces at its newest point `d`. Zero if the origin is behind them all. */
function faceWeights(a: v128, b: v128, c: v128, d: v128): v128 {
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
    return best;
}
