// One agent's urges and its move. Forces are fractions of `maxAcceleration`.
import type { Heap } from './heap';
import { FRIGHT, Field, LEAST_WANDER, Lure, NUDGE, Param, Register, Scratch } from './layout';
import { Triple } from './triple';

const position = new Triple(), heading = new Triple(), force = new Triple(), whim = new Triple();
const offset = new Triple(), other = new Triple();
/** Fields, since the variables of a module are boxed. Fear is from 0 to 1. */
const agent = { speed: 0.5, fear: 0.5 };

export function steerChunk({ floats: f, ints }: Heap, first: number, end: number, scratch: number): void {
    for (let index = first; index < end; index++) {
        const row = ints[Register.Rows] + index * Field.Size, sensed = scratch + index - first;
        position.load(f, row);
        force.x = f[sensed + Scratch.ForceX];
        force.y = f[sensed + Scratch.ForceY];
        force.z = f[sensed + Scratch.ForceZ];
        wander(f, f[row + Field.Slot] | 0, f[sensed + Scratch.Crowd] > 1.5);
        agent.speed = heading.load(f, row + Field.Velocity).add(whim, NUDGE).normalize().size;
        if (f[Param.Targets] > 0) seek(f, ints[Register.Lures]);
        keepInBounds(f);
        flee(f, ints[Register.Lures] + (f[Param.Targets] | 0) * Lure.Size);
        cruise(f);
        accelerate(f, row, ints[Register.NextRows] + index * Field.Size);
        move(f, row, ints[Register.NextRows] + index * Field.Size);
    }
}

/** Adds a vector times its `size`, which the caller has set to a weight. */
function push({ x, y, z, size }: Triple): void {
    force.x += x * size;
    force.y += y * size;
    force.z += z * size;
}

/** Keeps the force's length within 1. */
function limit(): void {
    other.copy(force).normalize();
    if (other.size > 1) force.copy(other);
}

