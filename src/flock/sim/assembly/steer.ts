// Adds every other force to those that `sense` found, and moves the agents. ../plain-steering.ts has the same rules for
// one agent, and explains them. Each rule is a short loop of its own over the chunk, so that the processor overlaps
// iterations.
import { Agent, Attractor, FEAR_BOOST, LEAST_WANDER, NUDGE, Param, Register, Scratch } from '../layout';
import {
    ROW_BYTES, add, addScaled, address, all, beyondHalf, dot, dotWith, gather, length, mul, scalar, scatter, sub
} from './lanes';

/** In each loop, `at` is the address of four agents' words in the first column of the scratch memory. */
export function steer(first: i32, end: i32, words: i32): void {
    const scratch = words << 2;
    const last = scratch + ((end - first) << 2);
    const rows = address(Register.Rows) + first * ROW_BYTES;
    const attractors = address(Register.Attractors);
    const threats = attractors + i32(scalar(Param.Targets)) * Attractor.Words * 4;
    unpack(scratch, last, rows);
    if (threats > attractors) seek(scratch, last, attractors, threats);
    keepInBounds(scratch, last);
    for (let attractor = threats; attractor < address(Register.Obstacles); attractor += Attractor.Words * 4) {
        if (scalar(Param.Elapsed) <= load<f32>(attractor, Attractor.Until * 4)) flee(scratch, last, attractor);
    }
    cruise(scratch, last);
    move(scratch, last, rows, address(Register.NextRows) + first * ROW_BYTES);
}

function get(at: i32, column: i32): v128 {
    return v128.load(at + (column << 2));
}

function put(at: i32, column: i32, lanes: v128): void {
    v128.store(at + (column << 2), lanes);
}

function addForce(at: i32, x: v128, y: v128, z: v128, weight: v128): void {
    put(at, Scratch.ForceX, addScaled(get(at, Scratch.ForceX), x, weight));
    put(at, Scratch.ForceY, addScaled(get(at, Scratch.ForceY), y, weight));
    put(at, Scratch.ForceZ, addScaled(get(at, Scratch.ForceZ), z, weight));
}

/** One world-space component of a vector that is given in the bounds' axes. */
function outOfAxes(axis: i32, x: v128, y: v128, z: v128): v128 {
    return dot(all(Param.Axes + axis), all(Param.Axes + 3 + axis), all(Param.Axes + 6 + axis), x, y, z);
}

/** The factor that keeps a force's length within 1. */
function limiter(x: v128, y: v128, z: v128): v128 {
    return f32x4.div(f32x4.splat(1), f32x4.pmax(f32x4.splat(1), length(x, y, z)));
}

/** Fills the columns from the rows, and adds the wander. */
function unpack(at: i32, end: i32, row: i32): void {
    const nudge = f32x4.splat(f32(NUDGE));
    for (; at < end; at += 16, row += ROW_BYTES * 4) {
        const bits = wanderBitsOf(gather(row, Agent.Slot));
        const x = topBits(bits), y = topBits(i32x4.shl(bits, 10)), z = topBits(i32x4.shl(bits, 20));
        const least = v128.and(f32x4.splat(f32(LEAST_WANDER)), f32x4.gt(get(at, Scratch.Crowd), f32x4.splat(1.5)));
        addForce(at, x, y, z, f32x4.pmax(all(Param.Wander), least));
        put(at, Scratch.X, gather(row, 0));
        put(at, Scratch.Y, gather(row, 1));
        put(at, Scratch.Z, gather(row, 2));
        put(at, Scratch.VelocityX, addScaled(gather(row, Agent.Velocity), x, nudge));
        put(at, Scratch.VelocityY, addScaled(gather(row, Agent.Velocity + 1), y, nudge));
        put(at, Scratch.VelocityZ, addScaled(gather(row, Agent.Velocity + 2), z, nudge));
        put(at, Scratch.Fear, f32x4.splat(0));
    }
}

/** Thirty random bits for each agent, which are the three components of its wander direction. */
function wanderBitsOf(slot: v128): v128 {
    const key = i32x4.mul(i32x4.trunc_sat_f32x4_s(add(slot, all(Param.Seed))), i32x4.splat(0x9e3779b1));
    const phase = mul(f32x4.convert_i32x4_s(i32x4.shr_u(key, 24)), f32x4.splat(1.0 / 256));
    let bits = i32x4.add(key, i32x4.trunc_sat_f32x4_s(add(all(Param.WanderTime), phase)));
    bits = i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 16)), i32x4.splat(0x7feb352d));
    return i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 15)), i32x4.splat(0x846ca68b));
}

/** Maps the top ten bits of each lane to the range from -1 to 1. */
function topBits(bits: v128): v128 {
    return mul(add(f32x4.convert_i32x4_s(i32x4.shr_s(bits, 22)), f32x4.splat(0.5)), f32x4.splat(1.0 / 512));
}

