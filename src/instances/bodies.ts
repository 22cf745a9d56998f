import type { Slot } from '../core/handles';
import type { Quaternion } from '../core/quaternion';
import { SlotSet } from '../core/slot-set';
import type { Vector } from '../core/vector';
import { ZERO, vector, load, length } from '../core/vector';
import { remaining } from './data/budgets';
import type { Realm } from './realm';
import { BodyMode, Flag, State } from './data/table';
import type { World } from './data/world';

/** Seconds of low speed after which an instance is taken to lie on something. */
const SETTLED_TIME = 0.1;
/** Metres a second below which a body that is taken away is left lying, rather than sent flying. */
const LYING_SPEED = 0.5;

const velocity = vector();

/** Keeps the backends' bodies in step with the table. */
export class Bodies {
    /** Dynamic instances that are awake. */
    readonly awake = new SlotSet();
    /** Bodies of every mode. */
    count = 0;

    constructor(private readonly world: World) {}

    /** How many more `maxBodies` allows. */
    get room(): number {
        return remaining(this.world.budgets.maxBodies, this.count);
    }

    setMode(slot: Slot, mode: BodyMode): void {
        const { table } = this.world, had = table.body[slot];
        table.body[slot] = mode;
        this.change(table.pool[slot].realm, slot, had, mode);
    }

    /** As `setMode`, in any realm. The table has only the mode in the instance's own. */
    change(realm: Realm, slot: Slot, from: BodyMode, to: BodyMode): void {
        if (from === to) return;
        const added = (to === BodyMode.None ? 0 : 1) - (from === BodyMode.None ? 0 : 1);
        this.count += added;
        realm.bodyCount += added;
        realm.backend!.setMode(slot, to);
    }

    /** Bodies on loan, in all the realms. */
    get loanCount(): number {
        const { realms } = this.world;
        let count = 0;
        for (let i = 0; i < realms.length; i++) count += realms[i].rubble.loanCount;
        return count;
    }

    markAwake(slot: Slot): void {
        this.awake.add(slot);
        this.world.realmOf(slot).awake.add(slot);
    }

    markNotAwake(slot: Slot): void {
        this.awake.delete(slot);
        this.world.realmOf(slot).awake.delete(slot);
    }

    startMoving(slot: Slot): void {
        this.setMode(slot, BodyMode.Dynamic);
        this.markAwake(slot);
        if (this.world.table.has(slot, Flag.PutToSleep)) this.world.realmOf(slot).tasks.sleep(slot);
    }

    holdStill(slot: Slot): void {
        const { kinematic, simulate } = this.world.table.pool[slot].settings;
        this.setMode(slot, kinematic && !simulate ? BodyMode.Kinematic : BodyMode.Static);
    }

    isAsleep(slot: Slot): boolean {
        return this.world.table.state[slot] === State.Dynamic && !this.awake.has(slot);
    }

    /** Whether the instance is staying where it is, for now. */
    isSettled(slot: Slot): boolean {
        const { table } = this.world;
        if (table.state[slot] === State.Pending) return table.has(slot, Flag.Grounded);
        return !this.awake.has(slot) || table.stillTime[slot] >= SETTLED_TIME;
    }

    /** Metres a second, as of the last step or push. */
    fastestSpeed(): number {
        const { linearVelocity } = this.world.table;
        let fastest = 0;
        for (let i = 0; i < this.awake.size; i++) {
            fastest = Math.max(fastest, length(load(velocity, linearVelocity, this.awake.slots[i] * 3)));
        }
        return fastest;
    }

    /** Takes a dynamic instance's body away. It lies or flies without one until it is admitted again. */
    shed(slot: Slot): void {
        const { table, transitions, flight, stopping } = this.world;
        const lying = this.isSettled(slot) && length(load(velocity, table.linearVelocity, slot * 3)) < LYING_SPEED;
        transitions.enter(slot, State.Pending, lying);
        if (lying) stopping.noteLanding(slot);
        else flight.launch(slot);
        this.world.totals.bodiesShed++;
    }

    readPoses({ backend, tasks, rubble, isShared }: Realm): void {
        const { table, stopping, supports } = this.world;
        const { count, slots, awake } = backend!.readPoses();
        if (!isShared && !backend!.steppedLast) {
            // Between a worker's replies poses only glide, and all else is as it was.
            for (let i = 0; i < count; i++) this.world.markMoved(slots[i]);
            return;
        }
        for (let i = 0; i < count; i++) {
            const slot = slots[i];
            if (awake[i] === 0) {
                this.markNotAwake(slot);
                rubble.forget(slot);
                stopping.watchSleeper(slot);
            } else if (!this.awake.has(slot)) {
                this.noteAwake(slot);
                if (table.has(slot, Flag.PutToSleep) && !tasks.isPuttingToSleep(slot)) {
                    // Its island has woken it only until the last mover leaves, which may be while it is in the air.
                    table.setFlag(slot, Flag.PutToSleep, false);
                    tasks.wake(slot);
                }
            }
            tasks.reapply(slot);
            supports.follow(slot);
            this.world.markMoved(slot);
        }
    }

    teleport(slot: Slot, pivot: Vector, rotation: Quaternion): void {
        const { table, supports, transitions, crowding, flight, hits } = this.world;
        const { backend, tasks, tunnels } = this.world.realmOf(slot), state = table.state[slot];
        supports.vacate(slot);
        tunnels.excuse(slot);
        table.setPose(slot, pivot, rotation);
        table.setFlag(slot, Flag.PutToSleep, false);
        table.stillTime[slot] = 0;
        this.world.markMoved(slot);

        if (state !== State.Dynamic && state !== State.Disabled) {
            const flying = flight.has(slot);
            this.setMode(slot, BodyMode.None);
            transitions.enter(slot, state);
            if (flying) flight.launch(slot);
        } else if (!crowding.claim(slot)) {
            transitions.enter(slot, State.Pending);
        } else {
            backend!.teleport(slot, 0);
            if (state === State.Dynamic) this.noteAwake(slot);
            else if (table.body[slot] === BodyMode.Kinematic) hits.notePlough(slot);
            tasks.keepAwake(slot);
        }
    }

    setGravity(slot: Slot, on: boolean): void {
        const { table, pushes } = this.world, { backend } = this.world.realmOf(slot);
        table.setFlag(slot, Flag.Gravity, on);
        if (table.body[slot] !== BodyMode.None) backend!.refresh(slot);
        if (table.has(slot, Flag.Simulates)) pushes.changeVelocity(slot, ZERO, ZERO);
    }

    /** Notes that the backend has woken the slot's body. */
    noteAwake(slot: Slot): void {
        const { stopping, supports } = this.world;
        this.world.realmOf(slot).rubble.forget(slot);
        if (this.awake.has(slot)) return;
        this.markAwake(slot);
        stopping.forget(slot);
        supports.watch(slot);
    }
}
