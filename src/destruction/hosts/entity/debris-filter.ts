import { onBodyCreated } from '../../../engine/body-creation';
import type { PloughingBody } from '../../../engine/describe-body';
import { PLOUGHS } from '../../../engine/describe-body';
import { DEBRIS_GROUP } from '../../profiles/profile';

/**
 * Whenever a body is dynamic, has it push debris aside without feeling it. Returns a function that undoes that.
 * Budgets decide how much debris there is, so debris that pushed a prop or a hit sender, or cushioned its fall, would
 * let the budgets change the damage done. Do not call during a physics step.
 */
export function ignoreDebris(body: PloughingBody): () => void {
    if (body[PLOUGHS] !== undefined) return () => {};
    const clearMask = (): void => {
        if (body.type !== 'dynamic' || !(body.mask & DEBRIS_GROUP)) return;
        body[PLOUGHS] = DEBRIS_GROUP;
        body.mask &= ~DEBRIS_GROUP;
    };
    // A change of the body's type resets the mask, and then creates a new Ammo body.
    const stopListening = onBodyCreated(body, clearMask);
    body[PLOUGHS] = 0;
    clearMask();
    return () => {
        const clearedBits = body[PLOUGHS]!;
        delete body[PLOUGHS];
        stopListening();
        if (body.entity.rigidbody === body) body.mask |= clearedBits;
    };
}
