import { hashToUnit } from '../../core/random';
import type { Axes } from './axes';
import type { Interior } from './interior';
import { pointInside } from './interior';
import type { Steps } from './steps';
import { shouldYield } from './steps';
import type { TaggedMesh } from './tagged-mesh';
import type { FractureOptions } from './types';
import type { Vec } from './vec';
import { dot, minus, norm, plus, pointAt, times, unit } from './vec';

/** How much a distance counts along the longest, the middle and the thinnest axis. Cells stretch where it is less. */
const AXIS_WEIGHTS = { uniform: [1, 1, 1], splinter: [0.15, 1, 1], pane: [1, 1, 0] };
/**
 * Best-candidate sampling: of this many random points, the farthest from all the sites so far becomes a site. More
 * candidates would make the cells too regular.
 */
const CANDIDATES = 5;

/** The sites of a Voronoi diagram. They lie in a stretched space, in which distances suit the fracture pattern. */
export class Sites {
    readonly points: Vec[] = [];

    /** @param metric - The rows of the matrix that takes the solid's space to the stretched space. */
    constructor(readonly metric: Vec[]) {}

    stretch(point: Vec): Vec {
        const { metric } = this;
        return [dot(metric[0], point), dot(metric[1], point), dot(metric[2], point)];
    }

    /** The plane between two cells, in the solid's space. Its normal points from cell `i` to cell `j`. */
    bisector(i: number, j: number): [normal: Vec, offset: number] {
        const { metric, points } = this;
        const step = minus(points[j], points[i]);
        const normal = plus(plus(times(metric[0], step[0]), metric[1], step[1]), metric[2], step[2]);
        const offset = dot(step, plus(points[i], points[j])) / 2 / norm(normal);
        return [unit(normal), offset];
    }
}

/** Gives a list of candidates for each of `count` sites, from samples of the inside, all in the stretched space. */
type SiteLayout = (samples: Vec[], count: number, random: () => number) => Steps<Vec[][]>;

/** Spreads at most `pieces` sites through the inside of the solid. `minFragmentSize` is in the solid's units. */
export function* placeSites(
    solid: TaggedMesh, interior: Interior, axes: Axes, options: Required<FractureOptions>,
    layout: SiteLayout = options.pattern === 'pane' ? radialSites : evenSites
): Steps<Sites> {
    const { pieces, seed, pattern, minFragmentSize } = options;
    const sites = new Sites(axes.map((axis, k) => times(axis, AXIS_WEIGHTS[pattern][k])));
    let draws = 0;
    const random = (): number => hashToUnit(seed, draws++);
    const samples: Vec[] = [];
    while (samples.length < pieces * (pattern === 'pane' ? 16 : CANDIDATES)) {
        const point = interior.length
            ? pointInside(interior, random())
            : pointAt(solid.points, solid.corners[Math.floor(random() * solid.corners.length)]);
        // The jitter keeps the sites from being collinear, and their bisectors out of the planes of the model's faces.
        const jitter: Vec = [random() - 0.5, random() - 0.5, random() - 0.5];
        samples.push(sites.stretch(plus(point, jitter, 1e-4)));
        if (shouldYield(30)) yield;
    }

    const minSpacing = minFragmentSize * (pattern === 'splinter' ? AXIS_WEIGHTS.splinter[0] : 0.8);
    for (const candidates of yield* layout(samples, pieces, random)) {
        let best = candidates[0], bestDistance = -1;
        for (const candidate of candidates) {
            const distance = distanceToNearest(sites.points, candidate);
            if (distance > bestDistance) [best, bestDistance] = [candidate, distance];
        }
        if (bestDistance > minSpacing) sites.points.push(best);
        if (shouldYield(50 + 2 * candidates.length * sites.points.length)) yield;
    }
    return sites;
}

export function* evenSites(samples: Vec[], count: number): Steps<Vec[][]> {
    if (shouldYield(count)) yield;
    return Array.from({ length: count }, (_, i) => samples.slice(i * CANDIDATES, (i + 1) * CANDIDATES));
}

/** Sites on an arc about `apex`, so that every crack runs out from there, between shards of about the same area. */
export function* fanSites(apex: Vec, samples: Vec[], count: number): Steps<Vec[][]> {
    const [x, y] = minus(meanOf(samples), apex);
    const angles = Float64Array.from(samples, (sample) => {
        const [u, v] = minus(sample, apex);
        return Math.atan2(x * v - y * u, x * u + y * v);
    }).sort();
    if (shouldYield(20 * samples.length)) yield;
    return Array.from({ length: count }, (_, i) => {
        const angle = angles[Math.floor((i + 0.5) / count * angles.length)];
        return [plus(plus(apex, [x, y, 0], Math.cos(angle)), [-y, x, 0], Math.sin(angle))];
    });
}

function meanOf(points: Vec[]): Vec {
    return times(points.reduce((sum, point) => plus(sum, point)), 1 / points.length);
}

function distanceToNearest(points: Vec[], point: Vec): number {
    let least = Infinity;
    for (const other of points) {
        const offset = minus(other, point);
        least = Math.min(least, dot(offset, offset));
    }
    return Math.sqrt(least);
}

/**
 * Sites for the pane pattern, each as a list of one candidate. They lie on rings about a point near the middle, with
 * many more spokes than rings, so that the shards point at that centre.
 */
function* radialSites(samples: Vec[], pieces: number, random: () => number): Steps<Vec[][]> {
    const mean = meanOf(samples);
    const center = plus(mean, minus(samples[0], mean), 0.25);
    const rings = Math.round(Math.sqrt(pieces) / 2.5) || 1;
    const maxRadius = samples.reduce((most, sample) => Math.max(most, norm(minus(sample, center))), 0);
    // A counting sort by radius, since the built-in sort could not yield during so many samples.
    const bins = Array.from({ length: 1024 }, (): Vec[] => []);
    for (const sample of samples) {
        const offset = minus(sample, center);
        bins[Math.floor(norm(offset) / maxRadius * 1023)].push(offset);
        if (shouldYield(10)) yield;
    }
    const offsets = bins.flat();
    const rankOf = (ring: number): number => Math.floor((ring / rings) ** 2 * offsets.length);
    const sites: Vec[][] = [];
    for (let ring = 0; ring < rings; ring++) {
        const band = offsets.slice(rankOf(ring), rankOf(ring + 1));
        const radius = norm(band[band.length >> 2]);
        const angles = Float64Array.from(band, ([x, y]) => Math.atan2(y, x)).sort();
        const spokes = Math.round((pieces - sites.length) / (rings - ring));
        for (let spoke = 0; spoke < spokes; spoke++) {
            const angle = angles[Math.floor((spoke + 0.3 + 0.4 * random()) / spokes * angles.length)];
            // An inner ring has few samples, so without jitter two of its sites could get the same angle.
            const jittered = angle + (random() - 0.5) / spokes;
            const distance = radius * (1 + (random() - 0.5) / spokes);
            sites.push([plus(center, [Math.cos(jittered), Math.sin(jittered), 0], distance)]);
        }
        yield;
    }
    return sites;
}
