// Each overlap is pushed apart gently, but along a chain of them the speeds add up, and a wedge multiplies them. So a
// body that is inside another may not outrun what pushes it. Nor may one that a moving collider pushes, since that
// cannot be slowed, and squeezes a body out from under it like a pip.
import { depthOf, isDeep, noteInside } from '../broad/burial';
import { Body, BodyFlag } from '../data/body';
import { Manifold } from '../data/manifold';
import { firstPairOf } from '../data/pair';
import { environment } from '../data/world';
import { least, most, mul, wOf } from '../math/simd';
import { length, scale } from '../math/vector';
import { isCarried } from '../rules/riders';

/** Metres a second: at which one overlap is pushed apart, and that several may add up to. */
const PUSH_SPEED: f32 = 0.5;
const MAX_PARTING_SPEED: f32 = 2;
/** As a share of the smaller body's bulk: an overlap that is more than a heap's weight makes. */
const OVERLAP_SHARE: f32 = 0.06;
/** Allows for a glancing push, which adds to the motion that a body has. */
const PUSH_SLACK: f32 = 1.2;

/** Call for each manifold as a step begins. @inline */
export function noteOverlap(manifold: Manifold): void {
    if (depthOf(manifold) <= OVERLAP_SHARE) return;
    if (isDeep(manifold)) noteInside(manifold);
    if (!manifold.a.isLevel) manifold.pushSpeed = least(manifold.pushSpeed, PUSH_SPEED);
    manifold.b.flags |= BodyFlag.Overlapping;
    if (manifold.a.isFree) manifold.a.flags |= BodyFlag.Overlapping;
}

/** Call for each free body after the substeps. */
export function limitParting(body: Body): void {
    if (!body.has(BodyFlag.Coarse | BodyFlag.Overlapping) && !isCarried(body)) return;
    let limit = most(length(body.nextMotion), MAX_PARTING_SPEED * body.stride * environment.dt);
    if (body.has(BodyFlag.Overlapping) && !isCarried(body)) limitSpin(body, most(limit, wOf(body.nextMotion)));
    const travel = length(body.shift), nextTravel = length(body.velocity) * environment.dt;
    if (most(travel, nextTravel) <= limit) return;
    // All that a coarse body meets is fixed to it.
    if (isCarried(body) || !body.has(BodyFlag.Coarse)) limit = most(limit, travelFromPushes(body));
    // One that is carried keeps its whole move, which takes it out of the collider's way.
    if (travel > limit && !isCarried(body)) body.shift = scale(body.shift, limit / travel);
    if (nextTravel > limit) body.velocity = scale(body.velocity, limit / nextTravel);
}

/** @param limit - Metres that its rim may go in a step. */
function limitSpin(body: Body, limit: f32): void {
    const arc = length(mul(body.spin, body.inverseMass)) * body.radius * environment.dt;
    if (arc > limit) body.spin = scale(body.spin, limit / arc);
}

/** The farthest that the bodies which have pushed it in this step could honestly send a body in one step. */
function travelFromPushes(body: Body): f32 {
    let farthest: f32 = 0;
    for (let pair = firstPairOf(body); pair; pair = pair.nextOf(body)) {
        const other = pair.otherThan(body);
        // Overlapping bodies get no allowance, or they would outrun each other by turns, faster and faster.
        const travel = length(other.nextMotion);
        const pushed = isCarried(body) ? (travel + wOf(other.nextMotion)) * PUSH_SLACK : travel;
        for (let manifold = pair.manifold; manifold; manifold = manifold.next) {
            const bounce = manifold.restitution * most(manifold.closingSpeed, 0) * environment.dt;
            if (manifold.totalImpulse > 0) farthest = most(farthest, pushed + bounce);
        }
    }
    return farthest;
}
