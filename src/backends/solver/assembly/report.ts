// Writes the rows that TypeScript reads.
import { Fate } from '../../../instances/data/fate';
import { PoseRow } from '../../../instances/data/pose-row';
import { Trait } from '../layout';
import { Body, BodyFlag } from './data/body';
import {
    MOVING_LISTS, awakeBodies, bodyWithId, changedBodies, environment, movingList, poseRows, writeFate
} from './data/world';
import { add, most, withW } from './math/simd';
import { addScaled, compose, conjugate, lengthSquared, scale } from './math/vector';

const MOVES = BodyFlag.Awake | BodyFlag.Paused;

/** @param lag - How far each pose is taken back toward the one before, as a share of a step. */
export function writePoses(lag: f32): void {
    for (let n = 0; n < MOVING_LISTS; n++) {
        for (let i = 0, list = movingList(n); i < list.size; i++) {
            const body = list.at(i), ahead = body.has(BodyFlag.Paused) ? body.dueAt - environment.step : 0;
            if (body.isDynamic) writePose(body, (lag + <f32>ahead) / body.stride);
        }
    }
}

/** Writes one body's pose as the last step has left it. False, writing nothing, unless it is dynamic and awake. */
export function reportPose(id: i32): bool {
    const body = bodyWithId(id);
    if (!body || !body.isFree) return false;
    writePose(body, 0);
    return true;
}

/** Metres, of any awake body in the last step. */
export function farthestMove(): f32 {
    let squared: f32 = 0;
    for (let i = 0; i < awakeBodies.size; i++) squared = most(squared, lengthSquared(awakeBodies.at(i).lastMotion));
    return sqrt(squared);
}

/** Says what has become of each body that has changed. One that has fallen asleep and woken again is left out. */
export function writeChanges(): void {
    for (let i = 0; i < changedBodies.size; i++) {
        const body = changedBodies.at(i);
        if (!body.has(BodyFlag.Changed)) continue;
        writeFatesOf(body);
        body.flags &= ~(BodyFlag.Changed | BodyFlag.News | BodyFlag.WasAtRest);
        if (!body.has(MOVES)) body.flags |= BodyFlag.WasAtRest;
    }
    changedBodies.size = 0;
}

function writeFatesOf(body: Body): void {
    if (body.has(Trait.Foreign)) {
        writeFate(Fate.Undermined, body);
        return;
    }
    if (body.has(BodyFlag.Struck | BodyFlag.Unsupported)) {
        writeFate(body.has(BodyFlag.Struck) ? Fate.Struck : Fate.Unsupported, body);
    } else if (body.has(MOVES) && body.has(BodyFlag.WasAtRest)) {
        writeFate(Fate.Woke, body);
    }
    if (!body.has(MOVES)) {
        writePose(body, 0);
        writeFate(body.isDynamic ? Fate.Slept : Fate.Stopped, body);
    }
    if (body.has(BodyFlag.NearLimit)) writeFate(Fate.NearLimit, body);
    if (body.has(BodyFlag.FellTooLong)) writeFate(Fate.FellTooLong, body);
}

function writePose(body: Body, lag: f32): void {
    const position = add(body.position, addScaled(body.positionLow, body.lastMotion, -lag));
    const rotation = body.rotationBefore(lag), perStride = <f32>1 / body.stride;
    const row = poseRows.extend(PoseRow.Words);
    v128.store(row + PoseRow.Position * 4, withW(position, <f32>body.id));
    v128.store(row + PoseRow.Rotation * 4, compose(rotation, conjugate(body.frame)));
    v128.store(row + PoseRow.Velocity * 4, withW(scale(body.velocity, perStride), body.has(MOVES) ? 1 : 0));
    v128.store(row + PoseRow.AngularVelocity * 4, withW(scale(body.angularVelocity, perStride), body.stillTime));
}
