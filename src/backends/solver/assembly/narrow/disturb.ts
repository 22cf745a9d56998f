// What a moving body does to one that is not awake: wakes a sleeper, or revives a static body.
import { FROM_ABOVE } from '../../../../instances/data/contact-rules';
import { Role, Trait } from '../../layout';
import { reviveBody } from '../broad/lifecycle';
import { wake, wakeLayers } from '../broad/sleep';
import { Body, BodyFlag } from '../data/body';
import { BEARING, Manifold } from '../data/manifold';
import { environment, markChanged } from '../data/world';
import { least, leastOf, most, xOf } from '../math/simd';
import { dot } from '../math/vector';
import { marginOf } from './encounter';

/** Metres a second. Slower than this, only a steady push is a hit. */
const LEAST_HIT: f32 = 0.05;
/** A hit wakes another layer of sleepers for each doubling of its speed, since a step passes it on about so far. */
const MAX_LAYERS = 6;

/** For a manifold of which only one body is awake. */
export function disturb(manifold: Manifold): void {
    const isB = manifold.b.has(BodyFlag.Awake);
    const mover = isB ? manifold.b : manifold.a, target = isB ? manifold.a : manifold.b;
    if (target.has(BodyFlag.Paused) && mover.role === Role.Collider) wake(target);
    if (target.has(BodyFlag.Coarse) || !mover.has(BodyFlag.Restless) || mover.has(BodyFlag.Coarse)) return;
    if (!target.isDynamic && !target.has(Trait.Revivable | Trait.Foreign)) return;
    // The normal from the target to the mover.
    const sign: f32 = isB ? 1 : -1, upward = dot(manifold.normal, environment.up) * sign;
    const approach = -dot(mover.nextMotion, manifold.normal) * sign, gap = xOf(leastOf(manifold.separations));
    const speed = approach > gap ? approach / environment.dt : 0;
    const isBeneath = upward < -BEARING;

    if (!target.isDynamic) {
        const bore = isBeneath && gap < marginOf(target.radius) && target.has(Trait.HasWeight);
        if (bore && mover.has(BodyFlag.Leaving) && environment.hasGravity) undermine(target);
        else if (isHit(manifold, mover, target, speed, upward)) reviveBody(target, BodyFlag.Struck);
    } else if (mover.has(Trait.Blockable)) {
        // In Ammo the sleeper blocks this body, unless it rides on it, or is inside it and still coming.
        if (isBeneath || (gap < -target.innerRadius / 4 && approach > 0)) wake(target);
    } else if (mover.has(BodyFlag.Minor) && target.has(BodyFlag.Minor)) {
        // Under a time budget a heap does not give way to what lands on it.
        if (isBeneath && mover.has(BodyFlag.Leaving) && approach < 0) wake(target);
    } else {
        // A heavy body is hardly slowed, and so drives its hit further in.
        const massRatio = mover.isDynamic ? most(target.ownInverseMass / mover.ownInverseMass, 1) : <f32>1;
        const leverage = most(approach, 0) / environment.dt * massRatio;
        wakeLayers(target, min(32 - clz(<i32>least(leverage / 2, 1e6)), MAX_LAYERS));
    }
}

/** For a manifold whose A is awake and ploughs B, which is not. B gives way however lightly it is pushed. */
export function disturbDebris(manifold: Manifold): void {
    const plough = manifold.a, debris = manifold.b;
    if (!plough.has(BodyFlag.Restless)) return;
    if (debris.isDynamic) {
        wake(debris);
        return;
    }
    const gap = xOf(leastOf(manifold.separations)), approach = dot(plough.nextMotion, manifold.normal);
    const isPushed = approach > most(gap, 0) && debris.has(Trait.Revivable);
    if (isPushed) reviveBody(debris, BodyFlag.Struck);
    else disturb(manifold);
}

/** A body whose neighbour has gone may have been lying on it. */
export function wakeIfLeft(a: Body, b: Body): void {
    if (a.isAsleep && !b.has(Trait.Blockable | BodyFlag.Coarse) && !a.ploughs(b)) wake(a);
    if (b.isAsleep && !a.has(Trait.Blockable | BodyFlag.Coarse) && !b.ploughs(a)) wake(b);
}

function undermine(body: Body): void {
    if (body.has(Trait.Revivable)) reviveBody(body, BodyFlag.Unsupported);
    else markChanged(body);
}

function isHit(manifold: Manifold, mover: Body, target: Body, speed: f32, upward: f32): bool {
    if (!target.has(Trait.Revivable) || target.material.isSolid === 0) return false;
    // The ground takes the weight of a hit from above; only its speed can dislodge anything.
    const massRatio = target.ownInverseMass / mover.ownInverseMass, isFromAbove = upward > <f32>FROM_ABOVE;
    const leverage = isFromAbove ? least(massRatio, 1) : massRatio, reviveSpeed = target.material.reviveSpeed;
    if (speed >= LEAST_HIT && speed * leverage >= reviveSpeed) return true;
    return !isFromAbove && manifold.totalImpulse > 0 && manifold.totalImpulse * target.ownInverseMass >= reviveSpeed;
}
