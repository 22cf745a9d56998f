// Each overlap is pushed apart gently, but along a chain of them the speeds add up, and a wedge multiplies them. So a
// body that is inside another may not outrun what pushes it. Nor may one that a moving collider pushes, since that
// cannot be slowed, and squeezes a body out from under it like a pip.
import { depthOf, isDeep, noteInside } from '../broad/burial';
import { Body, BodyFlag } from '../data/body';
import { Manifold } from '../data/manifold';
import { firstPairOf } from '../data/pair';
import { environment } from '../data/world';
import { least, most, mul, wOf } from '../math/simd';
import { length, lengthSquared, scale } from '../math/vector';
import { isCarried } from '../rules/riders';

/** An overlap of two instances is pushed apart at so many radii a second, or at least so many metres. */
const PUSH_RATE: f32 = 0.7;
const LEAST_PUSH_SPEED: f32 = 0.5;
/** Metres a second that several may add up to. */
const MAX_PARTING_SPEED: f32 = 2;
/** As a share of the smaller body's bulk: an overlap that is more than a heap's weight makes. */
const OVERLAP_SHARE: f32 = 0.06;
/** Allows for a glancing push, which adds to the motion that a body has. */
const PUSH_SLACK: f32 = 1.2;

/** Call for each manifold as a step begins. @inline */
export function noteOverlap(manifold: Manifold): void {
    if (manifold.separationAt(0) >= 0 || depthOf(manifold) <= OVERLAP_SHARE) return;
    if (isDeep(manifold)) noteInside(manifold);
    const gentle = most(LEAST_PUSH_SPEED, least(manifold.a.radius, manifold.b.radius) * PUSH_RATE);
    if (!manifold.a.isLevel) manifold.pushSpeed = least(manifold.pushSpeed, gentle);
    manifold.b.flags |= BodyFlag.Overlapping;
    if (manifold.isMutual) manifold.a.flags |= BodyFlag.Overlapping;
}

/** Call for each free body after the substeps. */
export function limitParting(body: Body): void {
    const isParting = body.has(BodyFlag.Overlapping) || isFlungByOverlap(body);
    if (!isParting && !body.has(BodyFlag.Coarse) && !isCarried(body)) return;
    let limit = most(length(body.nextMotion), MAX_PARTING_SPEED * body.stride * environment.dt);
    if (isCarried(body)) limitSpin(body, most(limit, travelFromPushes(body)));
    else if (isParting) limitSpin(body, limit);
    const travel = length(body.shift), nextTravel = length(body.velocity) * environment.dt;
    if (most(travel, nextTravel) <= limit) return;
    // All that a coarse body meets is fixed to it.
    if (isCarried(body) || !body.has(BodyFlag.Coarse)) limit = most(limit, travelFromPushes(body));
    // One that is carried keeps its whole move, which takes it out of the collider's way.
    if (travel > limit && !isCarried(body)) body.shift = scale(body.shift, limit / travel);
    if (nextTravel > limit) body.velocity = scale(body.velocity, limit / nextTravel);
}

/** Whether a body has gained speed while it touches one that is inside another. @inline */
function isFlungByOverlap(body: Body): bool {
    const speedSquared = lengthSquared(body.velocity), dt = environment.dt;
    if (!body.has(BodyFlag.HasContacts) || speedSquared < MAX_PARTING_SPEED * MAX_PARTING_SPEED) return false;
    if (speedSquared * dt * dt <= lengthSquared(body.nextMotion)) return false;
    for (let pair = firstPairOf(body); pair; pair = pair.nextOf(body)) {
        if (pair.manifold && pair.otherThan(body).has(BodyFlag.Overlapping)) return true;
    }
    return false;
}

/** @param travel - Metres that its rim may go in a step, unless it was faster already. */
function limitSpin(body: Body, travel: f32): void {
    const limit = most(travel, wOf(body.nextMotion));
    const arc = length(mul(body.spin, body.inverseMass)) * body.radius * environment.dt;
    if (arc > limit) body.spin = scale(body.spin, limit / arc);
}

/** The farthest that the bodies which have pushed it in this step could honestly send a body in one step. */
function travelFromPushes(body: Body): f32 {
    let farthest: f32 = 0;
    for (let pair = firstPairOf(body); pair; pair = pair.nextOf(body)) {
        const other = pair.otherThan(body);
        // Dynamic bodies get no allowance, or they would outrun each other by turns, faster and faster.
        const travel = length(other.nextMotion);
        const pushed = isCarried(body) && !other.isDynamic ? (travel + wOf(other.nextMotion)) * PUSH_SLACK : travel;
        for (let manifold = pair.manifold; manifold; manifold = manifold.next) {
            const bounce = manifold.restitution * most(manifold.closingSpeed, 0) * environment.dt;
            if (manifold.totalImpulse > 0) farthest = most(farthest, pushed + bounce);
        }
    }
    return farthest;
}
