import { withRoom } from '../../core/arrays';
import type { Slot } from '../../core/handles';
import { SlotRecords } from '../../core/slot-records';
import type { Vector } from '../../core/vector';
import { save } from '../../core/vector';
import type { Pool } from '../../instances/data/pool';
import type { Settings } from '../../instances/data/settings';
import { BodyMode } from '../../instances/data/states';
import type { InstanceTable } from '../../instances/data/table';
import type { PoolUpdate } from './protocol';
import { BODY_SETTINGS, Change, Command } from './protocol';
import type { ShapeRegistry } from './shape-registry';

const enum PendingField { Changes, Lead, Force = 2, Torque = 5, Stride = 8 }

/** Changes that outdate the pose which the worker last reported for a body. */
const OVERRULING = Change.Remove | Change.Mode | Change.Pose | Change.Sleep;

/**
 * The commands that wait for a worker's next request. Those on one slot are folded into one record, and
 * their data is read from the table only when they go, so however long a worker takes the queue is bounded.
 */
export class CommandBuffer {
    /** The number of the last request that went. */
    serial = 0;
    private readonly records = new SlotRecords(PendingField.Stride);
    private modes = new Uint8Array(0);
    /** By slot, the number of the last request that overrules the worker's pose of its body. */
    private poseChangedIn = new Uint32Array(0);
    /** The same for its velocities, which a teleport leaves alone. */
    private velocityChangedIn = new Uint32Array(0);
    /** By slot, the number of the last request that removes its body. */
    private removedIn = new Uint32Array(0);
    private readonly pools = new Map<Pool, { readonly id: number; readonly shapes: number; sent: Settings | null }>();
    private nextPool = 1;

    constructor(private readonly table: InstanceTable, private readonly registry: ShapeRegistry) {}

    get size(): number {
        return this.records.size;
    }

    /** Whether a pool that the worker knows has gone. Until a request says so, both threads hold its shapes. */
    get hasEndedPools(): boolean {
        for (const pool of this.pools.keys()) if (hasEnded(pool)) return true;
        return false;
    }

    modeOf(slot: Slot): BodyMode {
        return slot < this.modes.length ? this.modes[slot] : BodyMode.None;
    }

    /** Whether what the reply to a request says of a body is still true, as far as this thread knows. */
    isUnchangedSince(slot: Slot, serial: number): boolean {
        return this.poseChangedIn[slot] <= serial;
    }

    /** As `isUnchangedSince`, for its velocities. */
    keepsVelocitySince(slot: Slot, serial: number): boolean {
        return this.velocityChangedIn[slot] <= serial;
    }

    /** Whether the slot still has the body that it had in that request. */
    isSameSince(slot: Slot, serial: number): boolean {
        return this.removedIn[slot] <= serial;
    }

    setMode(slot: Slot, mode: BodyMode): void {
        if (slot >= this.modes.length) {
            this.modes = withRoom(this.modes, slot + 1);
            this.poseChangedIn = withRoom(this.poseChangedIn, this.modes.length);
            this.velocityChangedIn = withRoom(this.velocityChangedIn, this.modes.length);
            this.removedIn = withRoom(this.removedIn, this.modes.length);
        }
        const at = this.note(slot, Change.Mode), { data } = this.records;
        this.modes[slot] = mode;
        if (mode === BodyMode.None) this.removedIn[slot] = this.serial + 1;
        // The new mode comes with the table's pose and velocity, which is all that earlier commands changed.
        data[at] = mode === BodyMode.None ? Change.Remove : data[at] & Change.Remove | Change.Mode;
    }

    teleport(slot: Slot, lead: number): void {
        const at = this.note(slot, Change.Pose);
        this.records.data[at + PendingField.Lead] = lead;
    }

    applyForce(slot: Slot, force: Vector, torque: Vector): void {
        const at = this.note(slot, Change.Force);
        save(this.records.data, at + PendingField.Force, force);
        save(this.records.data, at + PendingField.Torque, torque);
    }

    /** Returns where the slot's record starts. */
    note(slot: Slot, change: Change): number {
        const at = this.records.obtain(slot);
        this.records.data[at] |= change;
        if (change & OVERRULING) this.poseChangedIn[slot] = this.serial + 1;
        if (change & OVERRULING && change !== Change.Pose) this.velocityChangedIn[slot] = this.serial + 1;
        return at;
    }

    takeCommands(): Float64Array<ArrayBuffer> {
        const { records } = this, commands = new Float64Array(records.size * Command.Stride);
        for (let i = 0; i < records.size; i++) {
            this.write(commands, i * Command.Stride, records.slots[i], i * PendingField.Stride);
        }
        records.clear();
        this.serial++;
        return commands;
    }

    /** Call after `takeCommands`, which registers the new pools. */
    takePoolUpdates(): PoolUpdate[] {
        const updates: PoolUpdate[] = [];
        for (const [pool, entry] of this.pools) {
            const { id, shapes, sent } = entry, { settings } = pool;
            if (hasEnded(pool)) {
                this.pools.delete(pool);
                this.registry.release(pool.pieces ?? pool.shape);
                updates.push({ id, shapes, settings: null });
            } else if (sent !== settings) {
                entry.sent = settings;
                const picked = Object.fromEntries(BODY_SETTINGS.map(key => [key, settings[key]]));
                updates.push({ id, shapes, settings: picked as PoolUpdate['settings'] });
            }
        }
        return updates;
    }

    impactPools(): number[] {
        return [...this.pools].filter(([pool]) => pool.wantsImpacts).map(([, { id }]) => id);
    }

    private write(out: Float64Array, at: number, slot: Slot, record: number): void {
        const { table, records: { data } } = this, p = slot * 3;
        out[at + Command.Slot] = slot;
        out[at + Command.Changes] = data[record + PendingField.Changes];
        out[at + Command.Mode] = this.modes[slot];
        if (this.modes[slot] === BodyMode.None) return;
        out[at + Command.Pool] = this.idOf(table.pool[slot]);
        out[at + Command.Piece] = table.piece[slot];
        out[at + Command.Flags] = table.flags[slot];
        out[at + Command.State] = table.state[slot];
        out[at + Command.Lead] = data[record + PendingField.Lead];
        for (let k = 0; k < 3; k++) {
            out[at + Command.Position + k] = table.position[p + k];
            out[at + Command.Scale + k] = table.scale[p + k];
            out[at + Command.Linear + k] = table.linearVelocity[p + k];
            out[at + Command.Angular + k] = table.angularVelocity[p + k];
            out[at + Command.Force + k] = data[record + PendingField.Force + k];
            out[at + Command.Torque + k] = data[record + PendingField.Torque + k];
        }
        for (let k = 0; k < 4; k++) out[at + Command.Rotation + k] = table.rotation[slot * 4 + k];
    }

    private idOf(pool: Pool): number {
        if (!this.pools.has(pool)) {
            const shapes = this.registry.acquire(pool.pieces ?? pool.shape);
            this.pools.set(pool, { id: this.nextPool++, shapes, sent: null });
        }
        return this.pools.get(pool)!.id;
    }
}

function hasEnded(pool: Pool): boolean {
    return pool.closed && pool.members.length === 0;
}
