// Adds every other urge to what `sense` found, and moves four agents at a time. ../plain-steering.ts has the
// same rules for one agent, and explains them.
import { FRIGHT, Field, LEAST_WANDER, Lure, Param, Register, Scratch } from '../layout';
import {
    ROW_BYTES, add, addScaled, address, all, beyondHalf, dot, dotWith, gather, length, mul, scalar, scatter, sub
} from './lanes';

// The force so far, and the agents' own random directions.
let forceX = f32x4(0, 0, 0, 0), forceY = f32x4(0, 0, 0, 0), forceZ = f32x4(0, 0, 0, 0);
let whimX = f32x4(0, 0, 0, 0), whimY = f32x4(0, 0, 0, 0), whimZ = f32x4(0, 0, 0, 0);

export function steer(first: i32, end: i32, words: i32): void {
    for (let index = first; index < end; index += 4) {
        const row = address(Register.Rows) + index * ROW_BYTES, sensed = (words + index - first) << 2;
        const x = gather(row, 0), y = gather(row, 1), z = gather(row, 2), slot = gather(row, Field.Slot);
        const vx = gather(row, Field.Velocity), vy = gather(row, Field.Velocity + 1);
        const vz = gather(row, Field.Velocity + 2);
        forceX = v128.load(sensed, Scratch.ForceX * 4);
        forceY = v128.load(sensed, Scratch.ForceY * 4);
        forceZ = v128.load(sensed, Scratch.ForceZ * 4);

        wander(slot, v128.load(sensed, Scratch.Crowd * 4));
        if (scalar(Param.Targets) > 0) seek(x, y, z);
        const ahead = all(Param.LookAhead);
        keepInBounds(addScaled(x, vx, ahead), addScaled(y, vy, ahead), addScaled(z, vz, ahead));
        const fear = flee(x, y, z);
        cruise(vx, vy, vz, fear);
        const power = mul(all(Param.MaxAcceleration), addScaled(f32x4.splat(1), fear, f32x4.splat(f32(FRIGHT))));
        move(row, address(Register.NextRows) + index * ROW_BYTES, mul(limiter(), power), x, y, z, slot, vx, vy, vz);
    }
}

function push(x: v128, y: v128, z: v128, weight: v128): void {
    forceX = addScaled(forceX, x, weight);
    forceY = addScaled(forceY, y, weight);
    forceZ = addScaled(forceZ, z, weight);
}

function pushAlong(axis: i32, weight: v128): void {
    push(all(axis), all(axis + 1), all(axis + 2), weight);
}

/** The factor that keeps the force's length within 1. */
function limiter(): v128 {
    const one = f32x4.splat(1);
    return f32x4.div(one, f32x4.pmax(one, length(forceX, forceY, forceZ)));
}

function wander(slot: v128, crowd: v128): void {
    const name = i32x4.mul(i32x4.trunc_sat_f32x4_s(add(slot, all(Param.Seed))), i32x4.splat(0x9e3779b1));
    const phase = mul(f32x4.convert_i32x4_s(i32x4.shr_u(name, 24)), f32x4.splat(1.0 / 256));
    let bits = i32x4.add(name, i32x4.trunc_sat_f32x4_s(add(all(Param.WanderTime), phase)));
    bits = i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 16)), i32x4.splat(0x7feb352d));
    bits = i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 15)), i32x4.splat(0x846ca68b));
    whimX = topBits(bits);
    whimY = topBits(i32x4.shl(bits, 10));
    whimZ = topBits(i32x4.shl(bits, 20));
    const least = v128.and(f32x4.splat(f32(LEAST_WANDER)), f32x4.gt(crowd, f32x4.splat(1.5)));
    push(whimX, whimY, whimZ, f32x4.pmax(all(Param.Wander), least));
}

function topBits(bits: v128): v128 {
    return mul(add(f32x4.convert_i32x4_s(i32x4.shr_s(bits, 22)), f32x4.splat(0.5)), f32x4.splat(1.0 / 512));
}

function seek(x: v128, y: v128, z: v128): void {
    let nearest = f32x4.splat(Infinity), toX = x, toY = y, toZ = z;
    const first = address(Register.Lures), end = first + i32(scalar(Param.Targets)) * Lure.Size * 4;
    for (let lure = first; lure < end; lure += Lure.Size * 4) {
        const dx = sub(v128.load32_splat(lure), x), dy = sub(v128.load32_splat(lure, 4), y);
        const dz = sub(v128.load32_splat(lure, 8), z);
        const distance2 = dot(dx, dy, dz, dx, dy, dz), nearer = f32x4.lt(distance2, nearest);
        nearest = f32x4.pmin(nearest, distance2);
        toX = v128.bitselect(dx, toX, nearer);
        toY = v128.bitselect(dy, toY, nearer);
        toZ = v128.bitselect(dz, toZ, nearer);
    }
    push(toX, toY, toZ, f32x4.div(v128.load32_splat(first, Lure.Weight * 4), length(toX, toY, toZ)));
}

function keepInBounds(aheadX: v128, aheadY: v128, aheadZ: v128): void {
    const dx = sub(aheadX, all(Param.Center)), dy = sub(aheadY, all(Param.Center + 1));
    const dz = sub(aheadZ, all(Param.Center + 2));
    const x = dotWith(Param.Axes, dx, dy, dz), y = dotWith(Param.Up, dx, dy, dz);
    const z = dotWith(Param.Axes + 6, dx, dy, dz);
    const partX = mul(x, all(Param.InverseExtent)), partY = mul(y, all(Param.InverseExtent + 1));
    const partZ = mul(z, all(Param.InverseExtent + 2));
    if (scalar(Param.Swirl) > 0) swirl(partX, partY, partZ);
    if (scalar(Param.Homing) > 0) pushBack(partX, partY, partZ, all(Param.Homing));

    const limit = limiter();
    forceX = mul(forceX, limit);
    forceY = mul(forceY, limit);
    forceZ = mul(forceZ, limit);

    const overX = beyondHalf(x, all(Param.InnerHalf)), overY = beyondHalf(y, all(Param.InnerHalf + 1));
    const overZ = beyondHalf(z, all(Param.InnerHalf + 2)), over = length(overX, overY, overZ);
    const outside = f32x4.div(f32x4.pmax(sub(over, all(Param.InnerRound)), f32x4.splat(0)), over);
    pushBack(overX, overY, overZ, mul(outside, all(Param.WallWeight)));
}

