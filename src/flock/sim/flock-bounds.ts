// The flock's bounds, for the main thread. assembly/bounds.ts has what a step needs of them.
import { hashToUnit } from '../../core/random';
import { FastVector } from './fast-vector';
import { Param } from './layout';

const local = new FastVector(), over = new FastVector();

export function isInBounds(f: Float32Array, point: FastVector): boolean {
    over.copy(point).addAt(f, Param.Center, -1).intoAxes(f, Param.Axes).beyondBox(f, Param.Half);
    return over.dot(over) <= f[Param.CornerRadius] * f[Param.CornerRadius];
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
