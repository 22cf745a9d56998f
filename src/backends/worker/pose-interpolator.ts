import { withRoom } from '../../core/arrays';
import { MovedSlots } from '../../instances/data/backend';
import type { InstanceTable } from '../../instances/data/table';
import type { CommandBuffer } from './command-buffer';
import { Pose } from './protocol';

/** Takes the table's poses to those of a worker's last reply, over the time that the next one is likely to take. */
export class PoseInterpolator {
    /** Seconds until the table has reached the reply. */
    left = 0;
    private poses: Float32Array = new Float32Array(0);
    private serial = 0;
    private isNew = false;
    private readonly moved = new MovedSlots();

    constructor(private readonly table: InstanceTable, private readonly commands: CommandBuffer) {}

    /**
     * Returns the buffer of the reply before.
     * @param slack - Seconds of an unfinished interpolation that may be kept, to ride out a frame with no reply.
     */
    aim(poses: Float32Array, serial: number, duration: number, slack: number): ArrayBuffer {
        const old = this.poses.buffer as ArrayBuffer;
        Object.assign(this, { poses, serial, isNew: true, left: Math.min(this.left, slack) + duration });
        this.moved.slots = withRoom(this.moved.slots, poses.length / Pose.Stride);
        this.moved.awake = withRoom(this.moved.awake, poses.length / Pose.Stride);
        return old;
    }

    advance(dt: number): MovedSlots {
        const { poses, moved, isNew, commands, serial } = this;
        const share = dt >= this.left - 1e-6 ? 1 : dt / this.left;
        const end = isNew || this.left > 0 ? poses.length : 0;
        this.left = share === 1 ? 0 : this.left - dt;
        this.isNew = false;
        moved.count = 0;
        for (let at = 0; at < end; at += Pose.Stride) {
            const slot = poses[at] | 0, awake = poses[at + Pose.Awake];
            if (commands.isUnchangedSince(slot, serial) && (awake === 1 || isNew)) {
                // A body that has fallen asleep is in no later reply, so it goes all the way at once.
                if (share === 1 || awake === 0) this.arrive(slot, at);
                else this.approach(slot, at, share);
            } else if (!isNew || awake === 0 || !commands.keepsVelocitySince(slot, serial)) {
                continue;
            }
            if (isNew) this.takeVelocities(slot, at);
            moved.slots[moved.count] = slot;
            moved.awake[moved.count++] = awake;
        }
        return moved;
    }

    private takeVelocities(slot: number, at: number): void {
        const { poses, table: { linearVelocity, angularVelocity } } = this;
        for (let k = 0; k < 3; k++) {
            linearVelocity[slot * 3 + k] = poses[at + Pose.Linear + k];
            angularVelocity[slot * 3 + k] = poses[at + Pose.Angular + k];
        }
    }

    private arrive(slot: number, at: number): void {
        const { poses, table: { position, rotation } } = this;
        for (let k = 0; k < 3; k++) position[slot * 3 + k] = poses[at + Pose.Position + k];
        for (let k = 0; k < 4; k++) rotation[slot * 4 + k] = poses[at + Pose.Rotation + k];
    }

    /** This runs for everything that moves on every frame, so it keeps to plain numbers. */
    private approach(slot: number, at: number, share: number): void {
        const { poses, table: { position, rotation } } = this, p = slot * 3, q = slot * 4, to = at + Pose.Rotation;
        position[p] += (poses[at + Pose.Position] - position[p]) * share;
        position[p + 1] += (poses[at + Pose.Position + 1] - position[p + 1]) * share;
        position[p + 2] += (poses[at + Pose.Position + 2] - position[p + 2]) * share;

        const ax = rotation[q], ay = rotation[q + 1], az = rotation[q + 2], aw = rotation[q + 3];
        const bx = poses[to], by = poses[to + 1], bz = poses[to + 2], bw = poses[to + 3];
        const a = 1 - share, b = ax * bx + ay * by + az * bz + aw * bw < 0 ? -share : share;
        const x = ax * a + bx * b, y = ay * a + by * b, z = az * a + bz * b, w = aw * a + bw * b;
        const unit = 1 / Math.sqrt(x * x + y * y + z * z + w * w);
        rotation[q] = x * unit;
        rotation[q + 1] = y * unit;
        rotation[q + 2] = z * unit;
        rotation[q + 3] = w * unit;
    }
}
