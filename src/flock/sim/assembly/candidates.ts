// Finds the candidates of a group of agents (see sense.ts): the rows that may be their neighbours. The loops are flat
// and short, since a mispredicted branch costs as much as a candidate.
import { Agent, Param, Register, SLICES, Scratch } from '../layout';
import { address, all, beyond, dot, integer, scalar } from './lanes';

/** A stride of one block of rows. Strides are fixed-point numbers, in 256ths of a block. */
const UNIT_STRIDE = 256;

/** For each mask of four lanes, the byte offsets of the rows of the lanes that are set. */
const OFFSETS_OF_LANES = i32(memory.data<u8>([
    0, 0, 0, 0, 0, 0, 0, 0, 48, 0, 0, 0, 0, 48, 0, 0,
    96, 0, 0, 0, 0, 96, 0, 0, 48, 96, 0, 0, 0, 48, 96, 0,
    144, 0, 0, 0, 0, 144, 0, 0, 48, 144, 0, 0, 0, 48, 144, 0,
    96, 144, 0, 0, 0, 96, 144, 0, 48, 96, 144, 0, 0, 48, 96, 144
]));

/** How many agents each candidate of the last search stands for. Each thread has its own copy of a global. */
export let sampleWeight: f32 = 1;
let runsEnd = 0;
let blockCount = 0;

/** Lists at `Scratch.Lists` the rows that may be near a group, or an even sample of them. Returns the list's end. */
export function findCandidates(scratch: i32, row: i32, firstKey: i32, lastKey: i32, x: v128, y: v128, z: v128): i32 {
    const runs = scratch + Scratch.Runs * 4;
    const box = scratch + Scratch.Box * 4;
    const list = scratch + Scratch.Lists * 4;
    const blocks = list + address(Register.Capacity);
    const cap = i32(scalar(Param.MaxCandidates));
    saveRange(box, x);
    saveRange(box + 32, y);
    saveRange(box + 64, z);
    const isCrowded = listRuns(runs, firstKey, lastKey) > cap;
    const stride = isCrowded ? (blockCount * UNIT_STRIDE - 1) / (cap >> 2) + 1 : UNIT_STRIDE;
    const blocksEnd = isCrowded
        ? sampleBlocks(runs, blocks, stride, startOfSample(row, stride))
        : listBlocks(runs, blocks);
    sampleWeight = f32(stride) / f32(UNIT_STRIDE);
    if (blocksEnd === blocks) return list;
    cull(blocks, blocksEnd, box);
    return listRows(blocks, blocksEnd, list);
}

/** Stores the least lane in every lane, and then the greatest. Kept in locals, V8 would recompute them in `cull`. */
function saveRange(at: i32, lanes: v128): void {
    const swapped = f32x4.shuffle(lanes, lanes, 1, 0, 3, 2);
    const least = f32x4.pmin(lanes, swapped);
    const most = f32x4.pmax(lanes, swapped);
    v128.store(at, f32x4.pmin(least, f32x4.shuffle(least, least, 2, 3, 0, 1)));
    v128.store(at, f32x4.pmax(most, f32x4.shuffle(most, most, 2, 3, 0, 1)), 16);
}

/** Lists the nine runs of rows around a group. A run is consecutive slices along X. Returns the count of rows. */
function listRuns(runs: i32, firstKey: i32, lastKey: i32): i32 {
    const cells = address(Register.Cells);
    const mask = integer(Register.Mask);
    const strideY = integer(Register.StrideY);
    const strideZ = integer(Register.StrideZ);
    let rows = 0, blocks = 0;
    for (let z = -strideZ; z <= strideZ; z += strideZ) {
        for (let y = -strideY; y <= strideY; y += strideY) {
            let key = (firstKey - SLICES + y + z) & mask;
            let endKey = key + lastKey - firstKey + SLICES * 2 + 1;
            // A run that passes the end of the table is listed as two.
            do {
                const from = load<i32>(cells + (key << 2));
                const to = load<i32>(cells + (min(endKey, mask + 1) << 2));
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

/** Lists every block of the runs, and returns the list's end. It writes eight at a time, and keeps those needed. */
function listBlocks(runs: i32, blocks: i32): i32 {
    for (const end = runsEnd; runs < end; runs += 8) {
        const from = load<i32>(runs);
        const count = load<i32>(runs, 4);
        const whole = count & ~3;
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

/** As `listBlocks`, but lists one block in each `stride`, starting from `at`. */
function sampleBlocks(runs: i32, blocks: i32, stride: i32, at: i32): i32 {
    for (const end = runsEnd; runs < end; runs += 8) {
        const from = load<i32>(runs);
        const count = load<i32>(runs, 4);
        const span = ((count + 3) >> 2) * UNIT_STRIDE;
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
    const slot = i32(load<f32>(row, Agent.Slot * 4)) + i32(scalar(Param.Seed));
    const fraction = u32(slot * 0xc13fa9a9 + integer(Register.Step) * 0x9e3779b9);
    return i32((u64(fraction) * stride) >> 32);
}

/** Clears, in each block, the lanes whose rows are beyond the perception radius of the group's box. */
function cull(block: i32, end: i32, box: i32): void {
    const minX = v128.load(box), minY = v128.load(box, 32), minZ = v128.load(box, 64);
    const maxX = v128.load(box, 16), maxY = v128.load(box, 48), maxZ = v128.load(box, 80);
    const radius2 = all(Param.Radius2);
    const xs = address(Register.Columns);
    const ys = xs + address(Register.Capacity);
    const zs = ys + address(Register.Capacity);
    do {
        const entry = load<i32>(block);
        const column = (entry >> 4) << 2;
        const dx = beyond(v128.load(xs + column), minX, maxX);
        const dy = beyond(v128.load(ys + column), minY, maxY);
        const dz = beyond(v128.load(zs + column), minZ, maxZ);
        store<i32>(block, entry & ~i32x4.bitmask(f32x4.le(radius2, dot(dx, dy, dz, dx, dy, dz))));
        block += 4;
    } while (block < end);
}

/** Lists the address of each row that is left in the blocks, and returns the list's end. */
function listRows(block: i32, end: i32, list: i32): i32 {
    const rows = address(Register.Rows);
    do {
        const entry = load<i32>(block);
        const lanes = entry & 15;
        const offsets = v128.load32_zero(OFFSETS_OF_LANES + (lanes << 2));
        const wide = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(offsets));
        v128.store(list, i32x4.add(wide, i32x4.splat(rows + (entry >> 4) * Agent.Words * 4)));
        list += popcnt(lanes) << 2;
        block += 4;
    } while (block < end);
    return list;
}
