// A pool's instances, to and from a save. Nothing here fires an event.
import type { Handle, Slot } from '../../core/handles';
import { NO_HANDLE, NO_SLOT } from '../../core/handles';
import { loadQuaternion, quaternion } from '../../core/quaternion';
import { MAX_MAGNITUDE } from '../../core/validate';
import { load, save, vector } from '../../core/vector';
import type { Column } from '../../save/codec';
import { columnOf } from '../../save/codec';
import type { SavedRows } from '../../save/format';
import { Rest, Status } from '../../save/format';
import { toJson } from '../../save/json';
import type { StopAction } from '../data/choices';
import type { Pool } from '../data/pool';
import { Flag, State } from '../data/states';
import type { World } from '../data/world';
import { isAsleep } from '../state/predicates';
import { setState } from '../state/set-state';
import { startTimer, timeLeft, timerActionOf } from '../state/timers';
import { addVelocity } from '../state/velocity';
import { discardInstance } from './remove';

/** In the order of the format. */
const TIMER_ACTIONS: readonly StopAction[] = ['remove', 'store', 'freeze', 'disable', 'none'];
/** By `Rest`. */
const STATES = [State.Pending, State.Pending, State.Frozen, State.Stored];

const linear = vector();
const angular = vector();
const rotation = quaternion();

export function captureRows(world: World, { members, sink }: Pool): SavedRows {
    const { table, lifetimes } = world, count = members.length;
    const status = new Uint8Array(count), handles = new Uint32Array(count);
    const moving: Slot[] = [], timed: Slot[] = [], valueRows: number[] = [], values: string[] = [];
    for (let i = 0; i < count; i++) {
        const slot = members[i], json = table.userValues.size > 0 && toJson(table.userValues.get(slot));
        handles[i] = table.handles.handleOf(slot);
        status[i] = statusOf(world, slot) | (lifetimes.expiries.keyOf(slot) < Infinity ? Status.Timed : 0) |
            (table.has(slot, Flag.LostSupport) ? Status.LostSupport : 0);
        if (status[i] & Status.Moving) moving.push(slot);
        if (status[i] & Status.Timed) timed.push(slot);
        if (json && values.push(json)) valueRows.push(i);
    }
    const velocities = new Float32Array(moving.length * 6);
    gather(velocities, 0, 6, table.linearVelocity, 3, moving);
    gather(velocities, 3, 6, table.angularVelocity, 3, moving);
    return {
        handles: columnOf(handles),
        status: columnOf(status),
        hasPivots: !sink && count > 0,
        positions: columnOf(gather(new Float32Array(count * 3), 0, 3, table.position, 3, members), 3),
        rotations: columnOf(gather(new Float32Array(count * 4), 0, 4, table.rotation, 4, members), 4),
        scales: columnOf(gather(new Float32Array(count * 3), 0, 3, table.scale, 3, members), 3),
        colors: columnOf(gather(new Uint32Array(count), 0, 1, table.color, 1, members)),
        pieces: columnOf(gather(new Uint16Array(count), 0, 1, table.piece, 1, members)),
        velocities: columnOf(velocities, 6),
        // A game may give any lifetime, and the reader takes only those within its limit.
        secondsLeft: columnOf(Float32Array.from(timed, slot => Math.min(timeLeft(world, slot), MAX_MAGNITUDE))),
        timerActions: columnOf(Uint8Array.from(timed, slot => TIMER_ACTIONS.indexOf(timerActionOf(world, slot)))),
        valueRows,
        values: `[${values}]`
    };
}

export function discardRows(world: World, { members }: Pool): void {
    while (members.length > 0) discardInstance(world, members.at(-1)!);
}

/** Has the instances get new handles when they are restored. */
export function forgetHandles(rows: SavedRows): void {
    rows.handles = { count: rows.handles.count, stride: 0, data: Uint32Array.of(NO_HANDLE) };
}

/**
 * Adds saved instances to a pool, and returns their slots. Those that their handles name must be free. Call
 * `HandleAllocator.listFreeSlots` before anything gets a new handle.
 */
export function restoreRows(world: World, pool: Pool, rows: SavedRows): Int32Array {
    const { table } = world, { handles, status, velocities, secondsLeft, timerActions } = rows;
    const slots = new Int32Array(handles.count);
    for (let i = 0, moving = 0, timed = 0; i < handles.count; i++) {
        const slot = slots[i] = table.allocate(pool, valueAt(handles, i) as Handle);
        if (slot === NO_SLOT) return slots.subarray(0, i);
        const bits = valueAt(status, i), rest: Rest = bits & Status.Rest;
        const simulates = rest === Rest.Simulated && pool.canSimulate, isLying = simulates && !!(bits & Status.Asleep);
        table.flags[slot] = (simulates ? Flag.Simulates : 0) | (bits & Status.Gravity ? Flag.Gravity : 0) |
            (isLying ? Flag.PutToSleep : 0) | (bits & Status.LostSupport ? Flag.LostSupport : 0);
        placeRow(world, slot, rows, i);
        if (bits & Status.Moving) {
            const at = moving++ * velocities.stride;
            addVelocity(table, slot, load(linear, velocities.data, at), load(angular, velocities.data, at + 3));
        }
        setState(world, slot, STATES[rest], isLying);
        if (bits & Status.Timed) {
            startTimer(world, slot, valueAt(secondsLeft, timed), TIMER_ACTIONS[valueAt(timerActions, timed++)]);
        }
    }
    (JSON.parse(rows.values) as unknown[]).forEach((value, i) => table.userValues.set(slots[rows.valueRows[i]], value));
    return slots;
}

function statusOf(world: World, slot: Slot): number {
    const { table } = world, state = table.state[slot], gravity = table.has(slot, Flag.Gravity) ? Status.Gravity : 0;
    if (state >= State.Frozen) return gravity | (state === State.Frozen ? Rest.Frozen : Rest.Stored);
    if (!table.has(slot, Flag.Simulates)) return gravity | Rest.Disabled;
    const isLying = isAsleep(world, slot) || table.has(slot, Flag.Grounded) ||
        (state === State.Pending && table.has(slot, Flag.PutToSleep));
    if (isLying) return gravity | Status.Asleep;
    return gravity | (table.isMoving(slot) ? Status.Moving : 0);
}

function placeRow({ table, ground }: World, slot: Slot, rows: SavedRows, i: number): void {
    const { positions, rotations, scales } = rows;
    table.color[slot] = valueAt(rows.colors, i);
    table.piece[slot] = valueAt(rows.pieces, i);
    table.setScale(slot, load(linear, scales.data, i * scales.stride));
    load(linear, positions.data, i * positions.stride);
    if (rows.hasPivots) table.setPose(slot, linear, loadQuaternion(rotation, rotations.data, i * rotations.stride));
    else save(table.position, slot * 3, linear);
    // To normalise it again would change its last bits.
    for (let k = 0; k < 4; k++) table.rotation[slot * 4 + k] = rotations.data[i * rotations.stride + k];
    ground.spawns.addSphere(linear);
}

function valueAt({ data, stride }: Column, index: number): number {
    return data[index * stride];
}

/** Copies the rows of some slots into `out`, from `first` on and `stride` apart. */
function gather<T extends Column['data']>(
    out: T, first: number, stride: number, source: T, width: number, slots: readonly Slot[]
): T {
    for (let i = 0; i < slots.length; i++) {
        for (let k = 0; k < width; k++) out[first + i * stride + k] = source[slots[i] * width + k];
    }
    return out;
}
