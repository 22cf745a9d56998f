// What the sample's siege brings down. Each stands on its pivot.
import { box, part } from './props.mjs';

const PALE = [0.75, 0.62, 0.45];
const DARK = [0.6, 0.45, 0.3];
const SIDES = [-1, 1];

/** 10 m long and 3.6 m high, with battlements. */
export function makeRampart() {
    const merlons = Array.from({ length: 7 }, (_, i) => box([i * 1.5 - 4.5, 3.3, 0], [1, 0.6, 0.5]));
    return [part('Pale stone', PALE, [box([0, 1.5, 0], [10, 3, 0.5])]), part('Dark stone', DARK, merlons)];
}

/** A lookout of 3.2 m square on four legs, 8.2 m high. */
export function makeTower() {
    const corners = SIDES.flatMap(x => SIDES.map(z => [x * 1.25, z * 1.25]));
    const legs = corners.map(([x, z]) => box([x, 2.5, z], [0.6, 5, 0.6]));
    const posts = corners.map(([x, z]) => box([x * 1.1, 7.15, z * 1.1], [0.45, 1.3, 0.45]));
    const parapet = SIDES.flatMap(side => [
        box([0, 5.95, side * 1.45], [3.2, 1.1, 0.3]), box([side * 1.45, 5.95, 0], [0.3, 1.1, 2.6])
    ]);
    const slabs = [5.2, 8].map(y => box([0, y, 0], [3.5, 0.4, 3.5]));
    return [part('Pale stone', PALE, [...legs, ...parapet, ...posts]), part('Dark stone', DARK, slabs)];
}

/** The walls of a room of 6 × 4.5 m, 3 m high, with a door and a window toward +Z. */
export function makeHouse() {
    const front = ([left, right], [bottom, top]) =>
        box([(left + right) / 2, (bottom + top) / 2, 2.1], [right - left, top - bottom, top - bottom < 3 ? 0.2 : 0.3]);
    return [part('Plaster', [0.9, 0.87, 0.8], [
        box([0, 1.5, -2.1], [6, 3, 0.3]),
        ...SIDES.map(side => box([side * 2.8, 1.5, 0], [0.3, 3, 3.9])),
        ...[[-3, -1.9], [-0.7, 0.7], [2.1, 3]].map(span => front(span, [0, 3])),
        front([-1.9, -0.7], [2.2, 3]),
        ...[[0, 1], [2.2, 3]].map(heights => front([0.7, 2.1], heights))
    ])];
}

/** Two pitches on a ceiling, for that house. */
export function makeGable() {
    const pitches = SIDES.map(side => box([0, 0.85, side * 1.22], [6.6, 0.16, 2.9], [side * 30, 0, 0]));
    const ceiling = box([0, 0.09, 0], [6.2, 0.18, 4.7]);
    return [part('Tiles', [0.6, 0.2, 0.12], pitches), part('Beams', [0.3, 0.17, 0.07], [ceiling])];
}
