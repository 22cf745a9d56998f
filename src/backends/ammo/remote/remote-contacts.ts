import type { Slot } from '../../../core/handles';
import { NO_SLOT } from '../../../core/handles';
import { SlotSet } from '../../../core/slot-set';
import { load } from '../../../core/vector';
import { Contact } from '../../../instances/data/contacts';
import { BodyMode } from '../../../instances/data/states';
import type { ColliderMirror } from '../../mirror/collider-mirror';
import type { CommandBuffer } from '../../worker/command-buffer';
import { ContactKind, ContactRow } from '../../worker/protocol';
import type { ContactListeners } from '../bodies';

/** The contacts of a worker's last reply. A pile has thousands, so only those that were asked for come back. */
export class RemoteContacts {
    /** The slots whose contacts the next request will ask for. */
    private wanted = new SlotSet();
    /** Those that the request under way has asked for, and those of the last reply. */
    private asked = new SlotSet();
    private answered = new SlotSet();
    private rows: Float64Array = new Float64Array(0);
    private serial = 0;
    private readonly contact = new Contact();

    constructor(private readonly commandBuffer: CommandBuffer, private readonly mirror: ColliderMirror) {}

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
        for (let at = 0; at < rows.length; at += ContactRow.Stride) {
            const kind = rows[at + ContactRow.Kind];
            if (kind === ContactKind.Asked || !this.describe(at)) continue;
            (kind === ContactKind.Impact ? impacts : hits).onContact(this.contact);
        }
    }

    knows(slot: Slot): boolean {
        return this.answered.has(slot) && this.commandBuffer.isUnchangedSince(slot, this.serial);
    }

    /** Visits what is known, and asks again. */
    forEach(slots: SlotSet, visit: (contact: Contact) => void): void {
        const { rows } = this;
        for (let i = 0; i < slots.size; i++) {
            if (this.commandBuffer.modeOf(slots.slots[i]) === BodyMode.Dynamic) this.wanted.add(slots.slots[i]);
        }
        for (let at = 0; at < rows.length; at += ContactRow.Stride) {
            const slot = rows[at + ContactRow.Slot];
            const isWanted = rows[at + ContactRow.Kind] === ContactKind.Asked && slots.has(slot) && this.knows(slot);
            if (isWanted && this.describe(at)) visit(this.contact);
        }
    }

    /** Fills in `contact`. False if either side has gone since. */
    private describe(at: number): boolean {
        const { rows, contact, commandBuffer, serial } = this;
        contact.slot = rows[at + ContactRow.Slot] | 0;
        contact.other = rows[at + ContactRow.Other] | 0;
        contact.collider = this.mirror.colliderOf(rows[at + ContactRow.Collider]);
        contact.impulse = rows[at + ContactRow.Impulse];
        load(contact.point, rows, at + ContactRow.Point);
        load(contact.normal, rows, at + ContactRow.Normal);
        const otherIsThere = contact.other === NO_SLOT
            ? !!contact.collider
            : commandBuffer.isSameSince(contact.other, serial);
        return otherIsThere && commandBuffer.isSameSince(contact.slot, serial);
    }
}
