import type { Entity, RigidBodyComponent } from 'playcanvas';
import { afterCall } from '../core/method-hooks';

/**
 * Calls `listener` each time that a component has created its Ammo body, for which the engine fires no event.
 * Returns a function that stops the calls.
 */
export function onBodyCreated(component: RigidBodyComponent, listener: () => void): () => void {
    return afterCall(component as unknown as { createBody(): void }, 'createBody', listener);
}

/**
 * Removes an entity's collision component, and frees the Ammo body of its rigidbody. The engine would keep that, and
 * put it back into the world with the freed shape when the next collider comes.
 */
export function removeCollider(entity: Entity): void {
    const { rigidbody } = entity, wasEnabled = !!rigidbody?.enabled;
    const system = rigidbody?.system as unknown as { onBeforeRemove(entity: Entity, component: unknown): void };
    system?.onBeforeRemove(entity, rigidbody);
    entity.removeComponent('collision');
    if (wasEnabled) rigidbody!.enabled = true;
}
