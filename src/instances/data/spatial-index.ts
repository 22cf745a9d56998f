import { Bounds } from '../../core/bounds';
import type { Slot } from '../../core/handles';
import type { BoxVisitor, Visitor } from '../../core/octree';
import { Octrees } from '../../core/octree';
import { SlotQueue } from '../../core/slot-queue';
import type { SlotSet } from '../../core/slot-set';
import type { Vector } from '../../core/vector';
import { Flag, State } from './states';
import type { InstanceTable } from './table';

/** Bits that choose which instances a search looks at. Each bit is an octree. */
export const enum Zone {
    /** Dynamic and disabled in the engine's world, and kinematic in any. */
    Bodies = 1,
    /** Stored and frozen. */
    Stored = 2,
    /** Grounded. */
    Lying = 4,
    /** The rest: moving in a solver, or pending. */
    Moving = 8,
    Resting = Stored | Lying,
    All = 15
}

const TREE_COUNT = 4;
const EVERYWHERE = new Bounds().add(0, 0, 0, Infinity);

/** Finds instances by place. A zone catches up with its moves only when it is searched, so unobserved ones are free. */
export class SpatialIndex {
    private readonly trees: Octrees;
    private readonly stale = Array.from({ length: TREE_COUNT }, () => new SlotQueue());
    private readonly staleSets: SlotSet[] = [];

    constructor(private readonly table: InstanceTable) {
        this.trees = new Octrees(table, TREE_COUNT);
    }

    markMoved(slot: Slot): void {
        this.stale[this.treeOf(slot)].add(slot);
    }

    /** For a set whose members are all in `Zone.Moving`. It is read when that zone is next searched. */
    markAllMoved(slots: SlotSet): void {
        if (!this.staleSets.includes(slots)) this.staleSets.push(slots);
    }

    /** Call when the slot may have changed zone, or has gone. */
    refile(slot: Slot): void {
        this.trees.remove(slot);
        if (this.table.state[slot] !== State.Free) this.markMoved(slot);
    }

    /** It may also be true while a zone has not caught up with the last instance to leave it. */
    hasAny(zones: Zone): boolean {
        for (let tree = 0; tree < TREE_COUNT; tree++) {
            if (zones >> tree & 1 && this.trees.sizeOf(tree) + this.stale[tree].size > 0) return true;
        }
        return false;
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

    searchPath(zones: Zone, start: Vector, path: Vector, radius: number, visit: Visitor): void {
        this.upToDate(zones).searchPath(zones, start, path, radius, visit);
    }

    /** The number of the zone's bit. */
    private treeOf(slot: Slot): number {
        return 31 - Math.clz32(this.zoneOf(slot));
    }

    private zoneOf(slot: Slot): Zone {
        const { table } = this, state = table.state[slot];
        if (state >= State.Frozen) return Zone.Stored;
        if (table.has(slot, Flag.Grounded)) return Zone.Lying;
        if (state === State.Pending) return Zone.Moving;
        return state === State.Disabled || table.pool[slot].group.traits.holdsGameBodies ? Zone.Bodies : Zone.Moving;
    }

    private upToDate(zones: Zone): Octrees {
        while (zones & Zone.Moving && this.staleSets.length > 0) {
            const { slots, size } = this.staleSets.pop()!;
            for (let i = 0; i < size; i++) this.trees.put(slots[i], this.treeOf(slots[i]));
        }
        for (let tree = 0; tree < TREE_COUNT; tree++) {
            const stale = this.stale[tree];
            while (zones >> tree & 1 && stale.size > 0) {
                const slot = stale.shift();
                if (this.table.state[slot] !== State.Free && this.treeOf(slot) === tree) this.trees.put(slot, tree);
            }
        }
        return this.trees;
    }
}
