import type { Material, Mesh } from 'playcanvas';
import { BUFFER_DYNAMIC, BoundingBox, MeshInstance, VertexBuffer } from 'playcanvas';
import { resized } from '../core/arrays';
import { Bounds } from '../core/bounds';
import type { Slot } from '../core/handles';
import { NO_SLOT } from '../core/handles';
import type { Vector } from '../core/vector';
import { FULL_SIZE } from '../instances/table';
import type { Renderer } from './renderer';

/** What all the batches of a pool draw. */
export interface BatchStyle {
    readonly name: string;
    readonly meshes: readonly Mesh[];
    readonly materials: readonly Material[];
    readonly layers: readonly number[];
    readonly castShadows: boolean;
    readonly receiveShadows: boolean;
    /** The centre of mass in the meshes' space, and how far they reach from it. */
    readonly center: Vector;
    readonly reach: number;
}

/** A matrix and a colour. */
export const ROW_WORDS = 17;
const ROW_BYTES = ROW_WORDS * 4;

const box = new BoundingBox();

/** Instances that are drawn and culled together: one vertex buffer, and a mesh instance for each sub-mesh. */
export class Batch {
    count = 0;
    slots = new Int32Array(0);
    readonly meshInstances: MeshInstance[];
    /** Whether the renderer is to call `upload`. */
    queued = false;
    private words = new Uint32Array(0);
    private floats = new Float32Array(0);
    private buffer: VertexBuffer | null = null;
    private firstDirty = Infinity;
    private lastDirty = -1;
    private readonly bounds = new Bounds();
    /** Moves and removals since the bounds, which otherwise only grow, were last fitted. */
    private looseness = 0;

    /** @param onEmpty - Called at upload time, if no instance is left. */
    constructor(
        private readonly renderer: Renderer, readonly style: BatchStyle, mirrored: boolean,
        private readonly onEmpty: () => void
    ) {
        const node = renderer.makeNode(style.name);
        this.meshInstances = style.meshes.map((mesh, i) => {
            const meshInstance = new MeshInstance(mesh, style.materials[i], node);
            // Mirroring turns triangles inside out, and culling is set for a whole draw.
            meshInstance.flipFacesFactor = mirrored ? -1 : 1;
            return setShadows(meshInstance, style);
        });
        renderer.attach(this);
    }

    /** Returns the slot's row. */
    add(slot: Slot): number {
        if (this.count === this.slots.length) this.resize(this.count < 1024 ? this.count * 2 + 16 : this.count * 1.25);
        this.slots[this.count] = slot;
        this.write(this.count);
        return this.count++;
    }

    update(row: number): void {
        this.looseness++;
        this.write(row);
    }

    /** Fills the gap with the last row, and returns that row's slot, or NO_SLOT. */
    remove(row: number): Slot {
        const last = --this.count;
        this.looseness++;
        this.markDirty(row);
        if (row === last) return NO_SLOT;
        this.words.copyWithin(row * ROW_WORDS, last * ROW_WORDS, (last + 1) * ROW_WORDS);
        return (this.slots[row] = this.slots[last]);
    }

    /** Sends what has changed to the GPU, and returns its size in bytes. */
    upload(): number {
        if (this.count === 0) {
            this.onEmpty();
            return 0;
        }
        if (this.slots.length > 1024 && this.slots.length > this.count * 4) this.resize(this.count * 2);
        // Fitting costs a step for each row, so it waits until as many changes have paid for it.
        if (this.looseness >= this.count) this.fitBounds();
        const bytes = this.buffer?.lock() === this.words.buffer ? this.uploadRange() : this.replaceBuffer();
        this.firstDirty = Infinity;
        this.lastDirty = -1;

        this.bounds.getCenter(box.center);
        this.bounds.getHalfExtents(box.halfExtents);
        for (let i = 0; i < this.meshInstances.length; i++) {
            this.meshInstances[i].instancingCount = this.count;
            this.meshInstances[i].setCustomAabb(box);
        }
        return bytes;
    }

