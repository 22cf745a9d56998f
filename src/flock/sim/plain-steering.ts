// The plain kernel's steering: the forces on one agent, and its move. Forces are fractions of `maxAcceleration`.
import { FastVector } from './fast-vector';
import type { KernelMemory } from './kernel-memory';
import { Agent, Attractor, FEAR_BOOST, LEAST_WANDER, NUDGE, Param, Register, Scratch } from './layout';

const position = new FastVector(), heading = new FastVector(), force = new FastVector();
const wanderDirection = new FastVector(), offset = new FastVector(), other = new FastVector();
/** An object, since V8 allocates each fractional number that is put in a module's variable. Fear is from 0 to 1. */
const agent = { speed: 0.5, fear: 0.5 };

export function steerChunk({ floats: f, ints }: KernelMemory, first: number, end: number, scratch: number): void {
    for (let index = first; index < end; index++) {
        const row = ints[Register.Rows] + index * Agent.Words;
        const sensed = scratch + index - first;
        position.load(f, row);
        force.x = f[sensed + Scratch.ForceX];
        force.y = f[sensed + Scratch.ForceY];
        force.z = f[sensed + Scratch.ForceZ];
        wander(f, f[row + Agent.Slot] | 0, f[sensed + Scratch.Crowd] > 1.5);
        heading.load(f, row + Agent.Velocity).add(wanderDirection, NUDGE);
        agent.speed = heading.normalize().magnitude;
        if (f[Param.Targets] > 0) seek(f, ints[Register.Attractors]);
        keepInBounds(f);
        flee(f, ints[Register.Attractors] + (f[Param.Targets] | 0) * Attractor.Words);
        cruise(f);
        accelerate(f, row, ints[Register.NextRows] + index * Agent.Words);
        move(f, row, ints[Register.NextRows] + index * Agent.Words);
    }
}

/** Adds to the force a vector times its `magnitude`, which the caller has set to a weight. */
function addForce({ x, y, z, magnitude }: FastVector): void {
    force.x += x * magnitude;
    force.y += y * magnitude;
    force.z += z * magnitude;
}

/** Keeps the force's length within 1. */
function limitForce(): void {
    other.copy(force).normalize();
    if (other.magnitude > 1) force.copy(other);
}

