import type { Material, Mesh } from 'playcanvas';
import { BUFFER_DYNAMIC, GraphNode, MeshInstance, VertexBuffer } from 'playcanvas';
import { resized } from '../core/arrays';
import { Bounds } from '../core/bounds';
import type { Slot } from '../core/handles';
import { NO_SLOT } from '../core/handles';
import { InstanceRow } from '../instances/data/kernel/layout';
import type { MeshSphere } from '../instances/data/kernel/pose-kernel';
import { FULL_SIZE } from '../instances/data/table';
import { ROW_FEED } from './instance-feed';
import type { MeshParameters, ShadowFlags } from './mesh-instances';
import { destroyMeshInstances, setBounds, setMaterials, setShadows } from './mesh-instances';
import type { Drawable, Renderer } from './renderer';
import type { RowList } from './row-index';
import { STATE_COLORS } from './state-view';

/** What all the batches of a pool draw. */
export interface BatchStyle extends MeshSphere {
    readonly name: string;
    readonly meshes: readonly Mesh[];
    readonly materials: readonly Material[];
    readonly shadows: readonly ShadowFlags[];
    readonly parameters: readonly MeshParameters[];
    readonly layers: readonly number[];
}

/** The 32-bit words in the row of one instance: a matrix and a colour. */
export const ROW_WORDS = InstanceRow.Words;
const ROW_BYTES = ROW_WORDS * 4;
const FIRST_CAPACITY = 16;

/** Instances that are drawn and culled together: one vertex buffer, and a mesh instance for each sub-mesh. */
export class Batch implements Drawable, RowList {
    count = 0;
    slots = new Int32Array(FIRST_CAPACITY);
    readonly meshInstances: MeshInstance[];
    queued = false;
    private words = new Uint32Array(0);
    private floats = new Float32Array(0);
    private buffer: VertexBuffer | null = null;
    private dirty = new Uint8Array(FIRST_CAPACITY);
    private firstDirty = Infinity;
    private lastDirty = -1;
    private readonly bounds = new Bounds();
    /** Moves and removals since the bounds were last fitted to the rows. Between fits, the bounds only grow. */
    private changesSinceFit = 0;

    /** @param onEmpty - Called at upload time, if no instance is left. */
    constructor(
        private readonly renderer: Renderer, readonly style: BatchStyle, mirrored: boolean,
        private readonly onEmpty: () => void
    ) {
        const node = new GraphNode(style.name);
        const stateMaterial = renderer.stateMaterialFor(ROW_FEED);
        this.meshInstances = style.meshes.map((mesh, i) => {
            const meshInstance = new MeshInstance(mesh, stateMaterial ?? style.materials[i], node);
            // Mirroring reverses the winding of triangles, and face culling is set for a whole draw.
            meshInstance.flipFacesFactor = mirrored ? -1 : 1;
            style.parameters[i]?.attach(meshInstance);
            return setShadows(meshInstance, style.shadows[i]);
        });
        renderer.attach(this);
    }

    add(slot: Slot): number {
        const row = this.count++;
        if (row === this.slots.length) this.resize(row < 1024 ? row * 2 + 16 : row * 1.25);
        this.slots[row] = slot;
        this.markDirty(row);
        return row;
    }

    update(row: number): void {
        this.changesSinceFit++;
        this.markDirty(row);
    }

    /** Has every row written again at the next upload. */
    updateAll(): void {
        this.changesSinceFit = Infinity;
        this.renderer.queue(this);
    }

    remove(row: number): Slot {
        this.update(row);
        this.count--;
        if (row === this.count) return NO_SLOT;
        this.slots[row] = this.slots[this.count];
        return this.slots[row];
    }

    applyMaterials(): void {
        setMaterials(this.meshInstances, this.style.materials, this.renderer.stateMaterialFor(ROW_FEED));
    }

    restyle(): void {
        this.applyMaterials();
        this.updateAll();
    }

    upload(isWarmingUp: boolean): number {
        if (this.count === 0 && !isWarmingUp) {
            this.onEmpty();
            return 0;
        }
        if (this.slots.length > 1024 && this.slots.length > this.count * 4) this.resize(this.count * 2);
        const isResized = this.words.length !== this.slots.length * ROW_WORDS;
        if (isResized) {
            this.words = new Uint32Array(this.slots.length * ROW_WORDS);
            this.floats = new Float32Array(this.words.buffer);
        }
        // Fitting the bounds visits every row, so it waits for as many changes as there are rows.
        if (isResized || this.changesSinceFit >= this.count) this.writeAllRows();
        else this.writeDirtyRows();
        if (this.count === 0) this.writeBlankRow();
        const bytes = isResized ? this.replaceBuffer() : this.uploadRange();
        this.firstDirty = Infinity;
        this.lastDirty = -1;

        setBounds(this.meshInstances, this.bounds);
        for (let i = 0; i < this.meshInstances.length; i++) {
            this.meshInstances[i].instancingCount = Math.max(this.count, 1);
            this.meshInstances[i].cull = this.count > 0;
        }
        return bytes;
    }

