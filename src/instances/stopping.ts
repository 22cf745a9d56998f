import type { Slot } from '../core/handles';
import { NO_SLOT } from '../core/handles';
import { SlotQueue } from '../core/slot-queue';
import { SlotRecords } from '../core/slot-records';
import { Anchors } from './anchors';
import type { Contact } from './data/backend';
import type { AutoStopSettings } from './data/policies';
import type { Realm } from './realm';
import { Flag, State } from './data/table';
import { Verdicts } from './verdicts';
import type { World } from './data/world';

/** What an instance that is ready to stop has been found to stand on. */
const enum Footing { Touching = 1, Firm = 2, Shaky = 4 }

/** Seconds of rest after which an instance that is merely wedged counts as held. */
const WEDGED_TIME = 1;
/** Trembling is slower than this, in metres a second, and stays within a share of the radius for these seconds. */
const TREMBLING_SPEED = 2;
const TREMBLING_RANGE = 0.5;
const TREMBLING_TIME = 1.5;
/** Seconds for which a platform must have stood still before its riders may stop. */
const CARRIED_TIME = 0.25;
const ROUNDING = 1e-5;
const RADIANS = Math.PI / 180;

/**
 * Auto-stop. An instance stops only when it stands on something that will stay put, so heaps stop
 * from the bottom up, and nothing stops at the top of its arc.
 */
export class Stopping {
    /** Sleepers whose condition may yet be met, with how long they have slept. */
    private readonly dozing = new SlotRecords(1);
    /** The instances that met their condition in this frame, with their footing. */
    private readonly ready = new SlotRecords(1);
    /** When what carries each rider last moved. */
    private readonly carried = new SlotRecords(1);
    private readonly landed = new SlotQueue();
    /** Where instances that are not quite slow enough have been staying. */
    private readonly places: Anchors;
    private readonly verdicts: Verdicts;

    constructor(private readonly world: World) {
        this.places = new Anchors(world.table);
        this.verdicts = new Verdicts(world);
    }

    watchSleeper(slot: Slot): void {
        if (stops(this.world.table.pool[slot].settings.autoStop)) this.dozing.add(slot);
    }

    /** An instance has come to lie on something without a body. */
    noteLanding(slot: Slot): void {
        this.landed.add(slot);
    }

    /** The instance is a platform that was moved at `time`, or rides on one, so nothing may stop on it. */
    noteCarried(slot: Slot, time: number): void {
        const at = this.carried.obtain(slot);
        this.carried.data[at] = Math.max(this.carried.data[at], time);
    }

    forget(slot: Slot): void {
        this.carried.delete(slot);
        this.dozing.delete(slot);
        this.places.delete(slot);
    }

    update(dt: number): void {
        if (dt === 0) return;
        const { flight, realms } = this.world;
        for (let i = 0; i < realms.length; i++) this.checkAwake(realms[i], dt);
        for (let i = 0; i < flight.drifters.size; i++) this.checkSpeed(flight.drifters.slots[i], dt);
        for (let i = this.dozing.size - 1; i >= 0; i--) this.checkSleeper(i, dt);
        if (this.ready.size > 0) {
            for (let i = 0; i < realms.length; i++) realms[i].backend?.forEachContact(this.ready, this.weighContact);
            this.decide();
        }
        this.stopLanded();
        this.verdicts.carryOut();
    }

    /** A worker's velocities change only when it replies. */
    private checkAwake(realm: Realm, dt: number): void {
        const { awake } = realm, elapsed = realm.unwatchedTime + dt;
        const isStale = !realm.isShared && awake.size > 0 && !realm.backend!.steppedLast;
        realm.unwatchedTime = isStale ? elapsed : 0;
        for (let i = 0; i < awake.size && !isStale; i++) this.checkSpeed(awake.slots[i], elapsed);
    }

    private checkSpeed(slot: Slot, dt: number): void {
        const { table } = this.world, { governor: { eagerness }, tasks } = table.pool[slot].realm;
        const { linearVelocity: v, angularVelocity: w, stillTime } = table, at = slot * 3;
        const settings = table.pool[slot].settings.autoStop;
        const maxSpeed = settings.linearSpeed * eagerness, maxSpin = settings.angularSpeedDegrees * RADIANS * eagerness;
        const speed = Math.sqrt(v[at] * v[at] + v[at + 1] * v[at + 1] + v[at + 2] * v[at + 2]);
        const spin = Math.sqrt(w[at] * w[at] + w[at + 1] * w[at + 1] + w[at + 2] * w[at + 2]);
        const isSlow = speed <= maxSpeed && spin <= maxSpin;
        if (!isSlow && !(speed < TREMBLING_SPEED && settings.enabled && this.isTrembling(slot, maxSpeed, maxSpin))) {
            stillTime[slot] = 0;
            return;
        }
        stillTime[slot] += dt;
        // Under load, or with no body to fall asleep, low speed has to stand in for sleep.
        const bySpeed = !needsSleep(settings) || eagerness > 2 || table.state[slot] === State.Pending;
        if (stops(settings) && bySpeed && this.heldFor(slot, stillTime[slot]) && !tasks.has(slot)) {
            this.ready.add(slot);
        }
    }

