import { withRoom } from '../../core/arrays';
import type { Slot } from '../../core/handles';
import { blend, loadQuaternion, quaternion, saveQuaternion, spinInPlace } from '../../core/quaternion';
import { SlotRecords } from '../../core/slot-records';
import { addScaled, load, save, subtract, vector } from '../../core/vector';
import { MovedSlots } from '../../instances/data/backend';
import type { InstanceTable } from '../../instances/data/table';
import type { Memory } from './memory';
import type { StepHook } from './step-hook';
import { ORIGIN, readRotation, readTransform } from './transform';
import { Activation } from './types';

/** `SkipsRead` is 1 while the table's pose is newer than the body's. */
const enum ReadField { Word, WasAwake, SkipsRead, Stride }

const target = vector();
const drawn = vector();
const targetTurn = quaternion();
const turn = quaternion();

/**
 * Copies the poses of dynamic bodies from Ammo's heap to the table, with no call into Ammo. They
 * are interpolated as Bullet does for a motion state, so instances and entities move in step.
 */
export class PoseReader {
    /** Bodies whose numbers stopped being finite in the last step. The table has their last good pose. */
    readonly broken: Slot[] = [];
    /** The lag of the read under way. As an argument, V8 would box it for each body. */
    private lag = 0;
    private readonly bodies = new SlotRecords(ReadField.Stride);
    private readonly moved = new MovedSlots();

    constructor(private readonly memory: Memory, private readonly table: InstanceTable) {}

    get size(): number {
        return this.bodies.size;
    }

    /** Also marks the body as awake, so that it is read at least once more. */
    add(slot: Slot, word: number): void {
        const at = this.bodies.obtain(slot);
        this.bodies.data[at + ReadField.Word] = word;
        this.bodies.data[at + ReadField.WasAwake] = 1;
    }

    delete(slot: Slot): void {
        this.bodies.delete(slot);
    }

    /** Keeps the next read from overwriting a pose that the game set during the step. */
    skipOnce(slot: Slot): void {
        const at = this.bodies.find(slot);
        if (at >= 0) this.bodies.data[at + ReadField.SkipsRead] = 1;
    }

    read({ step, step: { lag }, previousLag }: StepHook): MovedSlots {
        const { moved, bodies: { data, slots, size } } = this;
        const { ammo: { HEAP32, HEAPF32 }, layout } = this.memory;
        moved.slots = withRoom(moved.slots, size);
        moved.awake = withRoom(moved.awake, size);
        moved.count = 0;
        this.lag = lag;
        // With no substep, the drawn pose goes on toward the body's, which it would reach when the lag ran out.
        const catchUp = previousLag > lag ? 1 - lag / previousLag : 0;

        for (let i = 0, at = 0; i < size; i++, at += ReadField.Stride) {
            const word = data[at + ReadField.Word] | 0;
            const awake = HEAP32[word + layout.activation] === Activation.Sleeping ? 0 : 1;
            if (data[at + ReadField.SkipsRead] === 1) {
                data[at + ReadField.SkipsRead] = 0;
            } else if (awake === 1 || data[at + ReadField.WasAwake] === 1) {
                if (step.simulated > 0 || awake === 0) this.takeStep(slots[i], HEAPF32, word, awake);
                else this.approach(slots[i], HEAPF32, word, catchUp);
                data[at + ReadField.WasAwake] = awake;
                moved.slots[moved.count] = slots[i];
                moved.awake[moved.count++] = awake;
            }
        }
        return moved;
    }

    private takeStep(slot: Slot, heap: Float32Array, word: number, awake: number): void {
        const lag = this.lag * awake;
        const { position, rotation, linearVelocity, angularVelocity } = this.table, { layout } = this.memory;
        const transform = word + layout.transform, p = transform + ORIGIN;
        const v = word + layout.linearVelocity, w = word + layout.angularVelocity;
        // Whatever goes wrong in a step has reached the transform by the end of it.
        if (!Number.isFinite(heap[p] + heap[p + 1] + heap[p + 2] + heap[transform])) {
            this.broken.push(slot);
            return;
        }
        for (let k = 0; k < 3; k++) {
            position[slot * 3 + k] = heap[p + k] - heap[v + k] * lag;
            linearVelocity[slot * 3 + k] = heap[v + k];
            angularVelocity[slot * 3 + k] = heap[w + k];
        }
        readRotation(heap, transform, rotation, slot * 4);
        spinInPlace(rotation, slot * 4, -heap[w] * lag, -heap[w + 1] * lag, -heap[w + 2] * lag);
    }

    private approach(slot: Slot, heap: Float32Array, word: number, fraction: number): void {
        const { table } = this;
        readTransform(heap, word + this.memory.layout.transform, target, targetTurn);
        load(drawn, table.position, slot * 3);
        subtract(target, target, drawn);
        addScaled(drawn, drawn, target, fraction);
        save(table.position, slot * 3, drawn);

        loadQuaternion(turn, table.rotation, slot * 4);
        blend(turn, targetTurn, fraction);
        saveQuaternion(table.rotation, slot * 4, turn);
    }
}
