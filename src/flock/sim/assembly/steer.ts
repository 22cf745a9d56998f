// Adds every other force to those that `sense` found, and moves the agents. Forces are fractions of `maxAcceleration`.
// Each rule is a short loop of its own over the chunk, so that the processor overlaps iterations.
import { Attractor, FULL_FRIGHT, Param, Register, Scratch } from '../layout';
import {
    add, addScaled, address, all, beyondHalf, dot, dotWith, get, isWalking, length, mul, outOfAxes, put, scalar, sub
} from './lanes';

/** Metres a second that are added along an agent's wander direction, so that an agent at rest has a heading. */
const NUDGE: f32 = 1e-9;
/** The least wander weight of an agent that has neighbours. Without it, two agents in one place would never part. */
const LEAST_WANDER: f32 = 0.01;
/** The acceleration that a fully frightened agent has on top of `maxAcceleration`, as a multiple of that. */
const FEAR_BOOST: f32 = 2;

/** In each loop, `at` is the address of four agents' words in the first column of the scratch memory. */
export function steer(scratch: i32, count: i32): void {
    const last = scratch + (count << 2);
    const attractors = address(Register.Attractors);
    const threats = attractors + i32(scalar(Param.Targets)) * Attractor.Words * 4;
    wander(scratch, last);
    if (isWalking()) level(scratch, last);
    if (threats > attractors) seek(scratch, last, attractors, threats);
    keepInBounds(scratch, last);
    for (let attractor = threats; attractor < address(Register.Obstacles); attractor += Attractor.Words * 4) {
        if (scalar(Param.Elapsed) <= load<f32>(attractor, Attractor.Until * 4)) flee(scratch, last, attractor);
    }
    cruise(scratch, last);
    accelerate(scratch, last);
    if (scalar(Param.Planar) > 0) flatten(scratch, last);
    move(scratch, last);
}

/** Adds a weighted vector to the three columns from `column`. @inline */
function addTo(at: i32, column: i32, x: v128, y: v128, z: v128, weight: v128): void {
    put(at, column, addScaled(get(at, column), x, weight));
    put(at, column + Scratch.Y, addScaled(get(at, column + Scratch.Y), y, weight));
    put(at, column + Scratch.Z, addScaled(get(at, column + Scratch.Z), z, weight));
}

function addForce(at: i32, x: v128, y: v128, z: v128, weight: v128): void {
    addTo(at, Scratch.ForceX, x, y, z, weight);
}

/** The factor that keeps a force's length within 1. */
function limiter(x: v128, y: v128, z: v128): v128 {
    return f32x4.div(f32x4.splat(1), f32x4.pmax(f32x4.splat(1), length(x, y, z)));
}

function wander(at: i32, end: i32): void {
    const nudge = f32x4.splat(NUDGE);
    for (; at < end; at += 16) {
        const bits = wanderBitsOf(get(at, Scratch.Slot));
        const x = topBits(bits), y = topBits(i32x4.shl(bits, 10)), z = topBits(i32x4.shl(bits, 20));
        const least = v128.and(f32x4.splat(LEAST_WANDER), f32x4.gt(get(at, Scratch.Crowd), f32x4.splat(1.5)));
        addForce(at, x, y, z, f32x4.pmax(all(Param.Wander), least));
        addTo(at, Scratch.VelocityX, x, y, z, nudge);
        put(at, Scratch.Fear, f32x4.splat(0));
    }
}

/** Walkers steer as if on level ground, at the speed that they have along their slope. walk.ts tilts them again. */
function level(at: i32, end: i32): void {
    const zero = f32x4.splat(0);
    for (; at < end; at += 16) {
        const x = get(at, Scratch.VelocityX), z = get(at, Scratch.VelocityZ);
        const secant = f32x4.div(length(x, get(at, Scratch.VelocityY), z), length(x, zero, z));
        put(at, Scratch.VelocityX, mul(x, secant));
        put(at, Scratch.VelocityY, zero);
        put(at, Scratch.VelocityZ, mul(z, secant));
        put(at, Scratch.ForceY, zero);
    }
}

/** Thirty random bits for each agent: its wander direction, which it holds a while, and changes at its own moment. */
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

/** Only the nearest target pulls: all of them together would hold the flock between them. */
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

/**
 * Steers by where an agent will be after the look-ahead time. The walls' force is added after the other forces have
 * been limited, so that no crowd outweighs it.
 */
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
        put(at, Scratch.ForceX, addScaled(mul(forceX, limit), outOfAxes(Param.Axes, overX, overY, overZ), wall));
        put(at, Scratch.ForceY, addScaled(mul(forceY, limit), outOfAxes(Param.Axes + 1, overX, overY, overZ), wall));
        put(at, Scratch.ForceZ, addScaled(mul(forceZ, limit), outOfAxes(Param.Axes + 2, overX, overY, overZ), wall));
    }
}

