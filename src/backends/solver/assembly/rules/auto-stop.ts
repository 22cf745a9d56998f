// Makes the bodies static that have met their material's condition for long enough. A body stops only on something that
// will stay put, so heaps stop from the bottom up, and nothing stops at the top of its arc.
import { Trait } from '../../layout';
import { isBeingPushedOut } from '../broad/burial';
import { stopBody } from '../broad/lifecycle';
import { Body, BodyFlag } from '../data/body';
import { BEARING } from '../data/manifold';
import { firstPairOf } from '../data/pair';
import { drowsyBodies, enlist, environment } from '../data/world';
import { least, leastOf, xOf } from '../math/simd';
import { dot } from '../math/vector';
import { marginOf } from '../narrow/encounter';
import { collidePairsOf } from '../narrow/narrow-phase';
import { LIST_BYTES, List } from '../store/list';
import { isCarried } from './riders';

/** What a body stands on: bits, gathered over its contacts. */
const enum Footing { None = 0, Touching = 1, Firm = 2, Unsteady = 4 }

/** The most that `hurryDelay` multiplies the speeds by. */
const MAX_HURRY: f32 = 24;
/** Seconds of low speed after which a body is taken to stay put, and after which one that is merely wedged is held. */
const SETTLED_TIME: f32 = 0.1;
const WEDGED_TIME: f32 = 1;
/** Seconds. Sums of steps fall just short of round numbers. */
const ROUNDING: f32 = 1e-4;

/** The awake bodies that have met their condition in this step. */
const readyBodies = changetype<List<Body>>(memory.data(LIST_BYTES));
const heldBodies = changetype<List<Body>>(memory.data(LIST_BYTES));

/** Call for each dynamic body that a step has moved. */
export function checkSpeed(body: Body, speed: f32, spin: f32): void {
    const material = body.material, haste = body.haste, allowance = haste * hurryOf(body);
    if (speed > material.stopSpeed * allowance || spin > material.stopSpin * allowance) {
        body.stillTime = 0;
        return;
    }
    body.stillTime += environment.dt;
    const goesBySpeed = material.stops && material.needsSleep === 0 && !body.has(BodyFlag.Coarse);
    if (!goesBySpeed || body.stillTime * haste + ROUNDING < material.stopTime) return;
    body.flags |= BodyFlag.Ready;
    readyBodies.push(body);
}

/** The factor for the speeds that count as rest. What has no weight to stop it is left to drift. @inline */
function hurryOf(body: Body): f32 {
    const overdue = <f32>(environment.step - body.changedAt) * environment.dt - body.material.hurryDelay;
    return overdue > 0 && environment.hasGravity ? least(1 + overdue * overdue, MAX_HURRY) : 1;
}

export function stopRestingBodies(): void {
    for (let i = 0; i < readyBodies.size; i++) {
        const body = readyBodies.at(i);
        if (body.has(BodyFlag.Awake) && isHeld(body)) heldBodies.push(body);
    }
    while (readyBodies.size > 0) readyBodies.pop().setFlag(BodyFlag.Ready, false);
    while (heldBodies.size > 0) stopBody(heldBodies.pop());
    for (let i = drowsyBodies.size - 1; i >= 0; i--) checkSleeper(drowsyBodies.at(i));
}

function checkSleeper(body: Body): void {
    const material = body.material;
    body.restTime += environment.dt;
    body.stillTime += environment.dt;
    const seconds = material.needsSleep === 0 ? body.stillTime : body.restTime;
    if (seconds * body.haste + ROUNDING < material.stopTime) return;
    // A body falls asleep by itself only at rest. One that was put to sleep may be in the air, and has no contacts yet.
    if (body.has(Trait.PutToSleep)) collidePairsOf(body);
    if (material.stops && (!body.has(Trait.PutToSleep) || isHeld(body))) stopBody(body);
    else enlist(body, null);
}

function isHeld(body: Body): bool {
    if (isCarried(body) || isBeingPushedOut(body)) return false;
    if (!body.has(Trait.HasWeight) || !environment.hasGravity) return true;
    const footing = footingOf(body);
    if (footing === Footing.None || (footing & Footing.Unsteady) !== 0) return false;
    return (footing & Footing.Firm) !== 0 || body.stillTime > WEDGED_TIME;
}

function footingOf(body: Body): i32 {
    let footing: i32 = Footing.None;
    for (let pair = firstPairOf(body); pair; pair = pair.nextOf(body)) {
        if (!pair.manifold || !pair.isFeltBy(body)) continue;
        const other = pair.otherThan(body);
        for (let manifold = pair.manifold; manifold; manifold = manifold.next) {
            if (manifold.totalImpulse <= 0 && xOf(leastOf(manifold.separations)) > marginOf(body.radius) / 4) continue;
            const upward = dot(manifold.normal, environment.up) * (manifold.b === body ? <f32>1 : <f32>-1);
            footing |= Footing.Touching | (upward > BEARING ? footingOn(other) : Footing.None);
        }
    }
    return footing;
}

function footingOn(other: Body): Footing {
    if (!other.isFree) return Footing.Firm;
    // Bodies that lean on each other must not wait for each other.
    if (other.has(BodyFlag.Ready)) return Footing.None;
    return other.stillTime < SETTLED_TIME || other.material.stops ? Footing.Unsteady : Footing.Firm;
}
