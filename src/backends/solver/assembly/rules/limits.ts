// Reports runaways. What becomes of them is for TypeScript to decide.
import { Trait } from '../../layout';
import { Body, BodyFlag } from '../data/body';
import { MOVING_LISTS, environment, markChanged, movingList } from '../data/world';
import { sub, wOf, yOf } from '../math/simd';
import { dot, length } from '../math/vector';

/** Metres a second downward. Slower than this is not a fall. */
const FALLING_SPEED: f32 = 0.1;
/** Every body can be lost, and none is in a hurry, so they are looked at only once in this many steps. */
const STEPS_BETWEEN_SEARCHES = 8;

let lostHeight: f32 = -Infinity;

export function setLostHeight(height: f32): void {
    lostHeight = height;
}

export function findLostBodies(): void {
    if (environment.step % STEPS_BETWEEN_SEARCHES !== 0) return;
    for (let n = 0; n < MOVING_LISTS; n++) {
        const list = movingList(n);
        for (let i = 0; i < list.size; i++) {
            const body = list.at(i);
            if (dot(body.position, environment.up) >= lostHeight) continue;
            if (body.isDynamic && body.has(Trait.HasWeight) && isFalling(body)) flag(body, BodyFlag.NearLimit);
        }
    }
}

/** Call for each dynamic body that a step has moved, if its material has limits. */
export function checkLimits(body: Body): void {
    const material = body.material, slack = body.pivotDistance;
    body.fallTime = isFalling(body) ? body.fallTime + environment.dt * body.stride : 0;
    const isNearLimit = yOf(body.position) - slack < material.killHeight ||
        length(sub(body.position, material.origin)) + slack > wOf(material.origin);
    if (isNearLimit) flag(body, BodyFlag.NearLimit);
    if (body.fallTime > material.maxFallTime) flag(body, BodyFlag.FellTooLong);
}

function isFalling(body: Body): bool {
    return dot(body.velocity, environment.up) < -FALLING_SPEED * body.stride;
}

function flag(body: Body, news: BodyFlag): void {
    body.flags |= news;
    markChanged(body);
}
