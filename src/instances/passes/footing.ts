// An instance's footing is what it stands on. It stops only on something that will stay put, so piles stop from the
// bottom up, and nothing stops at the top of its arc.
import type { Slot } from '../../core/handles';
import { NO_SLOT } from '../../core/handles';
import { Contact } from '../data/contacts';
import { Flag, State } from '../data/states';
import type { World } from '../data/world';
import { bearsWeight, hasWeight, isAsleep, isSettled } from '../state/predicates';
import { noteCarried, stopsAtRest } from '../state/rest';
import { watchSupport } from '../state/supports';

/** Bits, gathered over an instance's contacts. */
export const enum Footing { None = 0, Touching = 1, Firm = 2, Unsteady = 4 }

/** Seconds of rest after which an instance that is merely wedged counts as held. */
const WEDGED_TIME = 1;
/** Seconds for which a platform must have stood still before its riders may stop. */
const CARRIED_TIME = 0.25;

const contact = new Contact();

/** Writes the footing of each instance in `autoStop.ready` to its record there. */
export function findFootings(world: World): void {
    const { ready } = world.autoStop, contacts = world.sharedGroup.backend!.contactsOf(ready);
    for (let i = 0; i < contacts.count; i++) {
        const { slot, normal } = contacts.read(i, contact);
        const footing = bearsWeight(world, normal) ? footingOn(world, contact) : Footing.None;
        ready.data[ready.find(slot)] |= Footing.Touching | footing;
    }
    contacts.clear();
    contact.collider = null;
}

/** Whether an instance would stay where it is, with its footing. */
export function isHeld(world: World, slot: Slot, footing: Footing): boolean {
    const { table } = world;
    if (!hasWeight(world, slot)) return true;
    // A body falls asleep by itself only at rest.
    if (isAsleep(world, slot) && !table.has(slot, Flag.PutToSleep)) return true;
    if (footing === Footing.None || footing & Footing.Unsteady) return false;
    return (footing & Footing.Firm) !== 0 || table.stillTime[slot] > WEDGED_TIME;
}

function footingOn(world: World, { slot, other, collider }: Contact): Footing {
    const { table, time, autoStop: { ready } } = world;
    const movedAt = other === NO_SLOT ? (collider?.moving ? time : -Infinity) : lastCarriedAt(world, other);
    if (time - movedAt < CARRIED_TIME) {
        noteCarried(world, slot, movedAt);
        return Footing.Unsteady;
    }
    if (other === NO_SLOT || table.state[other] !== State.Dynamic) return Footing.Firm;
    if (!isSettled(world, other) && !ready.has(other)) return Footing.Unsteady;

    watchSupport(world, other);
    const otherWillStop = stopsAtRest(table.pool[other].settings.autoStop) && world.awake.has(other);
    if (!otherWillStop) return Footing.Firm;
    // Instances that lean on each other must not wait for each other.
    return ready.has(other) ? Footing.None : Footing.Unsteady;
}

function lastCarriedAt({ autoStop: { carried } }: World, slot: Slot): number {
    return carried.has(slot) ? carried.data[carried.find(slot)] : -Infinity;
}
