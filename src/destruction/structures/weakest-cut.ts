// Any cut that fails shows a way for a structure to fall, so no stresses need solving: it is enough to try the cuts
// that are likely to be weakest. Nodes are put in order of how hard they are to reach from the anchors, and a front is
// swept back through that order. Thin necks are slow to cross, so the front passes through them all at once.
import { IndexedHeap } from '../../core/indexed-heap';
import { distance } from '../../core/vector';
import type { LoadNode } from './frame';
import type { Grounds, LoadGraph } from './load-graph';
import type { Weight } from './section';
import { Section } from './section';

/** What runs just before a node: a section, and the weight of the connected nodes beyond it. */
export interface Cut extends Weight {
    readonly node: LoadNode;
    /** Its node's place in the order from the anchors. */
    readonly rank: number;
    readonly section: Section;
    /** The share of its strength that the weight takes. */
    load: number;
    /** The next cut toward the anchors that holds all that this one does, and a short cut to the last so far. */
    next: Cut | null;
    last: Cut | null;
}

export class Sweep {
    /** From the farthest to those at the anchors. */
    readonly cuts: Cut[] = [];
    /** By node. Null if it has no way to an anchor. */
    readonly cutAt: (Cut | null)[];
    readonly adrift: LoadNode[];
    /** The greatest load, and its cut. */
    peak = 0;
    private weakest: Cut | null = null;

    constructor(readonly graph: LoadGraph, readonly grounds: Grounds = graph.grounds) {
        const order = orderByResistance(graph, grounds);
        this.cutAt = graph.nodes.map(() => null);
        for (let rank = order.length - 1; rank >= 0; rank--) this.pass(order[rank], rank);
        this.adrift = graph.nodes.filter(({ index }) => !this.cutAt[index]);
    }

    /** The nodes that are adrift, and those beyond the weakest cut if that fails. */
    falling(): LoadNode[] {
        const beyond = new Set(this.peak > 1 ? [this.weakest] : []);
        for (const cut of [...this.cuts].reverse()) {
            if (cut.next && beyond.has(cut.next)) beyond.add(cut);
        }
        return [...this.adrift, ...[...beyond].map(cut => cut!.node)];
    }

    /** By node: the sum of some value over its cut and all the cuts beyond that. */
    sumBeyond(valueOf: (cut: Cut) => number): Float64Array {
        const sums = new Float64Array(this.cutAt.length);
        for (const cut of this.cuts) {
            sums[cut.node.index] += valueOf(cut);
            if (cut.next) sums[cut.next.node.index] += sums[cut.node.index];
        }
        return sums;
    }

    /** Moves the front past a node. */
    private pass(node: LoadNode, rank: number): void {
        const { weight, weightX, weightY, index } = node, ground = this.grounds[index];
        const cut = { node, rank, weight, weightX, weightY, section: new Section(), load: 0, next: null, last: null };
        if (ground) cut.section.add(ground, 1);
        for (const { other, section, isReversed } of this.graph.joints[index]) {
            const passed = this.cutAt[other.index];
            if (passed) merge(cut, passed);
            cut.section.add(section, passed ? -1 : 1, passed ? !isReversed : isReversed);
        }
        cut.load = cut.section.loadUnder(cut);
        if (cut.load > this.peak) [this.weakest, this.peak] = [cut, cut.load];
        this.cuts.push(this.cutAt[index] = cut);
    }
}

/** Dijkstra's order from the anchors, in which a joint resists by its length over its carrying area. */
function orderByResistance({ nodes, joints }: LoadGraph, grounds: Grounds): LoadNode[] {
    const queue = new IndexedHeap(), order: LoadNode[] = [], isDone = new Uint8Array(nodes.length);
    for (const { place, index } of nodes) {
        const ground = grounds[index];
        if (ground) queue.set(index, distance(place, ground.center) / ground.carryingArea(false));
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

function merge(into: Cut, part: Cut): void {
    let whole = part;
    while (whole.last) whole = whole.last = whole.last.last ?? whole.last;
    if (whole === into) return;
    whole.next = whole.last = part.last = into;
    into.weight += whole.weight;
    into.weightX += whole.weightX;
    into.weightY += whole.weightY;
    into.section.add(whole.section, 1);
}
