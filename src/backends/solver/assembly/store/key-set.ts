import { scale } from '../math/vector';
import { allocate, free } from './memory';

const COORDINATE_MASK = (1 << 19) - 1;

export const KEY_SET_BYTES = 16;

/** The key of a cube of a grid, for one of 64 sizes. It is never 0. Grids repeat after half a million cubes. */
export function keyOfCell(x: i32, y: i32, z: i32, size: i32): u64 {
    const place = <u64>(x & COORDINATE_MASK) << 38 | <u64>(y & COORDINATE_MASK) << 19 | <u64>(z & COORDINATE_MASK);
    return <u64>((size & 63) + 1) << 57 | place;
}

/** The coordinates of the cube that holds a point. The limit keeps loops over cubes from wrapping round. */
export function cellOf(point: v128, side: f32): v128 {
    return i32x4.min_s(i32x4.trunc_sat_f32x4_s(f32x4.floor(scale(point, 1 / side))), i32x4.splat(1 << 30));
}

/** A hash set of keys other than 0. Zeroed memory is an empty one. */
@unmanaged
export class KeySet {
    private keys: usize;
    private capacity: i32;
    private count: i32;

    has(key: u64): bool {
        return this.count > 0 && load<u64>(this.placeOf(key)) !== 0;
    }

    /** Returns whether the key is new. */
    add(key: u64): bool {
        if (this.count * 2 >= this.capacity) this.resize(max(this.capacity * 4, 256));
        const place = this.placeOf(key);
        if (load<u64>(place) !== 0) return false;
        store<u64>(place, key);
        this.count++;
        return true;
    }

    /** Also shrinks a set that was mostly empty, so that clearing costs no more than filling did. */
    clear(): void {
        const isSparse = this.count * 32 < this.capacity && this.capacity > 256;
        if (this.count > 0) memory.fill(this.keys, 0, <usize>this.capacity * 8);
        if (isSparse) this.resize(256);
        this.count = 0;
    }

    /** Where the key is, or where it would go. */
    private placeOf(key: u64): usize {
        let index = <i32>((key ^ key >> 29) * 0x1e3779b97f4a7c15 >> 40), place: usize, found: u64;
        do {
            place = this.keys + <usize>(index++ & (this.capacity - 1)) * 8;
            found = load<u64>(place);
        } while (found !== key && found !== 0);
        return place;
    }

    private resize(capacity: i32): void {
        const oldKeys = this.keys, oldCapacity = this.capacity;
        this.capacity = capacity;
        this.keys = allocate(capacity * 8);
        memory.fill(this.keys, 0, <usize>capacity * 8);
        for (let i = 0; i < oldCapacity; i++) {
            const key = load<u64>(oldKeys + <usize>i * 8);
            if (key !== 0) store<u64>(this.placeOf(key), key);
        }
        free(oldKeys, oldCapacity * 8);
    }
}
