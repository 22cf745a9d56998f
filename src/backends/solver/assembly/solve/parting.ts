// Each overlap is pushed apart gently, but along a chain of them the speeds add up, and a wedge multiplies them. So a
// body that nothing is hitting has a limit on the speed that it may gain.
import { isDeep, noteInside } from '../broad/burial';
import { Body, BodyFlag } from '../data/body';
import { Manifold } from '../data/manifold';
import { environment } from '../data/world';
import { most } from '../math/simd';
import { length, scale } from '../math/vector';
import { isCarried } from '../rules/riders';

/** Metres a second. */
const MAX_PARTING_SPEED: f32 = 2;
const HIT_SPEED: f32 = 2;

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
    const isLimited = body.has(BodyFlag.Coarse) || (body.has(BodyFlag.Overlapping) && !body.has(BodyFlag.Hit));
    body.flags &= ~(BodyFlag.Overlapping | BodyFlag.Hit);
    if (!isLimited || isCarried(body)) return;
    const limit = most(length(body.nextMotion), MAX_PARTING_SPEED * body.stride * environment.dt);
    const travel = length(body.shift), nextTravel = length(body.velocity) * environment.dt;
    if (travel > limit) body.shift = scale(body.shift, limit / travel);
    if (nextTravel > limit) body.velocity = scale(body.velocity, limit / nextTravel);
}
