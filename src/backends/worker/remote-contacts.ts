import { Touch, TouchKind } from '../ammo/protocol';
import type { Slot } from '../../core/handles';
import { NO_SLOT } from '../../core/handles';
import { SlotSet } from '../../core/slot-set';
import { load } from '../../core/vector';
import type { Contact, ContactListeners } from '../../instances/data/backend';
import { emptyContact } from '../../instances/data/backend';
import { BodyMode } from '../../instances/data/table';
import type { Mirror } from '../mirror/mirror';
import type { Outbox } from './outbox';

/** The contacts of a worker's last reply. A pile has thousands, so only those that were asked for come back. */
export class RemoteContacts {
    /** To ask for in the next request; asked for in the one under way; and answered. */
    private wanted = new SlotSet();
    private asked = new SlotSet();
    private answered = new SlotSet();
    private rows: Float64Array = new Float64Array(0);
    private serial = 0;
    private readonly contact = emptyContact();

    constructor(private readonly outbox: Outbox, private readonly mirror: Mirror) {}

    get hasQuestions(): boolean {
        return this.wanted.size > 0;
    }

    takeQuestions(): Int32Array<ArrayBuffer> {
        [this.asked, this.wanted] = [this.wanted, this.asked];
        this.wanted.clear();
        return this.asked.slots.slice(0, this.asked.size);
    }

    /** Call before the reply's velocities go into the table. */
    receive(rows: Float64Array, serial: number, { impacts, hits }: ContactListeners): void {
        [this.answered, this.asked] = [this.asked, this.answered];
        Object.assign(this, { rows, serial });
        for (let at = 0; at < rows.length; at += Touch.Stride) {
            const kind = rows[at + Touch.Kind];
            if (kind === TouchKind.Asked || !this.describe(at)) continue;
            (kind === TouchKind.Impact ? impacts : hits).onContact(this.contact);
        }
    }

    knows(slot: Slot): boolean {
        return this.answered.has(slot) && this.outbox.isUnchangedSince(slot, this.serial);
    }

    /** Visits what is known, and asks again. */
    forEach(slots: SlotSet, visit: (contact: Contact) => void): void {
        const { rows } = this;
        for (let i = 0; i < slots.size; i++) {
            if (this.outbox.modeOf(slots.slots[i]) === BodyMode.Dynamic) this.wanted.add(slots.slots[i]);
        }
        for (let at = 0; at < rows.length; at += Touch.Stride) {
            const slot = rows[at + Touch.Slot];
            const isWanted = rows[at + Touch.Kind] === TouchKind.Asked && slots.has(slot) && this.knows(slot);
            if (isWanted && this.describe(at)) visit(this.contact);
        }
    }

    /** Fills in `contact`. False if either side has gone since. */
    private describe(at: number): boolean {
        const { rows, contact, outbox, serial } = this;
        contact.slot = rows[at + Touch.Slot] | 0;
        contact.other = rows[at + Touch.Other] | 0;
        contact.collider = this.mirror.colliderOf(rows[at + Touch.Collider]);
        contact.impulse = rows[at + Touch.Impulse];
        load(contact.point, rows, at + Touch.Point);
        load(contact.normal, rows, at + Touch.Normal);
        const otherIsThere = contact.other === NO_SLOT ? !!contact.collider : outbox.isSameSince(contact.other, serial);
        return otherIsThere && outbox.isSameSince(contact.slot, serial);
    }
}
