import type { AmmoModule } from './types';

/** In words, the fields of the state of dlmalloc, which is Emscripten's allocator. */
const enum Field { VictimSize = 2, TopSize = 3, LeastAddress = 4, Top = 6, TreeBins = 76, SegmentBase = 112 }
/** In words, the fields of a free chunk. Each bin is a binary tree, whose nodes are rings of chunks of one size. */
const enum Chunk { Size = 1, Next = 2, Left = 4, Right = 5 }

const TREE_BINS = 32;
const FLAG_BITS = 7;
/** The state is a static variable. Those lie at the bottom of the heap, or above a stack of 5 MB. */
const STATIC_WORDS = 1 << 21;
/** Bounds the time of a survey to some microseconds. The smallest holes are left out, and so count as in use. */
const MAX_HOLES = 1024;

/**
 * Reads what is free in Ammo's heap from the allocator's own records. Ammo cannot be asked, and a trial allocation
 * proves nothing: a small one lands in a hole, and a large one may abort.
 */
export class Allocator {
    /** Bytes, as of the last survey: all that are free, and the most that lie together. */
    free = 0;
    largest = 0;
    private readonly state: number;
    private holesLeft = 0;

    constructor(private readonly ammo: AmmoModule) {
        this.state = ammo.HEAP32.subarray(0, STATIC_WORDS).findIndex((_, word) => isState(ammo.HEAP32, word));
    }

    /** False if Ammo was built with another allocator. */
    get isReadable(): boolean {
        return this.state >= 0;
    }

    /** @param capacity - Bytes that the heap has, or can grow to. */
    survey(capacity: number): void {
        const { state } = this, heap = this.ammo.HEAP32;
        this.free = this.largest = capacity - heap[state + Field.Top];
        this.holesLeft = MAX_HOLES;
        // The chunk that is being split up for small requests is in no bin.
        this.addHole(heap[state + Field.VictimSize]);
        for (let bin = TREE_BINS - 1; bin >= 0; bin--) this.addTree(heap, heap[state + Field.TreeBins + bin] >> 2);
    }

    private addTree(heap: Int32Array, node: number): void {
        if (node === 0 || this.holesLeft <= 0) return;
        this.addTree(heap, heap[node + Chunk.Right] >> 2);
        let chunk = node;
        do {
            this.addHole(heap[chunk + Chunk.Size] & ~FLAG_BITS);
            chunk = heap[chunk + Chunk.Next] >> 2;
        } while (chunk !== node && this.holesLeft > 0);
        this.addTree(heap, heap[node + Chunk.Left] >> 2);
    }

    private addHole(bytes: number): void {
        this.free += bytes;
        this.largest = Math.max(this.largest, bytes);
        this.holesLeft--;
    }
}

/** The state has the heap's base twice, and the size of the top chunk, which that chunk's own header repeats. */
function isState(heap: Int32Array, word: number): boolean {
    const base = heap[word + Field.LeastAddress], top = heap[word + Field.Top];
    return base > word * 4 && top > base && heap[word + Field.SegmentBase] === base &&
        heap[(top >> 2) + Chunk.Size] === heap[word + Field.TopSize] + 1;
}
