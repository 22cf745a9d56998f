// Meshes as parts for `fractureGeometry`: sound ones, and each way in which real props are not.
import { normalOf, trianglesOf } from './fragments.mjs';

export const fromTriangles = triangles => ({ positions: Float32Array.from(triangles.flat(2)) });
export const mapTriangles = (part, map) => fromTriangles(trianglesOf([part]).flatMap(map));
export const mapPoints = (part, map) => mapTriangles(part, triangle => [triangle.map(map)]);
export const join = (...parts) => fromTriangles(trianglesOf(parts));
export const insideOut = part => mapTriangles(part, triangle => [triangle.toReversed()]);
export const twoSided = part => join(part, insideOut(part));
export const moved = (part, offset) => mapPoints(part, point => point.map((value, k) => value + offset[k]));
const without = (part, isDropped) => mapTriangles(part, t => (isDropped(normalOf(t)) ? [] : [t]));

/** A grid over `pointAt(u, v)`, with u and v from 0 to 1. It faces the way of u × v. */
export function surface(columns, rows, pointAt) {
    return fromTriangles(Array.from({ length: columns * rows }, (_, i) => {
        const at = (u, v) => pointAt((i % columns + u) / columns, (Math.floor(i / columns) + v) / rows);
        return [[at(0, 0), at(1, 0), at(1, 1)], [at(0, 0), at(1, 1), at(0, 1)]];
    }).flat());
}

/** `divisions` gives the quads on a side of each of the six faces. */
export function box(size = [1, 1, 1], divisions = [1, 1, 1, 1, 1, 1]) {
    return join(...divisions.map((count, face) => surface(count, count, (u, v) => {
        const shares = face < 3 ? [1, u, v] : [0, v, u];
        return size.map((length, k) => (shares[(k + 6 - face) % 3] - 0.5) * length);
    })));
}

/** Turns a profile of [radius, height] about Y. It faces outward where the profile rises. */
export function lathe(profile, sides = 16) {
    return surface(sides, profile.length - 1, (u, v) => {
        const [radius, height] = profile[Math.round(v * (profile.length - 1))], angle = u % 1 * 2 * Math.PI;
        return [radius * Math.sin(angle), height, radius * Math.cos(angle)];
    });
}

function arc(radius, steps, sweep) {
    return Array.from({ length: steps + 1 }, (_, i) => (
        [radius * Math.sin(i / steps * sweep), -radius * Math.cos(i / steps * sweep)]
    ));
}

export const ball = (radius = 0.5, steps = 8) => lathe(arc(radius, steps, Math.PI), steps * 2);
export const cup = () => lathe([[0, 0], [0.4, 0], [0.5, 1], [0.45, 1], [0.36, 0.1], [0, 0.1]]);
export const ring = () => lathe([[0.5, 0], [1, 0], [1, 0.4], [0.5, 0.4], [0.5, 0]]);
export const sheet = () => surface(1, 1, (u, v) => [2 * u - 1, 2 * v - 1, 0]);
export const dish = () => lathe(arc(0.5, 5, Math.PI / 2));

/** The volume of a cylinder that `lathe` makes with 16 sides. */
const prism = (radius, height) => 8 * Math.sin(Math.PI / 8) * radius ** 2 * height;

/** By name: a mesh, and where it is known the volume of its solid and the share by which a fracture may miss that. */
export const SOLIDS = {
    'a box': [box(), 1],
    'a ball': [ball()],
    'a cup': [cup()],
    'a ring': [ring(), prism(1, 0.4) - prism(0.5, 0.4)],
    'a thin pane': [box([2, 2, 0.005]), 0.02],
    'a thin rod': [box([0.01, 5, 0.01]), 5e-4],
    'a tiny box': [box([1e-4, 1e-4, 1e-4]), 1e-12],
    'a huge box': [box([1e5, 1e5, 1e5]), 1e15],
    'a box far from the origin': [moved(box(), [1e5, -2e4, 3e3]), 1],
    'an inside-out box': [insideOut(box()), 1],
    'a box with mixed winding': [mapTriangles(box(), (t, i) => [i % 3 ? t : t.toReversed()]), 1],
    'a box with repeated faces': [join(box(), box()), 1],
    'a two-sided box': [twoSided(box()), 1],
    'a box with no bottom': [without(box(), ([, y]) => y < 0), 1],
    'a box with cracks': [mapTriangles(box(), (t, i) => [t.map(p => p.map(x => x + i * 2e-5))]), 1, 2e-3],
    'a box with T-junctions': [box([1, 1, 1], [1, 2, 3, 4, 5, 7]), 1],
    'a box with a fin': [join(box(), moved(mapPoints(sheet(), p => p.map(x => x / 2)), [1, 0, 0.5])), 1, 0.03],
    'boxes that share an edge': [join(box(), moved(box(), [1, 1, 0])), 2],
    'boxes that share a face': [join(box(), moved(box(), [1, 0, 0])), 2],
    'boxes that overlap': [join(box(), moved(box(), [0.5, 0.25, 0])), 1.625, 0.05],
    'a box inside another': [join(box(), box([0.8, 0.8, 0.8])), 1, 0.05],
    'a box with a cavity': [join(box(), insideOut(box([0.8, 0.8, 0.8]))), 0.488],
    'an inside-out box with a cavity': [join(insideOut(box()), box([0.8, 0.8, 0.8])), 0.488],
    'a ring with no bottom': [without(ring(), ([, y]) => y < -1e-6), prism(1, 0.4) - prism(0.5, 0.4)],
    'a sheet': [sheet()],
    'a two-sided sheet': [twoSided(sheet())],
    'a wavy flag': [surface(12, 2, (u, v) => [2 * u, v, 0.15 * Math.sin(12 * u)])],
    'a dish of one sheet': [dish()],
    'a two-sided dish': [twoSided(dish())],
    'a twisted band': [surface(24, 1, (u, v) => {
        const angle = u * 2 * Math.PI, radius = 1 + (v - 0.5) * 0.4 * Math.cos(angle / 2);
        return [radius * Math.cos(angle), (v - 0.5) * 0.4 * Math.sin(angle / 2), radius * Math.sin(angle)];
    })]
};
