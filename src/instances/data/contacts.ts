import { withRoom } from '../../core/arrays';
import type { Handle, Slot } from '../../core/handles';
import { NO_SLOT } from '../../core/handles';
import type { Vector } from '../../core/vector';
import { load, save, vector } from '../../core/vector';
import type { Collider } from './colliders';
import type { EventSource } from './events';

/** Metres a second. Bodies that were closing more slowly are resting or sliding, whatever their impulse. */
export const IMPACT_SPEED = 0.5;

/** Where an instance touches something. */
export class Contact {
    slot: Slot = NO_SLOT;
    /** The instance that it touches, or NO_SLOT if it touches `collider`. */
    other: Slot = NO_SLOT;
    collider: Collider | null = null;
    readonly point: Vector = vector();
    /** The direction in which the contact pushes `slot`. */
    readonly normal: Vector = vector();
    /** Newton seconds, over the last substep. */
    impulse = 0;
    /** Of an impact in a solver: the metres a second at which `slot` went against `normal`. */
    speed = 0;
}

const enum ContactField { Slot, Other, Impulse, Point = 3, Normal = 6, Stride = 9 }

/** Contacts, packed in arrays. */
export class ContactList {
    count = 0;
    private data = new Float64Array(0);
    private readonly colliders: (Collider | null)[] = [];

    add({ slot, other, collider, impulse, point, normal }: Contact): void {
        const at = this.count * ContactField.Stride;
        this.colliders[this.count++] = collider;
        const data = this.data = withRoom(this.data, this.count, ContactField.Stride);
        data[at + ContactField.Slot] = slot;
        data[at + ContactField.Other] = other;
        data[at + ContactField.Impulse] = impulse;
        save(data, at + ContactField.Point, point);
        save(data, at + ContactField.Normal, normal);
    }

    read(index: number, out: Contact): Contact {
        const { data } = this, at = index * ContactField.Stride;
        out.slot = data[at + ContactField.Slot] | 0;
        out.other = data[at + ContactField.Other] | 0;
        out.collider = this.colliders[index];
        out.impulse = data[at + ContactField.Impulse];
        load(out.point, data, at + ContactField.Point);
        load(out.normal, data, at + ContactField.Normal);
        return out;
    }

    clear(): void {
        while (this.count > 0) this.colliders[--this.count] = null;
    }
}

/**
 * Contacts whose bodies were closing, with who they were at the time: a collision callback may remove either
 * instance before the step ends.
 */
export class ImpactList extends ContactList {
    readonly handles: Handle[] = [];
    readonly otherHandles: Handle[] = [];
    readonly sources: (EventSource | null)[] = [];
    /** The entity of the collider or the pool that was hit. */
    readonly entities: (object | null)[] = [];
    /** The length of the event queue at the time, so that events keep the order in which things happened. */
    readonly eventIndices: number[] = [];

    override clear(): void {
        for (let i = 0; i < this.count; i++) this.sources[i] = this.entities[i] = null;
        super.clear();
    }
}
