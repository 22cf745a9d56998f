import { capacityFor, resized, withRoom } from '../../core/arrays';
import { Bounds } from '../../core/bounds';
import type { Vector } from '../../core/vector';
import { clamp, length, load, save, set, vector } from '../../core/vector';
import type { Snapshot } from './grid';
import { makeSnapshot, maxCells } from './grid';
import { Field } from './layout';
import type { Pace } from '../runners/pace';
import { Roster } from './roster';

/** What the game has done to an agent. All but `Stray` last until a job takes the rows. */
const enum Edit { Stray = 1, Position = 2, Velocity = 4, Whole = 8, Unsent = 14 }

const NO_ROW = -1;

const place = vector(), motion = vector();

/**
 * The flock as the game sees it: the last snapshot, with the game's edits. An edit changes the rows at once, and is
 * made again in the result of a job that was already under way.
 */
export class Agents {
    readonly roster = new Roster();
    snapshot: Snapshot = makeSnapshot(0);
    /** The slots of the agents that the grid may have in the wrong place. Some may be dead. */
    readonly strays: number[] = [];
    /** Around every row's position. */
    readonly box = new Bounds();
    /** No agent is shown moving faster. */
    topSpeed = 1e-9;
    /** Goes up whenever the rows change. */
    version = 0;
    private edits = new Uint8Array(0);
    /** Every step reorders the rows, so this is brought up to date only when it is needed. */
    private rowOfSlot = new Int32Array(0);
    private indexed = true;
    /** While edits are made again, each one's slot, kind and old row. */
    private readonly replay: number[] = [];

    /** @param isClear - Whether a point is in bounds and far from every obstacle. */
    constructor(private readonly pace: Pace, private readonly isClear: (point: Vector) => boolean) {}

    get count(): number {
        return this.snapshot.count;
    }

    isStray(slot: number): boolean {
        return this.edits[slot] !== 0;
    }

    /** The index of the first float of a living agent's row. */
    rowOf(slot: number): number {
        if (!this.indexed) this.index();
        return this.rowOfSlot[slot];
    }

    getVelocity<T extends Vector>(slot: number, out: T): T {
        return load(out, this.snapshot.rows, this.rowOf(slot) + Field.Velocity);
    }

    /** Where it is shown. */
    getPosition<T extends Vector>(slot: number, out: T): T {
        const row = this.rowOf(slot), f = this.snapshot.rows;
        const time = f[row + Field.Glide] * this.pace.lag, v = row + Field.Velocity;
        return set(out, f[row] - f[v] * time, f[row + 1] - f[v + 1] * time, f[row + 2] - f[v + 2] * time);
    }

    /** The agent stays there until the next step. */
    setPosition(slot: number, position: Vector): void {
        const row = this.rowOf(slot), { rows } = this.snapshot;
        save(rows, row, position);
        rows[row + Field.Glide] = 0;
        this.note(slot, Edit.Position);
    }

    setVelocity(slot: number, velocity: Vector): void {
        const row = this.rowOf(slot), { rows } = this.snapshot;
        if (rows[row + Field.Glide] > 0) this.bend(slot, velocity);
        save(rows, row + Field.Velocity, velocity);
        this.note(slot, Edit.Velocity);
    }

    /** Returns the slot of a new agent, at rest at the origin. */
    add(): number {
        const slot = this.roster.take();
        this.edits = withRoom(this.edits, slot + 1);
        this.rowOfSlot = withRoom(this.rowOfSlot, slot + 1);
        this.append(slot);
        return slot;
    }

    /** Starts an agent afresh. */
    reset(slot: number, position: Vector, velocity: Vector, beat: number): void {
        const row = this.rowOf(slot), rows = this.snapshot.rows.fill(0, row + Field.Glide, row + Field.Beat);
        save(rows, row, position);
        save(rows, row + Field.Velocity, velocity);
        rows[row + Field.Beat] = beat;
        this.note(slot, Edit.Whole);
    }

    remove(slot: number): void {
        this.roster.release(slot);
        this.discard(slot);
    }

    reserve(count: number): void {
        const { snapshot } = this;
        if (count * Field.Size <= snapshot.rows.length) return;
        // A flock's first size is often its last, so only a later one gets room to spare.
        const capacity = snapshot.rows.length === 0 ? count : capacityFor(count);
        snapshot.rows = resized(snapshot.rows, capacity * Field.Size);
        snapshot.cells = resized(snapshot.cells, Math.max(maxCells(capacity) + 1, snapshot.cells.length));
    }

