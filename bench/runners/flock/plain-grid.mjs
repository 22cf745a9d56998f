/** The floats of an agent's row, as the plugin has them: position and id, velocity, acceleration and beat. */
export const WORDS = 12;

/** Cells are 1 wide, and cut into this many slices along X, so that a search takes little beyond its reach. */
const SLICES = 4;

/** Agents' rows in the order of their cells. The cells cover the agents' box, with a border of empty ones. */
export class SortedGrid {
    /** The first and the end float of each run of rows that `listRuns` has found. */
    runs = new Int32Array(18);
    #starts = new Int32Array(0);
    #box = new Float64Array(6);
    #strideY = 0;
    #strideZ = 0;
    #keys;

    constructor(count) {
        this.rows = new Float32Array(count * WORDS);
        this.#keys = new Int32Array(count);
    }

    /** A counting sort of `from` into the rows. */
    sort(from) {
        const { rows } = this, keys = this.#keys, size = this.#fit(from), starts = this.#starts.fill(0);
        for (let i = 0; i < keys.length; i++) starts[keys[i] = this.#keyOf(from, i * WORDS)]++;
        for (let key = 1; key < size; key++) starts[key] += starts[key - 1];
        for (let i = keys.length - 1; i >= 0; i--) {
            const row = --starts[keys[i]] * WORDS;
            for (let k = 0; k < WORDS; k++) rows[row + k] = from[i * WORDS + k];
        }
    }

    /** Lists the nine runs that cover the 27 cells around a row. Returns where they end in `runs`. */
    listRuns(row) {
        const { runs } = this, starts = this.#starts, strideY = this.#strideY, strideZ = this.#strideZ;
        const center = this.#keyOf(this.rows, row);
        let at = 0;
        for (let z = center - strideZ; z <= center + strideZ; z += strideZ) {
            for (let key = z - strideY; key <= z + strideY; key += strideY) {
                runs[at++] = starts[key - SLICES] * WORDS;
                runs[at++] = starts[key + SLICES + 1] * WORDS;
            }
        }
        return at;
    }

    /** Returns the count of entries in the table. */
    #fit(rows) {
        const box = this.#box.fill(Infinity, 0, 3).fill(-Infinity, 3);
        for (let row = 0; row < rows.length; row += WORDS) {
            for (let axis = 0; axis < 3; axis++) {
                if (rows[row + axis] < box[axis]) box[axis] = rows[row + axis];
                if (rows[row + axis] > box[axis + 3]) box[axis + 3] = rows[row + axis];
            }
        }
        this.#strideY = (box[3] - box[0] + 3 | 0) * SLICES;
        this.#strideZ = (box[4] - box[1] + 3 | 0) * this.#strideY;
        const size = (box[5] - box[2] + 3 | 0) * this.#strideZ + 1;
        if (size > this.#starts.length) this.#starts = new Int32Array(size);
        return size;
    }

    #keyOf(rows, row) {
        const box = this.#box, slice = (rows[row] - box[0] + 1) * SLICES | 0;
        const y = rows[row + 1] - box[1] + 1 | 0, z = rows[row + 2] - box[2] + 1 | 0;
        return slice + y * this.#strideY + z * this.#strideZ;
    }
}
