// A walker's height and pitch, for four at a time. Its row has its middle, and a velocity along the slope, which is how
// it is drawn. `at` is the address of a block's words in the first column of the scratch memory.
import { Agent, Param, SIZE_SEQUENCE, Scratch } from '../layout';
import { ROW_BYTES, add, addScaled, all, gather, get, length, mul, put, sub } from './lanes';

/**
 * From the rows before the move, fills the columns with each agent's stance, which is the height of its middle on level
 * ground, its slope and the height of its feet. Shortens the level move in the columns to what that slope leaves of it.
 */
export function findFeet(row: i32, count: i32, at: i32): void {
    for (const end = at + (count << 2); at < end; at += 16, row += ROW_BYTES * 4) {
        // As `variationOf` in ../variation.ts.
        const bits = i32x4.mul(i32x4.trunc_sat_f32x4_s(get(at, Scratch.Slot)), i32x4.splat(i32(SIZE_SEQUENCE)));
        const variation = mul(f32x4.convert_i32x4_s(i32x4.shr_s(bits, 8)), f32x4.splat(1.0 / 8388608));
        const stance = mul(all(Param.Stance), addScaled(f32x4.splat(1), variation, all(Param.SizeVariation)));
        const slope = limitSlope(f32x4.div(gather(row, Agent.Velocity + 1), levelSpeedOf(row)));
        const secant = secantOf(slope), x = gather(row, 0), z = gather(row, 2);
        put(at, Scratch.Stance, stance);
        put(at, Scratch.Slope, slope);
        put(at, Scratch.Feet, sub(gather(row, 1), mul(stance, secant)));
        put(at, Scratch.X, add(x, f32x4.div(sub(get(at, Scratch.X), x), secant)));
        put(at, Scratch.Z, add(z, f32x4.div(sub(get(at, Scratch.Z), z), secant)));
    }
}

/** Brings each agent's feet toward its floor, and its slope toward that climb, so that it eases over steps. */
export function followFloors(row: i32, count: i32, at: i32): void {
    const most = all(Param.MaxClimb);
    for (const end = at + (count << 2); at < end; at += 16, row += ROW_BYTES * 4) {
        const speed = levelSpeedOf(row), oldFeet = get(at, Scratch.Feet), oldSlope = get(at, Scratch.Slope);
        const rise = f32x4.pmin(f32x4.pmax(sub(get(at, Scratch.Floor), oldFeet), f32x4.neg(most)), most);
        const wanted = limitSlope(f32x4.div(mul(rise, secantOf(oldSlope)), mul(speed, all(Param.StepTime))));
        const slope = addScaled(oldSlope, sub(wanted, oldSlope), all(Param.Smoothing)), secant = secantOf(slope);
        scatter(row, Agent.Position + 1, addScaled(add(oldFeet, rise), get(at, Scratch.Stance), secant));
        scatter(row, Agent.Velocity, f32x4.div(gather(row, Agent.Velocity), secant));
        scatter(row, Agent.Velocity + 1, f32x4.div(mul(speed, slope), secant));
        scatter(row, Agent.Velocity + 2, f32x4.div(gather(row, Agent.Velocity + 2), secant));
    }
}

function levelSpeedOf(row: i32): v128 {
    return length(gather(row, Agent.Velocity), f32x4.splat(0), gather(row, Agent.Velocity + 2));
}

function limitSlope(slope: v128): v128 {
    return f32x4.pmin(f32x4.pmax(slope, f32x4.neg(all(Param.MaxGradient))), all(Param.MaxGradient));
}

function secantOf(slope: v128): v128 {
    return f32x4.sqrt(addScaled(f32x4.splat(1), slope, slope));
}

/** Writes one field of four consecutive rows. */
function scatter(row: i32, field: i32, lanes: v128): void {
    const at = row + (field << 2);
    v128.store32_lane(at, lanes, 0);
    v128.store32_lane(at, lanes, 1, ROW_BYTES);
    v128.store32_lane(at, lanes, 2, ROW_BYTES * 2);
    v128.store32_lane(at, lanes, 3, ROW_BYTES * 3);
}
