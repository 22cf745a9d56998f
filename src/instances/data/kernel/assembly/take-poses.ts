import { PoseRow, VELOCITIES_ONLY } from '../../pose-row';
import { Area, Column } from '../layout';
import { addressOf, loadByte, loadVector, storeRotation, storeVector } from './columns';
import { lerp } from './lanes';
import { queueTurn, turnQueued } from './turn';

const ROW_BYTES = PoseRow.Words * 4;

/** `InstanceTable.takePoses`, for the `count` rows in `Area.Rows`. The table has `capacity` slots. */
export function takePoses(count: i32, capacity: u32, source: i32, share: f32, isNew: bool): void {
    const end = Area.Rows * 4 + count * ROW_BYTES;
    let turns = 0;
    for (let row = Area.Rows * 4; row < end; row += ROW_BYTES) {
        const slot = i32(load<f32>(row, PoseRow.Slot * 4));
        if (u32(slot) >= capacity) continue;
        const follows = loadByte(Column.Follows, slot);
        if ((follows & ~VELOCITIES_ONLY) !== source) continue;
        if (isNew) takeVelocities(row, slot);
        if (follows & VELOCITIES_ONLY) continue;

        // A body that has fallen asleep is in no later rows, so it goes all the way at once.
        const isAwake = load<f32>(row, PoseRow.IsAwake * 4) !== 0;
        if (isAwake && share < 1) {
            approach(row, slot, f32x4.splat(share));
            queueTurn(turns++, slot, row + PoseRow.Rotation * 4);
        } else if (isAwake || isNew) {
            arrive(row, slot);
        }
    }
    turnQueued(turns, f32x4.splat(share));
}

function takeVelocities(row: i32, slot: i32): void {
    storeVector(Column.LinearVelocity, slot, v128.load(row, PoseRow.Velocity * 4));
    storeVector(Column.AngularVelocity, slot, v128.load(row, PoseRow.AngularVelocity * 4));
    store<f32>(addressOf(Column.StillTime) + (slot << 2), load<f32>(row, PoseRow.StillTime * 4));
}

function arrive(row: i32, slot: i32): void {
    storeVector(Column.Position, slot, v128.load(row, PoseRow.Position * 4));
    storeRotation(slot, v128.load(row, PoseRow.Rotation * 4));
}

function approach(row: i32, slot: i32, share: v128): void {
    const position = lerp(loadVector(Column.Position, slot), v128.load(row, PoseRow.Position * 4), share);
    storeVector(Column.Position, slot, position);
}
