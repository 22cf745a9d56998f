// The search of a group. Its loops are flat and short, since a mispredicted branch costs as much as a candidate.
import { Field, Param, Register, SLICES, Scratch } from '../layout';
import { address, all, beyond, dot, integer, scalar } from './lanes';

/** Strides are in 256ths of a block. */
const WHOLE = 256;

/** For each set of lanes, as bits, the offsets of their rows. */
const OFFSETS_OF_LANES = i32(memory.data<u8>([
    0, 0, 0, 0, 0, 0, 0, 0, 48, 0, 0, 0, 0, 48, 0, 0,
    96, 0, 0, 0, 0, 96, 0, 0, 48, 96, 0, 0, 0, 48, 96, 0,
    144, 0, 0, 0, 0, 144, 0, 0, 48, 144, 0, 0, 0, 48, 144, 0,
    96, 144, 0, 0, 0, 96, 144, 0, 48, 96, 144, 0, 0, 48, 96, 144
]));

/** How many agents each candidate of the last search stands for. Each thread has its own copy of a global. */
export let share: f32 = 1;
let runsEnd = 0;
let blockCount = 0;

/** Lists at `Scratch.Lists` the rows that may be near a group, or an even sample of them. Returns the list's end. */
export function findCandidates(scratch: i32, row: i32, firstKey: i32, lastKey: i32, x: v128, y: v128, z: v128): i32 {
    const runs = scratch + Scratch.Runs * 4, box = scratch + Scratch.Box * 4, list = scratch + Scratch.Lists * 4;
    const blocks = list + address(Register.Capacity), cap = i32(scalar(Param.MaxCandidates));
    saveRange(box, x);
    saveRange(box + 32, y);
    saveRange(box + 64, z);
    const isCrowded = listRuns(runs, firstKey, lastKey) > cap;
    const stride = isCrowded ? (blockCount * WHOLE - 1) / (cap >> 2) + 1 : WHOLE;
    const blocksEnd = isCrowded
        ? sampleBlocks(runs, blocks, stride, startOfSample(row, stride))
        : listBlocks(runs, blocks);
    share = f32(stride) / f32(WHOLE);
    if (blocksEnd === blocks) return list;
    sift(blocks, blocksEnd, box);
    return listRows(blocks, blocksEnd, list);
}

/** The least lane in every lane, and then the greatest. Through memory, or V8 computes them again inside `sift`. */
function saveRange(at: i32, lanes: v128): void {
    const swapped = f32x4.shuffle(lanes, lanes, 1, 0, 3, 2);
    const least = f32x4.pmin(lanes, swapped), most = f32x4.pmax(lanes, swapped);
    v128.store(at, f32x4.pmin(least, f32x4.shuffle(least, least, 2, 3, 0, 1)));
    v128.store(at, f32x4.pmax(most, f32x4.shuffle(most, most, 2, 3, 0, 1)), 16);
}

/** Slices along X are consecutive, so those around a group are nine runs of rows. Returns the count of rows. */
function listRuns(runs: i32, firstKey: i32, lastKey: i32): i32 {
    const cells = address(Register.Cells), mask = integer(Register.Mask);
    const strideY = integer(Register.StrideY), strideZ = integer(Register.StrideZ);
    let rows = 0, blocks = 0;
    for (let z = -strideZ; z <= strideZ; z += strideZ) {
        for (let y = -strideY; y <= strideY; y += strideY) {
            let key = (firstKey - SLICES + y + z) & mask, endKey = key + lastKey - firstKey + SLICES * 2 + 1;
            // Twice if the run passes the end of the table.
            do {
                const from = load<i32>(cells + (key << 2)), to = load<i32>(cells + (min(endKey, mask + 1) << 2));
                store<i32>(runs, from);
                store<i32>(runs, to - from, 4);
                runs += 8;
                rows += to - from;
                blocks += (to - from + 3) >> 2;
                key = 0;
                endKey -= mask + 1;
            } while (endKey > 0);
        }
    }
    runsEnd = runs;
    blockCount = blocks;
    return rows;
}

/** A block is up to four consecutive rows: the first one's index, above four bits for the lanes that are in use. */
function blockOf(index: i32, count: i32): i32 {
    return (index << 4) | ((1 << min(count, 4)) - 1);
}

/** Writes eight blocks at a time, and keeps those that the run needs. */
function listBlocks(runs: i32, blocks: i32): i32 {
    for (const end = runsEnd; runs < end; runs += 8) {
        const from = load<i32>(runs), count = load<i32>(runs, 4), whole = count & ~3;
        let skipped = 0;
        do {
            const first = i32x4.splat((from + skipped) << 4);
            v128.store(blocks + skipped, i32x4.add(first, i32x4(0x0f, 0x4f, 0x8f, 0xcf)));
            v128.store(blocks + skipped, i32x4.add(first, i32x4(0x10f, 0x14f, 0x18f, 0x1cf)), 16);
            skipped += 32;
        } while (skipped < whole);
        store<i32>(blocks + whole, blockOf(from + whole, count & 3));
        blocks += (count + 3) & ~3;
    }
    return blocks;
}

function sampleBlocks(runs: i32, blocks: i32, stride: i32, at: i32): i32 {
    for (const end = runsEnd; runs < end; runs += 8) {
        const from = load<i32>(runs), count = load<i32>(runs, 4), span = ((count + 3) >> 2) * WHOLE;
        for (; at < span; at += stride, blocks += 4) {
            const skipped = (at >> 8) << 2;
            store<i32>(blocks, blockOf(from + skipped, count - skipped));
        }
        at -= span;
    }
    return blocks;
}

/** As `PlainKernel.startOfSample`. */
function startOfSample(row: i32, stride: i32): i32 {
    const slot = i32(load<f32>(row, Field.Slot * 4)) + i32(scalar(Param.Seed));
    const fraction = u32(slot * 0xc13fa9a9 + integer(Register.Step) * 0x9e3779b9);
    return i32((u64(fraction) * stride) >> 32);
}

/** Clears the lanes that are beyond the perception radius of the group's box. */
function sift(block: i32, end: i32, box: i32): void {
    const minX = v128.load(box), minY = v128.load(box, 32), minZ = v128.load(box, 64);
    const maxX = v128.load(box, 16), maxY = v128.load(box, 48), maxZ = v128.load(box, 80), radius2 = all(Param.Radius2);
    const xs = address(Register.Columns), ys = xs + address(Register.Capacity), zs = ys + address(Register.Capacity);
    do {
        const entry = load<i32>(block), column = (entry >> 4) << 2;
        const dx = beyond(v128.load(xs + column), minX, maxX), dy = beyond(v128.load(ys + column), minY, maxY);
        const dz = beyond(v128.load(zs + column), minZ, maxZ);
        store<i32>(block, entry & ~i32x4.bitmask(f32x4.le(radius2, dot(dx, dy, dz, dx, dy, dz))));
        block += 4;
    } while (block < end);
}

function listRows(block: i32, end: i32, list: i32): i32 {
    const rows = address(Register.Rows);
    do {
        const entry = load<i32>(block), lanes = entry & 15, offsets = v128.load32_zero(OFFSETS_OF_LANES + (lanes << 2));
        const wide = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(offsets));
        v128.store(list, i32x4.add(wide, i32x4.splat(rows + (entry >> 4) * Field.Size * 4)));
        list += popcnt(lanes) << 2;
        block += 4;
    } while (block < end);
    return list;
}
