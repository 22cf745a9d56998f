import type { Slot } from '../../core/handles';
import { SlotQueue } from '../../core/slot-queue';
import { SlotRecords } from '../../core/slot-records';
import type { Vector } from '../../core/vector';
import { accumulate } from '../../core/vector';

/**
 * The record of one body's commands. `Linear` and `Angular` are changes of velocity, except on the axes that have a bit
 * in `ReplacesLinear` or `ReplacesAngular`, where they are the new velocity.
 */
export const enum CommandField {
    Linear = 0, Angular = 3, Impulse = 6, AngularImpulse = 9,
    ReplacesLinear = 12, ReplacesAngular = 13, Sleeps = 14, Stride = 15
}

export const ALL_AXES = 0b111;

/**
 * Commands for dynamic bodies, waiting for a step that has budget for them; the public API calls them tasks. The
 * commands on one body are folded into one record as they come, which keeps their order and bounds the queue.
 */
export class BodyCommands {
    readonly records = new SlotRecords(CommandField.Stride);
    /** Oldest first. It may name slots whose records have gone. */
    readonly order = new SlotQueue();

    get size(): number {
        return this.records.size;
    }

    has(slot: Slot): boolean {
        return this.records.has(slot);
    }

    hasSleep(slot: Slot): boolean {
        const at = this.records.find(slot);
        return at >= 0 && this.records.data[at + CommandField.Sleeps] === 1;
    }

    /** Every command but `sleep` wakes the body. Returns where the slot's record starts. */
    wake(slot: Slot): number {
        const at = this.records.obtain(slot);
        this.records.data[at + CommandField.Sleeps] = 0;
        this.order.add(slot);
        return at;
    }

    /** Overrules the commands before it. */
    sleep(slot: Slot): void {
        const at = this.wake(slot), { data } = this.records;
        data.fill(0, at, at + CommandField.ReplacesLinear);
        data[at + CommandField.ReplacesLinear] = data[at + CommandField.ReplacesAngular] = ALL_AXES;
        data[at + CommandField.Sleeps] = 1;
    }

    cancelSleep(slot: Slot): void {
        if (this.has(slot)) this.wake(slot);
    }

    changeVelocity(slot: Slot, linearChange: Vector, angularChange: Vector): void {
        const at = this.wake(slot);
        accumulate(this.records.data, at + CommandField.Linear, linearChange);
        accumulate(this.records.data, at + CommandField.Angular, angularChange);
    }

    /** @param axes - A bit for each of X, Y and Z that is to be set. */
    setVelocity(slot: Slot, { x, y, z }: Vector, isAngular: boolean, axes: number): void {
        const at = this.wake(slot), { data } = this.records;
        const to = at + (isAngular ? CommandField.Angular : CommandField.Linear);
        if (axes & 1) data[to] = x;
        if (axes & 2) data[to + 1] = y;
        if (axes & 4) data[to + 2] = z;
        data[at + (isAngular ? CommandField.ReplacesAngular : CommandField.ReplacesLinear)] |= axes;
    }

    /** An impulse that acts throughout the step, as a force does. */
    spreadImpulse(slot: Slot, impulse: Vector, angularImpulse: Vector): void {
        const at = this.wake(slot);
        accumulate(this.records.data, at + CommandField.Impulse, impulse);
        accumulate(this.records.data, at + CommandField.AngularImpulse, angularImpulse);
    }
}
