import { withRoom } from './arrays';
import { SlotSet } from './slot-set';

/** A set of slots with a record of `stride` numbers for each member. It holds state that only a few slots need. */
export class SlotRecords extends SlotSet {
    data = new Float64Array(0);

    constructor(readonly stride: number) {
        super();
    }

    /** Where the slot's record starts in `data`; negative if it has none. */
    find(slot: number): number {
        return this.indexOf(slot) * this.stride;
    }

    /** Like `find`, but makes a record of zeros if there is none. This may replace `data`. */
    obtain(slot: number): number {
        return this.add(slot) * this.stride;
    }

    override add(slot: number): number {
        const size = this.size;
        const index = super.add(slot);
        if (index === size) {
            this.data = withRoom(this.data, this.size, this.stride);
            for (let i = size * this.stride; i < this.size * this.stride; i++) this.data[i] = 0;
        }
        return index;
    }

    override delete(slot: number): number {
        const index = super.delete(slot);
        if (index >= 0) {
            const { data, stride, size } = this;
            for (let i = 0; i < stride; i++) data[index * stride + i] = data[size * stride + i];
        }
        return index;
    }
}
