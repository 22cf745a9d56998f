import { resized } from '../../core/arrays';
import type { Slot } from '../../core/handles';
import { quaternion, saveQuaternion } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { save, vector } from '../../core/vector';
import type { InstanceTable } from '../../instances/data/table';
import { BodyRow, Header, Op, Role } from './layout';
import type { BodyShape } from './shapes/body-shape';

/** Words. A buffer that has grown past this, as for a mesh or a large spawn, is dropped once it has been read. */
const MAX_KEPT = 1 << 16;

/** What a `Put` says of a body, beside its shape. Callers reuse one. */
export class BodyState {
    readonly position = vector();
    readonly rotation = quaternion();
    readonly velocity = vector();
    readonly angularVelocity = vector();
    mass = 1;
    pivotDistance = 0;
    role = Role.Collider;
    traits = 0;
    material = 0;
    group = 0;
    mask = 0;
}

/** Writes the stream of commands that layout.ts describes. */
export class CommandWriter {
    /** In words. */
    size = 0;
    private words = new Int32Array(0);
    private floats = new Float32Array(0);

    /** Returns where the command starts. */
    add(op: Op, id: number, length: number): number {
        const at = this.size;
        this.size += length;
        if (this.size > this.words.length) {
            this.words = resized(this.words, this.size * 2);
            this.floats = new Float32Array(this.words.buffer);
        }
        this.words[at + Header.Op] = op;
        this.words[at + Header.Id] = id;
        this.words[at + Header.Length] = length;
        return at;
    }

    define(op: Op, id: number, data: Int32Array): void {
        const at = this.add(op, id, Header.Words + data.length);
        this.words.set(data, at + Header.Words);
    }

    /** For `Push` and `Force`. */
    addMotion(op: Op, id: number, linear: Vector, angular: Vector, length = BodyRow.Position): number {
        const at = this.add(op, id, length);
        save(this.floats, at + BodyRow.Velocity, linear);
        save(this.floats, at + BodyRow.AngularVelocity, angular);
        return at;
    }

    aim(id: number, state: BodyState, share = 1): void {
        const at = this.add(Op.Aim, id, BodyRow.Frame);
        this.floats[at + BodyRow.Share] = share;
        this.writePose(at, state);
    }

    /** For `Put` and `Refresh`. */
    addBody(op: Op, id: number, state: BodyState, shape: BodyShape): void {
        const at = this.addMotion(op, id, state.velocity, state.angularVelocity, BodyRow.Words);
        const { words, floats } = this, { mass } = state;
        this.writePose(at, state);
        this.writeShape(at, shape);
        floats[at + BodyRow.Inertia] = shape.moments.x * mass;
        floats[at + BodyRow.Inertia + 1] = shape.moments.y * mass;
        floats[at + BodyRow.Inertia + 2] = shape.moments.z * mass;
        floats[at + BodyRow.Mass] = mass;
        floats[at + BodyRow.PivotDistance] = state.pivotDistance;
        words[at + BodyRow.Role] = state.role;
        words[at + BodyRow.Traits] = state.traits;
        words[at + BodyRow.Material] = state.material;
        words[at + BodyRow.Filter] = state.group & 0xffff | state.mask << 16;
    }

    /** This runs for each body of a large spawn, mostly before it has been compiled, so it keeps to plain numbers. */
    putAnother(slot: Slot, { position, rotation, linearVelocity, angularVelocity }: InstanceTable): void {
        const at = this.add(Op.PutAnother, slot, BodyRow.Frame), { floats } = this;
        for (let k = 0, from = slot * 3; k < 3; k++, from++) {
            floats[at + BodyRow.Velocity + k] = linearVelocity[from];
            floats[at + BodyRow.AngularVelocity + k] = angularVelocity[from];
            floats[at + BodyRow.Position + k] = position[from];
            floats[at + BodyRow.PositionLow + k] = 0;
        }
        for (let k = 0; k < 4; k++) floats[at + BodyRow.Rotation + k] = rotation[slot * 4 + k];
    }

    /** Empties the stream. The words are valid until the next command. */
    take(): Int32Array {
        const words = this.words.subarray(0, this.size);
        this.size = 0;
        if (this.words.length > MAX_KEPT) [this.words, this.floats] = [new Int32Array(0), new Float32Array(0)];
        return words;
    }

    private writePose(at: number, { position: { x, y, z }, position, rotation }: BodyState): void {
        const { floats } = this;
        save(floats, at + BodyRow.Position, position);
        floats[at + BodyRow.PositionLow] = x - Math.fround(x);
        floats[at + BodyRow.PositionLow + 1] = y - Math.fround(y);
        floats[at + BodyRow.PositionLow + 2] = z - Math.fround(z);
        saveQuaternion(floats, at + BodyRow.Rotation, rotation);
    }

    private writeShape(at: number, shape: BodyShape): void {
        const { words, floats } = this;
        saveQuaternion(floats, at + BodyRow.Frame, shape.frame);
        save(floats, at + BodyRow.Half, shape.half);
        floats[at + BodyRow.Scale] = shape.scale;
        floats[at + BodyRow.Radius] = shape.radius;
        floats[at + BodyRow.InnerRadius] = shape.innerRadius;
        floats[at + BodyRow.Rounding] = shape.rounding;
        words[at + BodyRow.Kind] = shape.kind;
        words[at + BodyRow.Shape] = shape.id;
    }
}
