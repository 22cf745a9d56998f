import { withRoom } from '../../core/arrays';
import type { Slot } from '../../core/handles';
import { NO_SLOT } from '../../core/handles';
import { overrideMethod } from '../../core/method-hooks';
import type { SlotSet } from '../../core/slot-set';
import type { Vector } from '../../core/vector';
import { ZERO, addScaled, dot, load, scale, vector } from '../../core/vector';
import { Contact, IMPACT_SPEED } from '../../instances/data/contacts';
import { BodyMode } from '../../instances/data/states';
import type { InstanceTable } from '../../instances/data/table';
import type { AmmoWorld } from './ammo-world';
import { sweptRadiusOf } from './body-setup';
import type { BodyStore } from './body-store';
import type { AmmoColliders } from './colliders';
import { Manifolds } from './manifolds';
import type { Memory } from './memory';
import { isTrigger, readMode } from './native-body';
import type { NativeBody } from './types';
import type { WorldLoad } from './world-load';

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

const velocity = vector();

/**
 * Walks the manifolds after each substep, in place of the engine, whose own walk costs a fifth of
 * a pile's step. The engine is then shown only the manifolds that could fire one of its events.
 */
export class ContactReader {
    readonly load: WorldLoad = { pairs: 0, manifolds: 0, links: 0, contacts: 0, groundContacts: 0 };
    readonly manifolds: Manifolds;
    private readonly contact = new Contact();

    /** Each manifold that has points, and its two slots. Manifolds are large, and a second walk would be slow. */
    private touching = new Int32Array(0);
    private touchingCount = 0;
    /** The manifolds that the engine is to see. Not their indices, which change when a listener removes a body. */
    private shown = new Int32Array(0);
    private shownCount = 0;
    private filtering = false;
    /** The manifold that the engine is firing events for, or 0. */
    private reported = 0;
    /** The last answer of `isHeard`. Most contacts with the game's bodies are with one floor. */
    private lastBody = 0;
    private lastEntity: object | null = null;
    private lastHeard = false;
    private lastIsScenery = false;
    private readonly undo: (() => void)[];

    constructor(
        private readonly memory: Memory, private readonly engine: AmmoWorld, private readonly table: InstanceTable,
        private readonly store: BodyStore, private readonly colliders: AmmoColliders,
        private readonly listeners: ContactListeners
    ) {
        this.manifolds = new Manifolds(memory, engine.world.getDispatcher());
        this.undo = engine.dispatchers.flatMap(dispatcher => [
            overrideMethod(dispatcher, 'getNumManifolds', count => () => (this.filtering ? this.shownCount : count())),
            overrideMethod(dispatcher, 'getManifoldByIndexInternal', get => (index) => {
                if (!this.filtering) return get(index);
                this.reported = this.shown[index];
                return memory.ammo.wrapPointer(this.reported * 4, memory.ammo.btPersistentManifold);
            })
        ]);
    }

    afterSubstep(): void {
        this.scan(this.listeners.impacts.listening || this.listeners.hits.listening);
        this.filtering = true;
        try {
            this.engine.reportContacts?.();
        } finally {
            this.filtering = false;
            this.reported = 0;
        }
    }

    forEachReported(visit: (slot: Slot) => void): void {
        if (this.reported === 0) return;
        this.manifolds.open();
        for (let side = 0; side < 2; side++) {
            const slot = this.store.slotAt(this.memory.ammo.HEAP32, this.manifolds.bodyOf(this.reported, side));
            if (slot !== NO_SLOT) visit(slot);
        }
    }

    forEach(slots: SlotSet, visit: (contact: Contact) => void): void {
        const { manifolds, store } = this, heap = this.memory.ammo.HEAP32;
        manifolds.open();
        // Between steps manifolds only go, so the same count means the same manifolds.
        if (manifolds.count !== this.load.manifolds) this.scan(false);
        for (let i = 0; i < this.touchingCount; i++) {
            for (let side = 0; side < 2; side++) {
                const slot = this.touching[i * 3 + 1 + side];
                if (slot === NO_SLOT || !slots.has(slot)) continue;
                const manifold = this.touching[i * 3];
                // A sweep may name a body that has gone, and whose address a new one has taken.
                if (manifolds.isSweep(manifold)) continue;
                const sameBody = store.slotAt(heap, manifolds.bodyOf(manifold, side)) === slot;
                if (sameBody && this.describe(manifold, side, slot)) visit(this.contact);
            }
        }
    }

    destroy(): void {
        for (const undo of this.undo) undo();
    }