    /** A body that is wedged can shake for ever. It counts as slow once it has long gone nowhere. */
    private isTrembling(slot: Slot, maxSpeed: number, maxSpin: number): boolean {
        const { places, world: { table, time } } = this;
        const stays = places.has(slot) &&
            places.shiftOf(slot) <= Math.min(maxSpeed * TREMBLING_TIME, table.radius[slot] * TREMBLING_RANGE) &&
            places.turnOf(slot) <= Math.min(maxSpin * TREMBLING_TIME, TREMBLING_RANGE * 2);
        if (!stays) places.set(slot, time);
        return time - places.timeOf(slot) >= TREMBLING_TIME;
    }

    private checkSleeper(index: number, dt: number): void {
        const { table } = this.world;
        const slot = this.dozing.slots[index], { tasks } = table.pool[slot].realm;
        const settings = table.pool[slot].settings.autoStop;
        const slept = (this.dozing.data[index] += dt);
        table.stillTime[slot] += dt;
        const held = needsSleep(settings) ? slept : table.stillTime[slot];
        if (!stops(settings)) this.dozing.delete(slot);
        else if (this.heldFor(slot, held) && !tasks.has(slot)) this.ready.add(slot);
    }

    private heldFor(slot: Slot, seconds: number): boolean {
        const { realm, settings } = this.world.table.pool[slot];
        return seconds * realm.governor.eagerness + ROUNDING >= settings.autoStop.minStoppedTime;
    }

    private readonly weighContact = (contact: Contact): void => {
        const upward = this.world.holdsUp(contact.normal);
        this.ready.data[this.ready.find(contact.slot)] |= Footing.Touching | (upward ? this.footingOn(contact) : 0);
    };

    private footingOn({ slot, other, collider }: Contact): number {
        const { table, bodies, supports, time } = this.world;
        const movedAt = other === NO_SLOT ? (collider?.moving ? time : -Infinity) : this.carriedAt(other);
        if (time - movedAt < CARRIED_TIME) {
            this.noteCarried(slot, movedAt);
            return Footing.Shaky;
        }
        if (other === NO_SLOT) return Footing.Firm;
        if (table.state[other] !== State.Dynamic) return Footing.Firm;
        if (!bodies.isSettled(other) && !this.ready.has(other)) return Footing.Shaky;

        supports.watch(other);
        const willStop = stops(table.pool[other].settings.autoStop) && bodies.awake.has(other);
        if (!willStop) return Footing.Firm;
        // Instances that lean on each other must not wait for each other.
        return this.ready.has(other) ? 0 : Footing.Shaky;
    }

    private carriedAt(slot: Slot): number {
        return this.carried.has(slot) ? this.carried.data[this.carried.find(slot)] : -Infinity;
    }

    private decide(): void {
        const { ready, world } = this;
        while (ready.size > 0) {
            const slot = ready.slots[ready.size - 1], footing = ready.data[ready.size - 1];
            ready.delete(slot);
            if (this.isHeld(slot, footing)) {
                this.verdicts.add(slot, world.table.pool[slot].settings.autoStop.action, 'autoStop');
            } else if (footing === 0 && world.realmOf(slot).backend!.knowsContacts(slot)) {
                // Put to sleep in mid-air: there is nothing to wait for.
                this.dozing.delete(slot);
            }
        }
    }

    private isHeld(slot: Slot, footing: number): boolean {
        const { table, bodies } = this.world;
        if (!this.world.hasWeight(slot)) return true;
        // Bullet puts only whole islands to sleep, and only at rest.
        if (bodies.isAsleep(slot) && !table.has(slot, Flag.PutToSleep)) return true;
        if (footing === 0 || footing & Footing.Shaky) return false;
        return (footing & Footing.Firm) !== 0 || table.stillTime[slot] > WEDGED_TIME;
    }

    private stopLanded(): void {
        const { table } = this.world;
        while (this.landed.size > 0) {
            const slot = this.landed.shift();
            if (table.state[slot] !== State.Pending || !table.has(slot, Flag.Grounded)) continue;
            const { autoStop } = table.pool[slot].settings;
            if (autoStop.enabled && !table.isMoving(slot)) this.verdicts.add(slot, autoStop.action, 'autoStop');
        }
    }
}

function stops(settings: AutoStopSettings): boolean {
    return settings.enabled && settings.action !== 'none';
}

function needsSleep({ condition }: AutoStopSettings): boolean {
    return condition === 'sleep' || condition === 'sleepAndVelocity';
}
