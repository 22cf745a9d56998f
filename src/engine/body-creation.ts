import type { RigidBodyComponent } from 'playcanvas';
import { after } from '../core/shadow';

/**
 * Calls `listener` each time that a component has created its Ammo body, for which the engine fires no event.
 * Returns a function that stops the calls.
 */
export function onBodyCreated(component: RigidBodyComponent, listener: () => void): () => void {
    return after(component as unknown as { createBody(): void }, 'createBody', listener);
}
