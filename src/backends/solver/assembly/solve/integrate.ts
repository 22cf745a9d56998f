// Ends a step: moves the awake bodies, and puts those to sleep that have stayed in one place.
import { Trait } from '../../layout';
import { isBeingPushedOut, riseIfBuried } from '../broad/burial';
import { checkFatBox } from '../broad/fat-box';
import { refreshPairsOf } from '../broad/pairs';
import { LEAVING_SPEED, SLEEP_TIME, fallAsleep } from '../broad/sleep';
import { pause } from '../broad/stride';
import { Body, BodyFlag } from '../data/body';
import { firstPairOf } from '../data/pair';
import { awakeBodies, environment } from '../data/world';
import { ZERO, add, allX, allY, div, mul, mulAdd, splat, sub, wOf, withW } from '../math/simd';
import { addScaled, length, lengthSquared, scale, turnLocally } from '../math/vector';
import { marginOf } from '../narrow/encounter';
import { checkSpeed } from '../rules/auto-stop';
import { checkLimits } from '../rules/limits';
import { isCarried } from '../rules/riders';
import { sweepIfUnguarded } from './guard';
import { limitParting } from './parting';

/** Metres a second, and radians in a step. Nothing goes faster, so no sum can overflow. */
const MAX_SPEED: f32 = 1e4;
const MAX_TURN: f32 = 1.5;
/** Metres that a body which touches nothing and has no weight may drift in `SLEEP_TIME`, and yet fall asleep. */
const WEIGHTLESS_DRIFT: f32 = 0.004;

export function moveBodies(): void {
    // Sweeps need all the poses from before the step.
    for (let i = 0; i < awakeBodies.size; i++) {
        const body = awakeBodies.at(i);
        if (!body.isDynamic) continue;
        limitParting(body);
        riseIfBuried(body);
        sweepIfUnguarded(body);
    }
    // From the end, since the last body takes the place of one that falls asleep.
    for (let i = awakeBodies.size - 1; i >= 0; i--) {
        const body = awakeBodies.at(i), isTouching = body.has(BodyFlag.HasContacts);
        body.flags &= ~(BodyFlag.HasContacts | BodyFlag.Unguarded | BodyFlag.Overlapping | BodyFlag.Bearing);
        body.colors = 0;
        const angles = move(body);
        if (body.isDynamic) applyRules(body, angles, isTouching);
        else checkFatBox(body);
    }
}

function applyRules(body: Body, angles: v128, isTouching: bool): void {
    if (body.material.hasLimits > 0) checkLimits(body);
    if (body.stride > 1) {
        checkFatBox(body);
        pause(body);
        return;
    }
    const speed = length(body.velocity), rimSpeed = wOf(body.nextMotion) / environment.dt;
    checkSpeed(body, speed, rimSpeed / body.radius);
    if (isAtRest(body, angles, isTouching, speed + rimSpeed > LEAVING_SPEED * body.haste)) fallAsleep(body);
    else checkFatBox(body);
}

/** Returns the angles that it has turned by. */
function move(body: Body): v128 {
    let angles = mul(body.turn, body.inverseMass), angle = length(angles);
    if (!(angle <= MAX_TURN && lengthSquared(body.velocity) <= MAX_SPEED * MAX_SPEED)) {
        restrain(body, angle);
        angles = mul(body.turn, body.inverseMass);
        angle = length(angles);
    }
    // What the high part of the position cannot hold stays in the low part.
    const low = add(body.positionLow, body.shift), high = add(body.position, low);
    body.positionLow = sub(low, sub(high, body.position));
    body.position = high;
    body.previousRotation = body.rotation;
    body.rotation = turnLocally(body.rotation, angles);
    body.lastMotion = withW(body.shift, angle * body.radius);

    if (body.isDynamic) applyDrag(body);
    body.predictMotion(environment.gravity, environment.dt);
    return angles;
}

/** By the first terms of the exponential's series. */
function applyDrag(body: Body): void {
    const material = body.material, one = splat(1);
    const rates = scale(f32x4(material.linearDrag, material.angularDrag, 0, 0), environment.dt * body.stride);
    const kept = div(one, mulAdd(one, rates, addScaled(one, rates, 0.5)));
    body.velocity = mul(body.velocity, allX(kept));
    body.spin = mul(body.spin, allY(kept));
}

/** Slows a body that is too fast, and stops one whose numbers are no longer finite. */
function restrain(body: Body, angle: f32): void {
    const speed = length(body.velocity);
    if (!isFinite(angle + speed + length(body.shift) + length(body.spin))) {
        body.velocity = body.spin = body.shift = body.turn = ZERO;
        forgetImpulsesOf(body);
        return;
    }
    if (speed > MAX_SPEED) body.velocity = scale(body.velocity, MAX_SPEED / speed);
    if (angle <= MAX_TURN) return;
    body.turn = scale(body.turn, MAX_TURN / angle);
    if (body.isDynamic) body.spin = scale(body.spin, MAX_TURN / angle);
}

function forgetImpulsesOf(body: Body): void {
    for (let pair = firstPairOf(body); pair; pair = pair.nextOf(body)) {
        for (let manifold = pair.manifold; manifold; manifold = manifold.next) {
            manifold.impulses = manifold.friction = ZERO;
        }
    }
    refreshPairsOf(body);
}

/** Rest is judged by where a body has been, not by its speed, since a body that is wedged can jitter for ever. */
function isAtRest(body: Body, angles: v128, isTouching: bool, isFast: bool): bool {
    body.driftShift = add(body.driftShift, body.shift);
    body.driftTurn = add(body.driftTurn, angles);
    const drift = length(body.driftShift) + length(body.driftTurn) * body.radius;
    const hasLeft = drift > (isTouching ? marginOf(body.radius) * body.haste : WEIGHTLESS_DRIFT);
    const isRiding = isCarried(body);
    body.setFlag(BodyFlag.Leaving, hasLeft || isFast);
    body.setFlag(BodyFlag.Restless, hasLeft || isFast || isRiding);
    if (hasLeft) {
        body.driftShift = body.driftTurn = ZERO;
        body.restTime = 0;
        return false;
    }
    body.restTime += environment.dt;
    const mayRest = !(isFast || isRiding || body.has(BodyFlag.Coarse));
    return mayRest && body.restTime * body.haste >= SLEEP_TIME && !isInFreeFall(body) && !isBeingPushedOut(body);
}

/** At the top of its arc a body is slow, and may have contacts that it has not reached. */
function isInFreeFall(body: Body): bool {
    for (let pair = firstPairOf(body); pair; pair = pair.nextOf(body)) {
        for (let manifold = pair.manifold; manifold; manifold = manifold.next) {
            if (manifold.totalImpulse > 0 && pair.isFeltBy(body)) return false;
        }
    }
    return body.has(Trait.HasWeight) && environment.hasGravity;
}
