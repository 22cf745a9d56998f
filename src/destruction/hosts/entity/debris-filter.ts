import type { RigidBodyComponent } from 'playcanvas';
import { onBodyCreated } from '../../../engine/body-creation';
import { DEBRIS_GROUP } from '../../profiles/profile';

const filtered = new WeakSet<RigidBodyComponent>();

/**
 * Keeps a body from colliding with debris whenever the body is dynamic, and returns a function that undoes that.
 * Budgets decide how much debris there is, so debris that pushed a prop or a hit sender, or cushioned its fall, would
 * let the budgets change the damage done. Do not call during a physics step.
 */
export function ignoreDebris(body: RigidBodyComponent): () => void {
    if (filtered.has(body)) return () => {};
    let clearedBits = 0;
    const clearMask = (): void => {
        if (body.type !== 'dynamic' || !(body.mask & DEBRIS_GROUP)) return;
        clearedBits = DEBRIS_GROUP;
        body.mask &= ~DEBRIS_GROUP;
    };
    // A change of the body's type resets the mask, and then creates a new Ammo body.
    const stopListening = onBodyCreated(body, clearMask);
    filtered.add(body);
    clearMask();
    return () => {
        filtered.delete(body);
        stopListening();
        if (body.entity.rigidbody === body) body.mask |= clearedBits;
    };
}
