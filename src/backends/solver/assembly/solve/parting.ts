// Each overlap is pushed apart gently, but along a chain of them the speeds add up, and a wedge multiplies them. So a
// body that nothing is hitting has a limit on the speed that it may gain. So has one that a moving collider pushes,
// since that cannot be slowed, and squeezes a body out from under it like a pip.
import { isDeep, noteInside } from '../broad/burial';
import { Body, BodyFlag } from '../data/body';
import { Manifold } from '../data/manifold';
import { firstPairOf } from '../data/pair';
import { environment } from '../data/world';
import { most, wOf } from '../math/simd';
import { length, scale } from '../math/vector';
import { isCarried } from '../rules/riders';

/** Metres a second. */
const MAX_PARTING_SPEED: f32 = 2;
const HIT_SPEED: f32 = 2;
/** Allows for a glancing push, which adds to the motion that a body has. */
const PUSH_SLACK: f32 = 1.2;

/** Call for each manifold as a step begins. @inline */
export function noteOverlap(manifold: Manifold): void {
    const a = manifold.a, b = manifold.b;
    const overlaps = isDeep(manifold), isHit = manifold.closingSpeed > HIT_SPEED;
    const flags = (overlaps ? BodyFlag.Overlapping : 0) | (isHit ? BodyFlag.Hit : 0);
    if (overlaps) noteInside(manifold);
    b.flags |= flags;
    if (a.isFree) a.flags |= flags;
}

/** Call for each free body after the substeps. All that a coarse one meets is fixed, so nothing hits it. */
export function limitParting(body: Body): void {
    const isParting = body.has(BodyFlag.Coarse) || (body.has(BodyFlag.Overlapping) && !body.has(BodyFlag.Hit));
    body.flags &= ~(BodyFlag.Overlapping | BodyFlag.Hit);
    if (!isParting && !isCarried(body)) return;
    let limit = most(length(body.nextMotion), MAX_PARTING_SPEED * body.stride * environment.dt);
    const travel = length(body.shift), nextTravel = length(body.velocity) * environment.dt;
    if (isCarried(body)) {
        // It keeps its whole move, which takes it out of the collider's way.
        if (nextTravel > limit) limit = most(limit, travelFromPushes(body));
    } else if (travel > limit) {
        body.shift = scale(body.shift, limit / travel);
    }
    if (nextTravel > limit) body.velocity = scale(body.velocity, limit / nextTravel);
}

/** The farthest that the bodies which have pushed it in this step could honestly send a body in one step. */
function travelFromPushes(body: Body): f32 {
    let farthest: f32 = 0;
    for (let pair = firstPairOf(body); pair; pair = pair.nextOf(body)) {
        const other = pair.otherThan(body);
        const pushed = length(other.nextMotion) + wOf(other.nextMotion);
        for (let manifold = pair.manifold; manifold; manifold = manifold.next) {
            const bounce = manifold.restitution * (pushed + length(body.nextMotion));
            if (manifold.totalImpulse > 0) farthest = most(farthest, pushed + bounce);
        }
    }
    return farthest * PUSH_SLACK;
}
