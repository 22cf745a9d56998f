// Bodies sleep one by one, not in islands. To an awake neighbour a sleeper is fixed, until that neighbour is restless.
import { Trait } from '../../layout';
import { Body, BodyFlag } from '../data/body';
import { firstPairOf } from '../data/pair';
import { awakeBodies, drowsyBodies, enlist, environment, markChanged, standIns } from '../data/world';
import { ZERO } from '../math/simd';
import { length } from '../math/vector';
import { deactivatePairsOf, refreshPairsOf } from './pairs';
import { requestRegionsOf } from './regions';
import { interruptStride } from './stride';

/** Seconds for which a body must have stayed in one place to fall asleep. */
export const SLEEP_TIME: f32 = 0.4;
/** Metres a second from which a body counts as leaving its place, before it has gone far. */
export const LEAVING_SPEED: f32 = 0.25;

/** A body that is woken by a neighbour, and then does not move, soon sleeps again. */
export function wake(body: Body): void {
    if (body.stride > 1) interruptStride(body);
    if (body.has(BodyFlag.Awake)) return;
    body.flags = (body.flags & ~Trait.PutToSleep) | BodyFlag.Awake;
    body.restTime = SLEEP_TIME / 2;
    enlist(body, awakeBodies);
    body.predictMotion(environment.gravity, environment.dt);
    refreshPairsOf(body);
    if (!body.isDynamic || body.has(BodyFlag.Unpaired)) return;
    body.flags |= BodyFlag.Woken | BodyFlag.WasSupported;
    requestRegionsOf(body);
    markChanged(body);
}

/** Wakes a sleeper, those that it touches, those that they touch, and so on for some layers. */
export function wakeLayers(body: Body, layers: i32): void {
    let first = awakeBodies.size;
    wake(body);
    for (; layers > 0; layers--) {
        const end = awakeBodies.size;
        for (; first < end; first++) wakeNeighbours(awakeBodies.at(first));
    }
}

export function wakeNeighbours(body: Body): void {
    for (let pair = firstPairOf(body); pair; pair = pair.nextOf(body)) {
        const other = pair.otherThan(body);
        if (pair.manifold && other.isAsleep && pair.manifold.plough !== other) wake(other);
    }
}

/** Call when an awake body has been given new velocities. */
export function markDisturbed(body: Body): void {
    body.flags |= BodyFlag.Restless | (length(body.velocity) > LEAVING_SPEED ? BodyFlag.Leaving : 0);
    body.restTime = body.stillTime = 0;
    body.driftShift = body.driftTurn = ZERO;
    body.predictMotion(environment.gravity, environment.dt);
}

/** Stops a body of any role, and takes it out of the step. */
export function halt(body: Body): void {
    body.velocity = body.spin = body.shift = body.turn = body.lastMotion = body.nextMotion = ZERO;
    body.previousRotation = body.rotation;
    body.fallTime = 0;
    enlist(body, body.has(Trait.StandIn) ? standIns : null);
    if (!body.has(BodyFlag.Awake)) return;
    body.flags &= ~(BodyFlag.Awake | BodyFlag.Restless | BodyFlag.Leaving);
    deactivatePairsOf(body);
}

export function fallAsleep(body: Body): void {
    halt(body);
    markChanged(body);
    watchSleeper(body);
}

/** Starts the wait after which a sleeper stops, if its material has it do so. */
export function watchSleeper(body: Body): void {
    body.restTime = 0;
    if (body.material.stops) enlist(body, drowsyBodies);
}
