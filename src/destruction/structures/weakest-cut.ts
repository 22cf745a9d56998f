// Any cut that fails shows a way for a structure to fall, so no stresses need solving: it is enough to try the cuts
// that are likely to be weakest. Nodes are put in order of how hard they are to reach from the anchors, and a front is
// swept back through that order. Thin necks are slow to cross, so the front passes through them all at once.
import { IndexedHeap } from '../../core/indexed-heap';
import { distance, vector } from '../../core/vector';
import type { LoadGraph, LoadNode } from './load-graph';
import { reachedFrom } from './load-graph';
import type { Weight } from './section';
import { Section } from './section';

export interface Loads {
    /** The nodes that have no way to an anchor. */
    readonly adrift: LoadNode[];
    /** By node: the load on the cut that runs just before it. */
    readonly loads: number[];
    /** The greatest of them, and all that lies beyond its cut. */
    readonly peak: number;
    beyondPeak(): LoadNode[];
}

/** Connected nodes that the front has passed, and the section that holds them. */
interface Overhang extends Weight {
    readonly section: Section;
    /** The overhang that it has become a part of. */
    merged: Overhang | null;
}

export function findLoads({ nodes }: LoadGraph): Loads {
    const order = orderByResistance(nodes), ranks = nodes.map(() => -1), loads = nodes.map(() => 0);
    const overhangs: Overhang[] = [];
    let weakest = order[0];
    for (let rank = order.length - 1; rank >= 0; rank--) {
        const node = order[rank], overhang = overhangs[node.index] = pass(node, overhangs);
        ranks[node.index] = rank;
        loads[node.index] = overhang.section.loadUnder(overhang);
        if (loads[node.index] > loads[weakest.index]) weakest = node;
    }
    return {
        adrift: nodes.filter(({ index }) => ranks[index] < 0),
        loads,
        peak: weakest ? loads[weakest.index] : 0,
        beyondPeak: () => [...reachedFrom([weakest], ({ index }) => ranks[index] > ranks[weakest.index])]
    };
}

/** Dijkstra's order from the anchors, in which a joint resists by its length over its area. */
function orderByResistance(nodes: readonly LoadNode[]): LoadNode[] {
    const queue = new IndexedHeap(), done = new Set<LoadNode>();
    for (const { joints, place, index } of nodes) {
        const anchors = joints.get(null);
        if (!anchors) continue;
        const { x, y, z, area } = anchors;
        queue.set(index, distance(place, vector(x / area, y / area, z / area)) / area);
    }
    while (queue.size > 0) {
        const resistance = queue.peekKey(), node = nodes[queue.pop()];
        done.add(node);
        for (const [other, { area }] of node.joints) {
            if (!other || done.has(other)) continue;
            const total = resistance + distance(node.place, other.place) / area;
            if (total < queue.keyOf(other.index)) queue.set(other.index, total);
        }
    }
    return [...done];
}

/** Moves the front past a node, and returns the overhang that the node makes with those that it joins. */
function pass(node: LoadNode, overhangs: readonly Overhang[]): Overhang {
    const { weight, weightX, weightY } = node;
    const own: Overhang = { weight, weightX, weightY, section: new Section(), merged: null };
    for (const [other, joint] of node.joints) {
        const passed = other && overhangs[other.index];
        if (passed) {
            merge(own, passed);
            own.section.add(other.joints.get(node)!, -1);
        } else {
            own.section.add(joint, 1);
        }
    }
    return own;
}

function merge(into: Overhang, part: Overhang): void {
    let whole = part;
    while (whole.merged) whole = whole.merged = whole.merged.merged ?? whole.merged;
    if (whole === into) return;
    whole.merged = part.merged = into;
    into.weight += whole.weight;
    into.weightX += whole.weightX;
    into.weightY += whole.weightY;
    into.section.add(whole.section, 1);
}