/** Each agent holds a random direction for a while, and changes it at a moment of its own. */
function wander(f: Float32Array, slot: number, hasCompany: boolean): void {
    const name = Math.imul(slot + f[Param.Seed], 0x9e3779b1);
    let bits = name + (Math.fround(f[Param.WanderTime] + (name >>> 24) / 256) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
    bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
    whim.x = ((bits >> 22) + 0.5) / 512;
    whim.y = ((bits << 10 >> 22) + 0.5) / 512;
    whim.z = ((bits << 20 >> 22) + 0.5) / 512;
    whim.size = Math.max(f[Param.Wander], hasCompany ? LEAST_WANDER : 0);
    push(whim);
}

/** Only the nearest target pulls: all of them together would hold the flock between them. */
function seek(f: Float32Array, first: number): void {
    for (let i = 0, nearest = Infinity; i < f[Param.Targets]; i++) {
        if (other.load(f, first + i * Lure.Size).add(position, -1).normalize().size >= nearest) continue;
        nearest = other.size;
        offset.copy(other);
    }
    offset.size = f[first + Lure.Weight];
    push(offset);
}

/** Judges by where the agent is about to be. The walls come after the limit, so that no crowd outweighs them. */
function keepInBounds(f: Float32Array): void {
    const ahead = agent.speed * f[Param.LookAhead];
    offset.x = position.x + heading.x * ahead - f[Param.Center];
    offset.y = position.y + heading.y * ahead - f[Param.Center + 1];
    offset.z = position.z + heading.z * ahead - f[Param.Center + 2];
    offset.intoAxes(f, Param.Axes);
    if (f[Param.Homing] + f[Param.Swirl] > 0) drift(f);
    limit();
    offset.beyondBox(f, Param.InnerHalf).outOfAxes(f, Param.Axes).normalize();
    offset.size = -f[Param.WallWeight] * Math.max(offset.size - f[Param.InnerRound], 0);
    push(offset);
}

/** Homing, and the swirl: three waves that each push across their own way, so that they shear and fold a flock. */
function drift(f: Float32Array): void {
    const x = offset.x * f[Param.InverseExtent], y = offset.y * f[Param.InverseExtent + 1];
    const z = offset.z * f[Param.InverseExtent + 2], homing = f[Param.Homing], swirl = f[Param.Swirl];
    other.x = z + y / 2 + f[Param.SwirlPhase];
    other.y = x + z / 2 + f[Param.SwirlPhase + 1];
    other.z = x - y / 2 + f[Param.SwirlPhase + 2];
    wave(other);
    other.x = other.x * swirl + x * homing;
    other.y = other.y * swirl + y * homing;
    other.z = other.z * swirl + z * homing;
    force.add(other.outOfAxes(f, Param.Axes), -1);
}

/** Of each component. It is much like a sine whose period is 1. */
function wave(turns: Triple): void {
    const x = turns.x - Math.floor(turns.x) - 0.5, y = turns.y - Math.floor(turns.y) - 0.5;
    const z = turns.z - Math.floor(turns.z) - 0.5;
    turns.x = x * (8 - 16 * Math.abs(x));
    turns.y = y * (8 - 16 * Math.abs(y));
    turns.z = z * (8 - 16 * Math.abs(z));
}

function flee(f: Float32Array, first: number): void {
    agent.fear = 0;
    for (let i = 0, lure = first; i < f[Param.Threats]; i++, lure += Lure.Size) {
        if (f[Param.Elapsed] > f[lure + Lure.Until]) continue;
        offset.copy(position).addAt(f, lure, -1).normalize();
        offset.size = Math.max(1 - offset.size / f[lure + Lure.Radius], 0) * f[lure + Lure.Weight];
        push(offset);
        agent.fear = Math.max(agent.fear, Math.min(offset.size, 1));
    }
}

/** Toward level flight at cruising speed, or at top speed if frightened. */
function cruise(f: Float32Array): void {
    const top = f[Param.MaxSpeed], wanted = f[Param.Cruise] + (top - f[Param.Cruise]) * agent.fear;
    heading.size = (wanted - Math.min(agent.speed, top)) / top;
    push(heading);
    const up = other.load(f, Param.Up);
    up.size = -f[Param.Leveling] * (heading.x * up.x + heading.y * up.y + heading.z * up.z);
    push(up);
}

/** Smoothing keeps a sampled crowd from making an agent shiver, and its banking steady. */
function accelerate(f: Float32Array, row: number, to: number): void {
    limit();
    const power = f[Param.MaxAcceleration] * (1 + agent.fear * FRIGHT);
    force.save(f, to + Field.Acceleration);
    heading.save(f, to + Field.Velocity);
    for (let a = Field.Acceleration, v = Field.Velocity; a < Field.Acceleration + 3; a++, v++) {
        f[to + a] = f[row + a] + (f[to + a] * power - f[row + a]) * f[Param.Smoothing];
        f[to + v] = f[to + v] * agent.speed + f[to + a] * f[Param.StepTime];
    }
}

function move(f: Float32Array, row: number, to: number): void {
    const v = to + Field.Velocity, time = f[Param.StepTime];
    const { x, y, z, size } = flatten(f, heading.load(f, v)).normalize();
    const speed = Math.min(Math.max(size, f[Param.MinSpeed]), f[Param.MaxSpeed]);
    if (f[Param.Flat] > 0) flatten(f, position.addAt(f, Param.Center, -1)).addAt(f, Param.Center, 1);
    f[to] = position.x + (f[v] = x * speed) * time;
    f[to + 1] = position.y + (f[v + 1] = y * speed) * time;
    f[to + 2] = position.z + (f[v + 2] = z * speed) * time;
    f[to + Field.Slot] = f[row + Field.Slot];
    f[to + Field.Glide] = 1;
    const beat = f[row + Field.Beat] + speed * time * f[Param.BeatsPerMetre];
    f[to + Field.Beat] = beat - Math.floor(beat);
}

function flatten(f: Float32Array, v: Triple): Triple {
    if (f[Param.Flat] === 0) return v;
    v.intoAxes(f, Param.Axes).y = 0;
    return v.outOfAxes(f, Param.Axes);
}
