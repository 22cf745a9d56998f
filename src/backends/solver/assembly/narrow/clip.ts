// Turns a separating axis into contact points, by clipping the two faces that look at each other along it.
import {
    ZERO, add, allX, allY, allZ, everyX, everyY, everyZ, lanesBelow, least, mul, mulAdd, negate, splat, sub, withW
} from '../math/simd';
import { addScaled, cross, dot, length, lengthSquared, normalize, reject, scale } from '../math/vector';
import { Convex } from './convex';
import { POLYGON_BYTES, Polygon } from './polygon';

/** An axis that agrees with a face's normal to this cosine is that normal, with rounding errors. */
const SNAP: f32 = 0.999;
/** A face that is steeper to the axis than this cosine gives no reliable separations. */
const STEEP: f32 = 0.2;
/** Edges that are within this sine of parallel, squared, touch along a line. */
const PARALLEL: f32 = 0.01;

const faceOfA = changetype<Polygon>(memory.data(POLYGON_BYTES, 16));
const faceOfB = changetype<Polygon>(memory.data(POLYGON_BYTES, 16));
const spare = changetype<Polygon>(memory.data(POLYGON_BYTES, 16));
const heights = memory.data(POLYGON_BYTES / 4, 16);

/**
 * Writes the points of B that are within `range` of A, with their separations in W, and as the normal the axis from A
 * to B. Returns the least separation of the clipped faces, in range or not; Infinity if they miss each other.
 * @param slack - Metres by which A's face is taken to be wider than it is.
 */
export function clipFaces(a: Convex, b: Convex, axis: v128, range: f32, slack: f32, out: Polygon): f32 {
    a.supportingFace(axis, faceOfA);
    const snapsToA = faceOfA.count > 2 && dot(faceOfA.normal, axis) > SNAP;
    if (snapsToA) axis = faceOfA.normal;
    b.supportingFace(negate(axis), faceOfB);
    if (!snapsToA && faceOfB.count > 2 && dot(faceOfB.normal, axis) < -SNAP) {
        axis = negate(faceOfB.normal);
        if (faceOfA.count <= 2) a.supportingFace(axis, faceOfA);
    }
    out.normal = axis;
    out.count = 0;

    if (faceOfA.count > 2) {
        const lowest = clipAgainst(faceOfA, faceOfB, axis, range, slack, false, out);
        const tips = out.count > 0 && b.landingFace(negate(axis), faceOfB);
        if (tips) clipAgainst(faceOfA, faceOfB, axis, range, slack, false, out);
        return lowest;
    }
    if (faceOfB.count > 2) return clipAgainst(faceOfB, faceOfA, negate(axis), range, 0, true, out);
    return faceOfA.count === 2 && faceOfB.count === 2 ? clipParallelEdges(axis, range, out) : Infinity;
}

/** @param axis - Points away from the reference face. */
function clipAgainst(
    reference: Polygon, incident: Polygon, axis: v128, range: f32, slack: f32, isReferenceB: bool, out: Polygon
): f32 {
    const alignment = dot(reference.normal, axis);
    if (alignment < STEEP) return Infinity;
    let polygon = incident, other = spare, corner = reference.at(reference.count - 1);
    for (let i = 0; i < reference.count && polygon.count > 0; i++) {
        const next = reference.at(i), outward = cross(sub(next, corner), axis);
        const limit = dot(corner, outward) + (slack > 0 ? slack * length(outward) : 0);
        if (cut(polygon, outward, limit, other)) {
            const done = other;
            other = polygon;
            polygon = done;
        }
        corner = next;
    }

    const perMetre = scale(reference.normal, 1 / alignment);
    let lowest: f32 = Infinity;
    for (let i = 0; i < polygon.count; i++) {
        const point = polygon.at(i), separation = dot(sub(point, corner), perMetre);
        lowest = least(lowest, separation);
        out.set(out.count, withW(isReferenceB ? addScaled(point, axis, -separation) : point, separation));
        out.count += <i32>(separation < range);
    }
    return lowest;
}

/** Writes the part of a polygon that is behind a plane to `out`. False, writing nothing, if that is all of it. */
function cut(polygon: Polygon, outward: v128, limit: f32, out: Polygon): bool {
    const count = polygon.count, x = allX(outward), y = allY(outward), z = allZ(outward);
    let outside: u64 = 0;
    for (let i = 0; i < count; i += 4) {
        const a = polygon.at(i), b = polygon.at(i + 1), c = polygon.at(i + 2), d = polygon.at(i + 3);
        const along = mulAdd(mulAdd(mul(everyX(a, b, c, d), x), everyY(a, b, c, d), y), everyZ(a, b, c, d), z);
        const height = sub(along, splat(limit));
        v128.store(heights + <usize>i * 4, height);
        outside |= <u64>lanesBelow(ZERO, height) << <u64>i;
    }
    if (outside << <u64>(64 - count) === 0) return false;

    // Without branches: each point is written, and kept by counting it.
    let kept = 0, previous = count - 1;
    for (let i = 0; i < count; previous = i++) {
        const from = polygon.at(previous), to = polygon.at(i);
        const fromHeight = load<f32>(heights + <usize>previous * 4), toHeight = load<f32>(heights + <usize>i * 4);
        const crosses = <i32>(outside >> <u64>i ^ outside >> <u64>previous) & 1;
        out.set(kept, addScaled(from, sub(to, from), fromHeight / (fromHeight - toHeight)));
        // An edge's two directions would give the same crossing twice.
        kept += crosses & <i32>(count > 2 || i === 1);
        out.set(kept, to);
        kept += ~<i32>(outside >> <u64>i) & 1;
    }
    out.count = min(kept, 63);
    return true;
}

/** Two capsules or cylinders that lie side by side. */
function clipParallelEdges(axis: v128, range: f32, out: Polygon): f32 {
    const start = faceOfA.at(0), along = sub(faceOfA.at(1), start), edge = sub(faceOfB.at(1), faceOfB.at(0));
    const direction = normalize(along);
    const isParallel = lengthSquared(cross(direction, normalize(edge))) < PARALLEL;
    if (!isParallel || abs(dot(direction, axis)) > STEEP) return Infinity;

    // A's edge becomes a strip that is wide enough for all of B's.
    const width = cross(axis, edge), side = dot(along, edge) < 0 ? negate(width) : width;
    faceOfA.normal = normalize(reject(axis, direction));
    faceOfA.set(0, sub(start, side));
    faceOfA.set(1, sub(add(start, along), side));
    faceOfA.set(2, add(add(start, along), side));
    faceOfA.set(3, add(start, side));
    faceOfA.count = 4;
    return clipAgainst(faceOfA, faceOfB, axis, range, 0, false, out);
}
