import { withRoom } from '../core/arrays';
import type { Slot } from '../core/handles';
import { NO_SLOT } from '../core/handles';

/** A batch, as a packed list with one row for each of its instances. */
export interface RowList {
    readonly count: number;
    /** The slot in each row. */
    readonly slots: Int32Array;
    /** Returns the slot's row. */
    add(slot: Slot): number;
    /** Has the row written again, from the instance table, at the next upload. */
    update(row: number): void;
    /** Moves the last row into the gap, and returns that row's slot. NO_SLOT if the last row is the one removed. */
    remove(row: number): Slot;
}

/** Which batch each instance is drawn by, and in which row. */
export class RowIndex {
    private readonly batchOf: (RowList | null)[] = [];
    private rowOf = new Int32Array(0);

    /** Has an instance drawn by `batch`, which takes it from any other batch that it is in. */
    place(slot: Slot, batch: RowList): void {
        while (this.batchOf.length <= slot) this.batchOf.push(null);
        if (this.batchOf[slot] === batch) {
            batch.update(this.rowOf[slot]);
            return;
        }
        this.remove(slot);
        this.rowOf = withRoom(this.rowOf, slot + 1);
        this.batchOf[slot] = batch;
        this.rowOf[slot] = batch.add(slot);
    }

    /** Has an instance's row written again, if it has a row. */
    update(slot: Slot): void {
        if (slot < this.batchOf.length) this.batchOf[slot]?.update(this.rowOf[slot]);
    }

    remove(slot: Slot): void {
        const batch = slot < this.batchOf.length ? this.batchOf[slot] : null;
        if (!batch) return;
        const moved = batch.remove(this.rowOf[slot]);
        if (moved !== NO_SLOT) this.rowOf[moved] = this.rowOf[slot];
        this.batchOf[slot] = null;
    }

    /** Forgets the instances of a batch that is being destroyed. */
    forgetBatch(batch: RowList): void {
        for (let row = 0; row < batch.count; row++) this.batchOf[batch.slots[row]] = null;
    }
}
