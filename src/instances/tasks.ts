import type { Slot } from '../core/handles';
import { SlotQueue } from '../core/slot-queue';
import { SlotRecords } from '../core/slot-records';
import type { Vector } from '../core/vector';
import { accumulate, isZero, load, scale, vector } from '../core/vector';
import { remaining } from './data/budgets';
import type { Realm } from './realm';
import type { World } from './data/world';

/** The layout of a task. Velocities are changes, except on the axes that have a bit in their `Replaces` field. */
const enum Field {
    Linear = 0, Angular = 3, Impulse = 6, Twist = 9, ReplacesLinear = 12, ReplacesAngular = 13, Sleeps = 14, Stride = 15
}

const ALL_AXES = 7;

const linear = vector();
const angular = vector();

/**
 * Commands for dynamic bodies, waiting for the next step that has budget for them. The commands on
 * one instance are folded into one task as they come, which keeps their order and bounds the queue.
 * The table's velocities already include them.
 */
export class Tasks {
    private readonly records = new SlotRecords(Field.Stride);
    private readonly order = new SlotQueue();

    constructor(private readonly world: World, private readonly realm: Realm) {}

    get queued(): number {
        return this.records.size;
    }

    changeVelocity(slot: Slot, linearChange: Vector, angularChange: Vector): void {
        const at = this.wake(slot);
        accumulate(this.records.data, at + Field.Linear, linearChange);
        accumulate(this.records.data, at + Field.Angular, angularChange);
    }

    /**
     * Call before the table has it. A worker is a step ahead of the table, so there an axis that is set to what it
     * reads keeps what that step adds. Otherwise steering by velocity on each frame would switch gravity off.
     */
    setVelocity(slot: Slot, velocity: Vector, isAngular: boolean): void {
        const at = this.wake(slot), { data } = this.records, { table } = this.world;
        const old = isAngular ? table.angularVelocity : table.linearVelocity;
        const replacesAll = this.realm.isShared || isZero(velocity);
        for (let k = 0; k < 3; k++) {
            const value = k === 0 ? velocity.x : k === 1 ? velocity.y : velocity.z;
            if (!replacesAll && value === old[slot * 3 + k]) continue;
            data[at + (isAngular ? Field.Angular : Field.Linear) + k] = value;
            data[at + (isAngular ? Field.ReplacesAngular : Field.ReplacesLinear)] |= 1 << k;
        }
    }

    /** An impulse that is spread over the step, as a force is. */
    spread(slot: Slot, impulse: Vector, twist: Vector): void {
        const at = this.wake(slot);
        accumulate(this.records.data, at + Field.Impulse, impulse);
        accumulate(this.records.data, at + Field.Twist, twist);
    }

    /** Returns where the slot's record starts. */
    wake(slot: Slot): number {
        const at = this.records.obtain(slot);
        this.records.data[at + Field.Sleeps] = 0;
        this.order.add(slot);
        return at;
    }

    /** Takes back a sleep that has not been carried out yet. */
    keepAwake(slot: Slot): void {
        if (this.records.has(slot)) this.wake(slot);
    }

    sleep(slot: Slot): void {
        this.realm.backend!.holdPose(slot);
        const at = this.wake(slot);
        const { data } = this.records;
        data.fill(0, at, at + Field.ReplacesLinear).fill(ALL_AXES, at + Field.ReplacesLinear, at + Field.Sleeps);
        data[at + Field.Sleeps] = 1;
    }

    has(slot: Slot): boolean {
        return this.records.has(slot);
    }

    isPuttingToSleep(slot: Slot): boolean {
        return this.records.has(slot) && this.records.data[this.records.find(slot) + Field.Sleeps] === 1;
    }

    /** Call when the body goes. What its task had not yet put into the table's velocities is put there. */
    cancel(slot: Slot): void {
        const at = this.records.find(slot);
        if (at < 0) return;
        const { data } = this.records;
        this.world.pushes.absorb(slot, load(linear, data, at + Field.Impulse), load(angular, data, at + Field.Twist));
        this.records.delete(slot);
    }

    /** Puts a waiting task back into velocities that a step has just overwritten. */
    reapply(slot: Slot): void {
        const at = this.records.find(slot);
        if (at < 0 || !this.realm.backend!.steppedLast) return;
        const { data } = this.records;
        const { table, pushes } = this.world;
        for (let k = 0; k < 3; k++) {
            if (data[at + Field.ReplacesLinear] & 1 << k) table.linearVelocity[slot * 3 + k] = 0;
            if (data[at + Field.ReplacesAngular] & 1 << k) table.angularVelocity[slot * 3 + k] = 0;
        }
        pushes.addVelocity(slot, load(linear, data, at + Field.Linear), load(angular, data, at + Field.Angular));
    }

    /** @param stepTime - Seconds that the coming step will simulate; above 0. */
    run(stepTime: number): void {
        const { budgets, spent, totals } = this.world;
        while (this.order.size > 0 && remaining(budgets.maxTasksPerFrame, spent.tasks) > 0) {
            const slot = this.order.shift();
            if (!this.records.has(slot)) continue;
            this.runOne(slot, stepTime);
            spent.tasks++;
            totals.tasks++;
        }
    }

    private runOne(slot: Slot, stepTime: number): void {
        const { bodies } = this.world;
        const backend = this.realm.backend!;
        const at = this.records.find(slot), { data } = this.records;
        if (data[at + Field.Sleeps]) {
            backend.sleep(slot);
        } else {
            backend.push(slot);
            bodies.noteAwake(slot);
            scale(linear, load(linear, data, at + Field.Impulse), 1 / stepTime);
            scale(angular, load(angular, data, at + Field.Twist), 1 / stepTime);
            if (!isZero(linear) || !isZero(angular)) backend.applyForce(slot, linear, angular);
        }
        this.records.delete(slot);
    }
}