function seek(at: i32, end: i32, first: i32, targetsEnd: i32): void {
    for (; at < end; at += 16) {
        const x = get(at, Scratch.X), y = get(at, Scratch.Y), z = get(at, Scratch.Z);
        let nearest = f32x4.splat(Infinity);
        let toX = x, toY = y, toZ = z;
        for (let attractor = first; attractor < targetsEnd; attractor += Attractor.Words * 4) {
            const dx = sub(v128.load32_splat(attractor), x);
            const dy = sub(v128.load32_splat(attractor, 4), y);
            const dz = sub(v128.load32_splat(attractor, 8), z);
            const distance2 = dot(dx, dy, dz, dx, dy, dz);
            const nearer = f32x4.lt(distance2, nearest);
            nearest = f32x4.pmin(nearest, distance2);
            toX = v128.bitselect(dx, toX, nearer);
            toY = v128.bitselect(dy, toY, nearer);
            toZ = v128.bitselect(dz, toZ, nearer);
        }
        addForce(at, toX, toY, toZ, f32x4.div(v128.load32_splat(first, Attractor.Weight * 4), length(toX, toY, toZ)));
    }
}

function keepInBounds(at: i32, end: i32): void {
    const time = all(Param.LookAhead);
    const drifts = scalar(Param.Homing) + scalar(Param.Swirl) > 0;
    for (; at < end; at += 16) {
        const dx = sub(addScaled(get(at, Scratch.X), get(at, Scratch.VelocityX), time), all(Param.Center));
        const dy = sub(addScaled(get(at, Scratch.Y), get(at, Scratch.VelocityY), time), all(Param.Center + 1));
        const dz = sub(addScaled(get(at, Scratch.Z), get(at, Scratch.VelocityZ), time), all(Param.Center + 2));
        const x = dotWith(Param.Axes, dx, dy, dz);
        const y = dotWith(Param.Up, dx, dy, dz);
        const z = dotWith(Param.Axes + 6, dx, dy, dz);
        if (drifts) drift(at, x, y, z);

        const forceX = get(at, Scratch.ForceX);
        const forceY = get(at, Scratch.ForceY);
        const forceZ = get(at, Scratch.ForceZ);
        const overX = beyondHalf(x, all(Param.InnerHalf));
        const overY = beyondHalf(y, all(Param.InnerHalf + 1));
        const overZ = beyondHalf(z, all(Param.InnerHalf + 2));
        const over = length(overX, overY, overZ);
        const inside = f32x4.pmin(sub(all(Param.InnerCornerRadius), over), f32x4.splat(0));
        const wall = f32x4.div(mul(inside, all(Param.WallWeight)), over);
        const limit = limiter(forceX, forceY, forceZ);
        put(at, Scratch.ForceX, addScaled(mul(forceX, limit), outOfAxes(0, overX, overY, overZ), wall));
        put(at, Scratch.ForceY, addScaled(mul(forceY, limit), outOfAxes(1, overX, overY, overZ), wall));
        put(at, Scratch.ForceZ, addScaled(mul(forceZ, limit), outOfAxes(2, overX, overY, overZ), wall));
    }
}

function drift(at: i32, x: v128, y: v128, z: v128): void {
    const half = f32x4.splat(0.5);
    const homing = all(Param.Homing);
    x = mul(x, all(Param.InverseExtent));
    y = mul(y, all(Param.InverseExtent + 1));
    z = mul(z, all(Param.InverseExtent + 2));
    const a = addScaled(swirl(0, addScaled(z, y, half)), x, homing);
    const b = addScaled(swirl(1, addScaled(x, z, half)), y, homing);
    const c = addScaled(swirl(2, sub(x, mul(y, half))), z, homing);
    addForce(at, outOfAxes(0, a, b, c), outOfAxes(1, a, b, c), outOfAxes(2, a, b, c), f32x4.splat(-1));
}

function swirl(axis: i32, place: v128): v128 {
    const turns = add(place, all(Param.SwirlPhase + axis));
    const part = sub(sub(turns, f32x4.floor(turns)), f32x4.splat(0.5));
    return mul(mul(part, addScaled(f32x4.splat(8), f32x4.abs(part), f32x4.splat(-16))), all(Param.Swirl));
}

