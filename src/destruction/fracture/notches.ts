// The hull of a piece that goes round the corner of a window would block a part of that window. Such a piece collides
// as several hulls instead: it is cut along the plane of the face that its hull hides most, until none is hidden.
import type { PaintedPart } from './cut-paint';
import { reduceHullPoints } from './hull-points';
import type { FullHull } from './piece-hulls';
import { hullAround } from './piece-hulls';
import type { Steps } from './steps';
import { shouldYield } from './steps';
import type { Fragment } from './types';
import type { Vec } from './vec';
import { cross, dot, dotAt, minus, norm, normalOf, plus, pointAt, unit } from './vec';

/** A convex polygon of a piece's surface. Only those of the model's own surface have a normal, scaled by area. */
interface Face {
    readonly corners: Vec[];
    readonly normal: Vec | null;
}

// Fractions of the diagonal of the piece's box.
/** A hull may reach so far in front of a face. */
const MAX_DEPTH = 0.06;
/** A cut is made so far in front of its face, so that faces in the same plane all stay behind it. */
const CLEARANCE = 2e-3;
/** So a piece has at most eight hulls. */
const MAX_CUTS = 3;
/** Cuts are kept only if they free this share of a hull's volume. The grooves of rough masonry are not worth it. */
const MIN_FREED = 0.05;

/** The hulls that follow a piece's notches. Just its own `hull` if it has none. */
export function* hullsAroundNotches({ parts, centroid }: Fragment, hull: FullHull): Steps<FullHull[]> {
    const size = norm(minus(hull.max, hull.min));

    function* divide(faces: Face[], whole: FullHull, cutsLeft: number): Steps<FullHull[]> {
        const notch = cutsLeft > 0 && findNotch(faces, whole, size * MAX_DEPTH), hulls: FullHull[] = [];
        if (shouldYield(faces.length * 100)) yield;
        if (!notch) return [whole];
        const normal = unit(notch.normal!), offset = dot(normal, notch.corners[0]) + size * CLEARANCE;
        for (const side of [-1, 1]) {
            const half = faces.flatMap(face => clipFace(face, point => (dot(normal, point) - offset) * side));
            const points = yield* reduceHullPoints(half.flatMap(({ corners }) => corners.flat()));
            hulls.push(...yield* divide(half, yield* hullAround(points), cutsLeft - 1));
        }
        const freed = 1 - hulls.reduce((sum, each) => sum + volumeOf(each), 0) / volumeOf(whole);
        return freed > MIN_FREED ? hulls : [whole];
    }

    return yield* divide(parts.flatMap(part => facesOf(part, centroid)), hull, MAX_CUTS);
}

function facesOf({ positions, indices, paint }: PaintedPart, centroid: Vec): Face[] {
    return Array.from({ length: indices.length / 3 }, (_, t) => {
        const corners = pointAt(indices, t).map(v => plus(centroid, pointAt(positions, v)));
        return { corners, normal: paint ? null : normalOf(corners) };
    });
}

/** The face with the most of a hull in front of it, if that is deeper than `minDepth`. */
function findNotch(faces: readonly Face[], { points }: FullHull, minDepth: number): Face | null {
    let notch: Face | null = null, most = 0;
    for (const face of faces) {
        const { normal, corners } = face;
        if (!normal) continue;
        let reach = -Infinity;
        for (let i = 0; i < points.length / 3; i++) reach = Math.max(reach, dotAt(normal, points, i));
        const volume = reach - dot(normal, corners[0]);
        if (volume > most && volume > minDepth * norm(normal)) [notch, most] = [face, volume];
    }
    return notch;
}

function volumeOf({ points, triangles, min }: FullHull): number {
    let volume = 0;
    for (let t = 0; t < triangles.length / 3; t++) {
        const [p, q, r] = pointAt(triangles, t).map(v => minus(pointAt(points, v), min));
        volume += dot(p, cross(q, r)) / 6;
    }
    return volume;
}

/** The part of a face whose height is positive, if there is any. */
function clipFace({ corners, normal }: Face, heightOf: (point: Vec) => number): Face[] {
    const kept = corners.flatMap((from, i) => {
        const to = corners[(i + 1) % corners.length], a = heightOf(from), b = heightOf(to);
        return [...a > 0 ? [from] : [], ...(a > 0) !== (b > 0) ? [plus(from, minus(to, from), a / (a - b))] : []];
    });
    return kept.length > 0 ? [{ corners: kept, normal }] : [];
}
