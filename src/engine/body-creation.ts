import type { RigidBodyComponent } from 'playcanvas';
import { afterCall } from '../core/method-hooks';

/**
 * Calls `listener` each time that a component has created its Ammo body, for which the engine fires no event.
 * Returns a function that stops the calls.
 */
export function onBodyCreated(component: RigidBodyComponent, listener: () => void): () => void {
    return afterCall(component as unknown as { createBody(): void }, 'createBody', listener);
}
