import { Bounds } from '../../core/bounds';
import type { Slot } from '../../core/handles';
import type { BoxVisitor, Visitor } from '../../core/octree';
import { Octrees } from '../../core/octree';
import { SlotQueue } from '../../core/slot-queue';
import type { Vector } from '../../core/vector';
import { State } from './states';
import type { InstanceTable } from './table';

/** Bits that choose which instances a search looks at. */
export const enum Zone {
    /** Dynamic and disabled. */
    Bodies = 1,
    /** Stored, frozen, and pending ones that lie on something. */
    Resting = 2,
    /** The other pending ones. */
    Waiting = 4,
    All = 7
}

/** The octree of each zone. */
const enum Tree { Bodies, Resting, Waiting, Count }

const EVERYWHERE = new Bounds().add(0, 0, 0, Infinity);

/**
 * Finds instances by place. A zone catches up with its moves only when it is searched, so what
 * flies unobserved costs nothing here.
 */
export class SpatialIndex {
    private readonly trees: Octrees;
    private readonly stale = [new SlotQueue(), new SlotQueue(), new SlotQueue()];

    constructor(private readonly table: InstanceTable) {
        this.trees = new Octrees(table, Tree.Count);
    }

    markMoved(slot: Slot): void {
        this.stale[this.treeOf(slot)].add(slot);
    }

    /** Call when the slot may have changed zone, or has gone. */
    refile(slot: Slot): void {
        this.trees.remove(slot);
        if (this.table.state[slot] !== State.Free) this.markMoved(slot);
    }

    get hasResting(): boolean {
        return this.upToDate(Zone.Resting).sizeOf(Tree.Resting) > 0;
    }

    /** Returns the slot for which the visitor returned false, and so ended the search; or NO_SLOT. */
    searchBox<Context>(zones: Zone, box: Bounds, visit: BoxVisitor<Context>, context?: Context): Slot {
        return this.upToDate(zones).searchBox(zones, box, visit, context);
    }

    /** The visitor must not change any instance's place or state. */
    forEach(zones: Zone, visit: (slot: Slot) => unknown): void {
        this.searchBox(zones, EVERYWHERE, (slot) => {
            visit(slot);
            return true;
        });
    }

    searchNear(zones: Zone, point: Vector, range: number, visit: Visitor): void {
        this.upToDate(zones).searchNear(zones, point, range, visit);
    }

    searchPath<Context>(
        zones: Zone, start: Vector, path: Vector, radius: number, visit: Visitor<Context>, context?: Context
    ): void {
        this.upToDate(zones).searchPath(zones, start, path, radius, visit, context);
    }

    private treeOf(slot: Slot): Tree {
        if (this.table.isResting(slot)) return Tree.Resting;
        return this.table.state[slot] === State.Pending ? Tree.Waiting : Tree.Bodies;
    }

    private upToDate(zones: Zone): Octrees {
        for (let tree = 0; tree < Tree.Count; tree++) {
            const stale = this.stale[tree];
            while (zones >> tree & 1 && stale.size > 0) {
                const slot = stale.shift();
                if (this.table.state[slot] !== State.Free && this.treeOf(slot) === tree) this.trees.put(slot, tree);
            }
        }
        return this.trees;
    }
}
