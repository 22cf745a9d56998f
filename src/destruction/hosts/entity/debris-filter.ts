import type { RigidBodyComponent } from 'playcanvas';
import { after } from '../../../core/shadow';
import { DEBRIS_GROUP } from '../../profiles/profile';

const filtered = new WeakSet<RigidBodyComponent>();

/**
 * Keeps a body from colliding with debris whenever it is dynamic, and returns a function that undoes that.
 * Debris that pushed a prop or a hit sender, or broke its fall, would let the budgets change the damage done.
 * Not during a step.
 */
export function keepClearOfDebris(body: RigidBodyComponent): () => void {
    if (filtered.has(body)) return () => {};
    let cleared = 0;
    const clear = (): void => {
        if (body.type === 'dynamic' && body.mask & DEBRIS_GROUP) body.mask &= ~(cleared = DEBRIS_GROUP);
    };
    // A change of type resets the mask, and then makes a new body.
    const unhook = after(body as unknown as { createBody(): void }, 'createBody', clear);
    filtered.add(body);
    clear();
    return () => {
        filtered.delete(body);
        unhook();
        if (body.entity.rigidbody === body) body.mask |= cleared;
    };
}
