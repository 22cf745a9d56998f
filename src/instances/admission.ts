import type { Slot } from '../core/handles';
import { IndexedHeap } from '../core/indexed-heap';
import { hashToVector } from '../core/random';
import { SlotQueue } from '../core/slot-queue';
import { SlotRecords } from '../core/slot-records';
import { accumulate, addScaled, load, normalize, scale, vector } from '../core/vector';
import { surfaceHit } from './data/backend';
import { remaining } from './data/budgets';
import type { Realm } from './realm';
import { BodyMode, Flag, State } from './data/table';
import type { World } from './data/world';

/** Refusals that each of the two queues may spend in a frame. */
const MAX_REFUSALS = 256;
/** Seconds that an instance waits inside one that is not leaving, before it is moved aside. */
const PATIENCE = 0.5;

const position = vector();
const nudge = vector();

/** Gives a realm's pending instances their bodies: those in flight, and those held still, lowest first. */
export class Admission {
    /** Pending instances whose velocity has not been looked at yet. */
    private readonly arrivals = new SlotQueue();
    private readonly held = new IndexedHeap();
    /** Held instances that were refused. They take turns to try again, so that they cannot starve the rest. */
    private readonly refused = new SlotQueue();
    private readonly refusedSince = new SlotRecords(1);
    private readonly obstacle = surfaceHit();
    private nextFlyer = 0;
    /** Whether the last refusal was for want of bodies to lend to the rubble around it. */
    private lackedLoans = false;

    constructor(private readonly world: World, private readonly realm: Realm) {}

    /** Instances that were refused for lack of space or heap. */
    get blocked(): number {
        return this.refusedSince.size;
    }

    /** Instances that are held still. */
    get waiting(): number {
        return this.held.size + this.refusedSince.size;
    }

    enqueue(slot: Slot): void {
        this.arrivals.add(slot);
    }

    cancel(slot: Slot): void {
        this.held.delete(slot);
        this.refusedSince.delete(slot);
    }

    /** Sends each arrival flying or makes it wait. */
    sortArrivals(): void {
        const { table, flight } = this.world, { realm } = this;
        while (this.arrivals.size > 0) {
            const slot = this.arrivals.shift();
            if (table.state[slot] !== State.Pending || !realm.owns(slot) || !table.pool[slot].sink) continue;
            if (flight.has(slot) || table.isMoving(slot)) flight.launch(slot);
            else if (!this.isDenied(slot)) this.held.set(slot, realm.governor.rankHeld(slot));
            else this.goWithout(slot);
        }
    }

    admit(): void {
        this.sortArrivals();
        this.retryRefused();
        // Flyers go first, since they are about to hit things, but leave half to those that are held.
        const share = this.held.size > 0 ? Math.ceil(this.room / 2) : Infinity;
        const flyersWereLimited = this.admitFlyers(share) === share;
        this.admitHeld();
        if (flyersWereLimited) this.admitFlyers(Infinity);
    }

    /** Gives a body whatever the frame's budgets say. False if there is no space for one. */
    admitNow(slot: Slot): boolean {
        const { table, crowding, flight, transitions, bodies, spent, totals } = this.world;
        const { rubble, backend } = this.realm;
        const simulates = table.has(slot, Flag.Simulates);
        this.lackedLoans = false;
        if (this.isDenied(slot) || !crowding.claim(slot)) return false;
        this.lackedLoans = simulates && !rubble.surround(slot);
        if (this.lackedLoans) return false;
        if (table.body[slot] === BodyMode.None && bodies.room <= 0) return false;

        const lead = flight.handOver(slot);
        transitions.enter(slot, simulates ? State.Dynamic : State.Disabled);
        if (lead > 0) backend!.teleport(slot, lead);
        spent.bodyAdds++;
        totals.bodyAdds++;
        return true;
    }

    /** Whether the pool's keeper refuses it a dynamic body. */
    isDenied(slot: Slot): boolean {
        const { table } = this.world;
        return table.has(slot, Flag.Simulates) && !table.pool[slot].mayHaveBodies;
    }