function flee(at: i32, end: i32, attractor: i32): void {
    const radius = v128.load32_splat(attractor, Attractor.Radius * 4);
    const strengthPerMetre = f32x4.div(v128.load32_splat(attractor, Attractor.Weight * 4), radius);
    for (; at < end; at += 16) {
        const x = sub(get(at, Scratch.X), v128.load32_splat(attractor));
        const y = sub(get(at, Scratch.Y), v128.load32_splat(attractor, 4));
        const z = sub(get(at, Scratch.Z), v128.load32_splat(attractor, 8));
        if (!v128.any_true(f32x4.lt(dot(x, y, z, x, y, z), mul(radius, radius)))) continue;
        const distance = length(x, y, z);
        const strength = mul(sub(radius, f32x4.pmin(distance, radius)), strengthPerMetre);
        addForce(at, x, y, z, f32x4.div(strength, distance));
        put(at, Scratch.Fear, f32x4.pmax(get(at, Scratch.Fear), f32x4.pmin(strength, f32x4.splat(1))));
    }
}

/** Adds the cruising and levelling forces, and then turns the summed force into an acceleration. */
function cruise(at: i32, end: i32): void {
    const top = all(Param.MaxSpeed);
    const usual = all(Param.Cruise);
    for (; at < end; at += 16) {
        const vx = get(at, Scratch.VelocityX);
        const vy = get(at, Scratch.VelocityY);
        const vz = get(at, Scratch.VelocityZ);
        const speed = length(vx, vy, vz);
        const fear = get(at, Scratch.Fear);
        const thrust = f32x4.div(sub(addScaled(usual, sub(top, usual), fear), f32x4.pmin(speed, top)), mul(top, speed));
        const climb = f32x4.div(mul(dotWith(Param.Up, vx, vy, vz), all(Param.Leveling)), speed);
        const x = sub(addScaled(get(at, Scratch.ForceX), vx, thrust), mul(all(Param.Up), climb));
        const y = sub(addScaled(get(at, Scratch.ForceY), vy, thrust), mul(all(Param.Up + 1), climb));
        const z = sub(addScaled(get(at, Scratch.ForceZ), vz, thrust), mul(all(Param.Up + 2), climb));
        const power = mul(all(Param.MaxAcceleration), addScaled(f32x4.splat(1), fear, f32x4.splat(f32(FEAR_BOOST))));
        const factor = mul(power, limiter(x, y, z));
        put(at, Scratch.ForceX, mul(x, factor));
        put(at, Scratch.ForceY, mul(y, factor));
        put(at, Scratch.ForceZ, mul(z, factor));
    }
}

function move(at: i32, end: i32, row: i32, to: i32): void {
    const time = all(Param.StepTime);
    const isPlanar = scalar(Param.Planar) > 0;
    for (; at < end; at += 16, row += ROW_BYTES * 4, to += ROW_BYTES * 4) {
        const ax = smooth(gather(row, Agent.Acceleration), get(at, Scratch.ForceX));
        const ay = smooth(gather(row, Agent.Acceleration + 1), get(at, Scratch.ForceY));
        const az = smooth(gather(row, Agent.Acceleration + 2), get(at, Scratch.ForceZ));
        let x = get(at, Scratch.X);
        let vx = addScaled(get(at, Scratch.VelocityX), ax, time);
        let y = get(at, Scratch.Y);
        let vy = addScaled(get(at, Scratch.VelocityY), ay, time);
        let z = get(at, Scratch.Z);
        let vz = addScaled(get(at, Scratch.VelocityZ), az, time);
        if (isPlanar) {
            const climb = f32x4.neg(dotWith(Param.Up, vx, vy, vz));
            const dx = sub(all(Param.Center), x);
            const dy = sub(all(Param.Center + 1), y);
            const depth = dotWith(Param.Up, dx, dy, sub(all(Param.Center + 2), z));
            x = addScaled(x, all(Param.Up), depth);
            y = addScaled(y, all(Param.Up + 1), depth);
            z = addScaled(z, all(Param.Up + 2), depth);
            vx = addScaled(vx, all(Param.Up), climb);
            vy = addScaled(vy, all(Param.Up + 1), climb);
            vz = addScaled(vz, all(Param.Up + 2), climb);
        }
        const size = length(vx, vy, vz);
        const speed = f32x4.pmin(f32x4.pmax(size, all(Param.MinSpeed)), all(Param.MaxSpeed));
        const factor = f32x4.div(speed, size);
        const step = mul(factor, time);
        const slot = gather(row, Agent.Slot);
        const beat = addScaled(gather(row, Agent.Beat), mul(speed, time), all(Param.BeatsPerMetre));
        scatter(to, Agent.Position, addScaled(x, vx, step), addScaled(y, vy, step), addScaled(z, vz, step), slot);
        scatter(to, Agent.Velocity, mul(vx, factor), mul(vy, factor), mul(vz, factor), f32x4.splat(1));
        scatter(to, Agent.Acceleration, ax, ay, az, sub(beat, f32x4.floor(beat)));
    }
}

function smooth(old: v128, wanted: v128): v128 {
    return addScaled(old, sub(wanted, old), all(Param.Smoothing));
}
