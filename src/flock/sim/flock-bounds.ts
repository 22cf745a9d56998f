// The region that a flock keeps within: a box with rounded edges, which the parameters describe.
import { hashToUnit } from '../../core/random';
import { FastVector } from './fast-vector';
import { Agent, Param } from './layout';

const local = new FastVector(), over = new FastVector(), velocity = new FastVector();

export function isInBounds(f: Float32Array, point: FastVector): boolean {
    const { x, y, z } = beyondBounds(f, point);
    return x * x + y * y + z * z <= f[Param.CornerRadius] * f[Param.CornerRadius];
}

/** The offset of a point from the bounds' box, in the bounds' axes. It is zero inside the box. */
function beyondBounds(f: Float32Array, point: FastVector): FastVector {
    over.copy(point).addAt(f, Param.Center, -1);
    return over.intoAxes(f, Param.Axes).beyondBox(f, Param.Half);
}

/** Reflects the velocity of an agent whose move would take it out of bounds, to `point`. */
export function reflect(f: Float32Array, row: number, point: FastVector): void {
    const normal = beyondBounds(f, point);
    normal.outOfAxes(f, Param.Axes).normalize();
    const outward = velocity.load(f, row + Agent.Velocity).dot(normal);
    if (outward > 0) velocity.add(normal, -2 * outward).save(f, row + Agent.Velocity);
}

/** Moves a point that has left the bounds to their far side, slightly inside so that rounding cannot leave it out. */
export function wrap(f: Float32Array, point: FastVector): void {
    const cornerRadius = f[Param.CornerRadius];
    local.copy(point).addAt(f, Param.Center, -1);
    local.intoAxes(f, Param.Axes);
    if (cornerRadius > 0) {
        local.scale(-cornerRadius / local.length());
    } else {
        const { x, y, z } = over.load(f, Param.Half).scale(2);
        local.x -= Math.round(local.x / x) * x;
        local.y -= Math.round(local.y / y) * y;
        local.z -= Math.round(local.z / z) * z;
    }
    local.scale(0.9999).outOfAxes(f, Param.Axes);
    point.copy(local).addAt(f, Param.Center, 1);
}

/** A random point in the bounds, hashed from `key` and from up to 64 values that start at `counter`. */
export function pickPlace(f: Float32Array, out: FastVector, key: number, counter: number): FastVector {
    const { x, y, z } = over.load(f, Param.InverseExtent);
    const end = counter + 60;
    do {
        pickDirection(f, local, key, counter);
        counter += 3;
    } while (f[Param.CornerRadius] > 0 && local.dot(local) > 1 && counter < end);
    out.set(local.x / x, local.y / y, local.z / z).scale(0.999);
    return out.outOfAxes(f, Param.Axes).addAt(f, Param.Center, 1);
}

/**
 * A random vector within ±1 on each of the bounds' axes, and in their plane if the flock is planar. It is hashed from
 * `key` and from three values that start at `counter`.
 */
export function pickDirection(f: Float32Array, out: FastVector, key: number, counter: number): FastVector {
    const y = (hashToUnit(key, counter + 1) - 0.5) * (1 - f[Param.Planar]);
    return out.set(hashToUnit(key, counter) - 0.5, y, hashToUnit(key, counter + 2) - 0.5).scale(2);
}
