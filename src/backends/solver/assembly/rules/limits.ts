// Reports runaways. What becomes of them is for TypeScript to decide.
import { Body, BodyFlag } from '../data/body';
import { environment, markChanged } from '../data/world';
import { sub, wOf, yOf } from '../math/simd';
import { dot, length } from '../math/vector';

/** Metres a second downward. Slower than this is not a fall. */
const FALLING_SPEED: f32 = 0.1;

/** Call for each dynamic body that a step has moved, if its material has limits. */
export function checkLimits(body: Body): void {
    const material = body.material, slack = body.pivotDistance;
    const isFalling = dot(body.velocity, environment.up) < -FALLING_SPEED * body.stride;
    body.fallTime = isFalling ? body.fallTime + environment.dt * body.stride : 0;
    const isNearLimit = yOf(body.position) - slack < material.killHeight ||
        length(sub(body.position, material.origin)) + slack > wOf(material.origin);
    if (isNearLimit) flag(body, BodyFlag.NearLimit);
    if (body.fallTime > material.maxFallTime) flag(body, BodyFlag.FellTooLong);
}

function flag(body: Body, news: BodyFlag): void {
    body.flags |= news;
    markChanged(body);
}
