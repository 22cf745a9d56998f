import { capacityFor, resized, withRoom } from '../../core/arrays';
import { Bounds } from '../../core/bounds';
import type { Vector } from '../../core/vector';
import { clamp, length, load, save, set, vector } from '../../core/vector';
import { AgentIds } from './agent-ids';
import type { Snapshot } from './grid';
import { makeSnapshot, maxCells } from './grid';
import { Agent } from './layout';
import type { StepClock } from './step-clock';

/**
 * Flags for what the game has done to an agent. `Unsorted` marks a row that the grid may have in the wrong cell, and
 * lasts until a job's result replaces the rows. The `Unsent` flags last until a job takes the rows.
 */
const enum Edit { Unsorted = 1, Position = 2, Velocity = 4, Whole = 8, Unsent = 14 }

const NO_ROW = -1;
/** See `Agent.MotionScale`. */
const PLACED_AT_RANDOM = -1e-20;

const place = vector(), motion = vector();

/**
 * The agents as the game sees them: the last snapshot, with the game's edits. An edit changes the rows at once. If a
 * job was already under way, the edit is replayed on that job's result.
 */
export class Agents {
    readonly ids = new AgentIds();
    snapshot: Snapshot = makeSnapshot(0);
    /** The slots that are flagged `Edit.Unsorted`. Some may be dead. */
    readonly unsorted: number[] = [];
    /** The bounding box of the rows' positions. */
    readonly box = new Bounds();
    /** No agent is drawn moving faster than this, in metres a second. */
    topSpeed = 1e-9;
    /** Goes up whenever the rows change. */
    version = 0;
    private edits = new Uint8Array(0);
    /** Every step reorders the rows, so this index is rebuilt only when it is needed. */
    private rowOfSlot = new Int32Array(0);
    private indexed = true;
    /** The edits to replay, as three numbers each: the slot, the flags and the old row. */
    private readonly replay: number[] = [];

    /** @param isClear - Whether a point is in bounds and far from every obstacle. */
    constructor(private readonly clock: StepClock, private readonly isClear: (point: Vector) => boolean) {}

    get count(): number {
        return this.snapshot.count;
    }

    isUnsorted(slot: number): boolean {
        return this.edits[slot] !== 0;
    }

    /** The index of the first float of a living agent's row. */
    rowOf(slot: number): number {
        if (!this.indexed) this.index();
        return this.rowOfSlot[slot];
    }

    getVelocity<T extends Vector>(slot: number, out: T): T {
        return load(out, this.snapshot.rows, this.rowOf(slot) + Agent.Velocity);
    }

    /** Where the agent is drawn. */
    getPosition<T extends Vector>(slot: number, out: T): T {
        const row = this.rowOf(slot);
        const f = this.snapshot.rows;
        const time = f[row + Agent.MotionScale] * this.clock.lag;
        const v = row + Agent.Velocity;
        return set(out, f[row] - f[v] * time, f[row + 1] - f[v + 1] * time, f[row + 2] - f[v + 2] * time);
    }

    /** The agent stays there until the next step. */
    setPosition(slot: number, position: Vector): void {
        const row = this.rowOf(slot);
        const { rows } = this.snapshot;
        save(rows, row, position);
        rows[row + Agent.MotionScale] = 0;
        this.markEdited(slot, Edit.Position);
    }

    setVelocity(slot: number, velocity: Vector): void {
        const row = this.rowOf(slot);
        const { rows } = this.snapshot;
        if (rows[row + Agent.MotionScale] > 0) this.redirect(slot, velocity);
        save(rows, row + Agent.Velocity, velocity);
        this.markEdited(slot, Edit.Velocity);
    }

    /** Returns the slot of a new agent, at rest at the origin. */
    add(slot = this.ids.take()): number {
        this.edits = withRoom(this.edits, slot + 1);
        this.rowOfSlot = withRoom(this.rowOfSlot, slot + 1);
        this.append(slot);
        return slot;
    }

    /** Starts an agent afresh. */
    reset(slot: number, position: Vector, velocity: Vector, beat: number, isPlaceRandom: boolean): void {
        const row = this.rowOf(slot);
        const { rows } = this.snapshot;
        rows.fill(0, row + Agent.MotionScale, row + Agent.Beat);
        save(rows, row, position);
        save(rows, row + Agent.Velocity, velocity);
        if (isPlaceRandom) rows[row + Agent.MotionScale] = PLACED_AT_RANDOM;
        rows[row + Agent.Beat] = beat;
        this.markEdited(slot, Edit.Whole);
    }

    remove(slot: number): void {
        this.ids.release(slot);
        this.discard(slot);
    }

    reserve(count: number): void {
        const { snapshot } = this;
        if (count * Agent.Words <= snapshot.rows.length) return;
        // A flock's first size is often its last, so only a later one gets room to spare.
        const capacity = snapshot.rows.length === 0 ? count : capacityFor(count);
        snapshot.rows = resized(snapshot.rows, capacity * Agent.Words);
        snapshot.cells = resized(snapshot.cells, Math.max(maxCells(capacity) + 1, snapshot.cells.length));
    }

