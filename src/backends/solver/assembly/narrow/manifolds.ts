// Turns a pair's patches into its manifolds. The old manifolds' impulses are handed on, to start the solver from.
import { FLATNESS_SHARE, MAX_FLATNESS } from '../../../../instances/data/contact-rules';
import { BodyKind } from '../../layout';
import { isDeep } from '../broad/burial';
import { Body } from '../data/body';
import { Manifold, NO_MANIFOLD, NO_POINT } from '../data/manifold';
import { Pair } from '../data/pair';
import {
    ZERO, add, allX, allY, allZ, choose, everyW, everyX, everyY, everyZ, laneEqualTo, least, leastOf, most, mul,
    mulAdd, splat, sub, wOf, withW, xOf
} from '../math/simd';
import { dot } from '../math/vector';
import { create, destroy } from '../store/memory';
import { patchAt, patchCount } from './patches';
import { Polygon } from './polygon';

/** An old manifold's impulses suit a new one whose normal agrees with its own to this cosine. */
const SAME_CONTACT: f32 = 0.8;
/** Metres a second at which overlaps part: this many radii of the smaller body, within limits. */
const PUSH_RATE: f32 = 8;
const LEAST_PUSH: f32 = 0.3;
const MOST_PUSH: f32 = 3;

export function updateManifolds(pair: Pair, a: Body, b: Body): void {
    let old = pair.manifold;
    pair.manifold = NO_MANIFOLD;
    for (let manifold = old; manifold; manifold = manifold.next) {
        if (manifold.b !== b) manifold.flip();
    }
    for (let i = patchCount() - 1; i >= 0; i--) {
        const patch = patchAt(i), match = findMatch(old, patch.normal);
        if (match) old = without(old, match);
        const manifold = match ? match : createManifold(a, b);
        takePatch(manifold, patch);
        if (isOverrun(manifold)) {
            destroy(manifold);
            continue;
        }
        manifold.next = pair.manifold;
        pair.manifold = manifold;
    }
    while (old) {
        const next = old.next;
        destroy(old);
        old = next;
    }
}

/**
 * Debris that its plough has come down on is left lying inside that. No push could free it, and as a buried body it
 * would rise through a whole stack.
 * @inline
 */
function isOverrun(manifold: Manifold): bool {
    return manifold.plough !== null && manifold.a.kind !== BodyKind.Mesh && isDeep(manifold);
}

/** Surfaces combine as they do in the engine, by their products. */
export function combineSurfaces(manifold: Manifold): void {
    const a = manifold.a.material, b = manifold.b.material;
    const given = a.rollingFriction * b.friction + b.rollingFriction * a.friction;
    manifold.normal = withW(manifold.normal, least(a.friction * b.friction, 10));
    manifold.restitution = a.restitution * b.restitution;
    manifold.rollingResistance = most(given, most(flatnessOf(manifold.a), flatnessOf(manifold.b)));
}

function flatnessOf(body: Body): f32 {
    const rolls = body.isDynamic && (body.kind === BodyKind.Capsule || body.kind === BodyKind.Cylinder);
    const share = <f32>FLATNESS_SHARE;
    return rolls ? least(xOf(body.half) * share + body.rounding * share, <f32>MAX_FLATNESS) : 0;
}

function createManifold(a: Body, b: Body): Manifold {
    const manifold = create<Manifold>();
    manifold.a = a;
    manifold.b = b;
    manifold.pushSpeed = least(most(least(a.radius, b.radius) * PUSH_RATE, LEAST_PUSH), MOST_PUSH);
    manifold.plough = a.ploughs(b) ? a : b.ploughs(a) ? b : null;
    combineSurfaces(manifold);
    return manifold;
}

function findMatch(first: Manifold, normal: v128): Manifold {
    let best = NO_MANIFOLD, bestAlignment = SAME_CONTACT;
    for (let manifold = first; manifold; manifold = manifold.next) {
        const alignment = dot(manifold.normal, normal);
        if (alignment <= bestAlignment) continue;
        best = manifold;
        bestAlignment = alignment;
    }
    return best;
}

/** Takes a manifold out of a list, and returns the list. */
function without(first: Manifold, manifold: Manifold): Manifold {
    if (first === manifold) return first.next;
    let before = first;
    while (before.next !== manifold) before = before.next;
    before.next = manifold.next;
    return first;
}

function takePatch(manifold: Manifold, patch: Polygon): void {
    const count = patch.count, first = patch.at(0);
    const second = count > 1 ? patch.at(1) : first, third = count > 2 ? patch.at(2) : first;
    const fourth = count > 3 ? patch.at(3) : first;
    const x = everyX(first, second, third, fourth), y = everyY(first, second, third, fourth);
    const z = everyZ(first, second, third, fourth);

    // Each old impulse goes to the nearest new point.
    let impulses = ZERO;
    for (let i = 0; i < manifold.count; i++) {
        const old = manifold.anchorAt(i), dx = sub(x, allX(old)), dy = sub(y, allY(old)), dz = sub(z, allZ(old));
        const distances = mulAdd(mulAdd(mul(dx, dx), dy, dy), dz, dz);
        const nearest = i32x4.eq(i32x4(0, 1, 2, 3), i32x4.splat(laneEqualTo(distances, leastOf(distances))));
        impulses = add(impulses, v128.and(nearest, splat(manifold.impulseAt(i))));
    }

    const exists = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(count));
    manifold.anchor0 = first;
    manifold.anchor1 = second;
    manifold.anchor2 = third;
    manifold.anchor3 = fourth;
    manifold.count = count;
    manifold.separations = choose(exists, everyW(first, second, third, fourth), splat(NO_POINT));
    manifold.impulses = impulses;
    manifold.normal = withW(patch.normal, wOf(manifold.normal));
    manifold.height = wOf(first) - dot(first, patch.normal);
}