    private get room(): number {
        const { budgets, bodies, spent } = this.world, { governor } = this.realm;
        return Math.min(remaining(budgets.maxBodyAddsPerFrame, spent.bodyAdds), bodies.room, governor.room);
    }

    private admitFlyers(limit: number): number {
        const { flight } = this.world, { flyers, governor } = this.realm;
        if (flyers.size === 0 || this.room <= 0) return 0;
        const chosen = governor.chooseFlyers(Math.min(this.room, limit));
        let admitted = 0, refusals = 0;
        for (let tries = chosen?.length ?? flyers.size; tries > 0 && flyers.size > 0; tries--) {
            if (admitted === limit || refusals === MAX_REFUSALS || this.room <= 0) break;
            const slot = chosen ? chosen[tries - 1] : flyers.slots[this.nextFlyer %= flyers.size];
            if (flight.canHandOver(slot) && this.admitNow(slot)) {
                admitted++;
            } else {
                refusals++;
                this.nextFlyer++;
            }
        }
        return admitted;
    }

    private admitHeld(): void {
        const { crowding } = this.world, { governor } = this.realm;
        for (let refusals = 0; this.held.size > 0 && refusals < MAX_REFUSALS && this.room > 0;) {
            const slot = this.held.pop();
            if (this.isDenied(slot)) {
                this.goWithout(slot);
                continue;
            }
            const outOfTurn = governor.isOn && crowding.liesOnWaiting(slot);
            if (!outOfTurn && this.admitNow(slot)) continue;
            refusals++;
            if (this.refuse(slot) && !outOfTurn) this.giveUpWaiting(slot);
        }
    }

    /** Returns whether it has been waiting for too long. */
    private refuse(slot: Slot): boolean {
        const { refusedSince, world: { time } } = this;
        const isNew = !refusedSince.has(slot), at = refusedSince.obtain(slot);
        if (isNew) refusedSince.data[at] = time;
        this.refused.add(slot);
        return time - refusedSince.data[at] > PATIENCE;
    }

    /** The refusal that has just been made is not going to change by itself. */
    private giveUpWaiting(slot: Slot): void {
        const { world } = this, canGoWithout = world.table.has(slot, Flag.Grounded) || world.hasWeight(slot);
        if (world.crowding.blockerIsSettled) this.moveAside(slot);
        else if (this.lackedLoans && canGoWithout) this.goWithout(slot);
    }

    /** No body is coming: it stays where it lies, or falls. */
    private goWithout(slot: Slot): void {
        const { table, stopping, flight } = this.world;
        if (table.has(slot, Flag.Grounded)) stopping.noteLanding(slot);
        else flight.launch(slot);
    }

    private retryRefused(): void {
        // Half of the refusals are left for newcomers.
        for (let n = Math.min(this.refused.size, MAX_REFUSALS / 2); n > 0; n--) {
            const slot = this.refused.shift();
            if (this.refusedSince.has(slot)) this.held.set(slot, this.realm.governor.rankHeld(slot));
        }
    }

    /** Moves an instance by its own size, up and to one side, unless the game's world is in the way. */
    private moveAside(slot: Slot): void {
        const { table, up, surroundings, time, transitions } = this.world;
        if (!table.has(slot, Flag.Simulates)) return;
        normalize(addScaled(nudge, hashToVector(nudge, slot, Math.round(time * 1000)), up, 0.5));
        scale(nudge, nudge, table.radius[slot] * 2.5);
        const { collisionGroup, collisionMask } = table.pool[slot].settings;
        load(position, table.position, slot * 3);
        if (surroundings!.raycast(position, nudge, collisionGroup, collisionMask, this.obstacle)) return;
        accumulate(table.position, slot * 3, nudge, 0.7);
        if (table.has(slot, Flag.Grounded)) transitions.enter(slot, State.Pending);
        this.world.markMoved(slot);
    }
}
