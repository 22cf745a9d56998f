// True moments of inertia. Bullet takes capsules and hulls for their boxes: see `inertiaOf`.
import { loadQuaternion, quaternion, rotate, setQuaternion, spin } from '../core/quaternion';
import type { Vector } from '../core/vector';
import { AXES, addScaled, copy, cross, distance, dot, load, multiply, scale, set, vector } from '../core/vector';
import type { Shape } from './shape';
import { MIN_HALF_EXTENT, ShapeKind, along, inertiaOf, largestFactor, radiusAbout, scaledHalfExtents } from './shape';

/** For a kilogram. */
export class PrincipalInertia {
    readonly moments = vector();
    /** Turns the principal axes into the shape's. That of a capsule or a cylinder is the principal Y. */
    readonly frame = quaternion();
}

/** The least moment, as a share of the greatest. A needle with less would spin too fast to be stepped. */
const LEAST_SHARE = 1 / 400;
/** That of the smallest ball. */
const LEAST_MOMENT = 0.4 * MIN_HALF_EXTENT ** 2;
const JACOBI_SWEEPS = 6;
const { SQRT1_2 } = Math;
/** By axis, the rotation that takes Y there. */
const FRAMES = [[0, 0, -SQRT1_2, SQRT1_2], [0, 0, 0, 1], [SQRT1_2, 0, 0, SQRT1_2]];

const half = vector();
const ratio = vector();
/** Each hull's inertia at the proportions that it was last asked for. */
const hulls = new WeakMap<Shape, { readonly ratio: Vector; readonly inertia: PrincipalInertia }>();

export function findPrincipalInertia(out: PrincipalInertia, shape: Shape, size: Vector): PrincipalInertia {
    const { kind, axis } = shape, { moments } = out;
    const isRound = kind === ShapeKind.Capsule || kind === ShapeKind.Cylinder;
    loadQuaternion(out.frame, FRAMES[isRound ? axis : 1], 0);
    if (isRound) roundMoments(moments, shape, size);
    else if (kind !== ShapeKind.Hull || !takeHullInertia(out, shape, size)) inertiaOf(moments, shape, size, 1);

    const least = Math.max(Math.max(moments.x, moments.y, moments.z) * LEAST_SHARE, LEAST_MOMENT);
    set(moments, Math.max(moments.x, least), Math.max(moments.y, least), Math.max(moments.z, least));
    return out;
}

/**
 * A scale with 1 as its largest factor, rounded. A hull's principal frame depends on nothing else. That matters where
 * two moments are equal, since the last bit of a scale can then turn the frame anywhere.
 */
export function proportionsOf(out: Vector, size: Vector): Vector {
    scale(out, size, 1 / largestFactor(size));
    return set(out, roundTo17Bits(out.x), roundTo17Bits(out.y), roundTo17Bits(out.z));
}

/** By Veltkamp's splitting. */
function roundTo17Bits(value: number): number {
    const shifted = value * (2 ** 36 + 1);
    return shifted - (shifted - value);
}

function roundMoments(out: Vector, shape: Shape, size: Vector): void {
    scaledHalfExtents(half, shape, size);
    const radius = radiusAbout(half, shape.axis), capRadius = shape.kind === ShapeKind.Capsule ? radius : 0;
    const height = along(half, shape.axis) - capRadius;
    // The share of the mass that is in the two hemispheres.
    const caps = capRadius * 2 / (capRadius * 2 + height * 3), tube = 1 - caps;
    const lengthwise = radius ** 2 * (tube / 2 + caps * 2 / 5);
    const across = tube * (radius ** 2 / 4 + height ** 2 / 3) +
        caps * (radius ** 2 * 2 / 5 + height ** 2 + height * radius * 3 / 4);
    set(out, across, lengthwise, across);
}

/** False for a hull with no volume. */
function takeHullInertia(out: PrincipalInertia, shape: Shape, size: Vector): boolean {
    const factor = largestFactor(size);
    proportionsOf(ratio, size);
    let known = hulls.get(shape);
    if (!known || distance(known.ratio, ratio) > 0) {
        known = { ratio: copy(vector(), ratio), inertia: diagonalize(secondMomentsOf(shape, ratio)) };
        hulls.set(shape, known);
    }
    const { moments, frame } = known.inertia;
    if (!(moments.x + moments.y + moments.z > 0)) return false;
    scale(out.moments, moments, factor * factor);
    setQuaternion(out.frame, frame.x, frame.y, frame.z, frame.w);
    return true;
}

/** The means of the products of coordinates over the volume, as three rows. Each face gives a tetrahedron. */
function secondMomentsOf({ points, triangles }: Shape, size: Vector): Vector[] {
    const rows = [vector(), vector(), vector()], corners = [vector(), vector(), vector(), vector()];
    const [a, b, c, sum] = corners;
    let volume = 0;
    for (let at = 0; at < triangles.length; at += 3) {
        for (let k = 0; k < 3; k++) multiply(corners[k], load(corners[k], points, triangles[at + k] * 3), size);
        const part = dot(a, cross(sum, b, c));
        addScaled(sum, addScaled(sum, a, b, 1), c, 1);
        volume += part;
        for (const corner of corners) {
            for (let k = 0; k < 3; k++) addScaled(rows[k], rows[k], corner, along(corner, k) * part / 20);
        }
    }
    return rows.map(row => scale(row, row, 1 / volume));
}

/** By Jacobi's method: turns the frame about each of its axes in turn, until no product of two coordinates is left. */
function diagonalize(rows: Vector[]): PrincipalInertia {
    const inertia = new PrincipalInertia(), { frame } = inertia, u = vector(), v = vector(), turn = vector();
    const mean = (a: Vector, b: Vector): number =>
        a.x * dot(rows[0], b) + a.y * dot(rows[1], b) + a.z * dot(rows[2], b);
    for (let n = 0; n < JACOBI_SWEEPS * 3; n++) {
        rotate(u, frame, AXES[(n + 1) % 3]);
        rotate(v, frame, AXES[(n + 2) % 3]);
        const angle = Math.atan(2 * mean(u, v) / (mean(u, u) - mean(v, v))) / 2;
        if (angle) spin(frame, cross(turn, u, v), angle);
    }
    const [xx, yy, zz] = AXES.map(axis => mean(rotate(u, frame, axis), u));
    set(inertia.moments, yy + zz, xx + zz, xx + yy);
    return inertia;
}
