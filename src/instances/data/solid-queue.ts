import { withRoom } from '../../core/arrays';
import { loadQuaternion, saveQuaternion } from '../../core/quaternion';
import { load, save, vector } from '../../core/vector';
import type { Shape } from '../../geometry/shape';
import type { Solid } from '../../geometry/solid';

const enum Field { Position = 0, Rotation = 3, Scale = 7, Tag = 10, Stride = 11 }

const size = vector();

/** A first-in, first-out queue of copies of solids, packed so that a hundred thousand of them are no burden. */
export class SolidQueue {
    /** The number that went with the solid that was last taken out. */
    tag = 0;
    private readonly shapes: Shape[] = [];
    private data = new Float32Array(0);
    private head = 0;

    get size(): number {
        return this.shapes.length - this.head;
    }

    push(solid: Solid, tag = 0): void {
        const at = this.shapes.length * Field.Stride;
        this.data = withRoom(this.data, this.shapes.push(solid.shape), Field.Stride);
        save(this.data, at + Field.Position, solid.position);
        saveQuaternion(this.data, at + Field.Rotation, solid.rotation);
        save(this.data, at + Field.Scale, solid.scale);
        this.data[at + Field.Tag] = tag;
    }

    /** The queue must not be empty. */
    shift(out: Solid): Solid {
        const at = this.head * Field.Stride;
        this.tag = this.data[at + Field.Tag];
        load(out.position, this.data, at + Field.Position);
        loadQuaternion(out.rotation, this.data, at + Field.Rotation);
        out.setShape(this.shapes[this.head++], load(size, this.data, at + Field.Scale));
        if (this.head >= this.size) {
            this.data.copyWithin(0, this.head * Field.Stride, this.shapes.length * Field.Stride);
            this.shapes.copyWithin(0, this.head).length -= this.head;
            this.head = 0;
        }
        return out;
    }

    clear(): void {
        this.shapes.length = this.head = 0;
        if (this.data.length > 65536) this.data = new Float32Array(0);
    }
}
