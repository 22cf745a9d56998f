// Copies a chunk's rows to the columns of the scratch memory and back. The rules work on four agents of a column.
import { Agent, Param, Scratch } from '../layout';
import { ROW_BYTES, all, get, keysOf, length, mul, put } from './lanes';

const COLUMN_BYTES = (Scratch.Y - Scratch.X) * 4;

/** Also finds each agent's key and heading. */
export function unpack(row: i32, count: i32, at: i32): void {
    // One more four than are needed, since a group of agents may start at the chunk's last.
    for (const end = at + (count << 2) + 16; at < end; at += 16, row += ROW_BYTES * 4) {
        for (let field = 0; field < Agent.Words; field += 4) {
            transpose(row + field * 4, ROW_BYTES, at + field * COLUMN_BYTES, COLUMN_BYTES);
        }
        const inverse = all(Param.InverseRadius);
        put(at, Scratch.Key, keysOf(get(at, Scratch.X), get(at, Scratch.Y), get(at, Scratch.Z), inverse));
        const x = get(at, Scratch.VelocityX), y = get(at, Scratch.VelocityY), z = get(at, Scratch.VelocityZ);
        const perSpeed = f32x4.div(f32x4.splat(1), length(x, y, z));
        put(at, Scratch.HeadingX, mul(x, perSpeed));
        put(at, Scratch.HeadingY, mul(y, perSpeed));
        put(at, Scratch.HeadingZ, mul(z, perSpeed));
    }
}

/** Every row is given a free move. The column keeps each agent's former `Agent.MotionScale`. */
export function pack(row: i32, count: i32, at: i32): void {
    for (const end = at + (count << 2); at < end; at += 16, row += ROW_BYTES * 4) {
        for (let field = 0; field < Agent.Words; field += 4) {
            transpose(at + field * COLUMN_BYTES, COLUMN_BYTES, row + field * 4, ROW_BYTES);
        }
        for (let i = 0; i < 4; i++) store<f32>(row + i * ROW_BYTES, 1, Agent.MotionScale * 4);
    }
}

/** Transposes four lines of four words. The pitches are the bytes from one line to the next. @inline */
function transpose(from: i32, fromPitch: i32, to: i32, toPitch: i32): void {
    const a = v128.load(from), b = v128.load(from + fromPitch);
    const c = v128.load(from + fromPitch * 2), d = v128.load(from + fromPitch * 3);
    const lowAB = f32x4.shuffle(a, b, 0, 4, 1, 5), highAB = f32x4.shuffle(a, b, 2, 6, 3, 7);
    const lowCD = f32x4.shuffle(c, d, 0, 4, 1, 5), highCD = f32x4.shuffle(c, d, 2, 6, 3, 7);
    v128.store(to, f32x4.shuffle(lowAB, lowCD, 0, 1, 4, 5));
    v128.store(to + toPitch, f32x4.shuffle(lowAB, lowCD, 2, 3, 6, 7));
    v128.store(to + toPitch * 2, f32x4.shuffle(highAB, highCD, 0, 1, 4, 5));
    v128.store(to + toPitch * 3, f32x4.shuffle(highAB, highCD, 2, 3, 6, 7));
}
