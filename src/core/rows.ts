import { withRoom } from './arrays';

/** A growing table of numbers, to be sent to another thread. */
export class Rows {
    data = new Float64Array(0);
    count = 0;

    constructor(private readonly stride: number) {}

    /** Returns where the new row starts. This may replace `data`. */
    add(): number {
        this.data = withRoom(this.data, this.count + 1, this.stride);
        return this.count++ * this.stride;
    }

    /** A copy of the rows, which are then forgotten. */
    take(): Float64Array<ArrayBuffer> {
        const rows = this.data.slice(0, this.count * this.stride);
        this.count = 0;
        return rows;
    }
}
