// One agent's urges and its move. Forces are fractions of `maxAcceleration`.
import type { Heap } from './heap';
import { FRIGHT, Field, LEAST_WANDER, Lure, Param, Register, Scratch } from './layout';
import { Triple } from './triple';

const position = new Triple(), velocity = new Triple(), force = new Triple(), whim = new Triple();
const offset = new Triple(), other = new Triple(), current = new Triple();
/** From 0 to 1. A field, since a variable of the module would be boxed. */
const mood = { fear: 0.5 };

export function steerChunk({ floats: f, ints }: Heap, first: number, end: number, scratch: number): void {
    for (let index = first; index < end; index++) {
        const row = ints[Register.Rows] + index * Field.Size, sensed = scratch + index - first;
        position.load(f, row);
        velocity.load(f, row + Field.Velocity);
        force.set(f[sensed + Scratch.ForceX], f[sensed + Scratch.ForceY], f[sensed + Scratch.ForceZ]);
        wander(f, f[row + Field.Slot] | 0, f[sensed + Scratch.Crowd] > 1.5);
        if (f[Param.Targets] > 0) seek(f, ints[Register.Lures]);
        keepInBounds(f);
        flee(f, ints[Register.Lures] + (f[Param.Targets] | 0) * Lure.Size);
        cruise(f);
        move(f, row, ints[Register.NextRows] + index * Field.Size);
    }
}

/** Each agent holds a random direction for a while, and changes it at a moment of its own. */
function wander(f: Float32Array, slot: number, hasCompany: boolean): void {
    const name = Math.imul(slot + f[Param.Seed], 0x9e3779b1);
    let bits = name + (Math.fround(f[Param.WanderTime] + (name >>> 24) / 256) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
    bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
    whim.set((bits >> 22) + 0.5, (bits << 10 >> 22) + 0.5, (bits << 20 >> 22) + 0.5).scale(1 / 512);
    force.add(whim, Math.max(f[Param.Wander], hasCompany ? LEAST_WANDER : 0));
}

/** Only the nearest target pulls: all of them together would hold the flock between them. */
function seek(f: Float32Array, first: number): void {
    for (let i = 0; i < f[Param.Targets]; i++) {
        other.load(f, first + i * Lure.Size).add(position, -1);
        if (i === 0 || other.dot(other) < offset.dot(offset)) offset.copy(other);
    }
    force.add(offset, f[first + Lure.Weight] / offset.length());
}

/** Judges by where the agent is about to be. The walls come after the limit, so that no crowd outweighs them. */
function keepInBounds(f: Float32Array): void {
    offset.copy(position).add(velocity, f[Param.LookAhead]).addAt(f, Param.Center, -1).intoAxes(f, Param.Axes);
    other.load(f, Param.InverseExtent);
    other.set(offset.x * other.x, offset.y * other.y, offset.z * other.z);
    swirl(f);
    force.add(other.outOfAxes(f, Param.Axes), -f[Param.Homing]).scale(1 / Math.max(force.length(), 1));
    pushOffWalls(f);
}

/** Three waves cross the bounds. Each pushes across its own way, so they shear and fold a flock but never bunch it. */
function swirl(f: Float32Array): void {
    if (f[Param.Swirl] === 0) return;
    const { x, y, z } = other, phase = Param.SwirlPhase;
    current.set(wave(z + y / 2 + f[phase]), wave(x + z / 2 + f[phase + 1]), wave(x - y / 2 + f[phase + 2]));
    force.add(current.outOfAxes(f, Param.Axes), -f[Param.Swirl]);
}

/** Much like a sine whose period is 1. */
function wave(turns: number): number {
    const part = turns - Math.floor(turns) - 0.5;
    return part * (8 - 16 * Math.abs(part));
}

function pushOffWalls(f: Float32Array): void {
    const over = offset.beyondBox(f, Param.InnerHalf).length();
    force.add(offset.outOfAxes(f, Param.Axes), -f[Param.WallWeight] * Math.max(over - f[Param.InnerRound], 0) / over);
}

function flee(f: Float32Array, first: number): void {
    mood.fear = 0;
    for (let i = 0, lure = first; i < f[Param.Threats]; i++, lure += Lure.Size) {
        if (f[Param.Elapsed] > f[lure + Lure.Until]) continue;
        const distance = offset.copy(position).addAt(f, lure, -1).length();
        const urge = Math.max(1 - distance / f[lure + Lure.Radius], 0) * f[lure + Lure.Weight];
        force.add(offset, urge / distance);
        mood.fear = Math.max(mood.fear, Math.min(urge, 1));
    }
}

/** Toward level flight at cruising speed, or at top speed if frightened. */
function cruise(f: Float32Array): void {
    const speed = velocity.length(), top = f[Param.MaxSpeed];
    const wanted = f[Param.Cruise] + (top - f[Param.Cruise]) * mood.fear;
    force.add(velocity, (wanted - Math.min(speed, top)) / top / speed);
    force.addAt(f, Param.Up, -f[Param.Leveling] * velocity.dotAt(f, Param.Up) / speed);
}

function move(f: Float32Array, row: number, to: number): void {
    accelerate(f, row, to);
    const time = f[Param.StepTime], flat = f[Param.Flat];
    const speed = velocity.addAt(f, Param.Up, -flat * velocity.dotAt(f, Param.Up)).length();
    const allowed = Math.min(Math.max(speed, f[Param.MinSpeed]), f[Param.MaxSpeed]);
    velocity.scale(allowed / speed).save(f, to + Field.Velocity);

    const height = offset.copy(position).addAt(f, Param.Center, -1).dotAt(f, Param.Up);
    position.add(velocity, time).addAt(f, Param.Up, -flat * height).save(f, to);
    f[to + Field.Slot] = f[row + Field.Slot];
    f[to + Field.Glide] = 1;
    const beat = f[row + Field.Beat] + allowed * time * f[Param.BeatsPerMetre];
    f[to + Field.Beat] = beat - Math.floor(beat);
}

/** Smoothing keeps a sampled crowd from making an agent shiver, and its banking steady. */
function accelerate(f: Float32Array, row: number, to: number): void {
    const power = f[Param.MaxAcceleration] * (1 + mood.fear * FRIGHT) / Math.max(force.length(), 1);
    force.scale(power * f[Param.Smoothing]).addAt(f, row + Field.Acceleration, 1 - f[Param.Smoothing]);
    force.save(f, to + Field.Acceleration);
    // The whim gives an agent at rest a direction in which to reach its least speed.
    velocity.add(force, f[Param.StepTime]).add(whim, 1e-9);
}
