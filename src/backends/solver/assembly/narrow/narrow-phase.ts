// Collision is the largest cost of a step, so each pair has a budget of relative motion: its gap, or a small margin
// while it touches. Only a pair that has spent its budget is collided again. Passing each other spends nothing.
import { BodyKind } from '../../layout';
import { passesThrough } from '../broad/burial';
import { activePairAt, activePairCount } from '../broad/pairs';
import { Body, BodyFlag } from '../data/body';
import { Manifold, NO_MANIFOLD } from '../data/manifold';
import { ANY_AXIS, ActivePair, NOT_ACTIVE, Pair, SPENT, firstPairOf } from '../data/pair';
import { activeManifolds } from '../data/world';
import { ZERO, add, allY, choose, greater, least, most, mul, root, splat, sub, withW, xOf } from '../math/simd';
import { addScaled, allDot, dot, lengthSquared } from '../math/vector';
import { CACHE_LINE, PREFETCH_RUN, addressOf, prefetch } from '../store/memory';
import { collideConvex } from './collide-convex';
import { collideMesh } from './collide-mesh';
import { disturb, disturbDebris, wakeIfLeft } from './disturb';
import { encounter } from './encounter';
import { updateManifolds } from './manifolds';
import { clearPatches, patchCount } from './patches';

/**
 * Brings the manifolds of all active pairs up to date, and lists them. Waking a body adds its pairs to the end.
 * @param isRepeat - Whether this has been done for this step already, so that only new pairs need it.
 */
export function collidePairs(isRepeat: bool): void {
    activeManifolds.size = 0;
    for (let first = 0, end = 0; first < activePairCount(); first = end) {
        end = min(first + PREFETCH_RUN, activePairCount());
        for (let i = first; i < end && !isRepeat; i++) spendBudget(activePairAt(i));
        for (let i = first; i < end; i++) prefetchPair(activePairAt(i));
        for (let i = first; i < end; i++) {
            if (activePairAt(i).budget <= SPENT) collideActive(i);
            const manifold = activePairAt(i).manifold;
            if (manifold) listManifolds(manifold);
        }
    }
}

function prefetchPair(active: ActivePair): void {
    const manifold = active.manifold;
    prefetch(select<usize>(addressOf(active.pair), 0, active.budget <= SPENT));
    prefetch(manifold);
    prefetch(manifold, CACHE_LINE);
    prefetch(manifold, CACHE_LINE * 2);
}

/** Lists the manifolds of one pair, unless they have nothing to solve. @inline */
function listManifolds(first: Manifold): void {
    const a = first.a, b = first.b;
    if (((a.flags | b.flags) & BodyFlag.Paused) !== 0 && a.isDynamic && b.isDynamic) return;
    if (((a.flags | b.flags) & BodyFlag.Coarse) !== 0 && passesThrough(first)) return;
    if (first.plough) {
        listPloughed(first);
        return;
    }
    for (let manifold = first; manifold; manifold = manifold.next) {
        if ((a.flags & b.flags & BodyFlag.Awake) === 0) disturb(manifold);
        if (a.isFree || b.isFree) activeManifolds.push(manifold);
    }
}

/** The plough becomes A. */
function listPloughed(first: Manifold): void {
    for (let manifold = first; manifold; manifold = manifold.next) {
        if (manifold.b === manifold.plough) manifold.flip();
        if (manifold.a.has(BodyFlag.Coarse)) return;
        if (!manifold.b.has(BodyFlag.Awake)) disturbDebris(manifold);
        if (manifold.b.isFree) activeManifolds.push(manifold);
    }
}

/** Finds the contacts of a body that is not awake with the others that are not. */
export function collidePairsOf(body: Body): void {
    for (let pair = firstPairOf(body); pair; pair = pair.nextOf(body)) {
        if (pair.activeIndex === NOT_ACTIVE) collide(pair);
    }
}

/** Charges the last step's motion. A budget that would not cover the next step's is spent. */
function spendBudget(active: ActivePair): void {
    const a = active.a, b = active.b, axis = active.gapAxis;
    // Moves subtract, and arcs add. The first two lanes of each sum are for the last step and the next.
    const signs = f32x4(1, 1, 1, -1);
    const last = sub(a.lastMotion, mul(b.lastMotion, signs)), next = sub(a.nextMotion, mul(b.nextMotion, signs));
    const travel = root(sumEach(withW(mul(last, last), 0), withW(mul(next, next), 0)));
    const isAnyAxis = f32x4.eq(allDot(axis, axis), ZERO);
    const costs = add(sumEach(mul(last, axis), mul(next, axis)), v128.and(travel, isAnyAxis));
    const budget = active.budget - xOf(costs);
    active.budget = xOf(choose(f32x4.lt(splat(budget), greater(allY(costs), ZERO)), splat(SPENT), splat(budget)));
}

/** The sums of the lanes of `a` and of `b`, in the first two lanes. */
function sumEach(a: v128, b: v128): v128 {
    const halves = add(f32x4.shuffle(a, b, 0, 4, 1, 5), f32x4.shuffle(a, b, 2, 6, 3, 7));
    return add(halves, f32x4.shuffle(halves, halves, 2, 3, 0, 1));
}

function collideActive(index: i32): void {
    const pair = activePairAt(index).pair, wasTouching = pair.manifold !== NO_MANIFOLD;
    const budget = collide(pair), active = activePairAt(index);
    active.manifold = pair.manifold;
    active.budget = budget;
    // The motions of a body that strides are not those of a step.
    const isCoarse = ((pair.a.flags | pair.b.flags) & BodyFlag.Coarse) !== 0;
    active.gapAxis = patchCount() > 0 || isCoarse ? ANY_AXIS : encounter.gapAxis;
    if (wasTouching && !pair.manifold) wakeIfLeft(pair.a, pair.b);
}

/** Whether the spheres of two fast bodies stay apart through the step. Most of a fast body's pairs do. */
function passesBy(a: Body, b: Body): bool {
    const motion = encounter.motion, travelSquared = lengthSquared(motion);
    if (travelSquared * 4 < encounter.size * encounter.size) return false;
    const toA = b.offsetTo(a), share = least(most(dot(toA, motion) / travelSquared, 0), 1);
    const reach = a.radius + b.radius + encounter.margin;
    // Another contact may cut the move short, but hardly turns it aside within the step.
    return lengthSquared(addScaled(toA, motion, -share)) > reach * reach;
}

/** Returns the pair's new budget. */
function collide(pair: Pair): f32 {
    const a = pair.a, b = pair.b;
    encounter.set(a, b);
    clearPatches();
    const gap = a.kind === BodyKind.Mesh ? collideMesh(a, b) : passesBy(a, b) ? 0 : collideConvex(pair, a, b);
    const isTouching = patchCount() > 0;
    if (pair.manifold || isTouching) updateManifolds(pair, a, b);
    if (!isTouching) return gap - encounter.margin;
    // A thin hull could sink by its whole thickness within the margin, at corners that have no point.
    return b.kind === BodyKind.Hull ? least(encounter.margin, b.innerRadius / 2) : encounter.margin;
}
