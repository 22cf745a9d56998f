// A structure's pieces are gathered into a tree of clusters. Wherever a cluster is still whole, its hull collides and
// carries load for all its pieces, so the work of a hit follows the hole and not the wall.
import type { Bond } from './bonds';
import { BondFinder } from './bonds';
import { hullsAroundNotches } from './notches';
import type { FullHull } from './piece-hulls';
import { heightAbove, hullAround, hullOfFragment } from './piece-hulls';
import type { Steps } from './steps';
import { shouldYield } from './steps';
import type { Fragment } from './types';
import type { Vec } from './vec';

export type PackedHull = Pick<FullHull, 'points' | 'triangles'>;

export interface PackedCluster {
    readonly pieces: readonly number[];
    /** Two clusters, or none if this one is a single piece. */
    readonly halves: readonly PackedCluster[];
    /** Null if the hull would cover empty space, such as a doorway. A single piece always has one. */
    readonly hull: PackedHull | null;
    /** What a single piece collides as, if its hull covers empty space. See notches.ts. */
    readonly blocks: readonly PackedHull[];
}

export interface PackedStructure {
    readonly roots: readonly PackedCluster[];
    readonly bonds: readonly Bond[];
}

/** The tree starts this many halvings down. Each root is one body, which a hit builds again. */
const ROOT_DEPTH = 3;

export function* structureSteps(fragments: readonly Fragment[]): Steps<PackedStructure> {
    const hulls: FullHull[] = [];
    for (const fragment of fragments) hulls.push(yield* hullOfFragment(fragment));
    const finder = new BondFinder(fragments, hulls), bonds = yield* finder.findBonds();

    function* gather(pieces: number[]): Steps<PackedCluster> {
        const halves: PackedCluster[] = [];
        for (const half of halve(fragments, pieces)) halves.push(yield* gather(half));
        const [first] = pieces, isPiece = halves.length === 0;
        const hull = isPiece ? hulls[first] : yield* joinHulls(halves, finder.airPoints);
        const blocks = isPiece ? yield* hullsAroundNotches(fragments[first], hulls[first]) : [];
        return { pieces, halves, hull: hull && packHull(hull), blocks: blocks.length > 1 ? blocks.map(packHull) : [] };
    }

    let groups = [fragments.map((_, piece) => piece)];
    for (let depth = 0; depth < ROOT_DEPTH; depth++) {
        groups = groups.flatMap(group => (group.length > 1 ? halve(fragments, group) : [group]));
    }
    const roots: PackedCluster[] = [];
    for (const group of groups) roots.push(yield* gather(group));
    return { roots, bonds };
}

function packHull({ points, triangles }: FullHull): PackedHull {
    return { points, triangles };
}

/** Splits pieces in two across their longest side. A single piece has no halves. */
function halve(fragments: readonly Fragment[], pieces: readonly number[]): number[][] {
    if (pieces.length === 1) return [];
    const widths = [0, 1, 2].map((k) => {
        const places = pieces.map(piece => fragments[piece].centroid[k]);
        return Math.max(...places) - Math.min(...places);
    });
    const axis = widths.indexOf(Math.max(...widths));
    const sorted = [...pieces].sort((a, b) => fragments[a].centroid[axis] - fragments[b].centroid[axis]);
    return [sorted.slice(0, pieces.length >> 1), sorted.slice(pieces.length >> 1)];
}

function* joinHulls(halves: readonly PackedCluster[], airPoints: readonly Vec[][]): Steps<FullHull | null> {
    if (halves.some(({ hull, blocks }) => !hull || blocks.length > 0)) return null;
    const hull = yield* hullAround(halves.flatMap(half => half.hull!.points));
    for (const piece of halves.flatMap(half => half.pieces)) {
        if (airPoints[piece].some(point => heightAbove(hull, point, 0) < 0)) return null;
        if (shouldYield(50 * airPoints[piece].length)) yield;
    }
    return hull;
}
