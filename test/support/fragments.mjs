// Measures of meshes and fragments, taken as an outsider would: from the arrays alone.

export const minus = (a, b) => a.map((value, k) => value - b[k]);
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
export const sum = (items, valueOf) => items.reduce((total, item) => total + valueOf(item), 0);
export const pointOf = (array, v) => [array[v * 3], array[v * 3 + 1], array[v * 3 + 2]];
export const normalOf = ([a, b, c]) => cross(minus(b, a), minus(c, a));

/** Each triangle as three points. */
export function trianglesOf(parts) {
    return parts.flatMap(({ positions, indices }) => Array.from(
        { length: (indices?.length ?? positions.length / 3) / 3 },
        (_, t) => [0, 1, 2].map(k => pointOf(positions, indices?.[t * 3 + k] ?? t * 3 + k))
    ));
}

export const areaOf = parts => sum(trianglesOf(parts), triangle => Math.hypot(...normalOf(triangle)) / 2);
export const signedVolumeOf = parts => sum(trianglesOf(parts), triangle => dot(triangle[0], normalOf(triangle)) / 6);
export const totalVolume = fragments => sum(fragments, fragment => fragment.volume);
export const hullPart = ({ hull }) => ({ positions: hull.points, indices: hull.triangles });

/** The sides of the box around some parts. */
export function sizeOf(parts) {
    const points = trianglesOf(parts).flat();
    const reach = (k, sign) => points.reduce((most, point) => Math.max(most, sign * point[k]), -Infinity);
    return [0, 1, 2].map(k => reach(k, 1) + reach(k, -1));
}

/** Whether, after welding by position, each edge is run as often one way as the other. */
export function isClosed(parts, keyOf = String) {
    const balance = new Map();
    for (const triangle of trianglesOf(parts)) {
        const keys = triangle.map(keyOf);
        keys.forEach((from, k) => {
            const to = keys[(k + 1) % 3], edge = from < to ? `${from} ${to}` : `${to} ${from}`;
            if (from !== to) balance.set(edge, (balance.get(edge) ?? 0) + (from < to ? 1 : -1));
        });
    }
    return [...balance.values()].every(count => count === 0);
}

/** How many times triangles wrap around a point. */
export function windingAt(triangles, point) {
    return sum(triangles, (triangle) => {
        const [a, b, c] = triangle.map(corner => minus(corner, point));
        const [x, y, z] = [a, b, c].map(v => Math.hypot(...v));
        return Math.atan2(dot(a, cross(b, c)), x * y * z + dot(a, b) * z + dot(b, c) * x + dot(c, a) * y);
    }) / (2 * Math.PI);
}

/** Whether any fragment holds a point of the prop's space. */
export function isFilled(fragments, point) {
    return fragments.some(({ parts, centroid }) => windingAt(trianglesOf(parts), minus(point, centroid)) > 0.5);
}

/** The hull's faces, each as a unit normal and its distance from the centroid. */
export function hullPlanes(fragment) {
    return trianglesOf([hullPart(fragment)]).map((triangle) => {
        const across = normalOf(triangle), normal = across.map(value => value / Math.hypot(...across));
        return { normal, offset: dot(normal, triangle[0]) };
    });
}

/** How deep a point lies inside a hull's planes. Negative outside. */
export function depthIn(planes, point) {
    return planes.reduce((least, { normal, offset }) => Math.min(least, offset - dot(normal, point)), Infinity);
}

/** How far the drawn fragment sticks out of its hull. */
export function overhangOf(fragment) {
    const planes = hullPlanes(fragment), points = trianglesOf(fragment.parts).flat();
    return points.reduce((most, point) => Math.max(most, -depthIn(planes, point)), 0);
}

/** How deep a corner or the middle of an edge of one hull lies in another, at most. */
export function deepestOverlap(fragments) {
    const planes = fragments.map(hullPlanes);
    let deepest = 0;
    for (const a of fragments) {
        const probes = trianglesOf([hullPart(a)]).flatMap(([p, q, r]) => [[p, p], [p, q], [q, r], [r, p]])
            .map(([p, q]) => p.map((value, k) => (value + q[k]) / 2 + a.centroid[k]));
        fragments.forEach((b, j) => {
            for (const probe of a === b ? [] : probes) {
                deepest = Math.max(deepest, depthIn(planes[j], minus(probe, b.centroid)));
            }
        });
    }
    return deepest;
}