    destroy(): void {
        this.renderer.detach(this);
        this.renderer.rows.forgetBatch(this);
        destroyMeshInstances(this.meshInstances, this.style.parameters);
        this.buffer?.destroy();
    }

    /** This also fits the bounds again. */
    private writeAllRows(): void {
        const { table: { kernel }, stateView } = this.renderer;
        const { words, bounds, slots, count, style } = this;
        this.changesSinceFit = 0;
        this.firstDirty = 0;
        this.lastDirty = count - 1;
        this.dirty.fill(kernel ? 0 : 1, 0, count);
        bounds.clear();
        if (kernel) kernel.writeInstanceRows(words, bounds, slots, count, style, stateView && STATE_COLORS);
        else this.writeDirtyRows();
    }

    /** Each matrix is translation × rotation × scale, about the centre of mass. The pose kernel writes the same. */
    private writeDirtyRows(): void {
        const { table, stateView } = this.renderer;
        const { position, rotation, scale, shrink, color, state } = table;
        const { floats: m, words, slots, dirty, bounds } = this;
        const { center: { x: cx, y: cy, z: cz }, radius } = this.style;
        const end = Math.min(this.lastDirty + 1, this.count);
        for (let row = this.firstDirty; row < end; row++) {
            if (dirty[row] === 0) continue;
            dirty[row] = 0;
            const slot = slots[row];
            const at = row * ROW_WORDS, p = slot * 3, q = slot * 4;
            const x = rotation[q], y = rotation[q + 1], z = rotation[q + 2], w = rotation[q + 3];
            const size = shrink[slot] / FULL_SIZE;
            const sx = scale[p] * size, sy = scale[p + 1] * size, sz = scale[p + 2] * size;

            // Each element is also kept as a double, for the translation below.
            const xx = m[at] = (1 - 2 * (y * y + z * z)) * sx;
            const xy = m[at + 1] = 2 * (x * y + z * w) * sx;
            const xz = m[at + 2] = 2 * (x * z - y * w) * sx;
            const yx = m[at + 4] = 2 * (x * y - z * w) * sy;
            const yy = m[at + 5] = (1 - 2 * (x * x + z * z)) * sy;
            const yz = m[at + 6] = 2 * (y * z + x * w) * sy;
            const zx = m[at + 8] = 2 * (x * z + y * w) * sz;
            const zy = m[at + 9] = 2 * (y * z - x * w) * sz;
            const zz = m[at + 10] = (1 - 2 * (x * x + y * y)) * sz;
            m[at + 12] = position[p] - xx * cx - yx * cy - zx * cz;
            m[at + 13] = position[p + 1] - xy * cx - yy * cy - zy * cz;
            m[at + 14] = position[p + 2] - xz * cx - yz * cy - zz * cz;
            m[at + 15] = 1;
            words[at + 16] = stateView ? STATE_COLORS[state[slot]] : color[slot];

            const largest = Math.max(Math.abs(sx), Math.abs(sy), Math.abs(sz));
            bounds.add(position[p], position[p + 1], position[p + 2], radius * largest);
        }
    }

    /** Of no size, and far out of sight, since a game's own shader may give it a size. */
    private writeBlankRow(): void {
        this.floats.fill(1e9, 12, 15);
        this.bounds.add(0, 0, 0, 0);
        this.changesSinceFit = Infinity;
    }

    private markDirty(row: number): void {
        this.dirty[row] = 1;
        if (row < this.firstDirty) this.firstDirty = row;
        if (row > this.lastDirty) this.lastDirty = row;
        if (!this.queued) this.renderer.queue(this);
    }

    /** The rows follow at the next upload, once for any number of calls. */
    private resize(capacity: number): void {
        this.slots = resized(this.slots, Math.ceil(capacity));
        this.dirty = resized(this.dirty, this.slots.length);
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
        // The vertex buffer uses `words` as its storage, so it can restore itself after a lost context.
        this.buffer = new VertexBuffer(device, format, this.slots.length, {
            usage: BUFFER_DYNAMIC,
            data: this.words.buffer
        });
        for (const meshInstance of this.meshInstances) meshInstance.setInstancing(this.buffer, true);
        return this.words.byteLength;
    }
}
