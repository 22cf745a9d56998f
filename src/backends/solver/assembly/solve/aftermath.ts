// What is done once for each manifold, after the substeps: bounces, rolling resistance and reports of impacts.
import { ImpactRow, Role, Trait } from '../../layout';
import { Body, BodyFlag } from '../data/body';
import { Manifold } from '../data/manifold';
import { activeManifolds, environment, impactRows, movingColliders } from '../data/world';
import { ZERO, add, least, leastOf, most, mul, negate, splat, sub, wOf, withW, xOf } from '../math/simd';
import { addScaled, cross, dot, flipIf, length, lengthSquared, reject, rotate, scale } from '../math/vector';
import { marginOf } from '../narrow/encounter';
import { noteRiders } from '../rules/riders';
import { keepCenterAbove } from './guard';
import { relieve } from './loads';

/** Metres a second. Bodies that were closing more slowly are resting or sliding: they neither bounce nor report. */
const IMPACT_SPEED: f32 = 0.5;
const HARD_HIT_SPEED: f32 = 2;
/** Points that are within this share of a step's approach of the lowest one all take part in an impact. */
const SLAP_SHARE: f32 = 0.15;
/** A body rolls, and does not slide, while its point of contact moves at less than this share of its speed. */
const MAX_SLIP: f32 = 0.6;
/** A body that gains its speed evenly over the substeps goes as far as in this share of a step at that speed. */
const RAMP_SHARE: f32 = 0.625;

export function finishContacts(): void {
    for (let i = 0; i < activeManifolds.size; i++) {
        const manifold = activeManifolds.at(i), a = manifold.a;
        if (!a.isDynamic) keepCenterAbove(manifold);
        if (manifold.totalImpulse <= 0) continue;
        if (movingColliders.size > 0) {
            if (a.role === Role.Collider && manifold.b.carriedAt !== environment.step) followTurn(manifold);
            noteRiders(manifold);
        }
        if (manifold.rollingResistance > 0) resistRolling(manifold);
        if (manifold.closingSpeed >= IMPACT_SPEED * manifold.b.stride) finishImpact(manifold);
    }
}

/** Friction carries a body along the tangent, which would take it off a turntable. This bends its move into the arc. */
function followTurn(manifold: Manifold): void {
    const a = manifold.a, b = manifold.b;
    if (wOf(a.nextMotion) === 0 || wOf(manifold.normal) === 0) return;
    const angles = rotate(a.rotation, mul(a.turn, a.inverseMass));
    const inward = reject(cross(angles, sub(b.shift, a.shift)), manifold.normal);
    b.shift = withW(addScaled(b.shift, inward, 0.5), 0);
}

function finishImpact(manifold: Manifold): void {
    const a = manifold.a, b = manifold.b, normal = manifold.normal;
    if (manifold.isMutual && isLateHit(manifold)) {
        relieve(a, 0);
        relieve(b, 0);
    }
    const isReported = least(a.material.impactThreshold, b.material.impactThreshold) < Infinity;
    if (manifold.restitution === 0 && !isReported) return;
    const armB = centerOfImpact(manifold), armA = add(armB, a.offsetTo(b));
    const parting = dot(sub(b.velocityAt(armB), a.velocityAt(armA)), normal);
    const inverseMass = b.inverseMassAt(armB, normal) + (manifold.isMutual ? a.inverseMassAt(armA, normal) : 0);
    // Bodies that meet just as the step ends have only been slowed so far.
    const unfinished = most(-parting, 0) / inverseMass;
    let added = unfinished;
    if (manifold.restitution > 0) {
        // A share of the impulse that stopped the bodies, but never more than parts them at that share of the speed.
        const needed = (manifold.restitution * manifold.closingSpeed - parting) / inverseMass;
        added = most(least(needed, unfinished + manifold.restitution * (manifold.totalImpulse + unfinished)), 0);
        const impulse = scale(normal, added);
        b.applyImpulse(impulse, cross(armB, impulse));
        if (manifold.isMutual) a.applyImpulse(negate(impulse), cross(impulse, armA));
    }
    const felt = (manifold.totalImpulse + added) / b.stride;
    reportImpact(manifold, b, armB, felt);
    reportImpact(manifold, a, armB, felt);
}

