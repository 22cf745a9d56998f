// Contacts are springs of one frequency, so their stiffness follows mass and not size, and a column buckles once the
// cube of its count is too great for the size of its bodies. Those low in a column that stands still are given the
// inertia that makes their contacts stiff enough, as loads.ts gives it. A hit meets their true mass.
import { Body, BodyFlag } from '../data/body';
import { Manifold } from '../data/manifold';
import { firstPairOf } from '../data/pair';
import { environment } from '../data/world';
import { least, wOf } from '../math/simd';
import { dot, length, lengthSquared } from '../math/vector';
import { LIST_BYTES, List } from '../store/list';

/** Faces lie flat on each other if their normal has this much of a vertical part. */
const FLAT: f32 = 0.98;
/** Metres a second. A faster body is no part of a column, and neither is one that is hit faster. */
const STANDING_SPEED: f32 = 0.4;
/** Left as it is, a column buckles at a slenderness of about 20. */
const SAFE_SLENDERNESS: f32 = 5;
/** The most bodies of a column that are stiffened. */
const MAX_COUNT = 64;
/** Steps from one look for a new column to the next, and more for each metre of radius, as large ones fall slowly. */
const SEARCH_STEPS: f32 = 4;
const SEARCH_STEPS_PER_METRE: f32 = 80;

/** The bodies that lie flat on something fixed, and are looked at in this step. */
const bases = changetype<List<Body>>(memory.data(LIST_BYTES));

/** Call for each manifold as a step begins. @inline */
export function noteColumn(manifold: Manifold, upward: f32): void {
    if (!isFlat(manifold, abs(upward))) return;
    const a = manifold.a, b = manifold.b, lower = upward > 0 ? a : b;
    if (a.isFree) lower.flags |= BodyFlag.Bearing;
    else if (upward > 0 && isDue(b)) bases.push(b);
}

/** Call before the bodies take their loads. */
export function stiffenColumns(): void {
    const fall = length(environment.gravity) * environment.dt * environment.dt;
    while (bases.size > 0) stiffen(bases.pop(), fall, 0, true);
}

/** Few bodies bear a column, so one that bore no load in the last step takes turns, unless it is new. @inline */
function isDue(body: Body): bool {
    const interval = <i32>(SEARCH_STEPS + least(body.radius, 1) * SEARCH_STEPS_PER_METRE);
    const hasTurn = (environment.step - body.changedAt) % interval === 0;
    return hasTurn || body.has(BodyFlag.Woken) || wOf(body.inverseMass) < body.ownInverseMass;
}

/**
 * Returns how many bodies there are from this one up, or -1 if one of them is hit from the side.
 * @param fall - Metres: gravity times the square of a step, which is the scale of a contact's sag.
 * @param isBorne - Whether all those below it stand still.
 */
function stiffen(body: Body, fall: f32, level: i32, isBorne: bool): i32 {
    if (!body.has(BodyFlag.Bearing) || level === MAX_COUNT) return 1;
    let upper: Body | null = null;
    for (let pair = firstPairOf(body); pair; pair = pair.nextOf(body)) {
        const manifold = pair.manifold, other = pair.otherThan(body);
        if (!manifold) continue;
        const upward = dot(manifold.normal, environment.up) * (manifold.a === body ? <f32>1 : <f32>-1);
        if (!isFlat(manifold, abs(upward)) && manifold.closingSpeed > STANDING_SPEED) return -1;
        if (other.isFree && isFlat(manifold, upward)) upper = other;
    }
    const stands = isBorne && lengthSquared(body.velocity) < STANDING_SPEED * STANDING_SPEED;
    const above = upper ? stiffen(upper, fall, level + 1, stands) : 0;
    if (above < 0) return above;
    if (stands && slendernessOf(level + above, body, fall) > SAFE_SLENDERNESS) {
        const inverseMass = body.ownInverseMass / slendernessOf(above, body, fall);
        body.loadedInverseMass = least(body.loadedInverseMass, inverseMass);
    }
    return above + 1;
}

/** @inline */
function slendernessOf(count: i32, body: Body, fall: f32): f32 {
    return <f32>(count * count * count) * fall / body.radius;
}

/** @inline */
function isFlat(manifold: Manifold, upward: f32): bool {
    return upward > FLAT && manifold.count >= 3;
}
