// Vector arithmetic for the layers that do not import the engine.

/** A `Vec3`, or any object like it. */
export interface Vector {
    x: number;
    y: number;
    z: number;
}

export type Floats = Float32Array | Float64Array;

// V8 shares one hidden class among all `{ x, y, z }` literals, and boxes their fields once any of them holds something
// that is not a number. A separate class, with fractional defaults, keeps these fields as doubles.
class DoubleVector implements Vector {
    x = 0.5;
    y = 0.5;
    z = 0.5;
}

export function vector(x = 0, y = 0, z = 0): Vector {
    return set(new DoubleVector(), x, y, z);
}

export const ZERO: Readonly<Vector> = vector();
export const ONE: Readonly<Vector> = vector(1, 1, 1);
export const AXES: readonly Readonly<Vector>[] = [vector(1, 0, 0), vector(0, 1, 0), vector(0, 0, 1)];

export function set<T extends Vector>(out: T, x: number, y: number, z: number): T {
    out.x = x;
    out.y = y;
    out.z = z;
    return out;
}

export function copy<T extends Vector>(out: T, v: Vector): T {
    return set(out, v.x, v.y, v.z);
}

export function load<T extends Vector>(out: T, array: ArrayLike<number>, at: number): T {
    return set(out, array[at], array[at + 1], array[at + 2]);
}

export function toArray({ x, y, z }: Vector): [number, number, number] {
    return [x, y, z];
}

export function save(array: Floats, at: number, v: Vector): void {
    array[at] = v.x;
    array[at + 1] = v.y;
    array[at + 2] = v.z;
}

/** Adds `v` times `factor` to the vector at `array[at]`. */
export function accumulate(array: Floats, at: number, v: Vector, factor = 1): void {
    array[at] += v.x * factor;
    array[at + 1] += v.y * factor;
    array[at + 2] += v.z * factor;
}

export function subtract(out: Vector, a: Vector, b: Vector): Vector {
    return set(out, a.x - b.x, a.y - b.y, a.z - b.z);
}

/** `a + b * factor` */
export function addScaled<T extends Vector>(out: T, a: Vector, b: Vector, factor: number): T {
    return set(out, a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor);
}

export function scale(out: Vector, v: Vector, factor: number): Vector {
    return set(out, v.x * factor, v.y * factor, v.z * factor);
}

export function multiply(out: Vector, a: Vector, b: Vector): Vector {
    return set(out, a.x * b.x, a.y * b.y, a.z * b.z);
}

export function dot(a: Vector, b: Vector): number {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

export function cross(out: Vector, a: Vector, b: Vector): Vector {
    return set(out, a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

export function length(v: Vector): number {
    return Math.sqrt(dot(v, v));
}

export function distance(a: Vector, b: Vector): number {
    const x = a.x - b.x, y = a.y - b.y, z = a.z - b.z;
    return Math.sqrt(x * x + y * y + z * z);
}

export function isZero(v: Vector): boolean {
    return v.x === 0 && v.y === 0 && v.z === 0;
}

/** Makes `v` a unit vector, or `fallback` if it has no direction. Returns the length that it had. */
export function normalize(v: Vector, fallback: Vector = AXES[1]): number {
    const size = length(v);
    if (size > 1e-12) scale(v, v, 1 / size);
    else copy(v, fallback);
    return size;
}

/** Shortens `v` in place if it is longer than `maxLength`. */
export function limit(v: Vector, maxLength: number): Vector {
    const size = length(v);
    return size > maxLength ? scale(v, v, maxLength / size) : v;
}

export function clamp(value: number, min: number, max: number): number {
    return Math.min(Math.max(value, min), max);
}
