import { Body } from '../data/body';
import { ANY_AXIS } from '../data/pair';
import { environment } from '../data/world';
import { ZERO, least, most, negate, sub, wOf, withW } from '../math/simd';
import { dot, length, reject } from '../math/vector';
import { clipFaces } from './clip';
import { CONVEX_BYTES, Convex } from './convex';
import { addPatch } from './patches';
import { POLYGON_BYTES, Polygon } from './polygon';
import { SEPARATION_BYTES, Separation } from './separation';

/** Metres, and a share of the smaller body's radius: the gap within which bodies have contact points at rest. */
const MAX_MARGIN: f32 = 0.02;
const MARGIN_SHARE: f32 = 0.06;
/** An axis that agrees with a floor's normal to less than this cosine is against the floor's side, not its top. */
export const SIDEWAYS: f32 = 0.7;

export const shapeA = changetype<Convex>(memory.data(CONVEX_BYTES, 16));
export const shapeB = changetype<Convex>(memory.data(CONVEX_BYTES, 16));
export const separation = changetype<Separation>(memory.data(SEPARATION_BYTES, 16));
const points = changetype<Polygon>(memory.data(POLYGON_BYTES, 16));

export function marginOf(radius: f32): f32 {
    return least(radius * MARGIN_SHARE, MAX_MARGIN);
}

/**
 * Two bodies in the coming step. Contacts are speculative: they are made for whatever the bodies could reach in it, and
 * the solver lets them close the gap and no more. That is why speed does not take a body through another.
 */
@unmanaged
class Encounter {
    /** B's expected move against A. */
    motion: v128;
    /** The direction of the gap that the pair's test has found. See `ActivePair.gapAxis`. */
    gapAxis: v128;
    /** The radius of the smaller body. */
    size: f32;
    margin: f32;
    /** The margin, and what turning may add to the move. */
    swing: f32;
    /** How far the bodies could close in any direction. */
    reach: f32;

    set(a: Body, b: Body): void {
        this.motion = shapeB.motion = sub(b.nextMotion, a.nextMotion);
        this.gapAxis = ANY_AXIS;
        this.size = least(a.radius, b.radius);
        this.margin = marginOf(this.size);
        this.swing = this.margin + wOf(a.nextMotion) + wOf(b.nextMotion);
        this.reach = this.swing + length(this.motion);
    }

    /** How far the bodies could close along an axis from A to B. */
    reachAlong(axis: v128): f32 {
        return this.swing + most(-dot(this.motion, axis), 0);
    }

    /** Whether the straight move alone closes the gap that `separation` holds. */
    get closes(): bool {
        return separation.distance + dot(this.motion, separation.axis) < 0;
    }

    /** Whether a contact along the axis in `separation` would stand in the way of B's move along a floor. */
    obstructs(normal: v128): bool {
        const axis = separation.axis;
        return dot(axis, normal) < SIDEWAYS || dot(reject(this.motion, normal), axis) < -this.margin / 20;
    }

    /**
     * Whether B slides or flies along a face of A, in which case the edge of that face is no obstacle. Otherwise a box
     * would trip where two floor tiles meet.
     * @param height - Of B's lowest point over the face.
     */
    skims(normal: v128, height: f32): bool {
        // The face would stop the fall that this step's gravity adds.
        const fall = -dot(environment.gravity, normal) * environment.dt * environment.dt;
        return least(height, height + dot(this.motion, normal) + fall) > -this.margin / 2;
    }

    /** Adds the points of B over a face of A, unless one is deeper than `depth`. Returns their least separation. */
    addFacePoints(normal: v128, slack: f32, depth: f32 = Infinity): f32 {
        const lowest = clipFaces(shapeA, shapeB, normal, this.reachAlong(normal) + this.margin, slack, points);
        if (points.count > 0 && lowest >= -depth) addPatch(points, points.normal, this.margin);
        return points.count > 0 ? lowest : Infinity;
    }

    /** As `addFacePoints`, for a face that B may only reach in the course of the step. */
    addSkimmedPoints(normal: v128): void {
        this.addFacePoints(normal, length(reject(this.motion, normal)));
    }

    /** Adds B's centre, as a point that is at some depth in A. */
    addCenterPoint(normal: v128, depth: f32): void {
        points.count = 0;
        points.push(withW(ZERO, -depth));
        addPatch(points, normal, this.margin);
    }

    /** Adds the points around the axis in `separation`. The witness is one of them if the faces miss it. */
    addNearestPoints(): void {
        const axis = separation.axis, distance = separation.distance;
        const lowest = clipFaces(shapeA, shapeB, axis, this.reachAlong(axis) + this.margin, 0, points);
        if (points.count === 0 || lowest > distance + this.margin / 8) points.push(withW(separation.witness, distance));
        addPatch(points, points.normal, this.margin);
    }
}

export const encounter = changetype<Encounter>(memory.data(48, 16));

/** The height of B's lowest point over a plane through a point of A. */
export function heightOfBOver(point: v128, normal: v128): f32 {
    return dot(sub(shapeB.surfacePoint(negate(normal)), point), normal);
}
