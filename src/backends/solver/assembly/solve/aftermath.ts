// What is done once for each manifold, after the substeps: bounces, rolling resistance and reports of impacts.
import { ImpactRow, Trait } from '../../layout';
import { Body } from '../data/body';
import { Manifold } from '../data/manifold';
import { activeManifolds, impactRows, movingColliders } from '../data/world';
import { ZERO, add, least, leastOf, negate, sub, withW, xOf } from '../math/simd';
import { cross, dot, flipIf, length, lengthSquared, scale } from '../math/vector';
import { marginOf } from '../narrow/encounter';
import { noteRiders } from '../rules/riders';
import { keepCenterAbove } from './guard';

/** Metres a second. Bodies that were closing more slowly are resting or sliding: they neither bounce nor report. */
const IMPACT_SPEED: f32 = 0.5;

export function finishContacts(): void {
    for (let i = 0; i < activeManifolds.size; i++) {
        const manifold = activeManifolds.at(i), a = manifold.a;
        if (!a.isDynamic) keepCenterAbove(manifold);
        if (manifold.totalImpulse <= 0) continue;
        if (movingColliders.size > 0) noteRiders(manifold);
        if (manifold.rollingResistance > 0) resistRolling(manifold);
        if (manifold.closingSpeed < IMPACT_SPEED * manifold.b.stride) continue;
        if (manifold.restitution > 0) bounce(manifold);
        reportImpact(manifold, manifold.b);
        reportImpact(manifold, a);
    }
}

/** Gives back a share of the impulse that stopped the bodies, but never more than parts them at that share of the speed. */
function bounce(manifold: Manifold): void {
    const a = manifold.a, b = manifold.b, normal = manifold.normal;
    const armB = centerOfContact(manifold), armA = add(armB, a.offsetTo(b));
    const parting = dot(sub(b.velocityAt(armB), a.velocityAt(armA)), normal);
    const inverseMass = b.inverseMassAt(armB, normal) + (a.isFree ? a.inverseMassAt(armA, normal) : 0);
    const needed = (manifold.restitution * manifold.closingSpeed - parting) / inverseMass;
    const size = least(needed, manifold.restitution * manifold.totalImpulse);
    if (size <= 0) return;

    const impulse = scale(normal, size);
    b.applyImpulse(impulse, cross(armB, impulse));
    if (a.isFree) a.applyImpulse(negate(impulse), cross(impulse, armA));
    manifold.totalImpulse += size;
}

function resistRolling(manifold: Manifold): void {
    const a = manifold.a, b = manifold.b;
    const spin = sub(b.angularVelocity, a.angularVelocity), speed = length(spin);
    if (speed < 1e-6) return;
    const axis = scale(spin, 1 / speed);
    const inverseInertia = lengthSquared(b.spinFrom(axis)) + (a.isFree ? lengthSquared(a.spinFrom(axis)) : 0);
    const impulse = scale(axis, least(speed / inverseInertia, manifold.rollingResistance * manifold.totalImpulse));
    b.applyImpulse(ZERO, negate(impulse));
    if (a.isFree) a.applyImpulse(ZERO, impulse);
}

/** As one of the manifold's bodies feels it. Another world's bodies report their own. */
function reportImpact(manifold: Manifold, body: Body): void {
    const impulse = manifold.totalImpulse / manifold.b.stride;
    if (impulse < body.material.impactThreshold || body.has(Trait.Foreign)) return;
    const b = manifold.b, other = body === b ? manifold.a : b;
    const point = add(add(b.position, b.shift), centerOfContact(manifold));
    const row = impactRows.extend(ImpactRow.Words);
    v128.store(row + ImpactRow.Point * 4, withW(point, <f32>body.id));
    v128.store(row + ImpactRow.Normal * 4, withW(flipIf(manifold.normal, body !== b), <f32>other.id));
    store<f32>(row + ImpactRow.Impulse * 4, impulse);
}

/** From B's centre to the middle of the points that are nearest to touching. */
function centerOfContact(manifold: Manifold): v128 {
    const limit = xOf(leastOf(manifold.separations)) + marginOf(manifold.b.radius) / 4;
    let sum = ZERO, count: f32 = 0;
    for (let i = 0; i < manifold.count; i++) {
        if (manifold.separationAt(i) > limit) continue;
        sum = add(sum, manifold.anchorAt(i));
        count++;
    }
    return scale(sum, 1 / count);
}
