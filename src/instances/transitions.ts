import type { Slot } from '../core/handles';
import type { StopAction } from './data/choices';
import type { EventKind, InstanceReason } from './data/events';
import { BodyMode, Flag, STATE_NAMES, State } from './data/table';
import type { World } from './data/world';

/**
 * Changes of state and their events. A pre-event's listener can do anything, so each change checks
 * afterwards that its instance is still there. The methods return whether the change was made.
 */
export class Transitions {
    /** Why the instances whose preremove is being fired are going. */
    private readonly reasons = new Map<Slot, InstanceReason>();

    constructor(private readonly world: World) {}

    /** The one place where state changes. Re-entering a state starts it afresh. Fires no event. */
    enter(slot: Slot, to: State, grounded = false): void {
        const { table, index, bodies, realms } = this.world;
        const from = table.state[slot];
        if (from !== State.Free) this.leave(slot, from, to);
        table.state[slot] = to;
        table.counts[to]++;
        table.counts[from]--;
        table.stillTime[slot] = 0;
        table.setFlag(slot, Flag.Grounded, grounded);
        if (grounded || !table.has(slot, Flag.Simulates)) table.halt(slot);
        index.refile(slot);
        this.world.markUndrawn(slot);
        table.pool[slot].keeper?.noteChange();

        if (to === State.Pending) table.pool[slot].realm.admission.enqueue(slot);
        if (to === State.Dynamic) bodies.startMoving(slot);
        else if (to === State.Disabled) bodies.holdStill(slot);
        else if (!table.isResting(slot)) bodies.setMode(slot, BodyMode.None);
        else for (let i = 0; i < realms.length; i++) realms[i].rubble.receive(slot);
    }

    apply(slot: Slot, action: StopAction, reason: InstanceReason): void {
        if (action === 'remove') this.remove(slot, reason);
        else if (action === 'store') this.putAway(slot, State.Stored, reason);
        else if (action === 'freeze') this.putAway(slot, State.Frozen, reason);
        else if (action === 'disable') this.disable(slot);
    }

    remove(slot: Slot, reason: InstanceReason): boolean {
        const { table, events, supports, lifetimes, impacts } = this.world;
        const pool = table.pool[slot];
        if (table.has(slot, Flag.Removing)) {
            // A listener is finishing the removal that it was told of.
            reason = this.reasons.get(slot)!;
        } else if (events.wants(pool, 'preRemove')) {
            this.reasons.set(slot, reason);
            if (!this.announce(slot, Flag.Removing, 'preRemove', events.describe(slot, reason))) return true;
        }
        this.reasons.delete(slot);
        if (events.wants(pool, 'postRemove')) events.buffer(pool, 'postRemove', events.describe(slot, reason));

        supports.vacate(slot);
        lifetimes.cancel(slot);
        impacts.forget(slot);
        pool.sink?.erase(slot);
        this.enter(slot, State.Free);
        table.release(slot);
        this.world.totals.removed++;
        return true;
    }

    putAway(slot: Slot, to: State.Stored | State.Frozen, reason: InstanceReason): boolean {
        if (this.world.table.state[slot] === to) return true;
        if (!this.begin(slot, false, to, reason)) return false;
        this.enter(slot, to);
        return true;
    }

    /**
     * Sends a stored or frozen instance back to wait for a body. What rested on it is the caller's
     * business: see `Supports`.
     */
    revive(slot: Slot, reason: InstanceReason): boolean {
        const { table } = this.world;
        const solid = table.isSolid(slot);
        if (!this.begin(slot, table.pool[slot].canSimulate, State.Pending, reason)) return false;
        this.enter(slot, State.Pending, solid);
        return true;
    }

    disable(slot: Slot): boolean {
        const { table } = this.world;
        if (!table.has(slot, Flag.Simulates)) return true;
        if (!this.begin(slot, false, null, 'explicit')) return false;
        const hasBody = table.state[slot] === State.Dynamic;
        this.enter(slot, hasBody ? State.Disabled : State.Pending, table.has(slot, Flag.Grounded));
        return true;
    }

    /** Switches physics on for a disabled or pending instance. */
    enable(slot: Slot): boolean {
        const { table, crowding, supports } = this.world;
        if (table.has(slot, Flag.Simulates)) return true;
        if (!this.begin(slot, true, null, 'explicit')) return false;
        supports.vacate(slot);
        const hasBody = table.state[slot] === State.Disabled;
        const keepsBody = hasBody && table.pool[slot].mayHaveBodies && crowding.claim(slot);
        this.enter(slot, keepsBody ? State.Dynamic : State.Pending);
        return true;
    }

    private leave(slot: Slot, from: State, to: State): void {
        const { flight, bodies, pushes, stopping, safety, supports, realms } = this.world;
        const { admission, tasks } = this.world.realmOf(slot);
        if (from === State.Pending) {
            admission.cancel(slot);
            flight.stop(slot);
        } else if (from === State.Dynamic) {
            tasks.cancel(slot);
            bodies.markNotAwake(slot);
        }
        for (let i = 0; i < realms.length; i++) realms[i].rubble.forget(slot);
        stopping.forget(slot);
        if (to !== State.Pending && to !== State.Dynamic) {
            this.world.table.setFlag(slot, Flag.PutToSleep, false);
            pushes.cancel(slot);
            safety.forget(slot);
            supports.forget(slot);
        }
    }

    /** Fires the pre-events of a change, and if the instance outlives them, buffers its post-events. */
    private begin(slot: Slot, simulates: boolean, convertTo: State | null, reason: InstanceReason): boolean {
        const { table, events } = this.world;
        if (table.has(slot, Flag.Changing | Flag.Removing)) return false;
        const pool = table.pool[slot];
        const switches = simulates !== table.has(slot, Flag.Simulates);
        const state = convertTo && STATE_NAMES[convertTo];

        if (state && events.wants(pool, 'preConvert')) {
            if (!this.announce(slot, Flag.Changing, 'preConvert', [...events.describe(slot, reason), state])) {
                return false;
            }
        }
        if (switches && events.wants(pool, 'preSimulationChange')) {
            const args = [table.handles.handleOf(slot), simulates];
            if (!this.announce(slot, Flag.Changing, 'preSimulationChange', args)) return false;
        }

        table.setFlag(slot, Flag.Simulates, simulates);
        if (state && events.wants(pool, 'postConvert')) {
            events.buffer(pool, 'postConvert', [...events.describe(slot, reason), state]);
        }
        if (switches && events.wants(pool, 'postSimulationChange')) {
            events.buffer(pool, 'postSimulationChange', [table.handles.handleOf(slot), simulates]);
        }
        return true;
    }

    /** Fires a pre-event under a flag that keeps listeners from starting it again. False if they removed it. */
    private announce(slot: Slot, flag: Flag, kind: EventKind, args: unknown[]): boolean {
        const { table, events } = this.world;
        const handle = table.handles.handleOf(slot);
        const alive = (): boolean => table.handles.slotOf(handle) === slot;
        table.setFlag(slot, flag, true);
        events.fire(table.pool[slot], kind, args, alive);
        if (alive()) table.setFlag(slot, flag, false);
        return alive();
    }
}
