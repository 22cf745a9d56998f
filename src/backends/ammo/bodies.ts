import type { Slot } from '../../core/handles';
import type { SlotSet } from '../../core/slot-set';
import type { BodyBackend, MovedSlots } from '../../instances/data/backend';
import type { Contact } from '../../instances/data/contacts';

/** Hears of contacts during a step, and so may only take notes. */
export interface ContactListener {
    /** False spares the search for its kind of contact. */
    readonly listening: boolean;
    onContact(contact: Contact): void;
}

export interface ContactListeners {
    /** Each side of a contact whose bodies were closing before the step. */
    readonly impacts: ContactListener;
    /** Each proxy that something touches. */
    readonly hits: ContactListener;
}

/** Bytes of Ammo's heap that may still be promised. */
export interface HeapRoom {
    /** Bytes that are taken to be in use. */
    readonly used: number;
    /** To new bodies. */
    readonly forBodies: number;
    /** To the pairs that existing bodies make. Below 0, bodies have to go. */
    readonly forPairs: number;
    /** Counts bytes as used until the next step has measured them. */
    promise(bytes: number): void;
}

type PassedThrough =
    'steppedLast' | 'lag' | 'latency' | 'retiredCount' | 'shapeCount' | 'knowsContacts' |
    'setMode' | 'teleport' | 'refresh' | 'push' | 'applyForce' | 'sleep' | 'holdPose';

/** The Bullet bodies of one group, on this thread or in a worker. They do as they are told, with no policy. */
export interface AmmoBodies extends Pick<BodyBackend, PassedThrough> {
    readonly heap: HeapRoom;
    /** Writes the poses and velocities of moving bodies to the table. */
    readPoses(): MovedSlots;
    /** Visits each contact of the given slots, as of the last step. */
    forEachContact(slots: SlotSet, visit: (contact: Contact) => void): void;
    /** Heap bytes that a new body for the slot would take, without its pairs. */
    bytesFor(slot: Slot): number;
    /** Frees retired bodies: a frame's share of them, or all. */
    freeRetired(all: boolean): void;
    destroy(): void;
}
