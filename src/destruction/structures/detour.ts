// Each root of a structure keeps a load: the most that it may be carrying, as a share of its strength. What passed
// through the pieces that have gone must go round them. If a region has the spare strength for that detour, its roots
// take it on, and nothing changes for the rest of the building. Loads err on the high side until they are measured.
import { reachedFrom } from './frame';
import type { Edge, Grounds, LoadGraph } from './load-graph';
import type { Scar } from './scar';
import type { Cut } from './weakest-cut';
import { Sweep } from './weakest-cut';

/** The most of a cut's spare strength that one detour may take. A larger region has more. */
const MAX_SHARE = 0.8;
/** No root counts as carrying less, since little weight may yet be all that keeps a building from tipping. */
const MIN_LOAD = 0.3;
/** A measured load is raised by this factor, since what bends or tips weakens faster than its area shrinks. */
const MARGIN = 1.2;
/** What is half-way to tipping is measured as if it tipped, since that would come with no warning. */
const SAFE_KERN = 0.5;
const ROUNDING = 1e-9;

/** Returns false, having changed nothing, if the region cannot take the detour. */
export function takeDetour(graph: LoadGraph, scar: Scar): boolean {
    const [first] = scar.byNode.keys(), { nodes, joints, firmGrounds, border } = graph;
    if (!first) return true;
    const joined = reachedFrom([first], ({ index }) => joints[index]);
    const isGrounded = scar.ground > 0 || [...joined].some(({ index }) => firmGrounds[index]);
    const edges = border.filter(({ node }) => joined.has(node));
    // Nothing is known of how the border is joined outside, so one part of it must reach all of the scar.
    const own = findShares(graph, isGrounded ? firmGrounds : groundsAt(graph, lowestOf(edges)), scar);
    if (!own) return false;
    // The neighbours share in the detour as far as it is weight on its way down.
    const beneath = edges.filter(({ section }) => section.isBeneath);
    const shared = isGrounded || beneath.length === 0 ? own : findShares(graph, groundsAt(graph, beneath), scar)!;
    const shares = nodes.map(({ structure }, i) => Math.max(shared[i], structure.departures.length > 0 ? own[i] : 0));
    if (shares.some(share => share > MAX_SHARE)) return false;
    raiseLoads(graph, nodes.map(({ load }, i) => load + (1 - load) * shares[i]));
    return true;
}

/** For a whole building. */
export function measureLoads(sweep: Sweep): void {
    for (const { loads } of sweep.graph.frames.keys()) loads.fill(MIN_LOAD);
    raiseLoads(sweep.graph, greatestThrough(sweep, cut => Math.min(cut.section.loadUnder(cut, SAFE_KERN) * MARGIN, 1)));
}

function raiseLoads({ nodes }: LoadGraph, loads: readonly number[]): void {
    for (const { structure, cluster, index, load } of nodes) {
        structure.loads[structure.tree.roots.indexOf(cluster.root)] = Math.max(load, loads[index]);
    }
}

/** By node: the greatest value of the cuts that run through its joints. */
function greatestThrough({ graph, cuts, cutAt, grounds }: Sweep, valueOf: (cut: Cut) => number): number[] {
    const values = cutAt.map(cut => (cut ? valueOf(cut) : 0)), greatest = values.map(() => 0);
    // By rank: the greatest value from the first cut on, up to the one of that rank.
    const before = new Float64Array(cuts.length);
    for (const first of cuts) {
        const { index } = first.node, ends = graph.joints[index].map(({ other }) => cutAt[other.index]!);
        const lowest = ends.reduce((least, { rank }) => Math.min(least, rank), grounds[index] ? -1 : first.rank);
        let value = 0;
        for (let cut: Cut | null = first; cut && cut.rank > lowest; cut = cut.next) {
            value = Math.max(value, values[cut.node.index]);
            if (cut.next) before[cut.next.rank] = value;
        }
        greatest[index] = Math.max(greatest[index], value);
        for (const { node, rank } of ends) {
            if (rank < first.rank) greatest[node.index] = Math.max(greatest[node.index], before[rank]);
        }
    }
    return greatest;
}

/** Those of the structure that has the lowest. */
function lowestOf(edges: readonly Edge[]): Edge[] {
    const { outside } = edges.reduce((a, b) => (b.section.center.z < a.section.center.z ? b : a));
    return edges.filter(edge => edge.outside === outside);
}

function groundsAt({ grounds }: LoadGraph, edges: readonly Edge[]): Grounds {
    const indices = new Set(edges.map(({ node }) => node.index));
    return grounds.map((ground, index) => (indices.has(index) ? ground : null));
}

/**
 * By node: the share of its spare strength that a detour takes. A cut through the scar must carry what the smaller side
 * of that did, but no more than the border brings: the region's own weight has been weighed. Null if it has no way.
 */
function findShares(graph: LoadGraph, grounds: Grounds, scar: Scar): number[] | null {
    const sweep = new Sweep(graph, grounds), entering = graph.nodes.map(() => 0);
    if (sweep.adrift.some(node => scar.byNode.has(node))) return null;
    for (const { node, capacity } of graph.border) entering[node.index] += capacity * node.load;
    const brought = sweep.sumBeyond(({ node }) => entering[node.index]);
    const scarred = sweep.sumBeyond(({ node }) => scar.byNode.get(node) ?? 0);
    const spare = sweep.sumBeyond(cut => spareGainedAt(sweep, cut));
    return greatestThrough(sweep, ({ node: { index }, section }) => {
        const carried = Math.min(scarred[index], scar.total - scarred[index], brought[index]);
        if (carried <= scar.total * ROUNDING) return 0;
        return carried * section.leverageAt(scar.center) / Math.max(spare[index], 0);
    });
}

/** By how many newtons a cut has more to spare than those just beyond it. */
function spareGainedAt({ graph, grounds, cutAt }: Sweep, { node: { load, index }, rank }: Cut): number {
    let spare = (grounds[index]?.capacity(false) ?? 0) * (1 - load);
    for (const { other, section, isReversed } of graph.joints[index]) {
        const isBeyond = cutAt[other.index]!.rank > rank, capacity = section.capacity(isBeyond !== isReversed);
        spare += (isBeyond ? -capacity : capacity) * (1 - Math.max(load, other.load));
    }
    return spare;
}