/** The next step starts from the last substep's impulses. Those of a hard hit would throw the bodies apart again. */
function isLateHit(manifold: Manifold): bool {
    if (manifold.closingSpeed < HARD_HIT_SPEED) return false;
    return (dot(manifold.impulses, splat(1)) + wOf(manifold.impulses)) * 3 > manifold.totalImpulse;
}

function resistRolling(manifold: Manifold): void {
    const a = manifold.a, b = manifold.b;
    const spin = sub(b.angularVelocity, a.angularVelocity), speed = length(spin);
    if (speed < 1e-6) return;
    const axis = scale(spin, 1 / speed), limit = manifold.rollingResistance * manifold.totalImpulse;
    const inverseInertia = lengthSquared(b.spinFrom(axis)) + (manifold.isMutual ? lengthSquared(a.spinFrom(axis)) : 0);
    if (!a.has(BodyFlag.Awake) && brakeWheel(manifold, spin, limit * inverseInertia / speed, inverseInertia)) return;
    const impulse = scale(axis, least(speed / inverseInertia, limit));
    b.applyImpulse(ZERO, negate(impulse));
    if (manifold.isMutual) a.applyImpulse(ZERO, impulse);
}

/**
 * Slows a body that rolls on something still, and its centre with it. If that stops it, the step's roll is taken back
 * too, or it would creep down any slope for ever. False, doing nothing, if the body is slipping.
 * @param shareOfSpin - That the resistance would take, if the centre did not have to be slowed as well.
 */
function brakeWheel(manifold: Manifold, spin: v128, shareOfSpin: f32, inverseInertia: f32): bool {
    const body = manifold.b, arm = centerOfLoad(manifold), rolling = cross(arm, spin);
    if (!(lengthSquared(sub(body.velocity, rolling)) < lengthSquared(rolling) * MAX_SLIP * MAX_SLIP)) return false;
    const centerShare = lengthSquared(rolling) / lengthSquared(spin) * inverseInertia / wOf(body.inverseMass);
    const share = least(shareOfSpin / (1 + centerShare), 1);
    if (share === 1) {
        const seconds = environment.dt * RAMP_SHARE;
        body.shift = withW(addScaled(body.shift, body.velocity, -seconds), 0);
        body.turn = addScaled(body.turn, body.spin, -seconds);
    }
    body.velocity = share < 1 ? withW(addScaled(body.velocity, rolling, -share), 0) : ZERO;
    body.spin = scale(body.spin, 1 - share);
    return true;
}

/** As one of the manifold's bodies feels it. Another world's bodies report their own. */
function reportImpact(manifold: Manifold, body: Body, armB: v128, impulse: f32): void {
    if (!(impulse > body.material.impactThreshold) || body.has(Trait.Foreign)) return;
    const b = manifold.b, other = body === b ? manifold.a : b, normal = flipIf(manifold.normal, body !== b);
    const point = add(add(b.position, b.shift), armB);
    const row = impactRows.extend(ImpactRow.Words);
    v128.store(row + ImpactRow.Point * 4, withW(point, <f32>body.id));
    v128.store(row + ImpactRow.Normal * 4, withW(normal, <f32>other.id));
    store<f32>(row + ImpactRow.Impulse * 4, impulse);
    store<f32>(row + ImpactRow.Speed * 4, -dot(body.nextMotion, normal) / (environment.dt * body.stride));
}

/** From B's centre to the middle of the points that are nearest to touching. */
function centerOfImpact(manifold: Manifold): v128 {
    const slack = manifold.closingSpeed * environment.dt * SLAP_SHARE;
    const limit = xOf(leastOf(manifold.separations)) + marginOf(manifold.b.radius) / 4 + slack;
    let sum = ZERO, count: f32 = 0;
    for (let i = 0; i < manifold.count; i++) {
        if (manifold.separationAt(i) > limit) continue;
        sum = add(sum, manifold.anchorAt(i));
        count++;
    }
    return scale(sum, 1 / count);
}

/** From B's centre to the point through which its contacts push. */
function centerOfLoad(manifold: Manifold): v128 {
    let sum = ZERO, total: f32 = 0;
    for (let i = 0; i < manifold.count; i++) {
        sum = addScaled(sum, manifold.anchorAt(i), manifold.impulseAt(i));
        total += manifold.impulseAt(i);
    }
    return total > 0 ? scale(sum, 1 / total) : manifold.anchor0;
}
