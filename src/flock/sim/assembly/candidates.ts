// Finds the candidates of a group of agents (see sense.ts): the rows that may be their neighbours. The loops are flat
// and short, since a mispredicted branch costs as much as a candidate.
import { Agent, Param, Register, SLICES, Scratch } from '../layout';
import { ROW_BYTES, address, all, beyond, dot, integer, scalar } from './lanes';

/** A block is up to four consecutive rows. Strides through the blocks are fixed-point numbers, and this is one. */
const UNIT_STRIDE = 256;

/** For each mask of four lanes, the byte offsets of the rows of the lanes that are set. */
const OFFSETS_OF_LANES = i32(memory.data<i32>([
    0, 0, 0, 0, 0, 0, 0, 0, 48, 0, 0, 0, 0, 48, 0, 0,
    96, 0, 0, 0, 0, 96, 0, 0, 48, 96, 0, 0, 0, 48, 96, 0,
    144, 0, 0, 0, 0, 144, 0, 0, 48, 144, 0, 0, 0, 48, 144, 0,
    96, 144, 0, 0, 0, 96, 144, 0, 48, 96, 144, 0, 0, 48, 96, 144
], 16));

/** The entries of eight whole blocks from row 0. Were they constants, V8 would make them afresh for each run. */
const WHOLE_BLOCKS = i32(memory.data<i32>([0x0f, 0x4f, 0x8f, 0xcf, 0x10f, 0x14f, 0x18f, 0x1cf], 16));

/** How many agents each candidate of the last search stands for. Each thread has its own copy of a global. */
export let sampleWeight: f32 = 1;
let runsEnd = 0;

/** Lists at `Scratch.Lists` the rows that may be near a group, or an even sample of them. Returns the list's end. */
export function findCandidates(scratch: i32, row: i32, firstKey: i32, lastKey: i32, x: v128, y: v128, z: v128): i32 {
    const runs = scratch + Scratch.Runs * 4, box = scratch + Scratch.Box * 4;
    const list = scratch + Scratch.Lists * 4, blocks = list + address(Register.Capacity);
    const cap = i32(scalar(Param.MaxCandidates));
    saveRange(box, x);
    saveRange(box + 32, y);
    saveRange(box + 64, z);
    const isCrowded = listRuns(runs, firstKey, lastKey) > cap;
    const stride = isCrowded ? (countBlocks(runs) * UNIT_STRIDE - 1) / (cap >> 2) + 1 : UNIT_STRIDE;
    sampleWeight = f32(stride) / f32(UNIT_STRIDE);
    const blocksEnd = isCrowded
        ? sampleBlocks(runs, blocks, stride, startOfSample(row, stride))
        : listBlocks(runs, blocks);
    return listNearRows(blocks, blocksEnd, box, list);
}

/** Stores the least lane in every lane, and then the greatest. Kept in locals, V8 would recompute them in a loop. */
function saveRange(at: i32, lanes: v128): void {
    const swapped = f32x4.shuffle(lanes, lanes, 1, 0, 3, 2);
    const least = f32x4.pmin(lanes, swapped), most = f32x4.pmax(lanes, swapped);
    v128.store(at, f32x4.pmin(least, f32x4.shuffle(least, least, 2, 3, 0, 1)));
    v128.store(at, f32x4.pmax(most, f32x4.shuffle(most, most, 2, 3, 0, 1)), 16);
}

/** Lists the runs of rows around a group. A run is consecutive slices along X. Returns the count of rows. */
function listRuns(runs: i32, firstKey: i32, lastKey: i32): i32 {
    const cells = address(Register.Cells), mask = integer(Register.Mask), width = lastKey - firstKey + SLICES * 2 + 1;
    let rows = 0;
    for (let at = Register.RunOffsets * 4, end = at + (integer(Register.RunCount) << 2); at < end; at += 4) {
        const key = (firstKey + load<i32>(at)) & mask;
        let from = load<i32>(cells + (key << 2)), endKey = key + width;
        // A run that passes the end of the table is listed as two.
        if (endKey > mask + 1) {
            rows += addRun(runs, from, integer(Register.Count));
            runs += 8;
            from = 0;
            endKey &= mask;
        }
        rows += addRun(runs, from, load<i32>(cells + (endKey << 2)));
        runs += 8;
    }
    runsEnd = runs;
    return rows;
}

/** Returns its count of rows. @inline */
function addRun(run: i32, from: i32, to: i32): i32 {
    store<i32>(run, from);
    store<i32>(run, to - from, 4);
    return to - from;
}