/** Each agent holds a random direction for a while, and changes it at a moment of its own. */
function wander(f: Float32Array, slot: number, hasNeighbours: boolean): void {
    const key = Math.imul(slot + f[Param.Seed], 0x9e3779b1);
    let bits = key + (Math.fround(f[Param.WanderTime] + (key >>> 24) / 256) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
    bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
    wanderDirection.x = ((bits >> 22) + 0.5) / 512;
    wanderDirection.y = ((bits << 10 >> 22) + 0.5) / 512;
    wanderDirection.z = ((bits << 20 >> 22) + 0.5) / 512;
    wanderDirection.magnitude = Math.max(f[Param.Wander], hasNeighbours ? LEAST_WANDER : 0);
    addForce(wanderDirection);
}

/** Only the nearest target pulls: all of them together would hold the flock between them. */
function seek(f: Float32Array, first: number): void {
    for (let i = 0, nearest = Infinity; i < f[Param.Targets]; i++) {
        other.load(f, first + i * Attractor.Words).add(position, -1);
        if (other.normalize().magnitude >= nearest) continue;
        nearest = other.magnitude;
        offset.copy(other);
    }
    offset.magnitude = f[first + Attractor.Weight];
    addForce(offset);
}

/**
 * Steers by where the agent will be after the look-ahead time. The walls' force is added after the other forces have
 * been limited, so that no crowd outweighs it.
 */
function keepInBounds(f: Float32Array): void {
    const ahead = agent.speed * f[Param.LookAhead];
    offset.x = position.x + heading.x * ahead - f[Param.Center];
    offset.y = position.y + heading.y * ahead - f[Param.Center + 1];
    offset.z = position.z + heading.z * ahead - f[Param.Center + 2];
    offset.intoAxes(f, Param.Axes);
    if (f[Param.Homing] + f[Param.Swirl] > 0) drift(f);
    limitForce();
    offset.beyondBox(f, Param.InnerHalf);
    offset.outOfAxes(f, Param.Axes).normalize();
    offset.magnitude = -f[Param.WallWeight] * Math.max(offset.magnitude - f[Param.InnerCornerRadius], 0);
    addForce(offset);
}

/** Adds homing and swirl. The swirl is three transverse waves, which shear and fold a flock. */
function drift(f: Float32Array): void {
    const x = offset.x * f[Param.InverseExtent];
    const y = offset.y * f[Param.InverseExtent + 1];
    const z = offset.z * f[Param.InverseExtent + 2];
    const homing = f[Param.Homing];
    const swirl = f[Param.Swirl];
    other.x = z + y / 2 + f[Param.SwirlPhase];
    other.y = x + z / 2 + f[Param.SwirlPhase + 1];
    other.z = x - y / 2 + f[Param.SwirlPhase + 2];
    wave(other);
    other.x = other.x * swirl + x * homing;
    other.y = other.y * swirl + y * homing;
    other.z = other.z * swirl + z * homing;
    force.add(other.outOfAxes(f, Param.Axes), -1);
}

/** Replaces each component with a parabolic approximation of its sine, for a period of 1. */
function wave(turns: FastVector): void {
    const x = turns.x - Math.floor(turns.x) - 0.5;
    const y = turns.y - Math.floor(turns.y) - 0.5;
    const z = turns.z - Math.floor(turns.z) - 0.5;
    turns.x = x * (8 - 16 * Math.abs(x));
    turns.y = y * (8 - 16 * Math.abs(y));
    turns.z = z * (8 - 16 * Math.abs(z));
}

function flee(f: Float32Array, first: number): void {
    agent.fear = 0;
    for (let i = 0, threat = first; i < f[Param.Threats]; i++, threat += Attractor.Words) {
        if (f[Param.Elapsed] > f[threat + Attractor.Until]) continue;
        offset.copy(position).addAt(f, threat, -1);
        offset.normalize();
        const nearness = Math.max(1 - offset.magnitude / f[threat + Attractor.Radius], 0);
        offset.magnitude = nearness * f[threat + Attractor.Weight];
        addForce(offset);
        agent.fear = Math.max(agent.fear, Math.min(offset.magnitude, 1));
    }
}

/** Steers toward level flight at cruising speed, or at top speed if the agent is frightened. */
function cruise(f: Float32Array): void {
    const top = f[Param.MaxSpeed];
    const wanted = f[Param.Cruise] + (top - f[Param.Cruise]) * agent.fear;
    heading.magnitude = (wanted - Math.min(agent.speed, top)) / top;
    addForce(heading);
    const up = other.load(f, Param.Up);
    up.magnitude = -f[Param.Leveling] * (heading.x * up.x + heading.y * up.y + heading.z * up.z);
    addForce(up);
}

/** The acceleration is smoothed, so that noise from sampling the neighbours shakes neither path nor banking. */
function accelerate(f: Float32Array, row: number, to: number): void {
    limitForce();
    const power = f[Param.MaxAcceleration] * (1 + agent.fear * FEAR_BOOST);
    force.save(f, to + Agent.Acceleration);
    heading.save(f, to + Agent.Velocity);
    for (let a = Agent.Acceleration, v = Agent.Velocity; a < Agent.Acceleration + 3; a++, v++) {
        f[to + a] = f[row + a] + (f[to + a] * power - f[row + a]) * f[Param.Smoothing];
        f[to + v] = f[to + v] * agent.speed + f[to + a] * f[Param.StepTime];
    }
}

function move(f: Float32Array, row: number, to: number): void {
    const v = to + Agent.Velocity;
    const time = f[Param.StepTime];
    flatten(f, heading.load(f, v));
    const { x, y, z, magnitude } = heading.normalize();
    const speed = Math.min(Math.max(magnitude, f[Param.MinSpeed]), f[Param.MaxSpeed]);
    if (f[Param.Planar] > 0) {
        position.addAt(f, Param.Center, -1);
        flatten(f, position);
        position.addAt(f, Param.Center, 1);
    }
    const vx = x * speed, vy = y * speed, vz = z * speed;
    f[v] = vx;
    f[v + 1] = vy;
    f[v + 2] = vz;
    f[to] = position.x + vx * time;
    f[to + 1] = position.y + vy * time;
    f[to + 2] = position.z + vz * time;
    f[to + Agent.Slot] = f[row + Agent.Slot];
    f[to + Agent.MotionScale] = 1;
    const beat = f[row + Agent.Beat] + speed * time * f[Param.BeatsPerMetre];
    f[to + Agent.Beat] = beat - Math.floor(beat);
}

/** In a planar flock, removes the part of a vector that is out of the plane. */
function flatten(f: Float32Array, v: FastVector): void {
    if (f[Param.Planar] === 0) return;
    v.intoAxes(f, Param.Axes);
    v.y = 0;
    v.outOfAxes(f, Param.Axes);
}
