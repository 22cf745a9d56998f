import { hashToUnit } from '../../core/random';
import type { Axes } from './axes';
import type { Mesh } from './mesh';
import type { Probe } from './probe';
import { pointInside } from './probe';
import type { Steps } from './steps';
import { due } from './steps';
import type { FractureOptions } from './types';
import type { Vec } from './vec';
import { dot, minus, norm, plus, pointAt, times, unit } from './vec';

/** How much a distance counts along the longest, the middle and the thinnest axis. Cells stretch where it is less. */
const WEIGHTS = { uniform: [1, 1, 1], splinter: [0.15, 1, 1], pane: [1, 1, 0] };
/** Each site is the loneliest of this many points. More would make the cells too regular. */
const CANDIDATES = 5;

/** The sites of a Voronoi diagram. They lie in a space of their own, which `rows` stretch to suit the pattern. */
export class Sites {
    readonly points: Vec[] = [];

    constructor(readonly rows: Vec[]) {}

    stretch(point: Vec): Vec {
        const { rows } = this;
        return [dot(rows[0], point), dot(rows[1], point), dot(rows[2], point)];
    }

    /** The plane between two cells, in the solid's space. Its normal points from cell `i` to cell `j`. */
    wall(i: number, j: number): [normal: Vec, offset: number] {
        const { rows, points } = this, step = minus(points[j], points[i]);
        const normal = plus(plus(times(rows[0], step[0]), rows[1], step[1]), rows[2], step[2]);
        return [unit(normal), dot(step, plus(points[i], points[j])) / 2 / norm(normal)];
    }
}

/** Spreads at most `pieces` sites through the solid itself. `minFragmentSize` is in the solid's units. */
export function* placeSites(solid: Mesh, inside: Probe, axes: Axes, options: Required<FractureOptions>): Steps<Sites> {
    const { pieces, seed, pattern, minFragmentSize } = options;
    const sites = new Sites(axes.map((axis, k) => times(axis, WEIGHTS[pattern][k])));
    let draws = 0;
    const random = (): number => hashToUnit(seed, draws++);
    const samples: Vec[] = [];
    while (samples.length < pieces * (pattern === 'pane' ? 16 : CANDIDATES)) {
        const point = inside.length
            ? pointInside(inside, random())
            : pointAt(solid.points, solid.corners[Math.floor(random() * solid.corners.length)]);
        // The jitter keeps sites off one line, and their walls off the prop's faces.
        samples.push(sites.stretch(plus(point, [random() - 0.5, random() - 0.5, random() - 0.5], 1e-4)));
        if (due(30)) yield;
    }

    const spacing = minFragmentSize * (pattern === 'splinter' ? WEIGHTS.splinter[0] : 0.8);
    const choices = pattern === 'pane' ? yield* webOf(samples, pieces, random) : batches(samples, CANDIDATES);
    for (const candidates of choices) {
        let best = candidates[0], mostRoom = -1;
        for (const candidate of candidates) {
            const room = distanceToNearest(sites.points, candidate);
            if (room > mostRoom) [best, mostRoom] = [candidate, room];
        }
        if (mostRoom > spacing) sites.points.push(best);
        if (due(50 + 2 * candidates.length * sites.points.length)) yield;
    }
    return sites;
}

function batches(samples: Vec[], size: number): Vec[][] {
    return Array.from({ length: samples.length / size }, (_, i) => samples.slice(i * size, (i + 1) * size));
}

function distanceToNearest(points: Vec[], point: Vec): number {
    let least = Infinity;
    for (const other of points) {
        const offset = minus(other, point);
        least = Math.min(least, dot(offset, offset));
    }
    return Math.sqrt(least);
}

/** Sites on rings about a point near the middle, with many more spokes than rings, so that shards point at it. */
function* webOf(samples: Vec[], pieces: number, random: () => number): Steps<Vec[][]> {
    const mean = times(samples.reduce((sum, sample) => plus(sum, sample)), 1 / samples.length);
    const center = plus(mean, minus(samples[0], mean), 0.25), rings = Math.round(Math.sqrt(pieces) / 2.5) || 1;
    const reach = samples.reduce((most, sample) => Math.max(most, norm(minus(sample, center))), 0);
    // A counting sort by radius, since a full sort of this many would not yield.
    const bins = Array.from({ length: 1024 }, (): Vec[] => []), web: Vec[][] = [];
    for (const sample of samples) {
        bins[Math.floor(norm(minus(sample, center)) / reach * 1023)].push(minus(sample, center));
        if (due(10)) yield;
    }
    const offsets = bins.flat(), rankOf = (ring: number): number => Math.floor((ring / rings) ** 2 * offsets.length);
    for (let ring = 0; ring < rings; ring++) {
        const band = offsets.slice(rankOf(ring), rankOf(ring + 1)), radius = norm(band[band.length >> 2]);
        const angles = Float64Array.from(band, ([x, y]) => Math.atan2(y, x)).sort();
        const spokes = Math.round((pieces - web.length) / (rings - ring));
        for (let spoke = 0; spoke < spokes; spoke++) {
            const angle = angles[Math.floor((spoke + 0.3 + 0.4 * random()) / spokes * angles.length)];
            // Sites of an inner ring, which has few samples, may be given the same angle.
            const turned = angle + (random() - 0.5) / spokes, distance = radius * (1 + (random() - 0.5) / spokes);
            web.push([plus(center, [Math.cos(turned), Math.sin(turned), 0], distance)]);
        }
        yield;
    }
    return web;
}