    destroy(): void {
        this.renderer.detach(this);
        for (const meshInstance of this.meshInstances) meshInstance.destroy();
        this.buffer?.destroy();
    }

    /** The matrix is translation × rotation × scale, about the centre of mass. */
    private write(row: number): void {
        const { table } = this.renderer, { floats: m, style: { center } } = this;
        const slot = this.slots[row], at = row * ROW_WORDS;
        const { position, rotation, scale } = table, size = table.shrink[slot] / FULL_SIZE;
        const x = rotation[slot * 4],
            y = rotation[slot * 4 + 1],
            z = rotation[slot * 4 + 2],
            w = rotation[slot * 4 + 3];
        const sx = scale[slot * 3] * size, sy = scale[slot * 3 + 1] * size, sz = scale[slot * 3 + 2] * size;

        m[at] = (1 - 2 * (y * y + z * z)) * sx;
        m[at + 1] = 2 * (x * y + z * w) * sx;
        m[at + 2] = 2 * (x * z - y * w) * sx;
        m[at + 4] = 2 * (x * y - z * w) * sy;
        m[at + 5] = (1 - 2 * (x * x + z * z)) * sy;
        m[at + 6] = 2 * (y * z + x * w) * sy;
        m[at + 8] = 2 * (x * z + y * w) * sz;
        m[at + 9] = 2 * (y * z - x * w) * sz;
        m[at + 10] = (1 - 2 * (x * x + y * y)) * sz;
        for (let k = 0; k < 3; k++) {
            m[at + 12 + k] =
                position[slot * 3 + k] - m[at + k] * center.x - m[at + 4 + k] * center.y - m[at + 8 + k] * center.z;
        }
        m[at + 15] = 1;
        this.words[at + 16] = table.color[slot];
        this.include(slot);
        this.markDirty(row);
    }

    private include(slot: Slot): void {
        const { position, scale } = this.renderer.table, at = slot * 3;
        const largest = Math.max(Math.abs(scale[at]), Math.abs(scale[at + 1]), Math.abs(scale[at + 2]));
        this.bounds.add(position[at], position[at + 1], position[at + 2], this.style.reach * largest);
    }

    private fitBounds(): void {
        this.bounds.clear();
        for (let row = 0; row < this.count; row++) this.include(this.slots[row]);
        this.looseness = 0;
    }

    private markDirty(row: number): void {
        if (row < this.firstDirty) this.firstDirty = row;
        if (row > this.lastDirty) this.lastDirty = row;
        if (!this.queued) this.renderer.queue(this);
    }

    private resize(capacity: number): void {
        this.slots = resized(this.slots, Math.ceil(capacity));
        this.words = resized(this.words, this.slots.length * ROW_WORDS);
        this.floats = new Float32Array(this.words.buffer);
    }

    private uploadRange(): number {
        const rows = Math.min(this.lastDirty + 1, this.count) - this.firstDirty;
        if (rows <= 0) return 0;
        // Engines before 2.23 ignore the range, and upload everything.
        this.buffer!.unlock(this.firstDirty * ROW_BYTES, rows * ROW_BYTES);
        return rows * ROW_BYTES;
    }

    private replaceBuffer(): number {
        const { device, format } = this.renderer;
        this.buffer?.destroy();
        // The buffer keeps our array as its own, and so can restore itself after a lost context.
        this.buffer = new VertexBuffer(device, format, this.slots.length, {
            usage: BUFFER_DYNAMIC,
            data: this.words.buffer
        });
        for (const meshInstance of this.meshInstances) meshInstance.setInstancing(this.buffer, true);
        return this.words.byteLength;
    }
}

/** The engine has renamed these, and warns about the old names. */
function setShadows(meshInstance: MeshInstance, { castShadows, receiveShadows }: BatchStyle): MeshInstance {
    return Object.assign(meshInstance, 'castShadows' in meshInstance
        ? { castShadows, receiveShadows }
        : { castShadow: castShadows, receiveShadow: receiveShadows });
}
