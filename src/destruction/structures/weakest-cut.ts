// Any cut that fails shows a way for a structure to fall, so no stresses need solving: it is enough to try the cuts
// that are likely to be weakest. Nodes are put in order of how hard they are to reach from the anchors, and a front is
// swept back through that order. Thin necks are slow to cross, so the front passes through them all at once.
import { IndexedHeap } from '../../core/indexed-heap';
import { distance, vector } from '../../core/vector';
import type { Joint, LoadNode } from './frame';
import { reachedFrom } from './frame';
import type { LoadGraph } from './load-graph';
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

export function findLoads(graph: LoadGraph): Loads {
    const { nodes, joints } = graph, order = orderByResistance(graph), loads = nodes.map(() => 0);
    const overhangs: (Overhang | null)[] = nodes.map(() => null);
    let weakest = -1, peak = 0;
    for (let rank = order.length - 1; rank >= 0; rank--) {
        const { index } = order[rank], overhang = overhangs[index] = pass(graph, order[rank], overhangs);
        loads[index] = overhang.section.loadUnder(overhang);
        if (loads[index] > peak) [weakest, peak] = [rank, loads[index]];
    }
    const beyondPeak = (): LoadNode[] => {
        const passed = new Set(order.slice(weakest));
        const onward = ({ index }: LoadNode): Joint[] => joints[index].filter(({ other }) => passed.has(other));
        return [...reachedFrom([order[weakest]], onward)];
    };
    return { adrift: nodes.filter(({ index }) => !overhangs[index]), loads, peak, beyondPeak };
}

/** Dijkstra's order from the anchors, in which a joint resists by its length over its carrying area. */
function orderByResistance({ nodes, joints, grounds }: LoadGraph): LoadNode[] {
    const queue = new IndexedHeap(), order: LoadNode[] = [], isDone = new Uint8Array(nodes.length);
    for (const { place, index } of nodes) {
        if (!grounds[index]) continue;
        const { x, y, z, area } = grounds[index];
        queue.set(index, distance(place, vector(x / area, y / area, z / area)) / grounds[index].carryingArea(false));
    }
    while (queue.size > 0) {
        const resistance = queue.peekKey(), node = nodes[queue.pop()];
        order.push(node);
        isDone[node.index] = 1;
        for (const { other, section, isReversed } of joints[node.index]) {
            if (isDone[other.index]) continue;
            const total = resistance + distance(node.place, other.place) / section.carryingArea(!isReversed);
            if (total < queue.keyOf(other.index)) queue.set(other.index, total);
        }
    }
    return order;
}

/** Moves the front past a node, and returns the overhang that the node makes with those that it joins. */
function pass({ joints, grounds }: LoadGraph, node: LoadNode, overhangs: readonly (Overhang | null)[]): Overhang {
    const { weight, weightX, weightY, index } = node;
    const own: Overhang = { weight, weightX, weightY, section: new Section(), merged: null };
    if (grounds[index]) own.section.add(grounds[index], 1);
    for (const { other, section, isReversed } of joints[index]) {
        const passed = overhangs[other.index];
        if (passed) {
            merge(own, passed);
            own.section.add(section, -1, !isReversed);
        } else {
            own.section.add(section, 1, isReversed);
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