    /** Frees the spare capacity of a flock that has shrunk, since jobs copy the whole array of rows. */
    trim(): void {
        const { snapshot } = this;
        const words = capacityFor(snapshot.count) * Agent.Words;
        if (snapshot.rows.length <= words * 2) return;
        snapshot.rows = resized(snapshot.rows, words);
        this.version++;
    }

    /** Call when a job takes the rows. Returns whether the rows have been edited since the last job ended. */
    handOver(): boolean {
        const { unsorted, edits } = this;
        for (let i = 0; i < unsorted.length; i++) edits[unsorted[i]] = Edit.Unsorted;
        return unsorted.length > 0;
    }

    /** Takes a job's result, which may be the same snapshot, stepped in place. */
    adopt(result: Snapshot, topSpeed: number): void {
        const { unsorted, edits, replay, snapshot: { rows: before } } = this;
        for (let i = 0; i < unsorted.length; i++) {
            const slot = unsorted[i];
            if (edits[slot] & Edit.Unsent) replay.push(slot, edits[slot], this.rowOf(slot));
            edits[slot] = 0;
        }
        unsorted.length = 0;
        this.snapshot = result;
        this.topSpeed = topSpeed;
        this.indexed = false;
        this.version++;
        load(this.box.min, result.grid.box, 0);
        load(this.box.max, result.grid.box, 4);
        for (let i = 0; i < replay.length; i += 3) this.replayEdit(replay[i], replay[i + 1], before, replay[i + 2]);
        replay.length = 0;
    }

    /**
     * Redirects the rest of the current step's move along a new velocity, so that the agent is drawn where it was. No
     * step checks that move, so near a wall or an obstacle the move keeps its end point, and the agent is drawn as near
     * to where it was as that allows.
     */
    private redirect(slot: number, velocity: Vector): void {
        const row = this.rowOf(slot);
        const { rows } = this.snapshot;
        const { x, y, z } = velocity;
        const speed = length(velocity);
        const motionScale = Math.min(this.topSpeed / speed, 1);
        const time = motionScale * this.clock.lag;
        this.getPosition(slot, place);
        set(place, place.x + x * time, place.y + y * time, place.z + z * time);
        if (this.isClear(place)) {
            save(rows, row, place);
            rows[row + Agent.MotionScale] = motionScale;
        } else {
            const old = this.getVelocity(slot, place);
            const along = (old.x * x + old.y * y + old.z * z) / speed / speed;
            rows[row + Agent.MotionScale] = clamp(rows[row + Agent.MotionScale] * along || 0, 0, 1);
        }
    }

    /** `before` is the rows that the edit was made in, and `from` is the agent's row there, or NO_ROW. */
    private replayEdit(slot: number, edit: Edit, before: Float32Array, from: number): void {
        if (edit & Edit.Whole) return this.replayRow(slot, before, from);
        if (edit & Edit.Position) this.setPosition(slot, load(place, before, from));
        if (edit & Edit.Velocity) this.setVelocity(slot, load(motion, before, from + Agent.Velocity));
    }

    /** Replays an agent's addition, reset or removal. */
    private replayRow(slot: number, before: Float32Array, from: number): void {
        const hasRow = this.rowOf(slot) !== NO_ROW;
        if (from === NO_ROW) {
            if (hasRow) this.discard(slot);
            return;
        }
        if (!hasRow) this.append(slot);
        this.snapshot.rows.set(before.subarray(from, from + Agent.Words), this.rowOf(slot));
        this.markEdited(slot, Edit.Whole);
    }

    private append(slot: number): void {
        if (!this.indexed) this.index();
        const { snapshot } = this;
        const row = snapshot.count * Agent.Words;
        this.rowOfSlot[slot] = row;
        snapshot.count++;
        this.reserve(snapshot.count);
        snapshot.rows[row + Agent.Slot] = slot;
    }

    /** Removes an agent's row. The last row fills the gap. */
    private discard(slot: number): void {
        this.markEdited(slot, Edit.Whole);
        const row = this.rowOf(slot);
        this.snapshot.count--;
        const { rows, count } = this.snapshot;
        const last = count * Agent.Words;
        const moved = rows[last + Agent.Slot] | 0;
        rows.copyWithin(row, last, last + Agent.Words);
        this.rowOfSlot[moved] = row;
        this.markEdited(moved, Edit.Unsorted);
        this.rowOfSlot[slot] = NO_ROW;
    }

    private markEdited(slot: number, edit: Edit): void {
        if (this.edits[slot] === 0) this.unsorted.push(slot);
        this.edits[slot] |= edit | Edit.Unsorted;
        this.version++;
        const row = this.rowOf(slot);
        const { rows } = this.snapshot;
        this.box.add(rows[row], rows[row + 1], rows[row + 2], 0);
    }

    private index(): void {
        const { rows, count } = this.snapshot;
        const rowOfSlot = this.rowOfSlot.fill(NO_ROW);
        for (let row = 0; row < count * Agent.Words; row += Agent.Words) rowOfSlot[rows[row + Agent.Slot] | 0] = row;
        this.indexed = true;
    }
}
