// A coarse body meets nothing that moves, so it can keep time of its own: it takes several steps in one, and pauses for
// the rest of them. The passes need not know, since a step k times as long is an ordinary one at k times the velocity
// and k² times the gravity.
import { Body, BodyFlag } from '../data/body';
import { firstPairOf } from '../data/pair';
import { MAX_STRIDE, awakeBodies, enlist, environment, movingList } from '../data/world';
import { withW } from '../math/simd';
import { addScaled, scale } from '../math/vector';
import { checkFatBox, markEscaped } from './fat-box';
import { deactivatePairsOf, refreshPairsOf } from './pairs';

/** Lets an awake coarse body take this many steps at once, from the coming one on. */
export function setStride(body: Body, stride: f32): void {
    const factor = stride / body.stride;
    if (factor === 1) return;
    body.stride = stride;
    body.velocity = scale(body.velocity, factor);
    body.spin = scale(body.spin, factor);
    body.gravityScale *= factor * factor;
    body.predictMotion(environment.gravity, environment.dt);
    for (let pair = firstPairOf(body); pair; pair = pair.nextOf(body)) {
        for (let manifold = pair.manifold; manifold; manifold = manifold.next) {
            manifold.impulses = scale(manifold.impulses, factor * factor);
            manifold.friction = scale(manifold.friction, factor * factor);
        }
    }
    refreshPairsOf(body);
    checkFatBox(body);
}

/** Call when a body has taken a stride. */
export function pause(body: Body): void {
    body.dueAt = environment.step + <i32>body.stride;
    body.flags = (body.flags & ~BodyFlag.Awake) | BodyFlag.Paused;
    enlist(body, movingList(body.dueAt & (MAX_STRIDE - 1)));
    deactivatePairsOf(body);
}

/** Call as a step begins. */
export function resumeDueBodies(): void {
    const due = movingList(environment.step & (MAX_STRIDE - 1));
    // In their order, which is mostly that of their addresses.
    for (let i = 0; i < due.size; i++) {
        const body = due.at(i);
        body.list = 0;
        resume(body);
    }
    due.size = 0;
}

/** Brings a body back to the common time, where it is drawn, because something is about to act on it. */
export function interruptStride(body: Body): void {
    if (body.has(BodyFlag.Paused)) {
        const share = <f32>(body.dueAt - environment.step) / body.stride;
        body.positionLow = withW(addScaled(body.positionLow, body.lastMotion, -share), 0);
        body.rotation = body.rotationBefore(share);
        resume(body);
        markEscaped(body);
    }
    setStride(body, 1);
}

function resume(body: Body): void {
    body.flags = (body.flags & ~BodyFlag.Paused) | BodyFlag.Awake;
    enlist(body, awakeBodies);
    refreshPairsOf(body);
}
