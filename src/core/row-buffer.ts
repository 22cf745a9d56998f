import { withRoom } from './arrays';

/** A growing table with `stride` numbers in each row, to be sent to another thread. */
export class RowBuffer {
    data = new Float64Array(0);
    count = 0;

    constructor(private readonly stride: number) {}

    /** Adds a row and returns its offset in `data`. This may replace `data`. */
    add(): number {
        this.data = withRoom(this.data, this.count + 1, this.stride);
        return this.count++ * this.stride;
    }

    /** Returns a copy of the rows, and empties the table. */
    take(): Float64Array<ArrayBuffer> {
        const rows = this.data.slice(0, this.count * this.stride);
        this.count = 0;
        return rows;
    }
}
