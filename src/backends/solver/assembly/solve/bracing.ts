// The ground takes a blow on the top of a body that stands on it. One pass cannot carry the blow through both contacts,
// and the warm start then throws the striker back. So for that step the body is braced: heavier, but as easy to turn.
import { Body, BodyFlag } from '../data/body';
import { Manifold } from '../data/manifold';
import { firstPairOf } from '../data/pair';
import { ZERO, wOf, withW, xOf, yOf, zOf } from '../math/simd';
import { lengthSquared } from '../math/vector';
import { LIST_BYTES, List } from '../store/list';

/** Metres a second: a blow is faster than the first, and a body that stands is slower than the second. */
const BLOW_SPEED: f32 = 1;
const STANDING_SPEED: f32 = 0.4;
/** A blow drives a body straight into the ground if its normal has this much of a vertical part. */
const HEAD_ON: f32 = 0.85;
/** A power of two, so that it can be undone exactly. */
const BRACING: f32 = 16;

const bracedBodies = changetype<List<Body>>(memory.data(LIST_BYTES));

/** Call for each manifold as a step begins. @inline */
export function noteBlow(manifold: Manifold, upward: f32): void {
    if (manifold.closingSpeed < BLOW_SPEED || !manifold.isMutual) return;
    const lower = upward > 0 ? manifold.a : manifold.b;
    const stands = lower.has(BodyFlag.WasSupported) && lengthSquared(lower.velocity) < STANDING_SPEED * STANDING_SPEED;
    if (abs(upward) < HEAD_ON || !stands || lower.has(BodyFlag.Braced)) return;
    lower.flags |= BodyFlag.Braced;
    bracedBodies.push(lower);
}

/** Call for each awake body, once it has taken its load. @inline */
export function braceIfStruck(body: Body): void {
    if (body.has(BodyFlag.Braced)) scaleMass(body, BRACING);
}

export function unbraceAll(): void {
    while (bracedBodies.size > 0) {
        const body = bracedBodies.pop();
        body.flags &= ~BodyFlag.Braced;
        scaleMass(body, <f32>1 / BRACING);
        forgetBlow(body);
    }
}

/** A blow in the last substep would be repeated as the next step's warm start. */
function forgetBlow(body: Body): void {
    for (let pair = firstPairOf(body); pair; pair = pair.nextOf(body)) {
        for (let manifold = pair.manifold; manifold; manifold = manifold.next) {
            const impulses = manifold.impulses, last = xOf(impulses) + yOf(impulses) + zOf(impulses) + wOf(impulses);
            // A steady load is the same in each substep.
            if (last * 3 > manifold.totalImpulse) manifold.impulses = manifold.friction = ZERO;
        }
    }
}

/** Its weight stays as it is. */
function scaleMass(body: Body, factor: f32): void {
    body.inverseMass = withW(body.inverseMass, wOf(body.inverseMass) / factor);
    body.gravityScale /= factor;
}
