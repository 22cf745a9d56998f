// A body can end up deep inside a heap, wedged so that its contacts cannot push it out. Under a time budget, where the
// heap does not yield, that is common. It becomes coarse and rises, through what is above it, until it is clear.
import { Body, BodyFlag } from '../data/body';
import { Manifold } from '../data/manifold';
import { firstPairOf } from '../data/pair';
import { environment } from '../data/world';
import { least, most, withW } from '../math/simd';
import { dot, flipIf, length, scale } from '../math/vector';
import { makeCoarse } from './coarse';

/** As shares of the smaller body's bulk: an overlap that is no ordinary contact, and one that no load makes. */
const DEEP_SHARE: f32 = 0.25;
const HOPELESS_SHARE: f32 = 0.6;
/** Metres a second. A body that is faster than the first is still on its way out, or through. */
const WEDGED_SPEED: f32 = 0.15;
const RISING_SPEED: f32 = 1.5;
/** Seconds in one place after which a coarse body has failed to hop out of a crowd. */
const TRAPPED_TIME: f32 = 0.3;
/** Seconds in one place after which a fine one is allowed to rest where it is. */
const STUCK_TIME: f32 = 1;

/** @inline */
export function isDeep(manifold: Manifold): bool {
    return depthOf(manifold) > DEEP_SHARE;
}

/** For a deep manifold of two fine bodies. Only B is marked, since one of them is enough to move. */
export function noteInside(manifold: Manifold): void {
    const b = manifold.b, isInside = b.has(BodyFlag.Minor) || depthOf(manifold) > HOPELESS_SHARE;
    if (isInside && !manifold.a.isLevel) b.flags |= BodyFlag.Inside;
}

/** Whether a body is deep in another, and has not been stuck there for long. Its velocity does not show that. */
export function isBeingPushedOut(body: Body): bool {
    if (body.restTime > STUCK_TIME) return false;
    for (let pair = firstPairOf(body); pair; pair = pair.nextOf(body)) {
        if (pair.manifold && pair.isFeltBy(body) && isDeep(pair.manifold)) return true;
    }
    return false;
}

/** For a manifold that has a coarse body. Whether that body ignores it. */
export function passesThrough(manifold: Manifold): bool {
    const isB = manifold.b.has(BodyFlag.Coarse), body = isB ? manifold.b : manifold.a;
    if ((isB ? manifold.a : manifold.b).isLevel) return false;
    if (!isDeep(manifold)) {
        return body.has(BodyFlag.Buried) && dot(flipIf(manifold.normal, !isB), environment.up) < 0.5;
    }
    if (body.has(BodyFlag.Minor | BodyFlag.Buried) || body.restTime > TRAPPED_TIME) body.flags |= BodyFlag.Inside;
    return true;
}

/** Call for each free body after the substeps. @inline */
export function riseIfBuried(body: Body): void {
    const isBuried = body.has(BodyFlag.Inside) && (body.has(BodyFlag.Buried) || length(body.velocity) < WEDGED_SPEED);
    body.flags &= ~(BodyFlag.Inside | BodyFlag.Buried);
    if (isBuried) rise(body);
}

function rise(body: Body): void {
    if (!body.has(BodyFlag.Coarse)) makeCoarse(body);
    body.flags |= BodyFlag.Buried;
    body.velocity = withW(scale(environment.up, RISING_SPEED * body.stride), 0);
}

/** As a share of the smaller body's bulk. @inline */
export function depthOf(manifold: Manifold): f32 {
    return -manifold.separationAt(0) / least(bulkOf(manifold.a), bulkOf(manifold.b));
}

/** Its inner radius, unless it is a sheet or a rod, which ordinary contacts let sink by more than that. @inline */
function bulkOf(body: Body): f32 {
    return most(body.innerRadius, body.radius * <f32>0.4);
}
