import { Bounds } from '../../core/bounds';
import type { Slot } from '../../core/handles';
import type { Visitor } from '../../core/octree';
import { Octrees } from '../../core/octree';
import { SlotQueue } from '../../core/slot-queue';
import type { Vector } from '../../core/vector';
import type { InstanceTable } from './table';
import { State } from './table';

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

const TREES = 3;
const EVERYWHERE = new Bounds().add(0, 0, 0, Infinity);

/**
 * Finds instances by place. A zone catches up with its moves only when it is searched, so what
 * flies unobserved costs nothing here.
 */
export class SpatialIndex {
    private readonly trees: Octrees;
    private readonly stale = [new SlotQueue(), new SlotQueue(), new SlotQueue()];

    constructor(private readonly table: InstanceTable) {
        this.trees = new Octrees(table, TREES);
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
        return this.upToDate(Zone.Resting).sizeOf(1) > 0;
    }

    searchBox(zones: Zone, box: Bounds, visit: (slot: Slot) => boolean): void {
        this.upToDate(zones).searchBox(zones, box, visit);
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

    searchPath(zones: Zone, start: Vector, path: Vector, radius: number, visit: Visitor): void {
        this.upToDate(zones).searchPath(zones, start, path, radius, visit);
    }

    private treeOf(slot: Slot): number {
        return this.table.isResting(slot) ? 1 : this.table.state[slot] === State.Pending ? 2 : 0;
    }

    private upToDate(zones: Zone): Octrees {
        for (let tree = 0; tree < TREES; tree++) {
            const stale = this.stale[tree];
            while (zones >> tree & 1 && stale.size > 0) {
                const slot = stale.shift();
                if (this.table.state[slot] !== State.Free && this.treeOf(slot) === tree) this.trees.put(slot, tree);
            }
        }
        return this.trees;
    }
}
