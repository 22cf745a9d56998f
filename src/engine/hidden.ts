import type { Component, Entity } from 'playcanvas';
import type { CloneOf } from './cloning';
import { isGoing, isSwitchedOn } from './entities';

interface Switchable {
    enabled: boolean;
}

/** Entities and components that instances stand in for, switched off until the instances go. */
export class Hidden {
    private readonly things = new Map<Switchable, Entity>();

    hideEntity(entity: Entity): void {
        this.hide(entity, entity);
    }

    /** What an entity draws and what it collides with. */
    hideComponents(entity: Entity): void {
        this.hideModel(entity);
        this.hideCollider(entity);
    }

    hideCollider(entity: Entity): void {
        for (const component of [entity.rigidbody, entity.collision]) {
            if (component) this.hide(component, entity);
        }
    }

    hideModel(entity: Entity): void {
        for (const component of [entity.render, entity.model]) {
            if (component) this.hide(component, entity);
        }
    }

    restore(): void {
        for (const [thing, entity] of this.things) {
            // Older engines throw if a component that has been removed is switched.
            const isThere = thing === entity || Object.values<Switchable>(entity.c).includes(thing);
            if (isThere && !isGoing(entity)) thing.enabled = true;
        }
        this.things.clear();
    }

    /** A clone is made switched off wherever its original is. */
    restoreInClone(cloneOf: CloneOf): void {
        for (const [thing, entity] of this.things) {
            const clone = cloneOf(entity);
            const twin = thing === entity ? clone : clone?.c[(thing as Component).system.id!];
            if (twin) twin.enabled = true;
        }
    }

    private hide(thing: Switchable, entity: Entity): void {
        if (thing === entity ? !isSwitchedOn(entity) : !thing.enabled) return;
        thing.enabled = false;
        this.things.set(thing, entity);
    }
}
