import type { Entity } from 'playcanvas';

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
        for (const component of [entity.render, entity.rigidbody, entity.collision]) {
            if (component) this.hide(component, entity);
        }
    }

    restore(): void {
        for (const [thing, entity] of this.things) {
            if (!isGoing(entity)) thing.enabled = true;
        }
        this.things.clear();
    }

    private hide(thing: Switchable, entity: Entity): void {
        if (!thing.enabled) return;
        thing.enabled = false;
        this.things.set(thing, entity);
    }
}

function isGoing(entity: Entity): boolean {
    for (let node: Entity | null = entity; node; node = node.parent as Entity | null) {
        if ((node as unknown as { _destroying?: boolean })._destroying) return true;
    }
    return false;
}