function countBlocks(runs: i32): i32 {
    let blocks = 0;
    for (const end = runsEnd; runs < end; runs += 8) blocks += (load<i32>(runs, 4) + 3) >> 2;
    return blocks;
}

/**
 * Lists every block of the runs, and returns the list's end. An entry is the index of a block's first row, above four
 * bits for the lanes that are in use. It writes eight at a time, and keeps those needed.
 */
function listBlocks(runs: i32, blocks: i32): i32 {
    for (const end = runsEnd; runs < end; runs += 8) {
        const from = load<i32>(runs), count = load<i32>(runs, 4), whole = count & ~3;
        listWholeBlocks(blocks, from);
        for (let skipped = 32; skipped < whole; skipped += 32) listWholeBlocks(blocks + skipped, from + skipped);
        store<i32>(blocks + whole, ((from + whole) << 4) | ((1 << (count & 3)) - 1));
        blocks += (count + 3) & ~3;
    }
    return blocks;
}

/** @inline */
function listWholeBlocks(blocks: i32, from: i32): void {
    const first = i32x4.splat(from << 4);
    v128.store(blocks, i32x4.add(first, v128.load(WHOLE_BLOCKS)));
    v128.store(blocks, i32x4.add(first, v128.load(WHOLE_BLOCKS, 16)), 16);
}

/** As `listBlocks`, but lists one block in each `stride`, starting from `at`. */
function sampleBlocks(runs: i32, blocks: i32, stride: i32, at: i32): i32 {
    const strides = i32x4.mul(i32x4.splat(stride), i32x4(0, 1, 2, 3)), leap = i32x4.splat(stride * 4);
    for (const end = runsEnd; runs < end; runs += 8) {
        const from = v128.load32_splat(runs), count = v128.load32_splat(runs, 4);
        const span = ((load<i32>(runs, 4) + 3) >> 2) * UNIT_STRIDE, taken = i32(u32(span - at + stride - 1) / stride);
        let places = i32x4.add(i32x4.splat(at), strides), out = blocks;
        blocks += taken << 2;
        do {
            v128.store(out, blocksAt(places, from, count));
            v128.store(out, blocksAt(i32x4.add(places, leap), from, count), 16);
            places = i32x4.add(places, i32x4.add(leap, leap));
            out += 32;
        } while (out < blocks);
        at += taken * stride - span;
    }
    return blocks;
}

/** The entries of the blocks at four places in a run. @inline */
function blocksAt(places: v128, from: v128, count: v128): v128 {
    const skipped = i32x4.shl(i32x4.shr_u(places, 8), 2), rows = i32x4.min_s(i32x4.sub(count, skipped), i32x4.splat(4));
    return v128.or(i32x4.shl(i32x4.add(from, skipped), 4), i8x16.swizzle(i32x4(0x07030100, 15, 0, 0), rows));
}

/**
 * Where a sample starts. Every block is equally likely to be in it, so that no direction is favoured. The start moves
 * by the golden ratio on each step: successive samples fill each other's gaps, and smoothing averages them.
 */
function startOfSample(row: i32, stride: i32): i32 {
    const slot = i32(load<f32>(row, Agent.Slot * 4)) + i32(scalar(Param.Seed));
    const fraction = u32(slot * 0xc13fa9a9 + integer(Register.Step) * 0x9e3779b9);
    return i32((u64(fraction) * stride) >> 32);
}

/** Lists the address of each row of the blocks that is within the perception radius of a box. Returns their end. */
function listNearRows(block: i32, end: i32, box: i32, list: i32): i32 {
    const minX = v128.load(box), minY = v128.load(box, 32), minZ = v128.load(box, 64);
    const maxX = v128.load(box, 16), maxY = v128.load(box, 48), maxZ = v128.load(box, 80);
    const radius2 = all(Param.Radius2), rows = address(Register.Rows);
    const xs = address(Register.Columns), pitch = address(Register.Capacity);
    for (; block < end; block += 4) {
        const entry = load<i32>(block), index = entry >> 4, column = xs + (index << 2);
        const dx = beyond(v128.load(column), minX, maxX);
        const dy = beyond(v128.load(column + pitch), minY, maxY);
        const dz = beyond(v128.load(column + pitch * 2), minZ, maxZ);
        const lanes = entry & i32x4.bitmask(f32x4.lt(dot(dx, dy, dz, dx, dy, dz), radius2));
        v128.store(list, i32x4.add(v128.load(OFFSETS_OF_LANES + (lanes << 4)), i32x4.splat(rows + index * ROW_BYTES)));
        list += popcnt(lanes) << 2;
    }
    return list;
}
