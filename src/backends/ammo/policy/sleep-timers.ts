import type { Slot } from '../../../core/handles';
import { SlotSet } from '../../../core/slot-set';
import { length } from '../../../core/vector';
import { PoseSnapshots } from '../../../instances/data/pose-snapshots';
import { BodyMember } from '../native-body';
import { SMALL } from './contact-patches';
import type { PolicyContext } from './context';

/** Seconds for which a body has to be slow before Bullet lets it sleep. */
const BULLET_WAIT = 2;
/** A small body is at rest once it has stayed within so many metres and radians for so many seconds. */
const RANGE = 0.005;
const TURN = 0.5;
const WAIT = 0.5;
/** Metres. A body that is woken stays awake for as long as it would take to fall so far. */
const TRIAL_FALL = 0.05;

/**
 * Shortens Bullet's wait for sleep. An island sleeps when all of it has been slow, and has not been woken, for two
 * seconds, and small bodies that lie a hand apart are one island. On rough ground one of them always slips within that
 * time, which wakes its neighbours and would start the wait again.
 */
export class SleepTimers {
    private readonly small = new SlotSet();
    /** They outlast the bodies, so that debris which is revived and stays put does not keep its island waiting. */
    private readonly snapshots: PoseSnapshots;

    constructor(private readonly context: PolicyContext) {
        this.snapshots = new PoseSnapshots(context.world.table);
    }

    watch(slot: Slot): void {
        if (this.context.world.table.innerRadiusOf(slot) < SMALL) this.small.add(slot);
        else this.forget(slot);
    }

    forget(slot: Slot): void {
        this.small.delete(slot);
    }

    /** Pushes a body. One that is awake and gets no new velocity waits only for as long as a fall would show. */
    push(slot: Slot): void {
        const { world: { table }, bodies } = this.context, { ammo: { HEAPF32: heap }, layout } = bodies.memory;
        const word = bodies.store.words[slot], timer = word + layout.activation + BodyMember.SlowTime;
        const isOnlyWoken = !bodies.memory.isAsleep(word) &&
            holds(heap, word + layout.linearVelocity, table.linearVelocity, slot) &&
            holds(heap, word + layout.angularVelocity, table.angularVelocity, slot);
        const kept = isOnlyWoken ? Math.min(heap[timer], BULLET_WAIT - this.trialTime) : 0;
        bodies.push(slot);
        heap[timer] = Math.max(kept, 0);
    }

    /** Ends the wait of the small bodies that are at rest, though they may rattle. */
    beforeStep(): void {
        const { small, trialTime } = this, { group: { awake }, bodies: { store, memory } } = this.context;
        const heap = memory.ammo.HEAPF32, slowTime = memory.layout.activation + BodyMember.SlowTime;
        for (let i = 0; i < awake.size && small.size > 0; i++) {
            const slot = awake.slots[i], timer = store.words[slot] + slowTime;
            const isWaiting = heap[timer] > trialTime && heap[timer] < BULLET_WAIT - trialTime;
            if (isWaiting && small.has(slot) && this.hasStayed(slot)) heap[timer] = BULLET_WAIT;
        }
    }

    private get trialTime(): number {
        return Math.sqrt(2 * TRIAL_FALL / length(this.context.bodies.step.gravity));
    }

    private hasStayed(slot: Slot): boolean {
        const { snapshots } = this, time = this.context.world.steppedTime;
        if (!snapshots.has(slot) || snapshots.distanceMoved(slot) > RANGE || snapshots.angleTurned(slot) > TURN) {
            snapshots.take(slot, time);
        }
        return time - snapshots.timeOf(slot) >= WAIT;
    }
}

/** Whether the vector at `heap[at]` is the one that a column of the table has for a slot. */
function holds(heap: Float32Array, at: number, column: Float32Array, slot: Slot): boolean {
    return heap[at] === column[slot * 3] && heap[at + 1] === column[slot * 3 + 1] &&
        heap[at + 2] === column[slot * 3 + 2];
}
