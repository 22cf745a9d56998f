import { Agent, Param, Register } from '../layout';
import { ROW_BYTES, address, all, gather, integer, keysOf } from './lanes';

/** Puts the box around `NextRows` in `Param.Box`. */
export function measure(): void {
    const first = address(Register.NextRows);
    const end = first + integer(Register.Count) * ROW_BYTES;
    let least = v128.load(first);
    let most = least;
    for (let row = first; row < end; row += ROW_BYTES) {
        least = f32x4.pmin(least, v128.load(row));
        most = f32x4.pmax(most, v128.load(row));
    }
    v128.store(Param.Box * 4, least);
    v128.store(Param.Box * 4, most, 16);
}

/** A stable counting sort of `NextRows` into `Rows`, by cell. */
export function sort(): void {
    const count = integer(Register.Count);
    const cellCount = integer(Register.Mask) + 1;
    const from = address(Register.NextRows);
    const keys = address(Register.Keys);
    const cells = address(Register.Cells);
    const inverse = all(Param.InverseRadius);
    for (let i = 0; i < count; i += 4) {
        const row = from + i * ROW_BYTES;
        v128.store(keys + (i << 2), keysOf(gather(row, 0), gather(row, 1), gather(row, 2), inverse));
    }

    memory.fill(cells, 0, (cellCount + 1) << 2);
    for (let i = 0; i < count; i++) {
        const cell = cells + (load<i32>(keys + (i << 2)) << 2);
        store<i32>(cell, load<i32>(cell) + 1);
    }
    for (let key = 0, end = 0; key <= cellCount; key++) {
        end += load<i32>(cells + (key << 2));
        store<i32>(cells + (key << 2), end);
    }
    distribute(count, from, keys, cells);
}

/** Fills each cell from its end, which leaves `cells` holding the starts. */
function distribute(count: i32, from: i32, keys: i32, cells: i32): void {
    const to = address(Register.Rows);
    const columns = address(Register.Columns);
    const pitch = address(Register.Capacity);
    for (let i = count - 1; i >= 0; i--) {
        const cell = cells + (load<i32>(keys + (i << 2)) << 2);
        const index = load<i32>(cell) - 1;
        store<i32>(cell, index);
        const source = from + i * ROW_BYTES;
        const row = to + index * ROW_BYTES;
        const column = columns + (index << 2);
        const position = v128.load(source);
        v128.store(row, position);
        v128.store(row, v128.load(source, Agent.Velocity * 4), Agent.Velocity * 4);
        v128.store(row, v128.load(source, Agent.Acceleration * 4), Agent.Acceleration * 4);
        v128.store32_lane(column, position, 0);
        v128.store32_lane(column + pitch, position, 1);
        v128.store32_lane(column + pitch * 2, position, 2);
    }
}
