import { landGeometry } from '../../test/support/hills.mjs';
import { seededRandom } from '../../test/support/scenes.mjs';
import { createFlock } from '../runners/flock/plugin.mjs';
import { repeat } from '../support/timing.mjs';

const NEIGHBOURS = 16;
const TUNING = { perceptionRadius: 1, minSpeed: 1, maxSpeed: 3 };
const CLUMPING = { separationWeight: 0.2, cohesionWeight: 2 };

/** A cube, with eight spheres in it, and a start at random outside them. The perception radius is 1. */
export function uniform(count) {
    const half = Math.cbrt(count * 4 / 3 * Math.PI / NEIGHBOURS) / 2;
    const spheres = Array.from({ length: 8 }, (_, i) => ({
        center: [1, 2, 4].map(bit => (i & bit ? half : -half) / 2), radius: half / 6
    }));
    const random = seededRandom(1), scene = { count, half, spheres, tuning: TUNING, weights: {} };
    const pick = () => {
        const point = [0, 1, 2].map(() => (random() * 2 - 1) * half * 0.999);
        return isInSphere(scene, point, 0) ? pick() : point;
    };
    return { ...scene, start: startAt(count, pick, random) };
}

/** The same start with the default settings, whose wider perception gives an agent over three times the neighbours. */
export function untuned(count) {
    return { ...uniform(count), tuning: {} };
}

/** The same flock after 20 s, as the plugin flies it, with weights that bunch it. */
export function clumped(count) {
    const scene = { ...uniform(count), weights: CLUMPING }, flock = createFlock(scene);
    repeat(20 * 60, flock.step);
    const start = flock.read();
    flock.destroy();
    return { ...scene, start };
}

/** All within the cell from (0, 0, 0) to (1, 1, 1). */
export function oneCell(count) {
    const random = seededRandom(1);
    return { ...uniform(count), start: startAt(count, () => [0, 1, 2].map(() => 0.05 + random() * 0.9), random) };
}

/** Animals of 1 m, spread over hills of 100,000 triangles. */
export function herd(count) {
    const scene = { count, half: 110, spheres: [], tuning: { followGround: true, size: 1 }, land: landGeometry(112) };
    const flock = createFlock(scene);
    repeat(60, flock.step);
    const start = flock.read();
    flock.destroy();
    return { ...scene, start };
}

export function isInSphere({ spheres }, points, at) {
    return spheres.some(({ center: [x, y, z], radius }) =>
        Math.hypot(points[at] - x, points[at + 1] - y, points[at + 2] - z) < radius);
}

function startAt(count, pickPosition, random) {
    const positions = new Float64Array(count * 3), velocities = new Float64Array(count * 3);
    for (let at = 0; at < count * 3; at += 3) {
        const y = random() * 2 - 1, angle = random() * 2 * Math.PI, across = Math.sqrt(1 - y * y);
        positions.set(pickPosition(), at);
        velocities.set([2 * across * Math.cos(angle), 2 * y, 2 * across * Math.sin(angle)], at);
    }
    return { positions, velocities };
}
