// An iterative solver cannot hold a heavy body up on a far lighter one. So a body that stands on something fixed, and
// has a heavy one on top, is given more inertia for as long as that lasts. Its weight stays as it is.
import { Role, Trait } from '../../layout';
import { Body, BodyFlag } from '../data/body';
import { Manifold } from '../data/manifold';
import { firstPairOf } from '../data/pair';
import { least, wOf, withW } from '../math/simd';
import { scale } from '../math/vector';

/** The most that a body may outweigh the one that it stands on. */
const MAX_MASS_RATIO: f32 = 6;
/** The same for a body that is loaded itself, and hands on a heavy weight. Above 1, so that loops die out. */
const LOADED_MASS_RATIO: f32 = 1.5;
/** One body stands on another if their normal has this much of a vertical part. */
const STANDS_ON: f32 = 0.4;

/** Call for each manifold. Support spreads upward, and load downward, by a layer in each step. @inline */
export function passOnLoad(manifold: Manifold, upward: f32): void {
    if (abs(upward) < STANDS_ON) return;
    const lower = upward > 0 ? manifold.a : manifold.b, upper = upward > 0 ? manifold.b : manifold.a;
    const isFree = lower.isFree;
    if (isFree && !lower.has(BodyFlag.WasSupported)) return;
    upper.flags |= BodyFlag.Supported;
    if (!isFree || !upper.isFree) return;
    const inverseMass = wOf(upper.inverseMass);
    const ratio = inverseMass < upper.ownInverseMass ? LOADED_MASS_RATIO : MAX_MASS_RATIO;
    lower.loadedInverseMass = least(lower.loadedInverseMass, inverseMass * ratio);
}

/** Call for each awake dynamic body, after `passOnLoad`. */
export function takeLoad(body: Body): void {
    const wanted = body.loadedInverseMass, isWoken = body.has(BodyFlag.Woken);
    body.loadedInverseMass = body.ownInverseMass;
    const wasSupported = body.has(BodyFlag.Supported) ? BodyFlag.WasSupported : 0;
    body.flags = body.flags & ~(BodyFlag.Supported | BodyFlag.WasSupported | BodyFlag.Woken) | wasSupported;
    if (wanted !== wOf(body.inverseMass)) setInverseMass(body, wanted);
    if (isWoken) relieve(body, 1);
}

function setInverseMass(body: Body, wanted: f32): void {
    const lightening = wanted / wOf(body.inverseMass), factor = sqrt(lightening);
    body.inverseMass = withW(scale(body.inverseMass, factor), wanted);
    body.spin = scale(body.spin, 1 / factor);
    body.gravityScale = body.has(Trait.HasWeight) ? wanted / body.ownInverseMass * body.stride * body.stride : 0;
    if (lightening > 2) relieve(body, 1 / lightening);
}

/**
 * The impulses with which a body held a heavy one, while it was loaded or asleep, would fire it off once it is light.
 * @param share - The most that it keeps of them.
 */
export function relieve(body: Body, share: f32): void {
    for (let pair = firstPairOf(body); pair; pair = pair.nextOf(body)) {
        const other = pair.otherThan(body), bearable = wOf(other.inverseMass) * MAX_MASS_RATIO / wOf(body.inverseMass);
        const kept = other.role === Role.Collider ? share : least(share, bearable);
        for (let manifold = pair.manifold; kept < 1 && manifold; manifold = manifold.next) {
            manifold.impulses = scale(manifold.impulses, kept);
            manifold.friction = scale(manifold.friction, kept);
        }
    }
}
