import { Bounds } from '../core/bounds';
import { rotate } from '../core/quaternion';
import type { Vector } from '../core/vector';
import { AXES, ZERO, addScaled, copy, dot, isZero, length, normalize, scale, subtract, vector } from '../core/vector';
import { ShapeKind, along } from './shape';
import { Simplex } from './simplex';
import type { Solid } from './solid';

/** Metres. Nearer than this is touching. */
const TOUCH = 1e-5;
const MAX_ITERATIONS = 32;

const simplex = new Simplex();
const direction = vector();
const onA = vector();
const onB = vector();
const axis = vector();
const shift = vector();
const found = vector();
const corner = vector();
const region = new Bounds();

/**
 * The gap between two solids, by GJK: 0 or less if they overlap. `normal` points from `b` to `a`,
 * and is only a guess when their cores overlap. Gaps beyond `range` need not be exact. At most `b`
 * may be a triangle mesh.
 */
export function gapBetween(a: Solid, b: Solid, normal: Vector, range = Infinity): number {
    if (b.shape.kind !== ShapeKind.Mesh) return convexGap(a, ZERO, b, normal, range);
    let least = Infinity;
    setRegion(a, ZERO, b, range);
    for (b.triangle = 0; b.triangle < b.shape.triangles.length; b.triangle += 3) {
        if (!triangleInRegion(b)) continue;
        const gap = convexGap(a, ZERO, b, found, Math.min(range, least));
        if (gap >= least) continue;
        least = gap;
        copy(normal, found);
        if (gap < range) setRegion(a, ZERO, b, Math.max(gap, 0));
    }
    return least;
}

export function overlaps(a: Solid, b: Solid): boolean {
    return gapBetween(a, b, axis, 0) <= 0;
}

/**
 * Moves `a` by up to `path` and returns the fraction at which it first touches `b`: 0 if it does
 * from the start, Infinity if it never does. `normal` is that of `b`'s surface there.
 */
export function sweep(a: Solid, path: Vector, b: Solid, normal: Vector): number {
    if (b.shape.kind === ShapeKind.Box && a.rounding === 0 && isZero(a.half)) {
        return rayBox(a.position, path, b, normal);
    }
    if (b.shape.kind !== ShapeKind.Mesh) return convexSweep(a, path, b, normal);
    let first = Infinity;
    setRegion(a, path, b, TOUCH);
    for (b.triangle = 0; b.triangle < b.shape.triangles.length; b.triangle += 3) {
        const fraction = triangleInRegion(b) ? convexSweep(a, path, b, found) : Infinity;
        if (fraction >= first) continue;
        first = fraction;
        copy(normal, found);
    }
    return first;
}

/** The commonest sweep by far, and many times cheaper by slabs. */
function rayBox(start: Vector, path: Vector, box: Solid, normal: Vector): number {
    rotate(corner, box.rotation, subtract(corner, start, box.position), -1);
    rotate(direction, box.rotation, path, -1);
    let enter = 0, leave = 1, face = 1;
    for (let k = 0; k < 3; k++) {
        const from = along(corner, k), step = along(direction, k), half = along(box.half, k);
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
    rotate(normal, box.rotation, scale(normal, AXES[face], along(direction, face) > 0 ? -1 : 1));
    return enter;
}

/** Advances to the separating plane until there is none. */
function convexSweep(a: Solid, path: Vector, b: Solid, normal: Vector): number {
    let fraction = 0;
    for (let i = 0; i < MAX_ITERATIONS; i++) {
        const gap = convexGap(a, scale(shift, path, fraction), b, axis, Infinity);
        // At the very surface of a sharp solid the axis means nothing; the last one is its normal.
        if (gap > TOUCH || i === 0 || a.rounding + b.rounding > TOUCH) copy(normal, axis);
        if (gap <= TOUCH) break;
        const closing = -dot(axis, path);
        if (closing <= 0) return Infinity;
        fraction += gap / closing;
        if (fraction > 1) return Infinity;
    }
    return fraction;
}

function convexGap(a: Solid, offset: Vector, b: Solid, normal: Vector, range: number): number {
    const rounding = a.rounding + b.rounding;
    normalize(addScaled(normal, subtract(normal, a.position, b.position), offset, 1));
    let apart = Infinity;
    simplex.size = 0;
    for (let i = 0; i < MAX_ITERATIONS; i++) {
        b.support(onB, normal);
        a.support(onA, scale(direction, normal, -1));
        addScaled(onA, subtract(onA, onA, onB), offset, 1);
        const atLeast = dot(onA, normal);
        if (atLeast - rounding > range) return atLeast - rounding;
        if (apart - atLeast <= 1e-7 * (1 + atLeast)) break;
        if (!simplex.add(onA)) return -rounding;

        const nearer = length(simplex.nearest);
        if (nearer < 1e-9) return -rounding;
        if (nearer >= apart) break;
        apart = nearer;
        scale(normal, simplex.nearest, 1 / apart);
    }
    return apart - rounding;
}

/** Sets `region` to a box, in the mesh's frame, that holds `a` all along `path`, plus a margin. */
function setRegion(a: Solid, path: Vector, mesh: Solid, margin: number): void {
    const radius = length(a.half) + a.rounding + margin;
    rotate(corner, mesh.rotation, subtract(corner, a.position, mesh.position), -1);
    region.clear().addSphere(corner, radius);
    region.addSphere(addScaled(corner, corner, rotate(direction, mesh.rotation, path, -1), 1), radius);
}

function triangleInRegion(mesh: Solid): boolean {
    const { min, max } = region;
    return spans(mesh, 0, mesh.scale.x, min.x, max.x) &&
        spans(mesh, 2, mesh.scale.z, min.z, max.z) &&
        spans(mesh, 1, mesh.scale.y, min.y, max.y);
}

function spans(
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
