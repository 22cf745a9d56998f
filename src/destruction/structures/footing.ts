// Nothing that stands as it was built may fall by itself. So before a building is first weighed, each of its structures
// is founded: given the footing that it takes to stand.
import type { Vector } from '../../core/vector';
import { dot } from '../../core/vector';
import { outerRadius } from '../../geometry/shape';
import type { Hole } from './containment';
import type { LoadNode } from './frame';
import { reachedFrom } from './frame';
import type { LoadGraph } from './load-graph';
import { findBuilding, graphOfBuilding } from './load-graph';
import { assign } from './parts';
import { upOf } from './section';
import type { Site } from './site';
import { worldSolid } from './spaces';
import type { Structure } from './structure';
import { findLoads } from './weakest-cut';

/** A structure is at least this many times as strong as it needs to be, to stand as it was built. */
export const SAFETY_FACTOR = 2;

/** Founds a structure's building. The footings that it has already are renewed, since more has been built on them. */
export function found(first: Structure, site: Site): void {
    const graph = graphOfBuilding(first, site, true), loads = findLoads(graph);
    const pins = findPins(graph, loads.adrift, site.gravity);
    for (const structure of graph.structures) {
        structure.footing ??= { reinforcement: 1, pinned: pins.get(structure) ?? [] };
    }
    const { peak } = pins.size > 0 ? findLoads(graphOfBuilding(first, site, true)) : loads;
    if (peak * SAFETY_FACTOR > 1) {
        for (const { footing } of graph.structures) footing!.reinforcement *= peak * SAFETY_FACTOR;
    }
}

/** Founds a hole's building as it was before that hole, unless all of it has a footing. */
export function foundBefore({ structure, lost }: Hole, site: Site): void {
    if ([...findBuilding(structure, site, false).keys()].every(({ footing }) => footing)) return;
    for (const leaf of lost) assign(structure, leaf, structure.standing);
    found(structure, site);
    for (const leaf of lost) assign(structure, leaf, null);
}

/** By structure: the bottom row of pieces of each new group that was placed in the air. */
function findPins({ joints }: LoadGraph, adrift: readonly LoadNode[], gravity: Vector): Map<Structure, number[]> {
    const pins = new Map<Structure, number[]>(), unvisited = new Set(adrift);
    for (const node of unvisited) {
        const group = [...reachedFrom([node], ({ index }) => joints[index])];
        for (const member of group) unvisited.delete(member);
        for (const { structure, piece } of lowestPieces(group.filter(each => !each.structure.footing), gravity)) {
            pins.set(structure, [...pins.get(structure) ?? [], piece]);
        }
    }
    return pins;
}

function lowestPieces(nodes: readonly LoadNode[], gravity: Vector): { structure: Structure; piece: number }[] {
    const up = upOf(gravity), pieces = nodes.flatMap(({ structure, cluster }) => cluster.pieces.map((piece) => {
        const { position, shape, scale } = worldSolid(structure, structure.standing, structure.tree.leaves[piece]);
        return { structure, piece, height: dot(position, up), radius: outerRadius(shape, scale) };
    }));
    const lowest = pieces.reduce((least, { height }) => Math.min(least, height), Infinity);
    return pieces.filter(({ height, radius }) => height - radius <= lowest);
}
