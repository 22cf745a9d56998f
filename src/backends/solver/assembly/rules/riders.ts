// A body that a moving collider pushes or carries must not sleep or stop, however slow it is. Nor must its load.
import { Role } from '../../layout';
import { Body, BodyFlag } from '../data/body';
import { BEARING, Manifold } from '../data/manifold';
import { environment } from '../data/world';
import { dot } from '../math/vector';

/** Steps for which a body still counts as carried. The news climbs a stack by at least a layer in each. */
const CARRIED_STEPS = 15;

export function isCarried(body: Body): bool {
    return environment.step - body.carriedAt < CARRIED_STEPS;
}

/** Call for each manifold that has pushed, while any collider moves. */
export function noteRiders(manifold: Manifold): void {
    const a = manifold.a, b = manifold.b;
    if (a.role === Role.Collider) {
        if (a.has(BodyFlag.Awake)) b.carriedAt = environment.step;
        return;
    }
    const upward = dot(manifold.normal, environment.up);
    if (upward > BEARING) b.carriedAt = max(b.carriedAt, a.carriedAt);
    else if (upward < -BEARING) a.carriedAt = max(a.carriedAt, b.carriedAt);
}
