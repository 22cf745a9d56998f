import { withRoom } from '../../../core/arrays';
import { BodyMode } from '../../../instances/data/states';
import type { Manifolds } from '../manifolds';
import { BodyMember } from '../native-body';
import { ORIGIN } from '../transform';
import { CollisionFlag } from '../types';
import type { PolicyContext } from './context';

/**
 * Has Bullet solve the contacts of an island that ploughs in an order that follows from that island alone. Bullet
 * groups all the world's manifolds by island with a quicksort, which leaves each group in an order that depends on all
 * the rest. So debris that a falling prop never feels would still change where it lands, and budgets decide how much
 * debris there is. Given manifolds that are grouped already, the quicksort only shuffles each group in a known way.
 */
export class ContactOrder {
    /** By manifold: its island, and the manifolds once they are grouped. */
    private islands = new Int32Array(0);
    private grouped = new Int32Array(0);
    /** By island: where its group starts, and whether that is yet to be ordered. */
    private starts = new Int32Array(0);
    private isUnordered = new Uint8Array(0);

    constructor(private readonly context: PolicyContext) {}

    beforeSolve(): void {
        if (!this.markIslands()) return;
        const { manifolds } = this.context.bodies;
        manifolds.open();
        this.groupByIsland();
        const { grouped, starts, isUnordered } = this;
        for (let island = 1; island < Math.min(isUnordered.length, starts.length - 1); island++) {
            const start = starts[island], end = starts[island + 1];
            if (isUnordered[island] && end - start > 1) unshuffle(grouped.subarray(start, end).sort(this.compare));
        }
        isUnordered.fill(0);
        for (let i = 0; i < manifolds.count; i++) manifolds.put(i, grouped[i]);
    }

    /** Returns whether any body that ploughs is awake. */
    private markIslands(): boolean {
        const { colliders: { mobile }, bodies: { memory: { ammo, layout } } } = this.context;
        let isAnyAwake = false;
        for (let i = 0; i < mobile.length; i++) {
            const collider = mobile[i];
            if (!collider.ploughs || collider.mode !== BodyMode.Dynamic || collider.isAsleep) continue;
            const island = ammo.HEAP32[collider.word + layout.activation + BodyMember.Island] + 1;
            this.isUnordered = withRoom(this.isUnordered, island + 1);
            this.isUnordered[island] = 1;
            isAnyAwake = true;
        }
        return isAnyAwake;
    }

    /** A counting sort. */
    private groupByIsland(): void {
        const { manifolds, manifolds: { count }, memory: { layout: { activation } } } = this.context.bodies;
        const islands = this.islands = withRoom(this.islands, count);
        const grouped = this.grouped = withRoom(this.grouped, count);
        let last = 0;
        for (let i = 0; i < count; i++) {
            islands[i] = islandOf(manifolds, manifolds.at(i), activation);
            last = Math.max(last, islands[i]);
        }
        const starts = this.starts = withRoom(this.starts, last + 2).fill(0);
        for (let i = 0; i < count; i++) starts[islands[i]]++;
        for (let island = 1; island < starts.length; island++) starts[island] += starts[island - 1];
        for (let i = count - 1; i >= 0; i--) grouped[--starts[islands[i]]] = manifolds.at(i);
    }

    private readonly compare = (a: number, b: number): number => this.rankOf(a) - this.rankOf(b);

    /** From the places of the two bodies. The first point tells apart the manifolds of a compound's parts. */
    private rankOf(manifold: number): number {
        const { manifolds, manifolds: { floats }, memory } = this.context.bodies;
        if (manifolds.pointCount(manifold) === 0) return 0;
        const origin = memory.layout.transform + ORIGIN;
        return rankAt(floats, manifolds.bodyOf(manifold, 0) + origin) * Math.SQRT2 +
            rankAt(floats, manifolds.bodyOf(manifold, 1) + origin) +
            rankAt(floats, manifolds.pointAt(manifold, 0) + manifolds.offsets!.local) / 1e4;
    }
}

/** From 1, or 0 for a manifold that Bullet does not solve. */
function islandOf(manifolds: Manifolds, manifold: number, activation: number): number {
    const { words } = manifolds;
    const a = manifolds.bodyOf(manifold, 0) + activation, b = manifolds.bodyOf(manifold, 1) + activation;
    if ((words[a + BodyMember.Flags] | words[b + BodyMember.Flags]) & CollisionFlag.NoResponse) return 0;
    return Math.max(words[a + BodyMember.Island], words[b + BodyMember.Island]) + 1;
}

/** Ranks points by their height, and with factors that leave no ties on a lattice. */
function rankAt(heap: Float32Array, at: number): number {
    return heap[at + 1] + heap[at] / Math.PI ** 3 + heap[at + 2] / Math.E ** 5;
}

/** Undoes, beforehand, what the quicksort does to a group: it reverses the group, and then does so to each half. */
function unshuffle(group: Int32Array, start = 0, end = group.length): void {
    const half = (end - start) >> 1;
    if (half === 0) return;
    unshuffle(group, start, start + half);
    unshuffle(group, end - half, end);
    for (let i = start, k = end - 1; i < k; i++, k--) [group[i], group[k]] = [group[k], group[i]];
}