    /** Rows are copied whole, so a flock that has shrunk gives up its room. */
    trim(): void {
        const { snapshot } = this, words = capacityFor(snapshot.count) * Field.Size;
        if (snapshot.rows.length <= words * 2) return;
        snapshot.rows = resized(snapshot.rows, words);
        this.version++;
    }

    /** Call when a job takes the rows. Returns whether they have been edited since the last one ended. */
    handOver(): boolean {
        const { strays, edits } = this;
        for (let i = 0; i < strays.length; i++) edits[strays[i]] = Edit.Stray;
        return strays.length > 0;
    }

    /** Takes a job's result, which may be the same snapshot, stepped in place. */
    adopt(result: Snapshot, topSpeed: number): void {
        const { strays, edits, replay, snapshot: { rows: before } } = this;
        for (let i = 0; i < strays.length; i++) {
            const slot = strays[i];
            if (edits[slot] & Edit.Unsent) replay.push(slot, edits[slot], this.rowOf(slot));
            edits[slot] = 0;
        }
        strays.length = 0;
        this.snapshot = result;
        this.topSpeed = topSpeed;
        this.indexed = false;
        this.version++;
        load(this.box.min, result.grid.box, 0);
        load(this.box.max, result.grid.box, 4);
        for (let i = 0; i < replay.length; i += 3) this.repeat(replay[i], replay[i + 1], before, replay[i + 2]);
        replay.length = 0;
    }

    /**
     * Turns the rest of the current step's move, so that the agent is shown where it was. No step checks that move,
     * so near a wall it keeps its end, and the agent is shown as near to where it was as that allows.
     */
    private bend(slot: number, velocity: Vector): void {
        const row = this.rowOf(slot), { rows } = this.snapshot, { x, y, z } = velocity, speed = length(velocity);
        const glide = Math.min(this.topSpeed / speed, 1), time = glide * this.pace.lag;
        this.getPosition(slot, place);
        if (this.isClear(set(place, place.x + x * time, place.y + y * time, place.z + z * time))) {
            save(rows, row, place);
            rows[row + Field.Glide] = glide;
        } else {
            const old = this.getVelocity(slot, place), along = (old.x * x + old.y * y + old.z * z) / speed / speed;
            rows[row + Field.Glide] = clamp(rows[row + Field.Glide] * along || 0, 0, 1);
        }
    }

    private repeat(slot: number, edit: Edit, before: Float32Array, from: number): void {
        if (edit & Edit.Whole) {
            const isThere = this.rowOf(slot) !== NO_ROW;
            if (from === NO_ROW) return isThere ? this.discard(slot) : undefined;
            if (!isThere) this.append(slot);
            this.snapshot.rows.set(before.subarray(from, from + Field.Size), this.rowOf(slot));
            return this.note(slot, Edit.Whole);
        }
        if (edit & Edit.Position) this.setPosition(slot, load(place, before, from));
        if (edit & Edit.Velocity) this.setVelocity(slot, load(motion, before, from + Field.Velocity));
    }

    private append(slot: number): void {
        if (!this.indexed) this.index();
        const { snapshot } = this, row = this.rowOfSlot[slot] = snapshot.count++ * Field.Size;
        this.reserve(snapshot.count);
        snapshot.rows[row + Field.Slot] = slot;
    }

    /** The last row fills the gap. */
    private discard(slot: number): void {
        this.note(slot, Edit.Whole);
        const row = this.rowOf(slot), { rows } = this.snapshot, last = --this.snapshot.count * Field.Size;
        const moved = rows[last + Field.Slot] | 0;
        rows.copyWithin(row, last, last + Field.Size);
        this.rowOfSlot[moved] = row;
        this.note(moved, Edit.Stray);
        this.rowOfSlot[slot] = NO_ROW;
    }

    private note(slot: number, edit: Edit): void {
        if (this.edits[slot] === 0) this.strays.push(slot);
        this.edits[slot] |= edit | Edit.Stray;
        this.version++;
        const row = this.rowOf(slot), { rows } = this.snapshot;
        this.box.add(rows[row], rows[row + 1], rows[row + 2], 0);
    }

    private index(): void {
        const { rows, count } = this.snapshot, rowOfSlot = this.rowOfSlot.fill(NO_ROW);
        for (let row = 0; row < count * Field.Size; row += Field.Size) rowOfSlot[rows[row + Field.Slot] | 0] = row;
        this.indexed = true;
    }
}
