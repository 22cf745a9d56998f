import type { Slot } from '../../core/handles';
import { loadQuaternion } from '../../core/quaternion';
import { SlotRecords } from '../../core/slot-records';
import { load } from '../../core/vector';
import type { Solid } from '../../geometry/solid';
import type { InstanceTable } from './table';

const enum SnapshotField { Position = 0, Rotation = 3, Time = 7, Stride = 8 }

/** Earlier poses of some instances, to tell how far each has moved since. */
export class PoseSnapshots {
    private readonly records = new SlotRecords(SnapshotField.Stride);

    constructor(private readonly table: InstanceTable) {}

    has(slot: Slot): boolean {
        return this.records.has(slot);
    }

    /** Remembers the slot's present pose. */
    take(slot: Slot, time = 0): void {
        const at = this.records.obtain(slot);
        const { data } = this.records, { position, rotation } = this.table;
        for (let k = 0; k < 3; k++) data[at + SnapshotField.Position + k] = position[slot * 3 + k];
        for (let k = 0; k < 4; k++) data[at + SnapshotField.Rotation + k] = rotation[slot * 4 + k];
        data[at + SnapshotField.Time] = time;
    }

    /** Returns whether the slot had a snapshot. */
    delete(slot: Slot): boolean {
        return this.records.delete(slot) >= 0;
    }

    /** The time that `take` was given. */
    timeOf(slot: Slot): number {
        return this.records.data[this.records.find(slot) + SnapshotField.Time];
    }

    /** Metres that the instance's centre has moved. */
    distanceMoved(slot: Slot): number {
        const at = this.records.find(slot) + SnapshotField.Position;
        const { data } = this.records, { position } = this.table;
        const x = position[slot * 3] - data[at];
        const y = position[slot * 3 + 1] - data[at + 1];
        const z = position[slot * 3 + 2] - data[at + 2];
        return Math.sqrt(x * x + y * y + z * z);
    }

    /** Radians that the instance has turned. Accurate for small angles. */
    angleTurned(slot: Slot): number {
        const at = this.records.find(slot) + SnapshotField.Rotation;
        const { data } = this.records, { rotation } = this.table;
        let cosHalf = 0;
        for (let k = 0; k < 4; k++) cosHalf += data[at + k] * rotation[slot * 4 + k];
        return 2 * Math.sqrt(Math.max(1 - cosHalf * cosHalf, 0));
    }

    /** The instance's shape at the pose of its snapshot. */
    loadSolid(slot: Slot, out: Solid): Solid {
        const at = this.records.find(slot), { data } = this.records;
        this.table.loadSolid(slot, out);
        load(out.position, data, at + SnapshotField.Position);
        loadQuaternion(out.rotation, data, at + SnapshotField.Rotation);
        return out;
    }
}
