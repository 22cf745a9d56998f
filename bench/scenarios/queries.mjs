import { Vec3 } from 'playcanvas';
import { seededRandom } from '../../test/support/scenes.mjs';
import { mean } from '../support/timing.mjs';

export const PROBES = 1024;
const RADIUS = 5;

/**
 * Queries spread over the whole of a resting scene, so that a large one pays for its cache misses.
 * They keep clear of its edge, so that they find as many boxes at every count.
 */
export function createProbes(scene) {
    const random = seededRandom(5);
    const centres = Array.from({ length: scene.count }, (_, i) => new Vec3().fromArray(scene.positions, 3 * i));
    const limit = Math.max(-centres[0].x - RADIUS - 3, 1);
    const inner = [...centres.keys()].filter(i => Math.max(Math.abs(centres[i].x), Math.abs(centres[i].z)) <= limit);
    return Array.from({ length: PROBES }, () => {
        const box = inner[Math.floor(random() * inner.length)];
        const centre = centres[box].clone();
        return { box, centre, ...rayThrough(centre, random), ...overlapBounds(centres, centre, scene.size) };
    });
}

/** Functions that run the probe with a given index. */
export function bindQueries({ sim: { queries } }, probes) {
    return {
        ray: i => queries.raycastFirst(probes[i].start, probes[i].end),
        overlap: i => queries.overlapSphere(probes[i].centre, RADIUS)
    };
}

/** Runs every probe once, and counts the wrong answers. */
export function checkQueries(world, probes) {
    const { ray, overlap } = bindQueries(world, probes);
    const found = probes.map((_, i) => overlap(i).length);
    return {
        wrongRays: probes.filter(({ box }, i) => ray(i)?.id !== world.handles[box]).length,
        wrongOverlaps: probes.filter(({ least, most }, i) => !(found[i] >= least && found[i] <= most)).length,
        meanOverlapped: mean(found)
    };
}

/** Comes down at 30 degrees from 20 m away, which clears the boxes in between. */
function rayThrough(centre, random) {
    const heading = 2 * Math.PI * random();
    const across = 10 * Math.sqrt(3);
    const offset = new Vec3(across * Math.cos(heading), 10, across * Math.sin(heading));
    return { start: centre.clone().add(offset), end: centre.clone().sub(offset) };
}

/** A box holds the sphere that touches its faces, and lies inside the one through its corners. */
function overlapBounds(centres, centre, size) {
    const near = centres.filter(other => other.distance(centre) <= RADIUS + size * Math.sqrt(3) / 2);
    return { least: near.filter(other => other.distance(centre) < RADIUS + size / 2).length, most: near.length };
}