/** Adds homing and swirl. The swirl is three transverse waves, which shear and fold a flock. */
function drift(at: i32, x: v128, y: v128, z: v128): void {
    const half = f32x4.splat(0.5);
    const homing = all(Param.Homing);
    x = mul(x, all(Param.InverseExtent));
    y = mul(y, all(Param.InverseExtent + 1));
    z = mul(z, all(Param.InverseExtent + 2));
    const a = addScaled(swirl(0, addScaled(z, y, half)), x, homing);
    const b = addScaled(swirl(1, addScaled(x, z, half)), y, homing);
    const c = addScaled(swirl(2, sub(x, mul(y, half))), z, homing);
    x = outOfAxes(Param.Axes, a, b, c);
    y = outOfAxes(Param.Axes + 1, a, b, c);
    addForce(at, x, y, outOfAxes(Param.Axes + 2, a, b, c), f32x4.splat(-1));
}

/** A parabolic approximation of a sine, with a period of 1. */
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

/** Steers toward level flight at cruising speed, or top speed in fright. Then makes the force an acceleration. */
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
        const power = mul(all(Param.MaxAcceleration), addScaled(f32x4.splat(1), fear, f32x4.splat(FEAR_BOOST)));
        const factor = mul(power, limiter(x, y, z));
        put(at, Scratch.ForceX, mul(x, factor));
        put(at, Scratch.ForceY, mul(y, factor));
        put(at, Scratch.ForceZ, mul(z, factor));
    }
}

/** The acceleration is smoothed, so that noise from sampling the neighbours shakes neither path nor banking. */
function accelerate(start: i32, end: i32): void {
    const smoothing = all(Param.Smoothing), time = all(Param.StepTime);
    for (let axis = 0; axis < 3; axis++, start += Scratch.Y * 4, end += Scratch.Y * 4) {
        for (let at = start; at < end; at += 16) {
            const old = get(at, Scratch.AccelerationX);
            const acceleration = addScaled(old, sub(get(at, Scratch.ForceX), old), smoothing);
            put(at, Scratch.AccelerationX, acceleration);
            put(at, Scratch.VelocityX, addScaled(get(at, Scratch.VelocityX), acceleration, time));
        }
    }
}

/** Keeps a planar flock's velocities in its plane, and its agents too unless they walk. */
function flatten(at: i32, end: i32): void {
    const x = all(Param.Up), y = all(Param.Up + 1), z = all(Param.Up + 2);
    for (; at < end; at += 16) {
        const climb = dot(x, y, z, get(at, Scratch.VelocityX), get(at, Scratch.VelocityY), get(at, Scratch.VelocityZ));
        addTo(at, Scratch.VelocityX, x, y, z, f32x4.neg(climb));
        if (isWalking()) continue;
        const dx = sub(all(Param.Center), get(at, Scratch.X)), dy = sub(all(Param.Center + 1), get(at, Scratch.Y));
        addTo(at, Scratch.X, x, y, z, dot(x, y, z, dx, dy, sub(all(Param.Center + 2), get(at, Scratch.Z))));
    }
}

function move(at: i32, end: i32): void {
    const time = all(Param.StepTime);
    for (; at < end; at += 16) {
        const x = get(at, Scratch.VelocityX), y = get(at, Scratch.VelocityY), z = get(at, Scratch.VelocityZ);
        const size = length(x, y, z), speed = f32x4.pmin(f32x4.pmax(size, all(Param.MinSpeed)), all(Param.MaxSpeed));
        const factor = f32x4.div(speed, size);
        addTo(at, Scratch.X, x, y, z, mul(factor, time));
        put(at, Scratch.VelocityX, mul(x, factor));
        put(at, Scratch.VelocityY, mul(y, factor));
        put(at, Scratch.VelocityZ, mul(z, factor));
        put(at, Scratch.Beat, advanceBeat(get(at, Scratch.Beat), mul(speed, time), get(at, Scratch.Fear)));
    }
}

/** See `Agent.Beat`. */
function advanceBeat(beat: v128, distance: v128, fear: v128): v128 {
    const fright = f32x4.floor(beat);
    const cadence = addScaled(all(Param.BeatsPerMetre), fright, all(Param.BeatsPerFright));
    const phase = addScaled(sub(beat, fright), distance, cadence);
    const wanted = f32x4.nearest(mul(fear, f32x4.splat(f32(FULL_FRIGHT))));
    const rate = all(Param.FrightRate);
    return add(sub(phase, f32x4.floor(phase)), f32x4.pmin(f32x4.pmax(wanted, sub(fright, rate)), add(fright, rate)));
}
