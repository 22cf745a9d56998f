// Nothing that stands as it was built may fall by itself. So before anything can fall from a structure, it is founded:
// given the footing that it takes to stand.
import type { Vector } from '../../core/vector';
import { dot } from '../../core/vector';
import { outerRadius } from '../../geometry/shape';
import type { LoadNode } from './frame';
import { reachedFrom } from './frame';
import { LoadGraph } from './load-graph';
import { assign, clusterOf, departedClusters } from './parts';
import { upOf } from './section';
import type { Site } from './site';
import { worldSolid } from './spaces';
import type { Structure } from './structure';
import { MAX_BUILT_LOAD } from './structure';
import { Sweep } from './weakest-cut';
import { piecesOf } from './wear';

/** Whether a region is in trouble that it may have been built with, or has lost a structure that a reset may raise. */
export function needsFooting({ graph, peak, adrift }: Sweep): boolean {
    const isInTrouble = peak > MAX_BUILT_LOAD || adrift.length > 0, hasOthers = graph.frames.size > 1;
    return [...unfoundedIn(graph)].some(({ standing }) => isInTrouble || (hasOthers && standing.clusters.size === 0));
}

/** Founds a region as it was before its departures. A whole building has all its footings renewed. */
export function found(graph: LoadGraph, site: Site): void {
    const region = new Set(graph.frames.keys()), unfounded = unfoundedIn(graph);
    const isProvisional = graph.border.length > 0;
    const first = weighBefore(region, site), pins = findPins(first, unfounded, site.gravity);
    for (const structure of unfounded) {
        const { reinforcement = 1, pinned = [] } = structure.footing ?? {};
        structure.footing = { reinforcement, pinned: [...pinned, ...pins.get(structure) ?? []], isProvisional };
    }
    const renewed = isProvisional ? unfounded : region;
    const peak = (pins.size > 0 ? weighBefore(region, site) : first).cuts
        .reduce((most, { node, load }) => (renewed.has(node.structure) ? Math.max(most, load) : most), MAX_BUILT_LOAD);
    for (const { footing } of renewed) footing!.reinforcement *= peak / MAX_BUILT_LOAD;
}

/** Weighs a region as it was before its departures, and before its supports went. */
export function weighBefore(region: ReadonlySet<Structure>, site: Site): Sweep {
    const undo = [...region].map(restoreDeparted), sweep = new Sweep(new LoadGraph(region, site, true));
    for (const each of undo) each();
    return sweep;
}

function unfoundedIn({ frames, border }: LoadGraph): Set<Structure> {
    const isWhole = border.length === 0;
    return new Set([...frames.keys()].filter(({ footing }) => !footing || (isWhole && footing.isProvisional)));
}

/** Makes all that has just left a structure stand again. Returns a function that undoes that. */
function restoreDeparted(structure: Structure): () => void {
    const pieces = piecesOf(departedClusters(structure)), { tree, partOf, standing } = structure;
    const clusters = new Set(pieces.map(piece => clusterOf(structure, piece) ?? tree.leaves[piece]));
    const parts = new Map([...clusters].map(cluster => [cluster, partOf[cluster.index]]));
    for (const cluster of clusters) assign(structure, cluster, standing);
    return () => parts.forEach((part, cluster) => assign(structure, cluster, part));
}

/** By structure: the bottom row of pieces of each new group that was placed in the air. */
function findPins({ graph, adrift }: Sweep, unfounded: Set<Structure>, gravity: Vector): Map<Structure, number[]> {
    const pins = new Map<Structure, number[]>(), unvisited = new Set(adrift);
    for (const node of unvisited) {
        const group = [...reachedFrom([node], ({ index }) => graph.joints[index])];
        for (const member of group) unvisited.delete(member);
        for (const { structure, piece } of lowestPieces(group.filter(each => unfounded.has(each.structure)), gravity)) {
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
