import { withRoom } from '../../core/arrays';
import type { Heap } from './heap';
import { Field, Param, Register, Solid } from './layout';
import type { Triple } from './triple';

/**
 * The obstacles that some agents may be near. They are sifted for a chunk and then for each block of it, so that an
 * agent pays only for those that are close. Agents are given as a part of the heap that lists their indices.
 */
export class Nearby {
    /** Lists of obstacles, one after the other: all of them, the chunk's and the block's. */
    lists = new Int32Array(0);
    /** The part of `lists` that is in force. */
    first = 0;
    end = 0;
    private allEnd = 0;
    private chunkEnd = 0;
    private blockEnd = 0;
    private readonly box = new Float32Array(6);

    constructor(private readonly heap: Heap) {}

    siftForChunk(first: number, end: number): void {
        const { floats, ints } = this.heap, count = this.allEnd = floats[Param.Obstacles] | 0;
        this.lists = withRoom(this.lists, count * 3);
        for (let i = 0; i < count; i++) this.lists[i] = ints[Register.Obstacles] + i * Solid.Size;
        this.chunkEnd = this.sift(0, count, first, end);
    }

    siftForBlock(first: number, end: number): void {
        this.blockEnd = this.sift(this.allEnd, this.chunkEnd, first, end);
    }

    /** To the block's obstacles. */
    narrow(): void {
        this.first = this.chunkEnd;
        this.end = this.blockEnd;
    }

    /** To all obstacles: after a jump, any may be near. */
    widen(): void {
        this.first = 0;
        this.end = this.allEnd;
    }

    /** Appends to a list those of its obstacles whose boxes meet that of some agents. Returns where they end. */
    private sift(list: number, listEnd: number, first: number, end: number): number {
        const { lists, box, heap: { floats: f } } = this;
        if (list < listEnd) this.enclose(first, end);
        let kept = listEnd;
        for (let i = list; i < listEnd; i++) {
            const min = lists[i], max = min + Solid.Max;
            if (f[min] <= box[3] && f[min + 1] <= box[4] && f[min + 2] <= box[5] &&
                f[max] >= box[0] && f[max + 1] >= box[1] && f[max + 2] >= box[2]) lists[kept++] = min;
        }
        return kept;
    }

    private enclose(first: number, end: number): void {
        const { box, heap: { floats, ints } } = this, rows = ints[Register.Rows];
        for (let axis = 0; axis < 3; axis++) {
            let min = Infinity, max = -Infinity;
            for (let i = first; i < end; i++) {
                const value = floats[rows + ints[i] * Field.Size + axis];
                if (value < min) min = value;
                if (value > max) max = value;
            }
            box[axis] = min;
            box[axis + 3] = max;
        }
    }
}

/** An obstacle's box includes the distance from which it is steered around. */
export function isNear(f: Float32Array, solid: number, { x, y, z }: Triple): boolean {
    const max = solid + Solid.Max;
    return x >= f[solid] && x <= f[max] && y >= f[solid + 1] && y <= f[max + 1] && z >= f[solid + 2] && z <= f[max + 2];
}
