// Decides what falls. It depends on nothing but the structures and what is fixed around them, and is done at once, so
// the same damage leaves the same pieces standing however the frames fall.
import type { Vector } from '../../core/vector';
import type { Cluster } from '../assets/cluster-tree';
import { findTouches } from './contacts';
import { measureLoads, takeDetour } from './detour';
import { found, needsFooting, weighBefore } from './footing';
import type { LoadNode } from './frame';
import { growRegion } from './load-graph';
import { departedClusters } from './parts';
import { Scar } from './scar';
import type { Site } from './site';
import { release } from './split';
import type { Structure } from './structure';
import { Sweep } from './weakest-cut';

/**
 * Lets fall what has no way to an anchor around a structure, and what lies beyond a cut that fails. What fails in a
 * region, with its border for an anchor, fails in the building too. The region doubles until it can take the detour
 * round all that has gone. Returns the region.
 * @param size - The structures that it starts with at least.
 */
export function settle(first: Structure, size: number, site: Site): Set<Structure> {
    const region = new Set([first]);
    let focus: Vector | undefined;
    for (;;) {
        addUncovered(region, site);
        const graph = growRegion(region, size, site, focus), sweep = new Sweep(graph);
        const isWhole = graph.border.length === 0;
        if (needsFooting(sweep)) {
            found(graph, site);
        } else if (sweep.peak > 1 && !isWhole && weighBefore(region, site).peak > 1) {
            // It was built so, and only the whole building can be founded for that.
            size = Infinity;
        } else if (sweep.peak > 1 || sweep.adrift.length > 0) {
            releaseNodes(sweep.falling());
        } else if (isWhole) {
            if (region.size > 1) measureLoads(sweep);
            return region;
        } else {
            const scar = new Scar(graph, site);
            if (takeDetour(graph, scar)) return region;
            focus = scar.center;
            size = region.size * 2;
        }
    }
}

/** Adds the structures that touched what has left the region. */
function addUncovered(region: Set<Structure>, site: Site): void {
    for (const structure of region) {
        const lost = departedClusters(structure);
        for (const neighbour of lost.length > 0 ? site.neighboursOf(structure) : []) {
            if (!region.has(neighbour) && findTouches(structure, neighbour, lost).size > 0) region.add(neighbour);
        }
    }
}

function releaseNodes(nodes: readonly LoadNode[]): void {
    const falling = new Map<Structure, Cluster[]>(nodes.map(({ structure }) => [structure, []]));
    for (const { structure, cluster } of nodes) falling.get(structure)!.push(cluster);
    for (const [structure, clusters] of falling) release(structure, clusters);
}
