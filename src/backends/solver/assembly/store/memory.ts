// The allocator. Blocks come in classes of size, and a freed block waits for the next request of its class.

/** Up to this size, classes are 16 bytes apart, and their blocks are cut from slabs so that like lies with like. */
const SMALL = 512;
const BLOCKS_IN_SLAB = 64;
const CACHE_LINE: usize = 64;
const PAGE_BITS = 16;

/** By class, the first free block, which holds the address of the next. */
const freeBlocks = memory.data(4 * 128);
let top: usize = 0;

/** Traps if the memory cannot grow, which leaves the solver unusable. The block is not cleared. */
export function allocate(bytes: i32): usize {
    const head = headOf(bytes), size = roundUp(bytes);
    if (load<usize>(head) === 0) {
        const count = size <= SMALL ? BLOCKS_IN_SLAB : 1, slab = takeFromTop(size * count);
        for (let i = count - 1; i >= 0; i--) free(slab + <usize>(i * size), size);
    }
    const block = load<usize>(head);
    store<usize>(head, load<usize>(block));
    return block;
}

/** @param bytes - As it was allocated. */
export function free(block: usize, bytes: i32): void {
    if (block === 0) return;
    const head = headOf(bytes);
    store<usize>(block, load<usize>(head));
    store<usize>(head, block);
}

/** A record of zeros. */
export function create<T>(): T {
    const block = allocate(<i32>offsetof<T>());
    for (let at: usize = 0; at < offsetof<T>(); at += 16) v128.store(block + at, i32x4.splat(0));
    return changetype<T>(block);
}

export function destroy<T>(record: T): void {
    free(changetype<usize>(record), <i32>offsetof<T>());
}

/** The bytes that have ever been in use at once. */
export function bytesUsed(): usize {
    return top;
}

export function addressOf<T>(record: T): usize {
    return changetype<usize>(record);
}

/** Above `SMALL`, each doubling of size has four classes. */
function stepOf(bytes: i32): i32 {
    return bytes <= SMALL ? 16 : 1 << (29 - clz(bytes - 1));
}

function roundUp(bytes: i32): i32 {
    const step = stepOf(bytes);
    return (max(bytes, 1) + step - 1) & -step;
}

function headOf(bytes: i32): usize {
    const size = roundUp(bytes), step = stepOf(size);
    const index = size <= SMALL ? size >> 4 : (ctz(step) - 7) * 4 + size / step + 28;
    return freeBlocks + <usize>index * 4;
}

function takeFromTop(bytes: i32): usize {
    const start = (max(top, __heap_base) + CACHE_LINE - 1) & ~(CACHE_LINE - 1);
    top = start + <usize>bytes;
    const missing = <i32>(top >> PAGE_BITS) + 1 - memory.size();
    // Growing is slow, so it takes a quarter more than is there, if it can.
    if (missing > 0 && memory.grow(missing + memory.size() / 4) < 0 && memory.grow(missing) < 0) unreachable();
    return start;
}
