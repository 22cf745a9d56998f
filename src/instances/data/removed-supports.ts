import { withRoom } from '../../core/arrays';
import { loadQuaternion, saveQuaternion } from '../../core/quaternion';
import { load, save, vector } from '../../core/vector';
import type { Shape } from '../../geometry/shape';
import type { Solid } from '../../geometry/solid';

/** What has left a place, which decides how sure it is that an instance that lies there was resting on it. */
export const enum SupportKind {
    Exact,
    /** A body that can move, and so may have been passing through instances that are not solid. */
    Mobile,
    /** Something somewhere inside the box that stands for it. */
    Inexact,
    /** A solver's sleeper that has woken. It is no longer solid to Ammo, and the solver sees to its other loads. */
    Woken
}

const enum SupportField { Position = 0, Rotation = 3, Scale = 7, Kind = 10, Group = 11, Stride = 12 }

/** Floats. An array that has grown beyond this is dropped when the queue is cleared. */
const MAX_KEPT = 65536;

const size = vector();

/** Copies of the shapes of supports that have gone, first in and first out. Packed, since a blast leaves thousands. */
export class RemovedSupports {
    private readonly shapes: Shape[] = [];
    private data = new Float32Array(0);
    private head = 0;

    get size(): number {
        return this.shapes.length - this.head;
    }

    /** The collision group of the oldest. The queue must not be empty. */
    get oldestGroup(): number {
        return this.data[this.head * SupportField.Stride + SupportField.Group];
    }

    push(solid: Solid, kind: SupportKind, group: number): void {
        const at = this.shapes.length * SupportField.Stride;
        this.shapes.push(solid.shape);
        this.data = withRoom(this.data, this.shapes.length, SupportField.Stride);
        save(this.data, at + SupportField.Position, solid.position);
        saveQuaternion(this.data, at + SupportField.Rotation, solid.rotation);
        save(this.data, at + SupportField.Scale, solid.scale);
        this.data[at + SupportField.Kind] = kind;
        this.data[at + SupportField.Group] = group & 0xffff;
    }

    /** Takes the oldest out into `out`, and returns its kind. The queue must not be empty. */
    shift(out: Solid): SupportKind {
        const { data } = this, at = this.head * SupportField.Stride;
        const kind = data[at + SupportField.Kind];
        load(out.position, data, at + SupportField.Position);
        loadQuaternion(out.rotation, data, at + SupportField.Rotation);
        load(size, data, at + SupportField.Scale);
        out.setShape(this.shapes[this.head++], size);
        if (this.head >= this.size) this.compact();
        return kind;
    }

    clear(): void {
        this.shapes.length = this.head = 0;
        if (this.data.length > MAX_KEPT) this.data = new Float32Array(0);
    }

    private compact(): void {
        const { shapes, head } = this;
        this.data.copyWithin(0, head * SupportField.Stride, shapes.length * SupportField.Stride);
        shapes.copyWithin(0, head);
        shapes.length -= head;
        this.head = 0;
    }
}
