/** An immutable vector, for code that runs once for each shell, plane or piece. Hot loops use plain numbers. */
export type Vec = [number, number, number];

/** Item `index` of a flat list that has three numbers for each item. */
export function pointAt(points: ArrayLike<number>, index: number): Vec {
    return [points[index * 3], points[index * 3 + 1], points[index * 3 + 2]];
}

/** `a + b * factor` */
export function plus(a: Vec, b: Vec, factor = 1): Vec {
    return [a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor];
}

export function minus(a: Vec, b: Vec): Vec {
    return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

export function times(a: Vec, factor: number): Vec {
    return [a[0] * factor, a[1] * factor, a[2] * factor];
}

export function dot(a: Vec, b: Vec): number {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/** `dot(direction, pointAt(points, index))`, without allocating. */
export function dotAt(direction: Vec, points: ArrayLike<number>, index: number): number {
    return direction[0] * points[index * 3] + direction[1] * points[index * 3 + 1] +
        direction[2] * points[index * 3 + 2];
}

export function cross(a: Vec, b: Vec): Vec {
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/** A triangle's normal, as long as twice its area. */
export function normalOf([p, q, r]: readonly Vec[]): Vec {
    return cross(minus(q, p), minus(r, p));
}

export function norm(a: Vec): number {
    return Math.sqrt(dot(a, a));
}

/** Normalizes a vector. The zero vector stays zero. */
export function unit(a: Vec): Vec {
    return times(a, 1 / (norm(a) || 1));
}

/** Two unit vectors at right angles to a unit normal, whose cross product is that normal. */
export function tangents(normal: Vec): [Vec, Vec] {
    const reference: Vec = Math.abs(normal[1]) < 0.9 ? [0, 1, 0] : [1, 0, 0];
    const u = unit(cross(reference, normal));
    return [u, cross(normal, u)];
}
