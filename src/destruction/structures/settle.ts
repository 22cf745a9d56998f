// Decides what falls. It depends on nothing but the structures and what is fixed around them, and is done at once, so
// the same damage leaves the same pieces standing however the frames fall.
import type { Cluster } from '../assets/cluster-tree';
import type { Hole } from './containment';
import { isContained } from './containment';
import { SAFETY_FACTOR, found } from './footing';
import type { LoadNode } from './frame';
import { graphOfBuilding, graphOfStructure } from './load-graph';
import type { Site } from './site';
import { release } from './split';
import type { Structure } from './structure';
import { findLoads } from './weakest-cut';

/** Settles a hole within its own structure. Returns false, having changed nothing, if its building must be weighed. */
export function settleLocally(hole: Hole, site: Site): boolean {
    const { structure } = hole, loads = findLoads(graphOfStructure(structure, site));
    const adrift = loads.adrift.map(({ cluster }) => cluster);
    // Without a footing, it is not yet known what was overloaded or in the air from the start.
    const isSound = structure.footing ? loads.peak <= 1 : loads.peak * SAFETY_FACTOR <= 1 && adrift.length === 0;
    if (!isSound || !isContained(hole, adrift, site)) return false;
    release(structure, adrift);
    return true;
}

/**
 * Lets fall what has no way to an anchor in a structure's building, and what lies beyond its weakest cut if that fails.
 * After such a tear, what is left has to be weighed again.
 */
export function weighBuilding(first: Structure, site: Site): { structures: readonly Structure[]; hasTorn: boolean } {
    const graph = graphOfBuilding(first, site, false), unfounded = graph.structures.find(({ footing }) => !footing);
    if (unfounded) {
        found(unfounded, site);
        return weighBuilding(first, site);
    }
    const { adrift, peak, beyondPeak } = findLoads(graph), hasTorn = peak > 1;
    releaseNodes(hasTorn ? [...adrift, ...beyondPeak()] : adrift);
    return { structures: graph.structures, hasTorn };
}

function releaseNodes(nodes: readonly LoadNode[]): void {
    const falling = new Map<Structure, Cluster[]>(nodes.map(({ structure }) => [structure, []]));
    for (const { structure, cluster } of nodes) falling.get(structure)!.push(cluster);
    for (const [structure, clusters] of falling) release(structure, clusters);
}
