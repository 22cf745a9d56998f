// Arithmetic on four agents at once, one in each SIMD lane, and access to the memory that ../layout.ts describes.
// Addresses in this folder are in bytes; the layout's are in words.
import { add, mul, sub } from '../../../core/assembly/arithmetic';
import { Agent, Param, Register, SLICES } from '../layout';

export { add, mul, sub };

export const ROW_BYTES = Agent.Words * 4;

export function integer(register: i32): i32 {
    return load<i32>(register << 2);
}

export function setInteger(register: i32, value: i32): void {
    store<i32>(register << 2, value);
}

/** The address that a register holds, in bytes. */
export function address(register: i32): i32 {
    return integer(register) << 2;
}

export function scalar(param: i32): f32 {
    return load<f32>(param << 2);
}

/** The address of an agent's row after its move, from that of its row before. @inline */
export function nextRowOf(row: i32): i32 {
    return row + address(Register.NextRows) - address(Register.Rows);
}

/** Whether the flock follows the ground. @inline */
export function isWalking(): bool {
    return scalar(Param.Walks) > 0;
}

/** A parameter in every lane. */
export function all(param: i32): v128 {
    return v128.load32_splat(param << 2);
}

export function addScaled(a: v128, b: v128, factor: v128): v128 {
    return f32x4.add(a, f32x4.mul(b, factor));
}

export function dot(ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): v128 {
    return add(add(mul(ax, bx), mul(ay, by)), mul(az, bz));
}

/** The dot product with the vector that starts at a parameter. */
export function dotWith(param: i32, x: v128, y: v128, z: v128): v128 {
    return dot(all(param), all(param + 1), all(param + 2), x, y, z);
}

/** One world-space component of a vector given in three axes. `param` is that component of the first. @inline */
export function outOfAxes(param: i32, x: v128, y: v128, z: v128): v128 {
    return dot(all(param), all(param + 3), all(param + 6), x, y, z);
}

/** Never quite 0, so that it is safe to divide by. */
export function length(x: v128, y: v128, z: v128): v128 {
    return f32x4.sqrt(add(dot(x, y, z, x, y, z), f32x4.splat(1e-30)));
}

/** How far a value is outside a range. */
export function beyond(value: v128, min: v128, max: v128): v128 {
    return sub(value, f32x4.pmin(f32x4.pmax(value, min), max));
}

export function beyondHalf(value: v128, half: v128): v128 {
    return beyond(value, f32x4.neg(half), half);
}

/** The greatest of four integers. */
export function greatest(lanes: v128): i32 {
    const pairs = i32x4.max_s(lanes, i32x4.shuffle(lanes, lanes, 1, 0, 3, 2));
    return i32x4.extract_lane(i32x4.max_s(pairs, i32x4.shuffle(pairs, pairs, 2, 3, 0, 1)), 0);
}

/** One field of four consecutive rows. */
export function gather(row: i32, field: i32): v128 {
    const at = row + (field << 2);
    let lanes = v128.load32_zero(at);
    lanes = v128.load32_lane(at, lanes, 1, ROW_BYTES);
    lanes = v128.load32_lane(at, lanes, 2, ROW_BYTES * 2);
    return v128.load32_lane(at, lanes, 3, ROW_BYTES * 3);
}

/** Four agents' words of a column of the scratch memory. `at` is their address in the first column. @inline */
export function get(at: i32, column: i32): v128 {
    return v128.load(at + (column << 2));
}

/** @inline */
export function put(at: i32, column: i32, lanes: v128): void {
    v128.store(at + (column << 2), lanes);
}

/** Puts the least and then the greatest corner of the box around some rows' positions at `box`. */
export function enclose(row: i32, count: i32, box: i32): void {
    let least = v128.load(row), most = least;
    for (const end = row + count * ROW_BYTES; row < end; row += ROW_BYTES) {
        least = f32x4.pmin(least, v128.load(row));
        most = f32x4.pmax(most, v128.load(row));
    }
    v128.store(box, least);
    v128.store(box, most, 16);
}

function cellOf(coordinate: v128, inverse: v128): v128 {
    return i32x4.trunc_sat_f32x4_s(f32x4.floor(mul(coordinate, inverse)));
}

/** As `keyOf` in ../grid.ts. */
export function keysOf(x: v128, y: v128, z: v128, inverse: v128): v128 {
    const across = i32x4.add(
        i32x4.mul(cellOf(y, inverse), all(Register.StrideY)),
        i32x4.mul(cellOf(z, inverse), all(Register.StrideZ))
    );
    const slice = cellOf(x, mul(inverse, f32x4.splat(f32(SLICES))));
    return v128.and(i32x4.add(slice, across), all(Register.Mask));
}