    private scan(listening: boolean): void {
        const { manifolds, store, load: worldLoad } = this, heap = this.memory.ammo.HEAP32;
        manifolds.open();
        this.shown = withRoom(this.shown, manifolds.count);
        const touching = this.touching = withRoom(this.touching, manifolds.count, 3);
        this.shownCount = this.touchingCount = this.lastBody = 0;
        worldLoad.links = worldLoad.contacts = worldLoad.groundContacts = 0;
        worldLoad.manifolds = manifolds.count;
        const enoughLinks = store.count;

        for (let i = 0; i < manifolds.count; i++) {
            const manifold = manifolds.at(i), points = manifolds.pointCount(manifold);
            // Most of a pile's manifolds are empty, and to look up their bodies would double the cost of this walk.
            if (points === 0 && worldLoad.links >= enoughLinks) continue;
            const bodyA = manifolds.bodyOf(manifold, 0), bodyB = manifolds.bodyOf(manifold, 1);
            const a = store.slotAt(heap, bodyA), b = store.slotAt(heap, bodyB);
            this.countLoad(a, b, points);
            if (points === 0) continue;
            const at = this.touchingCount++ * 3;
            touching[at] = manifold;
            touching[at + 1] = a;
            touching[at + 2] = b;
            const isHeard = a === NO_SLOT
                ? b === NO_SLOT || this.isHeard(b, bodyA)
                : b === NO_SLOT && this.isHeard(a, bodyB);
            if (isHeard) this.shown[this.shownCount++] = manifold;
            if (listening && a !== NO_SLOT) this.notify(manifold, 0, a);
            if (listening && b !== NO_SLOT) this.notify(manifold, 1, b);
        }
    }

    private countLoad(a: Slot, b: Slot, points: number): void {
        const { load: worldLoad, table: { body: modes } } = this;
        const aMoves = a !== NO_SLOT && modes[a] === BodyMode.Dynamic;
        const bMoves = b !== NO_SLOT && modes[b] === BodyMode.Dynamic;
        if (aMoves && bMoves) {
            worldLoad.links++;
            worldLoad.contacts += points;
        } else if (aMoves || bMoves) {
            worldLoad.groundContacts += points;
        }
    }

    /** Whether a contact between an instance and one of the game's bodies could fire an event of the engine's. */
    private isHeard(slot: Slot, body: number): boolean {
        const { engine, table } = this, { entity } = table.pool[slot];
        if (body !== this.lastBody || entity !== this.lastEntity) {
            const native = engine.ammo.wrapPointer(body * 4, engine.ammo.btRigidBody as never) as NativeBody;
            this.lastBody = body;
            this.lastEntity = entity;
            this.lastIsScenery = isTrigger(native) || readMode(native) === BodyMode.Static;
            this.lastHeard =
                engine.hearsAllContacts() || engine.hearsContactsOf(native.entity) || engine.hearsContactsOf(entity);
        }
        // Proxies come and go as things pass by, and no trigger or floor should hear of that.
        return this.lastHeard && !(this.lastIsScenery && table.isResting(slot));
    }

    private notify(manifold: number, side: number, slot: Slot): void {
        const { table, contact, listeners: { impacts, hits } } = this;
        const isPressed = hits.listening && table.isResting(slot);
        const mayImpact = impacts.listening && table.pool[slot].wantsImpacts && !table.isResting(slot);
        if (!(isPressed || mayImpact) || !this.describe(manifold, side, slot)) return;
        if (isPressed) hits.onContact(contact);
        if (!mayImpact || contact.impulse === 0) return;
        // The table still has the velocities from before the step.
        const own = dot(load(velocity, table.linearVelocity, slot * 3), contact.normal);
        if (dot(this.velocityOfOther(), contact.normal) - own >= IMPACT_SPEED) impacts.onContact(contact);
    }

    private velocityOfOther(): Vector {
        const { other, collider } = this.contact;
        return other === NO_SLOT ? collider?.velocity ?? ZERO : load(velocity, this.table.linearVelocity, other * 3);
    }

    /** Fills in `contact`. False if the manifold is with a trigger or a retired body, or has drifted apart. */
    private describe(manifold: number, side: number, slot: Slot): boolean {
        const { manifolds, contact } = this;
        const otherBody = manifolds.bodyOf(manifold, 1 - side);
        contact.slot = slot;
        contact.other = this.store.slotAt(this.memory.ammo.HEAP32, otherBody);
        contact.collider = contact.other === NO_SLOT ? this.colliders.at(otherBody) : null;
        if (contact.other === NO_SLOT && !contact.collider) return false;
        contact.impulse = manifolds.summarize(manifold, contact.point, contact.normal);
        const swept = side === 0 ? slot : contact.other;
        if (manifolds.isSweep(manifold)) {
            const radius = swept === NO_SLOT ? 0 : sweptRadiusOf(this.table, swept);
            addScaled(contact.point, manifolds.sweptCenter(manifold, contact.point), contact.normal, -radius);
        }
        if (side === 1) scale(contact.normal, contact.normal, -1);
        return contact.impulse >= 0;
    }
}
