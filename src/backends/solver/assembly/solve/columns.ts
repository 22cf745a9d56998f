// Contacts are springs of one frequency, so their stiffness follows mass and not size, and a column buckles once the
// cube of its count is too great for the size of its bodies. Those low in a column that stands still are given the
// inertia that makes their contacts stiff enough, as loads.ts gives it. A hit takes that away before it is solved.
import { Body } from '../data/body';
import { Manifold } from '../data/manifold';
import { firstPairOf } from '../data/pair';
import { environment } from '../data/world';
import { least } from '../math/simd';
import { dot, length, lengthSquared } from '../math/vector';
import { LIST_BYTES, List } from '../store/list';

/** Faces lie flat on each other if their normal has this much of a vertical part. */
const FLAT: f32 = 0.98;
/** Metres a second. A faster body is no part of a column, and neither is one that is hit faster. */
const STANDING_SPEED: f32 = 0.4;
/** The cube of the count that a body bears with its own inertia, over its radius in steps of free fall. */
const STRENGTH: f32 = 1;
const MAX_COUNT = 64;

/** The bodies that have another flat on top. */
const bearers = changetype<List<Body>>(memory.data(LIST_BYTES));

/** Call for each manifold as a step begins. @inline */
export function noteColumn(manifold: Manifold): void {
    const rise = manifold.a.isFree ? flatRiseOf(manifold) : 0;
    if (rise !== 0) bearers.push(rise > 0 ? manifold.a : manifold.b);
}

/** Call before the bodies take their loads. */
export function stiffenColumns(): void {
    const fall = length(environment.gravity) * environment.dt * environment.dt;
    while (bearers.size > 0) {
        const body = bearers.pop();
        if (isBase(body)) stiffen(body, fall / STRENGTH, 0, true);
    }
}

/** Whether a body lies flat on something fixed. */
function isBase(body: Body): bool {
    for (let pair = firstPairOf(body); pair; pair = pair.nextOf(body)) {
        if (pair.manifold && !pair.otherThan(body).isFree && flatRiseOf(pair.manifold) > 0) return true;
    }
    return false;
}

/** Returns how many bodies there are from this one up, or -1 if one of them is hit from the side. */
function stiffen(body: Body, weakness: f32, level: i32, isBorne: bool): i32 {
    if (level === MAX_COUNT) return 0;
    let upper: Body | null = null;
    for (let pair = firstPairOf(body); pair; pair = pair.nextOf(body)) {
        const manifold = pair.manifold, other = pair.otherThan(body);
        if (!manifold) continue;
        const rise = flatRiseOf(manifold);
        if (rise === 0 && manifold.closingSpeed > STANDING_SPEED) return -1;
        if (other.isFree && rise === (manifold.a === body ? 1 : -1)) upper = other;
    }
    const stands = isBorne && lengthSquared(body.velocity) < STANDING_SPEED * STANDING_SPEED;
    const above = upper ? stiffen(upper, weakness, level + 1, stands) : 0;
    if (above < 0) return above;
    const share = body.radius / (<f32>(above * above * above) * weakness);
    if (stands) body.loadedInverseMass = least(body.loadedInverseMass, body.ownInverseMass * share);
    return above + 1;
}

/** 1 if B lies flat on A, -1 if A lies flat on B, and otherwise 0. @inline */
function flatRiseOf(manifold: Manifold): i32 {
    if (manifold.count < 3) return 0;
    const upward = dot(manifold.normal, environment.up);
    return upward > FLAT ? 1 : upward < -FLAT ? -1 : 0;
}
