import { Bounds } from '../core/bounds';
import { rotate } from '../core/quaternion';
import type { Vector } from '../core/vector';
import { AXES, ZERO, addScaled, copy, dot, isZero, length, normalize, scale, subtract, vector } from '../core/vector';
import { ShapeKind, along } from './shape';
import { Simplex } from './simplex';
import type { Solid } from './solid';

/** Metres. Solids that are nearer than this touch. */
const TOUCH_GAP = 1e-5;
const MAX_ITERATIONS = 32;

const simplex = new Simplex();
const direction = vector();
const onA = vector();
const onB = vector();
const difference = vector();
const axis = vector();
const shift = vector();
const triangleNormal = vector();
const localPoint = vector();
const region = new Bounds();

/**
 * The gap between two solids, by GJK: 0 or less if they overlap. Writes `normal`, which points from `b` to `a`, and is
 * only a guess when their cores overlap (see `Solid`). A gap beyond `range` need not be exact. Only `b` may be a
 * triangle mesh.
 */
export function gapBetween(a: Solid, b: Solid, normal: Vector, range = Infinity): number {
    if (b.shape.kind !== ShapeKind.Mesh) return convexGap(a, ZERO, b, normal, range);
    let least = Infinity;
    setRegion(a, ZERO, b, range);
    for (b.triangle = 0; b.triangle < b.shape.triangles.length; b.triangle += 3) {
        if (!triangleInRegion(b)) continue;
        const gap = convexGap(a, ZERO, b, triangleNormal, Math.min(range, least));
        if (gap >= least) continue;
        least = gap;
        copy(normal, triangleNormal);
        if (gap < range) setRegion(a, ZERO, b, Math.max(gap, 0));
    }
    return least;
}

export function overlaps(a: Solid, b: Solid): boolean {
    return gapBetween(a, b, axis, 0) <= 0;
}

/**
 * Returns the fraction of `path` by which `a` can move before it touches `b`: 0 if they touch at the start, and
 * Infinity if they never do. Writes `normal`, which is that of `b`'s surface at the contact.
 */
export function sweep(a: Solid, path: Vector, b: Solid, normal: Vector): number {
    if (b.shape.kind === ShapeKind.Box && a.rounding === 0 && isZero(a.half)) {
        return rayBox(a.position, path, b, normal);
    }
    if (b.shape.kind !== ShapeKind.Mesh) return convexSweep(a, path, b, normal);
    let first = Infinity;
    setRegion(a, path, b, TOUCH_GAP);
    for (b.triangle = 0; b.triangle < b.shape.triangles.length; b.triangle += 3) {
        const fraction = triangleInRegion(b) ? convexSweep(a, path, b, triangleNormal) : Infinity;
        if (fraction >= first) continue;
        first = fraction;
        copy(normal, triangleNormal);
    }
    return first;
}

/** A ray against a box, by the slab test. This is by far the commonest sweep, and many times cheaper than GJK. */
function rayBox(start: Vector, path: Vector, box: Solid, normal: Vector): number {
    subtract(localPoint, start, box.position);
    rotate(localPoint, box.rotation, localPoint, -1);
    rotate(direction, box.rotation, path, -1);
    let enter = 0, leave = 1, face = 1;
    for (let k = 0; k < 3; k++) {
        const from = along(localPoint, k), step = along(direction, k), half = along(box.half, k);
        if (step === 0 && Math.abs(from) > half) return Infinity;
        if (step === 0) continue;
        const middle = -from / step, span = Math.abs(half / step);
        if (middle - span > enter) {
            enter = middle - span;
            face = k;
        }
        leave = Math.min(leave, middle + span);
        if (enter > leave) return Infinity;
    }
    scale(normal, AXES[face], along(direction, face) > 0 ? -1 : 1);
    rotate(normal, box.rotation, normal);
    return enter;
}

/** Conservative advancement: moves `a` up to the plane that separates it from `b`, again until they touch. */
function convexSweep(a: Solid, path: Vector, b: Solid, normal: Vector): number {
    let fraction = 0;
    for (let i = 0; i < MAX_ITERATIONS; i++) {
        scale(shift, path, fraction);
        const gap = convexGap(a, shift, b, axis, Infinity);
        // Where solids without rounding touch, GJK's axis is arbitrary, so the previous axis stays as the normal.
        if (gap > TOUCH_GAP || i === 0 || a.rounding + b.rounding > TOUCH_GAP) copy(normal, axis);
        if (gap <= TOUCH_GAP) break;
        const closing = -dot(axis, path);
        if (closing <= 0) return Infinity;
        fraction += gap / closing;
        if (fraction > 1) return Infinity;
    }
    return fraction;
}

/** As `gapBetween`, for convex solids, with `a` moved by `offset`. */
function convexGap(a: Solid, offset: Vector, b: Solid, normal: Vector, range: number): number {
    const rounding = a.rounding + b.rounding;
    subtract(normal, a.position, b.position);
    addScaled(normal, normal, offset, 1);
    normalize(normal);
    // The two bounds are on the distance between the cores.
    let upperBound = Infinity;
    simplex.size = 0;
    for (let i = 0; i < MAX_ITERATIONS; i++) {
        b.support(onB, normal);
        scale(direction, normal, -1);
        a.support(onA, direction);
        subtract(difference, onA, onB);
        addScaled(difference, difference, offset, 1);
        const lowerBound = dot(difference, normal);
        if (lowerBound - rounding > range) return lowerBound - rounding;
        if (upperBound - lowerBound <= 1e-7 * (1 + lowerBound)) break;
        if (!simplex.add(difference)) return -rounding;

        const distance = length(simplex.nearest);
        if (distance < 1e-9) return -rounding;
        if (distance >= upperBound) break;
        upperBound = distance;
        scale(normal, simplex.nearest, 1 / upperBound);
    }
    return upperBound - rounding;
}

/** Sets `region` to a box, in the mesh's frame, that holds `a` all along `path`, plus a margin. */
function setRegion(a: Solid, path: Vector, mesh: Solid, margin: number): void {
    const radius = length(a.half) + a.rounding + margin;
    subtract(localPoint, a.position, mesh.position);
    rotate(localPoint, mesh.rotation, localPoint, -1);
    region.clear().addSphere(localPoint, radius);
    rotate(direction, mesh.rotation, path, -1);
    addScaled(localPoint, localPoint, direction, 1);
    region.addSphere(localPoint, radius);
}

function triangleInRegion(mesh: Solid): boolean {
    const { min, max } = region;
    return triangleOverlapsOnAxis(mesh, 0, mesh.scale.x, min.x, max.x) &&
        triangleOverlapsOnAxis(mesh, 2, mesh.scale.z, min.z, max.z) &&
        triangleOverlapsOnAxis(mesh, 1, mesh.scale.y, min.y, max.y);
}

function triangleOverlapsOnAxis(
    { shape: { points, triangles }, triangle }: Solid,
    k: number,
    size: number,
    min: number,
    max: number
): boolean {
    const a = points[triangles[triangle] * 3 + k] * size;
    const b = points[triangles[triangle + 1] * 3 + k] * size;
    const c = points[triangles[triangle + 2] * 3 + k] * size;
    return Math.max(a, b, c) >= min && Math.min(a, b, c) <= max;
}
