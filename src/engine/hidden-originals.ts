import type { Component, Entity } from 'playcanvas';
import type { CloneOf } from './cloning';
import { isBeingDestroyed, isSelfEnabled } from './entities';

interface Switchable {
    enabled: boolean;
}

/** The game's entities and components that the plugin has disabled because it draws or simulates in their place. */
export class HiddenOriginals {
    /** Each hidden entity or component, with the entity that it is or belongs to. */
    private readonly entityOf = new Map<Switchable, Entity>();

    hideEntity(entity: Entity): void {
        this.hide(entity, entity);
    }

    /** Hides an entity's model and its collider. */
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
        for (const [original, entity] of this.entityOf) {
            // Older engines throw if a component that has been removed is enabled.
            const isAttached = original === entity || Object.values<Switchable>(entity.c).includes(original);
            if (isAttached && !isBeingDestroyed(entity)) original.enabled = true;
        }
        this.entityOf.clear();
    }

    /** Enables in a clone what is hidden in its original, since `entity.clone()` copies the disabled state. */
    restoreInClone(cloneOf: CloneOf): void {
        for (const [original, entity] of this.entityOf) {
            const clone = cloneOf(entity);
            const counterpart = original === entity ? clone : clone?.c[(original as Component).system.id!];
            if (counterpart) counterpart.enabled = true;
        }
    }

    private hide(original: Switchable, entity: Entity): void {
        const isEnabled = original === entity ? isSelfEnabled(entity) : original.enabled;
        if (!isEnabled) return;
        original.enabled = false;
        this.entityOf.set(original, entity);
    }
}