function swirl(x: v128, y: v128, z: v128): void {
    const half = f32x4.splat(0.5);
    pushBack(
        wave(add(addScaled(z, y, half), all(Param.SwirlPhase))),
        wave(add(addScaled(x, z, half), all(Param.SwirlPhase + 1))),
        wave(add(sub(x, mul(y, half)), all(Param.SwirlPhase + 2))),
        all(Param.Swirl)
    );
}

function wave(turns: v128): v128 {
    const part = sub(sub(turns, f32x4.floor(turns)), f32x4.splat(0.5));
    return mul(part, addScaled(f32x4.splat(8), f32x4.abs(part), f32x4.splat(-16)));
}

function pushBack(x: v128, y: v128, z: v128, weight: v128): void {
    const back = f32x4.neg(weight);
    pushAlong(Param.Axes, mul(x, back));
    pushAlong(Param.Up, mul(y, back));
    pushAlong(Param.Axes + 6, mul(z, back));
}

function flee(x: v128, y: v128, z: v128): v128 {
    const one = f32x4.splat(1), zero = f32x4.splat(0);
    const first = address(Register.Lures) + i32(scalar(Param.Targets)) * Lure.Size * 4;
    const end = first + i32(scalar(Param.Threats)) * Lure.Size * 4;
    let fear = zero;
    for (let lure = first; lure < end; lure += Lure.Size * 4) {
        if (scalar(Param.Elapsed) > load<f32>(lure, Lure.Until * 4)) continue;
        const dx = sub(x, v128.load32_splat(lure)), dy = sub(y, v128.load32_splat(lure, 4));
        const dz = sub(z, v128.load32_splat(lure, 8)), distance = length(dx, dy, dz);
        const closeness = f32x4.pmax(sub(one, f32x4.div(distance, v128.load32_splat(lure, Lure.Radius * 4))), zero);
        const urge = mul(closeness, v128.load32_splat(lure, Lure.Weight * 4));
        push(dx, dy, dz, f32x4.div(urge, distance));
        fear = f32x4.pmax(fear, urge);
    }
    return f32x4.pmin(fear, one);
}

function cruise(vx: v128, vy: v128, vz: v128, fear: v128): void {
    const speed = length(vx, vy, vz), top = all(Param.MaxSpeed);
    const wanted = addScaled(all(Param.Cruise), sub(top, all(Param.Cruise)), fear);
    push(vx, vy, vz, f32x4.div(f32x4.div(sub(wanted, f32x4.pmin(speed, top)), top), speed));
    pushAlong(Param.Up, f32x4.neg(mul(f32x4.div(dotWith(Param.Up, vx, vy, vz), speed), all(Param.Leveling))));
}

function move(
    row: i32, to: i32, power: v128, x: v128, y: v128, z: v128, slot: v128, vx: v128, vy: v128, vz: v128
): void {
    const time = all(Param.StepTime), flat = f32x4.neg(all(Param.Flat));
    const upX = all(Param.Up), upY = all(Param.Up + 1), upZ = all(Param.Up + 2);
    const ax = smooth(gather(row, Field.Acceleration), mul(forceX, power));
    const ay = smooth(gather(row, Field.Acceleration + 1), mul(forceY, power));
    const az = smooth(gather(row, Field.Acceleration + 2), mul(forceZ, power));
    const nudge = f32x4.splat(1e-9);
    vx = addScaled(addScaled(vx, ax, time), whimX, nudge);
    vy = addScaled(addScaled(vy, ay, time), whimY, nudge);
    vz = addScaled(addScaled(vz, az, time), whimZ, nudge);

    const climb = mul(dotWith(Param.Up, vx, vy, vz), flat);
    vx = addScaled(vx, upX, climb);
    vy = addScaled(vy, upY, climb);
    vz = addScaled(vz, upZ, climb);
    const speed = length(vx, vy, vz), allowed = f32x4.pmin(f32x4.pmax(speed, all(Param.MinSpeed)), all(Param.MaxSpeed));
    const factor = f32x4.div(allowed, speed);
    vx = mul(vx, factor);
    vy = mul(vy, factor);
    vz = mul(vz, factor);

    const dx = sub(x, all(Param.Center)), dy = sub(y, all(Param.Center + 1)), dz = sub(z, all(Param.Center + 2));
    const height = mul(dotWith(Param.Up, dx, dy, dz), flat);
    x = addScaled(addScaled(x, vx, time), upX, height);
    y = addScaled(addScaled(y, vy, time), upY, height);
    z = addScaled(addScaled(z, vz, time), upZ, height);
    const beat = addScaled(gather(row, Field.Beat), mul(allowed, time), all(Param.BeatsPerMetre));
    scatter(to, Field.Position, x, y, z, slot);
    scatter(to, Field.Velocity, vx, vy, vz, f32x4.splat(1));
    scatter(to, Field.Acceleration, ax, ay, az, sub(beat, f32x4.floor(beat)));
}

function smooth(old: v128, wanted: v128): v128 {
    return addScaled(old, sub(wanted, old), all(Param.Smoothing));
}
