import { hashToUnit } from '../../core/random';
import { Field, Param } from './layout';
import { Triple } from './triple';

const local = new Triple(), over = new Triple(), heading = new Triple();

/** Whether a point is within the bounds. */
export function isInBounds(f: Float32Array, point: Triple): boolean {
    const { x, y, z } = beyondBounds(f, point);
    return x * x + y * y + z * z <= f[Param.Round] * f[Param.Round];
}

function beyondBounds(f: Float32Array, point: Triple): Triple {
    return over.copy(point).addAt(f, Param.Center, -1).intoAxes(f, Param.Axes).beyondBox(f, Param.Half);
}

/** Turns back an agent whose move would take it out of bounds, at `point`. */
export function reflect(f: Float32Array, row: number, point: Triple): void {
    const normal = beyondBounds(f, point).outOfAxes(f, Param.Axes).normalize();
    const outward = heading.load(f, row + Field.Velocity).dot(normal);
    if (outward > 0) heading.add(normal, -2 * outward).save(f, row + Field.Velocity);
}

/** Takes a point that has left the bounds to their far side, a hair inside so that rounding cannot leave it out. */
export function wrap(f: Float32Array, point: Triple): void {
    const round = f[Param.Round];
    local.copy(point).addAt(f, Param.Center, -1).intoAxes(f, Param.Axes);
    if (round > 0) {
        local.scale(-round / local.length());
    } else {
        const { x, y, z } = over.load(f, Param.Half).scale(2);
        local.x -= Math.round(local.x / x) * x;
        local.y -= Math.round(local.y / y) * y;
        local.z -= Math.round(local.z / z) * z;
    }
    point.copy(local.scale(0.9999).outOfAxes(f, Param.Axes)).addAt(f, Param.Center, 1);
}

/** A point in the bounds that depends only on the two integers. Takes up to 64 values of `draw`, from this one. */
export function pickPlace(f: Float32Array, out: Triple, name: number, draw: number): Triple {
    const { x, y, z } = over.load(f, Param.InverseExtent), end = draw + 60;
    do {
        pickDirection(f, local, name, draw);
        draw += 3;
    } while (f[Param.Round] > 0 && local.dot(local) > 1 && draw < end);
    out.set(local.x / x, local.y / y, local.z / z).scale(0.999);
    return out.outOfAxes(f, Param.Axes).addAt(f, Param.Center, 1);
}

/** Within ±1 on each of the bounds' axes, and in their plane if the flock is flat. Takes three values of `draw`. */
export function pickDirection(f: Float32Array, out: Triple, name: number, draw: number): Triple {
    const y = (hashToUnit(name, draw + 1) - 0.5) * (1 - f[Param.Flat]);
    return out.set(hashToUnit(name, draw) - 0.5, y, hashToUnit(name, draw + 2) - 0.5).scale(2);
}
