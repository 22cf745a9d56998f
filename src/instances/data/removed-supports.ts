import { withRoom } from '../../core/arrays';
import { loadQuaternion, saveQuaternion } from '../../core/quaternion';
import { load, save, vector } from '../../core/vector';
import type { Shape } from '../../geometry/shape';
import { Solid } from '../../geometry/solid';
import type { Pool } from './pool';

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

export class RemovedSupport {
    readonly solid = new Solid();
    kind = SupportKind.Exact;
    /** Its collision group. */
    group = 0;
    isDebris = false;
}

const enum SupportField { Position = 0, Rotation = 3, Scale = 7, Kind = 10, Group, IsDebris, Stride }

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

    /** @param pool - Null for one of the game's colliders. */
    push(solid: Solid, kind: SupportKind, pool: Pool | null): void {
        const at = this.shapes.length * SupportField.Stride;
        this.shapes.push(solid.shape);
        const data = this.data = withRoom(this.data, this.shapes.length, SupportField.Stride);
        save(data, at + SupportField.Position, solid.position);
        saveQuaternion(data, at + SupportField.Rotation, solid.rotation);
        save(data, at + SupportField.Scale, solid.scale);
        data[at + SupportField.Kind] = kind;
        data[at + SupportField.Group] = (pool?.settings.collisionGroup ?? -1) & 0xffff;
        data[at + SupportField.IsDebris] = Number(!!pool?.pieces);
    }

    /** @param index - From the oldest. */
    read(index: number, out: RemovedSupport): RemovedSupport {
        const { data } = this, { solid } = out, at = (this.head + index) * SupportField.Stride;
        load(solid.position, data, at + SupportField.Position);
        loadQuaternion(solid.rotation, data, at + SupportField.Rotation);
        solid.setShape(this.shapes[this.head + index], load(size, data, at + SupportField.Scale));
        out.kind = data[at + SupportField.Kind];
        out.group = data[at + SupportField.Group];
        out.isDebris = data[at + SupportField.IsDebris] === 1;
        return out;
    }

    /** Takes the oldest out. The queue must not be empty. */
    shift(out: RemovedSupport): void {
        this.read(0, out);
        if (++this.head >= this.size) this.compact();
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
