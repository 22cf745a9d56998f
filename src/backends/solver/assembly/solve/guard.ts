// Contacts are soft, and are made from a guess at each body's motion, so on their own they can fail: under a crushing
// load, or when a hit sends a body off within the step. These two checks keep a body's centre out of every collider
// all the same. From there its contacts always push it back to the right side.
import { FROM_ABOVE } from '../../../../instances/data/contact-rules';
import { BodyKind, Trait } from '../../layout';
import { canCollide } from '../broad/neighbours';
import { refreshPairsOf } from '../broad/pairs';
import { Body, BodyFlag } from '../data/body';
import { Manifold } from '../data/manifold';
import { colliderTree, environment, movingColliders } from '../data/world';
import { absolute, add, least, most, mul, splat, sub, wOf, withW } from '../math/simd';
import {
    addScaled, compose, conjugate, dot, lengthSquared, rotate, scale, turnLocally, unrotate
} from '../math/vector';
import { marginOf } from '../narrow/encounter';
import { LIST_BYTES, List } from '../store/list';
import { SKIN_SHARE, sweepCenter, sweepHit } from './sweep';

/** Times that a body's move is turned aside along a collider, before it is simply cut short. */
const MAX_SLIDES = 2;
/** Radii a second at which a body leaves a collider that has crushed it. A floor pushes harder, and so wins. */
const CRUSHED_PUSH_RATE: f32 = 0.3;
/** Metres a second. A push that would give a free body more than this in one step is meeting something. */
const BLOCKED_SPEED: f32 = 5;

const colliders = changetype<List<usize>>(memory.data(LIST_BYTES));

/** For a manifold whose A is not dynamic. If the step has pressed B's centre too near to A, it is lifted back. */
export function keepCenterAbove(manifold: Manifold): void {
    const a = manifold.a, b = manifold.b, normal = manifold.normal, skin = b.innerRadius * SKIN_SHARE;
    const height = manifold.height + dot(sub(b.shift, a.shift), normal), lowest = least(manifold.height, skin);
    manifold.height = height;
    if (height < 0) noteCrushed(manifold);
    if (a.kind === BodyKind.Mesh && mayMissTriangle(manifold, skin)) b.flags |= BodyFlag.Unguarded;
    if (a.has(BodyFlag.Awake)) {
        // The sweep allows for A's turn, and for a floor on B's other side.
        if (height < skin || wOf(a.nextMotion) > skin / 2) b.flags |= BodyFlag.Unguarded;
    } else if (height < lowest && lowest > 0) {
        manifold.height = lowest;
        b.shift = addScaled(b.shift, normal, lowest - height);
        stopAgainst(b, a, normal);
        // The lift may take it into another collider.
        b.flags |= BodyFlag.Unguarded;
    }
}

/** A body that has sunk into a mesh may get no contact from the triangle under it, or one from the wrong side. */
function mayMissTriangle(manifold: Manifold, skin: f32): bool {
    return manifold.separationAt(0) < -skin || lengthSquared(manifold.b.shift) > skin * skin;
}

/** For a manifold whose B has its centre inside A. */
function noteCrushed(manifold: Manifold): void {
    const a = manifold.a, b = manifold.b;
    // At rest it would be solid to the game's body, and kick that from within.
    if (a.has(Trait.Blockable)) b.carriedAt = environment.step;
    // A collider that has come to rest is still crushing a body from above.
    if (!a.has(BodyFlag.Awake) && dot(manifold.normal, environment.up) > -<f32>FROM_ABOVE) return;
    if (manifold.totalImpulse * b.ownInverseMass > BLOCKED_SPEED) manifold.pushSpeed = b.radius * CRUSHED_PUSH_RATE;
}

/** Keeps a body's centre from meeting a collider, if its contacts do not already rule that out. */
export function sweepIfUnguarded(body: Body): void {
    if (!body.has(BodyFlag.Unguarded) && !(body.has(BodyFlag.HasContacts) && hasStrayed(body))) return;
    for (let slides = MAX_SLIDES; slides >= 0; slides--) {
        const metMover = movingColliders.size > 0 && sweepAgainstAll(body, true, slides > 0);
        // Those that stand still have the last word, so that nothing is pushed through a floor.
        if (!sweepAgainstAll(body, false, slides > 0) && !metMover) return;
    }
}

/** Whether a body has ended far from every point of the path that its contacts were made for. */
function hasStrayed(body: Body): bool {
    const path = body.nextMotion, allowed = marginOf(body.radius) + body.innerRadius * SKIN_SHARE;
    // A collider that follows a body catches up with it, if it stops short.
    if (movingColliders.size > 0) return lengthSquared(sub(body.shift, path)) > allowed * allowed;
    if (lengthSquared(body.shift) < allowed * allowed) return false;
    const along = least(most(dot(body.shift, path) / (lengthSquared(path) + <f32>1e-20), 0), 1);
    return lengthSquared(addScaled(body.shift, path, -along)) > allowed * allowed;
}

/** Returns whether the body has met any. */
function sweepAgainstAll(body: Body, areMoving: bool, slides: bool): bool {
    const halfway = scale(body.shift, 0.5), center = add(body.position, halfway);
    const half = addScaled(add(absolute(halfway), splat(body.innerRadius)), absolute(center), 3e-7);
    colliders.size = 0;
    colliderTree.query(sub(center, half), add(center, half), colliders);
    let hasMet = false;
    for (let i = 0; i < colliders.size; i++) {
        const collider = changetype<Body>(colliders.at(i));
        if (collider.has(BodyFlag.Awake) !== areMoving || !canCollide(body, collider)) continue;
        if (body.has(BodyFlag.Coarse) && !collider.isLevel) continue;
        const meets = areMoving ? sweepAgainstMover(body, collider, slides) : sweepAgainstStill(body, collider, slides);
        if (meets) hasMet = true;
    }
    return hasMet;
}

function sweepAgainstStill(body: Body, collider: Body, slides: bool): bool {
    if (!sweepCenter(body, collider, body.shift)) return false;
    body.shift = safePartOf(body.shift, slides);
    stopAgainst(body, collider, sweepHit.normal);
    return true;
}

/** Works in the collider's frame, as that was before the step. */
function sweepAgainstMover(body: Body, collider: Body, slides: bool): bool {
    const rotation = collider.rotation, arm = collider.offsetTo(body);
    const turn = compose(turnLocally(rotation, mul(collider.turn, collider.inverseMass)), conjugate(rotation));
    const path = sub(unrotate(turn, add(arm, sub(body.shift, collider.shift))), arm);
    if (!sweepCenter(body, collider, path)) return false;
    body.shift = withW(add(sub(rotate(turn, add(arm, safePartOf(path, slides))), arm), collider.shift), 0);
    stopAgainst(body, collider, sweepHit.normal);
    return true;
}

/** The path that has given `sweepHit`, turned aside or cut short. */
function safePartOf(path: v128, slides: bool): v128 {
    return withW(slides ? addScaled(path, sweepHit.normal, sweepHit.depth) : scale(path, sweepHit.share), 0);
}

function stopAgainst(body: Body, surface: Body, normal: v128): void {
    const speedInto = dot(sub(surface.velocityAt(surface.offsetTo(body)), body.velocity), normal);
    body.velocity = withW(addScaled(body.velocity, normal, most(speedInto, 0)), 0);
    refreshPairsOf(body);
}
