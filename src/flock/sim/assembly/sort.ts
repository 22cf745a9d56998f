// A stable counting sort of `NextRows` into `Rows`, by key. The keys are found by chunk, and the rows are then moved by
// band, which is a range of keys. So threads share both parts, and the result is the same however many they are.
import { Agent, CHUNK, Param, Register, Summary } from '../layout';
import { ROW_BYTES, address, all, gather, greatest, integer, keysOf } from './lanes';

export function summaryOf(chunk: i32): i32 {
    return address(Register.Summaries) + chunk * Summary.Words * 4;
}

/** Puts the box around all the chunks' boxes in `Param.Box`. */
export function mergeBoxes(): void {
    let least = f32x4.splat(Infinity), most = f32x4.splat(-Infinity);
    for (let chunk = 0; chunk * CHUNK < integer(Register.Count); chunk++) {
        least = f32x4.pmin(least, v128.load(summaryOf(chunk), Summary.Box * 4));
        most = f32x4.pmax(most, v128.load(summaryOf(chunk), Summary.Box * 4 + 16));
    }
    v128.store(Param.Box * 4, least);
    v128.store(Param.Box * 4, most, 16);
}

export function findKeys(first: i32, end: i32, summary: i32): void {
    const rows = address(Register.NextRows), keys = address(Register.Keys), inverse = all(Param.InverseRadius);
    let least = all(Register.Mask), most = i32x4.splat(0);
    // Lanes beyond the last agent can only widen the range.
    for (let i = first; i < end; i += 4) {
        const row = rows + i * ROW_BYTES, four = keysOf(gather(row, 0), gather(row, 1), gather(row, 2), inverse);
        v128.store(keys + (i << 2), four);
        least = i32x4.min_s(least, four);
        most = i32x4.max_s(most, four);
    }
    store<i32>(summary, -greatest(i32x4.neg(least)), Summary.LeastKey * 4);
    store<i32>(summary, greatest(most), Summary.GreatestKey * 4);
}

/** @param bands - A power of two. */
export function sortBand(band: i32, bands: i32): void {
    const count = integer(Register.Count), size = (integer(Register.Mask) + 1) / bands, low = band * size;
    const cells = address(Register.Cells) + (low << 2), chunks = (count + CHUNK - 1) / CHUNK;
    memory.fill(cells, 0, size << 2);
    let below = 0;
    for (let chunk = 0; chunk < chunks; chunk++) {
        const first = chunk * CHUNK, end = min(first + CHUNK, count);
        if (mayHaveKeys(chunk, low, size)) below += countKeys(first, end, low, size);
        else if (load<i32>(summaryOf(chunk), Summary.GreatestKey * 4) < low) below += end - first;
    }
    accumulate(cells, cells + (size << 2), below);
    if (band === bands - 1) store<i32>(cells + (size << 2), count);
    for (let chunk = chunks - 1; chunk >= 0; chunk--) {
        if (mayHaveKeys(chunk, low, size)) distribute(chunk * CHUNK, min((chunk + 1) * CHUNK, count), low, size);
    }
}

/** Agents move little in a step, so most chunks have no key in a band. */
function mayHaveKeys(chunk: i32, low: i32, size: i32): bool {
    const summary = summaryOf(chunk);
    return load<i32>(summary, Summary.GreatestKey * 4) >= low && load<i32>(summary, Summary.LeastKey * 4) < low + size;
}

/** Counts the rows of each cell in a band. Returns the count of those below the band. */
function countKeys(first: i32, end: i32, low: i32, size: i32): i32 {
    const keys = address(Register.Keys), cells = address(Register.Cells);
    let below = 0;
    for (let i = first; i < end; i++) {
        const key = load<i32>(keys + (i << 2)), cell = cells + (key << 2);
        if (u32(key - low) < u32(size)) store<i32>(cell, load<i32>(cell) + 1);
        else below += i32(key < low);
    }
    return below;
}

/** Turns the cells' counts into the indices at which they end. */
function accumulate(at: i32, end: i32, start: i32): void {
    const zero = i32x4.splat(0);
    for (let total = i32x4.splat(start); at < end; at += 16) {
        let sums = v128.load(at);
        sums = i32x4.add(sums, i64x2.shl(sums, 32));
        sums = i32x4.add(sums, i32x4.shuffle(zero, sums, 0, 0, 5, 5));
        v128.store(at, i32x4.add(sums, total));
        total = i32x4.add(total, i32x4.shuffle(sums, sums, 3, 3, 3, 3));
    }
}

/** Fills each cell from its end, which leaves `Cells` holding the starts. */
function distribute(first: i32, end: i32, low: i32, size: i32): void {
    const from = address(Register.NextRows), to = address(Register.Rows);
    const keys = address(Register.Keys), cells = address(Register.Cells);
    const columns = address(Register.Columns), pitch = address(Register.Capacity);
    for (let i = end - 1; i >= first; i--) {
        const key = load<i32>(keys + (i << 2)), cell = cells + (key << 2);
        if (u32(key - low) >= u32(size)) continue;
        const index = load<i32>(cell) - 1;
        store<i32>(cell, index);
        const source = from + i * ROW_BYTES, row = to + index * ROW_BYTES, column = columns + (index << 2);
        const position = v128.load(source);
        v128.store(row, position);
        v128.store(row, v128.load(source, Agent.Velocity * 4), Agent.Velocity * 4);
        v128.store(row, v128.load(source, Agent.Acceleration * 4), Agent.Acceleration * 4);
        v128.store32_lane(column, position, 0);
        v128.store32_lane(column + pitch, position, 1);
        v128.store32_lane(column + pitch * 2, position, 2);
    }
}
