// The allocator. A small block that is freed waits for the next request of its size. A large one, such as a list that
// has grown, is joined to its free neighbours and can become anything.

/** Up to this size, classes are 16 bytes apart, and their blocks are cut from slabs so that like lies with like. */
const SMALL = 512;
const LARGE = 8192;
const SLAB_BYTES = 32768;
export const CACHE_LINE = 64;
const PAGE_BITS = 16;
/** Records that are worth one loop of `prefetch`. */
export const PREFETCH_RUN = 64;

/** Free memory, in a list by address. */
@unmanaged
class Span {
    next: Span;
    bytes: i32;
}

/** By class, the first free block, which holds the address of the next. */
const freeBlocks = memory.data(4 * 64);
/** Its `next` is the first span. */
const spans = changetype<Span>(memory.data(8));
let top: usize = 0;

/** Traps if the memory cannot grow, which leaves the solver unusable. The block is not cleared. */
export function allocate(bytes: i32): usize {
    const size = roundUp(bytes);
    if (size > LARGE) return takeSpan(size);
    const head = headOf(size);
    if (load<usize>(head) === 0) cutSlab(size);
    const block = load<usize>(head);
    store<usize>(head, load<usize>(block));
    return block;
}

/** @param bytes - As it was allocated. */
export function free(block: usize, bytes: i32): void {
    const size = roundUp(bytes);
    if (block === 0) return;
    if (size > LARGE) giveSpan(block, size);
    else pushBlock(block, headOf(size));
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

/** The bytes that have ever been in use at once. Only a refused request takes them to the memory's size or past it. */
export function bytesUsed(): usize {
    return top;
}

/** WebAssembly has no such instruction, but the loads of one short loop wait for memory together, not in turn. */
export function prefetch<T>(record: T, offset: usize = 0): void {
    store<i32>(memory.data(4), load<i32>(addressOf(record) + offset));
}

export function addressOf<T>(record: T): usize {
    return changetype<usize>(record);
}

/** From `SMALL` to `LARGE`, each doubling of size has four classes. */
function stepOf(bytes: i32): i32 {
    return bytes <= SMALL ? 16 : bytes > LARGE ? CACHE_LINE : 1 << (29 - clz(bytes - 1));
}

function roundUp(bytes: i32): i32 {
    const step = stepOf(bytes);
    return (max(bytes, 1) + step - 1) & -step;
}

function headOf(size: i32): usize {
    const step = stepOf(size), index = size <= SMALL ? size >> 4 : (ctz(step) - 7) * 4 + size / step + 28;
    return freeBlocks + <usize>index * 4;
}

function pushBlock(block: usize, head: usize): void {
    store<usize>(block, load<usize>(head));
    store<usize>(head, block);
}

function cutSlab(size: i32): void {
    const slab = takeSpan(SLAB_BYTES), head = headOf(size);
    for (let i = SLAB_BYTES / size - 1; i >= 0; i--) pushBlock(slab + <usize>(i * size), head);
}

/** From the start of the first span that has room, so that slabs follow each other. */
function takeSpan(bytes: i32): usize {
    let before = spans;
    while (before.next && before.next.bytes < bytes) before = before.next;
    const span = before.next;
    if (!span) return takeFromTop(bytes);
    before.next = span.next;
    if (span.bytes > bytes) insertSpan(before, addressOf(span) + <usize>bytes, span.bytes - bytes);
    return addressOf(span);
}

function giveSpan(block: usize, bytes: i32): void {
    let before = spans;
    while (before.next && addressOf(before.next) < block) before = before.next;
    insertSpan(before, block, bytes);
    joinWithNext(before.next);
    joinWithNext(before);
}

function insertSpan(before: Span, address: usize, bytes: i32): void {
    const span = changetype<Span>(address);
    span.next = before.next;
    span.bytes = bytes;
    before.next = span;
}

function joinWithNext(span: Span): void {
    const next = span.next;
    if (addressOf(span) + <usize>span.bytes !== addressOf(next)) return;
    span.bytes += next.bytes;
    span.next = next.next;
}

function takeFromTop(bytes: i32): usize {
    const start = (max(top, __heap_base) + CACHE_LINE - 1) & -CACHE_LINE;
    top = start + <usize>bytes;
    const missing = <i32>(top >> PAGE_BITS) + 1 - memory.size();
    // Growing is slow, so it takes a quarter more than is there, if it can.
    if (missing > 0 && memory.grow(missing + memory.size() / 4) < 0 && memory.grow(missing) < 0) unreachable();
    return start;
}
