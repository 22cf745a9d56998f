// Decides what falls. It depends on nothing but the structures and what is fixed around them, and is done at once, so
// the same damage leaves the same pieces standing however the frames fall.
import type { Vector } from '../../core/vector';
import { addScaled, dot, length, vector } from '../../core/vector';
import { outerRadius } from '../../geometry/shape';
import type { LoadNode, Site } from './load-graph';
import { LoadGraph, reachedFrom } from './load-graph';
import { worldSolid } from './spaces';
import { release } from './split';
import type { Structure } from './structure';
import { findLoads } from './weakest-cut';

/** A structure is at least this many times as strong as it needs to be, to stand as it was built. */
const SAFETY_FACTOR = 2;

/** Lets fall what has no way to an anchor, and then what is too heavy for its bonds. Returns all that it looked at. */
export function settle(first: Structure, site: Site): Set<Structure> {
    const seen = new Set<Structure>();
    found(first, site);
    for (;;) {
        const graph = new LoadGraph(first, site, false);
        const unfounded = graph.structures.find(({ footing }) => !footing);
        if (unfounded) {
            found(unfounded, site);
            continue;
        }
        const { adrift, peak, beyondPeak } = findLoads(graph);
        const falling = peak > 1 ? [...adrift, ...beyondPeak()] : adrift;
        for (const structure of graph.structures) {
            const clusters = falling.filter(node => node.structure === structure).map(node => node.cluster);
            if (clusters.length > 0) release(structure, clusters);
            seen.add(structure);
        }
        if (!(peak > 1)) return seen;
    }
}

/**
 * Gives a footing to a structure and to those that lean on it, or renews theirs if more has been built on them. Call
 * before it loses a piece.
 */
export function found(first: Structure, site: Site): void {
    const { census } = site;
    if (first.footing?.census === census) return;
    const graph = new LoadGraph(first, site, true), { structures } = graph;
    const newest = Math.max(...structures.map(({ footing, serial }) => (footing ? serial : Infinity)));
    const fresh = structures.filter(({ footing }) => !footing);
    const outdated = structures.filter(({ footing }) => !footing || footing.census <= newest);
    for (const structure of fresh) structure.footing = { reinforcement: 1, pinned: [], census };
    for (const { footing } of structures) footing!.census = census;
    const loads = findLoads(graph), adrift = new Set(loads.adrift);
    for (const node of adrift) {
        const group = [...reachedFrom([node])];
        for (const member of group) adrift.delete(member);
        pinLowest(group.filter(({ structure }) => fresh.includes(structure)), site.gravity);
    }
    const { peak } = loads.adrift.length > 0 ? findLoads(new LoadGraph(first, site, true)) : loads;
    for (const { footing } of outdated) footing!.reinforcement *= Math.max(peak * SAFETY_FACTOR, 1);
}

/** Anchors the bottom row of some nodes' pieces, as if they stood on the ground. */
function pinLowest(nodes: readonly LoadNode[], gravity: Vector): void {
    const up = addScaled(vector(), vector(), gravity, -1 / (length(gravity) || 1));
    const pieces = nodes.flatMap(({ structure, cluster }) => cluster.pieces.map((piece) => {
        const { position, shape, scale } = worldSolid(structure, structure.standing, structure.tree.leaves[piece]);
        return { structure, piece, height: dot(position, up), radius: outerRadius(shape, scale) };
    }));
    const lowest = Math.min(...pieces.map(({ height }) => height));
    for (const { structure, piece, height, radius } of pieces) {
        if (height - radius <= lowest) structure.footing!.pinned.push(piece);
    }
}
